import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import mpe_core
from mpe_core.examples import EXAMPLES
from mpe_ui.command import main, progress
from tests.reference.scenarios import last_coin, scenario_of


def run(line, *more):
    return CliRunner().invoke(main, [*line.split(), *more], catch_exceptions=False)


def test_every_listed_example_can_be_typed_back():
    specs = [line for line in run("examples").stdout.splitlines() if not line.startswith(" ")]
    assert [spec.partition(":")[0] for spec in specs] == list(EXAMPLES)
    assert all(run("exact", spec).exit_code == 0 for spec in specs)


def test_exact_gives_the_closed_forms_of_lemma_7():
    printed = json.loads(run("exact lemma-7:K=3,gap=0.2 --json").stdout)
    assert printed["values"] == pytest.approx({"π1": 0.7, "π2": 0.5, "π3": 0.5})
    assert (printed["disagreement"], printed["max_occupancy_sum"]) == pytest.approx((5.5, 5.2))
    assert printed["disagreement_exact"] is True


def test_json_is_what_the_python_calls_give():
    scenario, methods = mpe_core.load("near-twins"), ["Coupled", "round-robin:bonus", "pooled"]
    flags = "--delta 10% --runs 2 --seed 5 --json"
    compared = run(
        f"compare near-twins --budget 1e4 --interval bernstein {flags}", *(f"--method={m}" for m in methods)
    )
    options = {"delta": 0.1, "runs": 2, "seed": 5}
    expected = mpe_core.compare(scenario, budget=10_000, methods=methods, interval="bernstein", **options)
    assert json.loads(compared.stdout) == expected.to_dict()
    assert list(json.loads(compared.stdout)["methods"]) == methods
    ranked = run(f"rank near-twins --accuracy 1/100 {flags}")
    assert json.loads(ranked.stdout) == mpe_core.rank(scenario, accuracy=0.01, **options).to_dict()


def test_tables_show_the_defaults_group_equal_policies_and_mark_what_is_not_proven():
    table = run("compare lemma-7 --budget 10000 --interval normal").stdout
    assert all(name in table for name in ("coupled", "mixture", "round-robin", "monte-carlo"))
    assert "One row stands for π2 = π3 = " in table
    assert table.count("(not proven)") == 4
    assert "hold-out" in run("compare lemma-7 --accuracy 0.2 --access episodes").stdout
    assert "π1 is within 0.01 of the best" in run("rank lemma-7 --accuracy 0.01").stdout


def test_names_cannot_steer_the_terminal(tmp_path):
    file = tmp_path / "odd.json"
    file.write_text(scenario_of([{"s": {"a": last_coin()}}], {"\x1b[2J\nétat": {}}).to_json(), "utf-8")
    for line in ("exact", "compare --budget 9", "rank --accuracy 0.1"):
        assert "\\x1b[2J\\nétat" in run(line, str(file)).stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exact lema-7", "Did you mean “lemma-7”"),
        ("exact missing.json", "missing.json"),
        ("exact lemma-7:K=1000000000", "1,024"),
        ("compare lemma-7", "either a budget or an accuracy"),
        ("compare lemma-7 --budget 10", "The least that would do is 48"),
        ("compare lemma-7 --budget lots", "is not a number"),
        ("compare lemma-7 --budget 99 --method reach --access episodes", "fixed accuracy"),
        ("compare lemma-7 --accuracy 0.1 --delta 2", "between 0 and 1"),
        ("rank lemma-7 --accuracy 0", "positive"),
        ("--port 0", "A port is a number"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(line, cause):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_progress_stays_out_of_the_result(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    result = run("compare lemma-7 --budget 1000 --json")
    assert "coupled" in result.stderr
    assert json.loads(result.stdout)["unit"] == "steps"


def test_the_commands_load_no_heavy_library():
    heavy = "{'streamlit', 'plotly', 'scipy', 'pandas', 'networkx'}"
    code = f"import sys, mpe_ui.command; print(sorted({heavy} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
