"""The edits that only the table makes."""

import pytest

from mpe_core.errors import InputError
from mpe_core.examples import EXAMPLES, build_example
from mpe_core.scenario.checks import problems
from mpe_core.scenario.document import Outcome, Scenario, ending
from mpe_core.scenario.edits import apply
from mpe_core.scenario.edits.actions import Redirect
from mpe_core.scenario.edits.rows import AddRows
from mpe_core.scenario.edits.states import SetLayer

LEMMA = build_example("lemma-7:K=2")


def test_added_rows_share_make_their_states_and_leave_the_policies_finished():
    rows = [["", "s2", "jump", "s3"], ["2", "s2", "jump", "moon", "", "−2"], ["", "moon", "", "", "", "5"]]
    change = apply(LEMMA, AddRows([*rows, ["3", "idle"]]))
    scenario = change.scenario
    assert scenario.actions_of("s2")["jump"] == (Outcome("s3", "1/2"), Outcome("moon", "1/2", -2))
    assert (scenario.layers[2]["moon"], scenario.layers[2]["idle"]) == (ending(5), ending())
    assert change.note == "Added 4 rows. New states: “moon”, “idle”."
    assert not list(problems(scenario))


def test_a_row_keeps_the_reward_of_an_ending():
    scenario = apply(LEMMA, AddRows([["", "s3", "on", "far", "", "7"]])).scenario
    assert scenario.actions_of("s3") == {**LEMMA.actions_of("s3"), "on": (Outcome("far", 1, 7),)}
    assert LEMMA.actions_of("s3") == ending(1)


@pytest.mark.parametrize("name", ["recommender", "figure-4", "lottery", "near-twins"])
def test_an_examples_rows_make_the_example_again(name):
    example = EXAMPLES[name].build()
    rows = [
        [str(depth + 1), state, action, o.to or "", str(o.p), str(o.reward)]
        for depth, state, actions in example.states()
        for action, outcomes in actions.items()
        for o in outcomes
    ]
    assert apply(Scenario(()), AddRows(rows)).scenario.layers == example.layers


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (["", "", "go", "s3"], "“go | s3”: Name the state"),
        (["", "far", "go"], "no state “far”. Give its layer"),
        (["1e9", "far"], "A layer is a whole number"),
        (["9", "far"], "no layer 8 yet"),
        (["3", "s2", "go"], "“s2” is in layer 2"),
        (["", "s1", "go", "s3"], "Arrows go to the next layer"),
        (["", "s2", "go", "s3", "lots"], "“lots” is not a number"),
        (["", "s2", "go", "s3", "", "", "7"], "It has 7 cells"),
    ],
)
def test_a_bad_row_is_quoted(row, words):
    with pytest.raises(InputError) as refusal:
        apply(LEMMA, AddRows([["", "s2", "fine"], row]))
    assert words in str(refusal.value)


def test_a_typed_target_is_made_only_on_request():
    with pytest.raises(InputError, match="no state “moon”"):
        apply(LEMMA, Redirect("s1", "a2", 0, "s2", "moon"))
    change = apply(LEMMA, Redirect("s1", "a2", 0, "s2", "moon", create=True))
    assert change.scenario.actions_of("s1")["a2"] == (Outcome("moon"),)
    assert change.note == "Added the state “moon” to layer 2."


def test_a_state_moves_to_another_layer_with_its_actions():
    moved = apply(LEMMA, SetLayer("s3", "4")).scenario
    assert moved.layers[3] == {"s3": ending(1)}
    assert {problem.kind for problem in problems(moved)} == {"wrong-layer"}
    assert apply(moved, SetLayer("s3", "3")).scenario.layers[:3] == LEMMA.layers
