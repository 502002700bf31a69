"""What the player is sent is plain, complete and small."""

import json

import pytest

from mpe_core import exact
from mpe_core.examples import build_example
from mpe_core.recording.rounds import record
from mpe_core.scenario.document import Outcome, Scenario
from mpe_ui.graph.player_data import PlayerData, axis_range, tags


@pytest.mark.parametrize("spec", ["lottery", "lemma-8:K=256", "frozen-lake", "figure-1:S=20000"])
def test_every_move_has_its_arrow_in_the_scene(spec):
    scenario = build_example(spec)
    data, _ = PlayerData(scenario, record(exact(scenario))).data("name", (0, 0))
    arrows = {
        (state["name"], action["name"], outcome["index"], outcome["to"], outcome["reward"])
        for state in data["scene"]["states"]
        for action in state["actions"]
        for outcome in action["outcomes"]
    }
    assert {(w["state"], w["action"], w["index"], w["to"], w["reward"]) for w in data["outcomes"]} <= arrows
    assert len(json.dumps(data, allow_nan=False)) < 2_000_000


def test_an_arrow_that_cannot_be_taken_is_marked():
    arrows = (Outcome(None, "0/3", 9), Outcome(None, 1e-9, 1), Outcome(None, 1 - 1e-9), Outcome(None, 0.0))
    scenario = Scenario(({"s": {"a": arrows}},), {"only": {}})
    data, _ = PlayerData(scenario, record(exact(scenario), numbers=[1])).data("name", (0, 0))
    outcomes = data["scene"]["states"][0]["actions"][0]["outcomes"]
    assert [outcome.get("tone") for outcome in outcomes] == ["never", None, None, "never"]


def test_frozen_lake_shows_only_the_actions_that_are_played():
    scenario = build_example("frozen-lake")
    data, _ = PlayerData(scenario, record(exact(scenario), numbers=[1])).data("name", (0, 0))
    for state in data["scene"]["states"]:
        chosen = {policy[state["name"]] for policy in scenario.policies.values()}
        assert {action["name"] for action in state["actions"]} <= chosen
    assert data["scene"]["window"]["whole"]


@pytest.mark.parametrize(
    ("names", "written"),
    [
        (["π1", "π12"], ["1", "12"]),
        (["v3", "v2"], ["3", "2"]),
        (["bold", "torn"], ["B", "T"]),
        (["safe", "silly"], ["1", "2"]),
        (["optimal", "uniform", "variation 1", "variation 2"], ["O", "U", "1", "2"]),
        (["=1+1", "**x**"], ["1", "2"]),
        ([" ", "x"], ["1", "2"]),
    ],
)
def test_tokens_are_told_apart_without_colour(names, written):
    assert tags(names) == written


def test_the_axis_of_the_estimates_closes_in_only_where_a_rare_prize_makes_it_vast():
    assert axis_range(record(exact(build_example("recommender")))) == (0, 1)
    recording = record(exact(build_example("lottery:chance=0.001")))
    (start, end), last = axis_range(recording), recording.kept[-1].after.intervals
    assert start <= last.low.min() < last.high.max() <= end < recording.truth.drawing.high.max() / 5
