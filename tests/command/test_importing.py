import json
import shlex

import pytest
from click.testing import CliRunner

import mpe_core
from mpe_core.importers import unroll
from mpe_core.scenario.reader import parse
from mpe_ui.command import main
from mpe_ui.command.importing import export_command, import_command


def run(command, *arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result


def test_import_prints_the_scenario_alone_and_remarks_apart(tmp_path):
    table = tmp_path / "pond.csv"
    table.write_text("state,action,next state,probability,reward\nb,go,out,1,0\né,go,é,1,8\n", "utf-8")
    result = run(import_command, table, "--horizon", 3, "--start", "é", "--discount", 0.5)
    scenario = parse(result.stdout_bytes)
    assert (scenario.title, mpe_core.exact(scenario).values[0]) == ("pond", 8 + 4 + 2)
    assert "end the episode: “out”" in result.stderr
    assert "3 layers, 3 states" in result.stderr


def test_an_export_imports_again(tmp_path):
    original = mpe_core.load("lemma-7:K=4")
    table, policies = tmp_path / "table.csv", tmp_path / "policies.csv"
    table.write_bytes(run(export_command, "lemma-7:K=4").stdout_bytes)
    policies.write_bytes(run(export_command, "lemma-7:K=4", "--policies").stdout_bytes)
    again = parse(
        run(import_command, table, "--horizon", len(original.layers), "--policies", policies).stdout
    )
    assert mpe_core.exact(again).values[:4] == pytest.approx(mpe_core.exact(original).values)


def test_policies_columns_rewards_and_output(tmp_path):
    files = {
        "moves.csv": "s,a,dest,p\n0,0,0,1\n0,1,0,1\n",
        "pay.csv": "action,reward\n0,2\n1,3\n",
        "first.csv": "state,left,right\n0,1,0\n",
        "second.json": '{"0": 1}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    moves, pay, first, second, out = (tmp_path / name for name in (*files, "out.json"))
    words = [moves, "--horizon", 3, "--column", "next=dest", "--rewards", pay, "--add", "uniform"]
    words += ["--policies", first, "--policies", second]
    with pytest.raises(mpe_core.InputError, match=r"first\.csv.*--layout columns.*--layout probabilities"):
        run(import_command, *words)
    words += ["--layout", "probabilities"]
    assert not run(import_command, *words, "--output", out).stdout
    assert mpe_core.exact(mpe_core.load(out)).to_dict()["values"] == {"first": 6, "second": 9, "uniform": 7.5}
    with pytest.raises(mpe_core.InputError, match="is an input"):
        run(import_command, *words, "--output", first)
    with pytest.raises(mpe_core.InputError, match="Cannot write"):
        run(export_command, out, "--output", tmp_path / "no" / "such.csv")
    run(export_command, out, "--output", tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == run(export_command, out).stdout_bytes


def test_the_command_offered_for_a_model_too_large_to_unroll_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(unroll, "SUGGESTED_SAMPLES", 5_000)
    model, policy = tmp_path / "my pond.csv", tmp_path / "q.csv"
    model.write_text("s,a,dest,p,r\nx,rest,x,1,1\nx,dive,out,1,-2\ny,rest,x,1,5\n")
    policy.write_text("state,rest,dive\nx,3.5,-2\n")
    words = [model, "--horizon", 600, "--policies", policy, "--column", "next=dest", "--discount", 0.5]
    refusal = CliRunner().invoke(main, ["import", *map(str, words), "--start", "y"])
    _, *offered = shlex.split(refusal.stderr.splitlines()[-1])
    assert json.loads(run(main, *offered, "--json").stdout)["estimates"] == {"q": pytest.approx(6)}
