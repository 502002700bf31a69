"""Results in a researcher's hands: short, picklable, framed, and the same from any executor."""

import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import pytest

from mpe_core import InputError, compare, exact, load
from mpe_core.methods import METHODS

MINE = replace(METHODS["monte-carlo"], name="mine", run=lambda task: METHODS["monte-carlo"].run(task))


@pytest.mark.parametrize(
    "make",
    [
        lambda: exact("lemma-7:K=200"),
        lambda: compare("lemma-7:K=200", budget=5000, methods=["coupled:betting", MINE], runs=3),
        lambda: compare("lemma-7:K=200", budget=5000).methods["coupled"],
    ],
    ids=["exact", "compare", "one method"],
)
def test_a_result_prints_briefly_and_opens_in_another_process(make):
    result = make()
    assert len(repr(result).splitlines()) <= 13 and result._repr_html_().count("<tr>") <= 11
    script = "import pickle, sys; sys.stdout.buffer.write(pickle.load(sys.stdin.buffer).to_csv().encode())"
    there = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(result))
    assert there.decode() == result.to_csv()


def test_a_frame_has_a_row_for_each_method_run_and_policy():
    result = compare("lemma-7:K=3", budget=600, methods=["coupled", "mixture"], runs=2)
    frame = result.to_frame().set_index(["method", "run", "policy"])
    assert len(frame) == 12
    listed = result.to_dict()["methods"]["mixture"]["runs"][1]["intervals"]["π3"]
    assert frame.loc["mixture", 2, "π3"][["low", "high"]].tolist() == listed


def test_names_stay_text_in_a_notebook_and_a_terminal():
    scenario = load("lemma-7:K=2")
    odd = exact(replace(scenario, policies={"<b>\x1b[2J": scenario.policies["π1"]}))
    assert "<b>" not in odd._repr_html_() and "\x1b" not in repr(odd)


def test_some_policies_may_be_chosen_from_a_file(tmp_path):
    (file := tmp_path / "mine.json").write_text(load("lemma-7").to_json(), encoding="utf-8")
    result = compare(file, budget=1000, policies=["π3", "π1"])
    assert (result.policies, result.truth.values.tolist()) == (["π3", "π1"], [0.5, 0.6])
    with pytest.raises(InputError, match="no policy “pi”"):
        compare(file, budget=1000, policies=["pi"])


def test_an_executor_changes_no_number():
    asked = {"accuracy": 0.5, "methods": ["lean", "mixture", MINE], "runs": 35, "seed": 5}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        spread = compare("recommender", executor=pool, **asked)
    alone = compare("recommender", **asked)
    assert spread.to_dict() == alone.to_dict()
    assert (spread.methods["lean"].draws == alone.methods["lean"].draws).all()


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"methods": ["coupled"], "interval": "bonus"}, "bonus fits none"),
        ({"methods": ["coupled", replace(MINE, name="coupled")]}, "Two methods are named"),
        ({"methods": [print]}, "a name or a Method"),
    ],
)
def test_a_request_that_cannot_be_met_as_asked_is_refused(asked, message):
    with pytest.raises(InputError, match=message):
        compare("lemma-7", budget=1000, **asked)


def test_importing_the_engine_loads_no_library_of_the_pages():
    script = (
        "import sys, mpe_core; mpe_core.compare; print(*{'streamlit', 'plotly', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
