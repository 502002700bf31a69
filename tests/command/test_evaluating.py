"""`mpe-lab evaluate` on each kind of source."""

import json
from pathlib import Path

import pandas
import pytest
from click.testing import CliRunner

import mpe_core
from mpe_core.evaluation.models import ModelSampler
from mpe_core.importers import Remark
from mpe_ui.command import main

MODEL = (
    "state,action,next state,probability,reward\nhome,rest,home,1,1\nhome,go,home,0.5,4\nhome,go,lost,0.5,0\n"
)
POLICIES = "state,lazy,bold\nhome,rest,go\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model.csv").write_text(MODEL)
    Path("policies.csv").write_text(POLICIES)
    Path("log.csv").write_text(
        "visit,state,action,reward\n" + "".join(f"{n},home,rest,1\n" for n in range(50))
    )
    Path("down.csv").write_text("state,down\n" + "".join(f"{state},1\n" for state in range(16)))


def evaluate(line):
    return CliRunner().invoke(main, ["evaluate", *line.split()])


def test_a_model_is_sampled_at_a_horizon_too_long_to_unroll():
    line = (
        "model.csv --policies policies.csv --horizon 600 --discount 0.5 --returns 0,8 --accuracy 0.6 --json"
    )
    found = json.loads(evaluate(line).stdout)
    assert found["unit"] == "steps"
    for name, value in {"lazy": 2, "bold": 8 / 3}.items():
        low, high = found["intervals"][name]
        assert low <= value <= high <= low + 1.2


def test_a_log_with_a_heading_of_its_own():
    done = evaluate("log.csv --policies policies.csv --column episode=visit --horizon 1 --returns -1,4")
    assert "Read 50 episodes" in done.stdout
    assert "For “bold” the data ran out at state “home”, action “go”." in done.stdout
    assert done.stdout.splitlines()[-1].split() == ["bold", "1.5", "-1", "4", "0"]
    assert not done.stderr


@pytest.mark.parametrize("read", [str, pandas.read_csv])
@pytest.mark.parametrize("rows", [1, 50])
@pytest.mark.parametrize("spelling", ["Rest", "rest.", "ｒest"])
def test_python_names_a_heading_too_and_hears_of_an_action_in_two_spellings(read, rows, spelling):
    Path("log.csv").write_text(Path("log.csv").read_text().replace("rest", spelling, rows), "utf-8")
    with pytest.warns(Remark, match=f"“{spelling}” and “rest” count as two") as heard:
        found = mpe_core.evaluate(
            read("log.csv"), "policies.csv", horizon=1, returns=(0, 4), column={"episode": "visit"}
        )
    assert found.cost == 50 and heard[0].filename == __file__


def test_python_takes_a_model_s_rewards_from_a_second_file():
    Path("moves.csv").write_text("state,action,dest,probability\nhome,rest,home,1\nhome,go,home,1\n")
    Path("pay.csv").write_text("state,action,reward\nhome,rest,1\nhome,go,3\n")
    options = {"horizon": 2, "returns": (0, 8), "budget": 100, "column": {"next": "dest"}}
    found = mpe_core.evaluate("moves.csv", "policies.csv", rewards="pay.csv", **options)
    assert found.estimates == pytest.approx([2, 6])


@pytest.mark.parametrize(("more", "unit"), [("--markov", "episodes"), ("--method pooled", "steps")])
def test_a_gymnasium_name_is_an_environment_or_its_table(more, unit):
    pytest.importorskip("gymnasium")
    done = evaluate(
        f"gymnasium:FrozenLake-v1 --policies down.csv --horizon 9 --returns 0,1 --budget 200 --json {more}"
    )
    assert json.loads(done.stdout)["unit"] == unit
    assert 180 < json.loads(done.stdout)["cost"] <= 200


def test_ctrl_c_prints_the_intervals_so_far(monkeypatch):
    calls, step = [], ModelSampler.__call__

    def interrupted(*arguments):
        calls.append(arguments)
        if len(calls) == 500:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(ModelSampler, "__call__", interrupted)
    done = evaluate("model.csv --policies policies.csv --horizon 2 --returns 0,8 --accuracy 0.001")
    assert done.exit_code == 130
    assert "interrupted" in done.stdout
    assert "Spent 500 samples" in done.stdout


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("model.csv --policies policies.csv --returns 0,1 --budget 99", "has the return"),
        ("model.csv --policies policies.csv --returns 8 --budget 9", "LOW,HIGH"),
        ("model.csv --policies policies.csv --returns 0,8", "accuracy or a budget"),
        ("model.csv --returns 0,8 --budget 9", "--policies"),
        ("log.csv --policies policies.csv --returns 0,8", "--column episode=HEADING"),
        ("log.csv --policies policies.csv --returns 0,8 --column Episode=typo", "no column “episode”"),
        (
            "log.csv --policies policies.csv --returns 0,8 --column episode=visit --column next=state",
            "role “next”",
        ),
        ("absent.csv --policies policies.csv --returns 0,8 --budget 9", "absent.csv"),
        ("gymnasium:os:Blackjack --policies policies.csv --returns 0,8 --budget 9", "no environment"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(line, told):
    done = evaluate(f"{line} --horizon 2")
    assert (done.exit_code, done.stdout) == (2, "")
    assert told in done.stderr
