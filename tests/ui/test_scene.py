"""A scene says what the document says, and stays small whatever the document's size."""

import json

import pytest

from mpe_core import exact
from mpe_core.examples import EXAMPLES, build_example
from mpe_core.scenario.document import Outcome, Scenario
from mpe_ui.graph.scene import AT_ONCE, scene_of


def actions_in(scene):
    return [(state, action) for state in scene["states"] for action in state["actions"]]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_mark_is_in_the_document(name):
    scenario = build_example(name)
    drawing = exact(scenario).drawing
    scene = scene_of(scenario, heat=range(drawing.n_pairs))
    for state, action in actions_in(scene):
        assert drawing.state_names[drawing.pair_state[action["pair"]]] == state["name"]
        assert drawing.action_names[action["pair"]] == action["name"]
        assert action["heat"] == pytest.approx(action["pair"] / (drawing.n_pairs - 1), abs=1e-5)
        listed = scenario.actions_of(state["name"])[action["name"]]
        assert [(o["to"], o["reward"]) for o in action["outcomes"]] == [(o.to, o.reward) for o in listed]
    assert scene["window"]["whole"] == (len(actions_in(scene)) == drawing.n_pairs)


@pytest.mark.parametrize(
    "spec",
    ["figure-1:S=49997", "frozen-lake:K=1,H=200", "random:K=1,H=8,width=600", "random:K=1,H=3,actions=1000"],
)
def test_any_window_is_bounded(spec):
    scenario = build_example(spec)
    for window in [(0, 0), (4, 300), (-3, -3), (10**9, 10**9)]:
        scene = scene_of(scenario, window)
        assert 0 < len(scene["states"]) <= AT_ONCE.states
        assert sum(len(action["outcomes"]) for _, action in actions_in(scene)) <= AT_ONCE.arrows
        assert len(json.dumps(scene, allow_nan=False)) < 250_000


def test_moving_the_window_reaches_every_state():
    scenario = build_example("random:K=1,H=6,width=300")
    seen = set()
    for layer in range(6):
        row, rows = 0, 1
        while row < rows:
            scene = scene_of(scenario, (layer, row))
            seen |= {state["name"] for state in scene["states"]}
            row, rows = scene["window"]["lastRow"] + 1, scene["window"]["rows"]
    assert seen == set(scenario.layer_of)


def test_hiding_pairs_leaves_no_arrow_dangling():
    scenario = build_example("frozen-lake:K=1")
    played = exact(scenario).occupancy.any(axis=1)
    scene = scene_of(scenario, shown=played)
    assert sorted(action["pair"] for _, action in actions_in(scene)) == played.nonzero()[0].tolist()
    targets = {outcome["to"] for _, action in actions_in(scene) for outcome in action["outcomes"]}
    assert targets <= {None, *(state["name"] for state in scene["states"])}


def test_a_draft_keeps_its_order_and_its_typed_probabilities():
    arrows = (Outcome("nowhere", "1/3"), Outcome(None, 0.123456789), Outcome(None, 1.0))
    scene = scene_of(Scenario(({"a": {"stay": arrows, "2": (), "1": ()}}, {}, {"b": {}})))
    start, last = scene["states"]
    assert [action["name"] for action in start["actions"]] == ["stay", "2", "1"]
    assert [outcome["p"] for outcome in start["actions"][0]["outcomes"]] == ["1/3", "0.123456789", "1"]
    assert (start["ends"], last["ends"], last["layer"]) == (False, True, 2)
    assert scene_of(Scenario(()))["states"] == []
