"""Each edit against a result worked out by hand."""

from dataclasses import replace

import pytest

import mpe_core
from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.examples import build_example
from mpe_core.policies import Generate
from mpe_core.scenario.checks import problems
from mpe_core.scenario.document import Outcome, Scenario, ending
from mpe_core.scenario.edits import apply, blank, read_edit
from mpe_core.scenario.edits.actions import (
    AddAction,
    AddOutcome,
    DeleteAction,
    DeleteOutcome,
    RenameAction,
    SetChance,
)
from mpe_core.scenario.edits.layers import CopyLayer, InsertLayer, RemoveLayer
from mpe_core.scenario.edits.policies import AddPolicy, Choose, RenamePolicy, SetMix
from mpe_core.scenario.edits.states import AddState, DeleteState, MoveState, RenameState, SetEndingReward
from mpe_core.scenario.reader import parse
from mpe_core.scenario.remedies import remedies

LEMMA = build_example("lemma-7:K=2")


def after(scenario, *edits):
    for edit in edits:
        scenario = apply(scenario, edit).scenario
    return scenario


def values(scenario):
    return list(mpe_core.exact(scenario).to_dict()["values"].values())


def chances(scenario):
    return [outcome.p for outcome in scenario.actions_of("s1")["a"]]


FORK = after(
    blank(), AddAction("s1", "a", "x", 0), AddOutcome("s1", "a", "y", 99), AddOutcome("s1", "a", None)
)


def test_figure_2_from_blank():
    drawn = after(
        blank(),
        AddAction("s1", "a1", "up", -50),
        AddAction("s1", "a2", "down", 50),
        AddAction("up", "go", "win", -50),
        AddOutcome("up", "go", "lose", 50),
        AddAction("down", "go", "win"),
        AddOutcome("down", "go", "lose"),
        SetEndingReward("win", "1"),
        SetChance("up", "go", 0, "win", "0.6"),
        AddPolicy("π2"),
        Choose("π2", "s1", "a2"),
        AddPolicy("π3", like="π2"),
    )
    assert values(drawn) == pytest.approx([0.6, 0.5, 0.5])
    assert mpe_core.exact(drawn).disagreement.total == pytest.approx(5.5)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("", ["1/3", "1/3", "1/3"]),
        (" 1 / 5 ", ["1/5", "2/5", "2/5"]),
        ("0.1", [0.1, 0.45, 0.45]),
        ("0,25", [0.25, 0.375, 0.375]),
        ("7%", [0.07, 0.465, 0.465]),
        ("1", [1, 0, 0]),
    ],
)
def test_unset_outcomes_share_the_rest(typed, expected):
    assert chances(after(FORK, SetChance("s1", "a", 0, "x", typed))) == expected


def test_a_typed_probability_never_changes_even_after_reopening():
    typed = after(FORK, SetChance("s1", "a", 0, "x", "0.7"), SetChance("s1", "a", 1, "y", "0.6"))
    assert chances(typed) == [0.7, 0.6, 0]
    assert chances(after(parse(typed.to_json()), DeleteOutcome("s1", "a", 1, "y"))) == [0.7, 0.3]


def test_a_probability_changed_in_the_file_counts_as_set():
    edited = parse(FORK.to_json().replace('"1/3"', "0.2", 1))
    assert chances(after(edited, AddOutcome("s1", "a", "x"))) == [0.2, "1/3", "1/3", "2/15"]


def test_an_endings_reward_moves_to_its_first_arrow():
    change = apply(LEMMA, AddAction("s3", "on", "s4", 0))
    assert values(change.scenario) == values(LEMMA)
    assert "reward 1 moved" in change.note


def test_renames_reach_arrows_policies_and_positions_and_keep_the_order():
    scenario = after(LEMMA, MoveState("s2′", -300), RenameState("s2′", "2"), RenameAction("s1", "a1", "1"))
    change = apply(scenario, RenameState("s1", "home"))
    assert change.note == "Renamed “s1” to “home”, also in policies “π1” and “π2”."
    assert change.scenario.policies == {"π1": {"home": "1"}, "π2": {"home": "a2"}}
    assert list(change.scenario.layer_of) == ["home", "2", "s2", "s3", "s3′"]
    assert change.scenario.view["positions"]["2"] == -300
    assert values(change.scenario) == values(LEMMA)


def test_a_deleted_actions_share_goes_to_the_others_in_proportion():
    mix = SetMix("π1", "s1", [("a1", "0.5"), ("a2", "0.125"), ("a3", "")])
    change = apply(after(LEMMA, AddAction("s1", "a3", None), mix), DeleteAction("s1", "a1"))
    assert change.scenario.policies["π1"] == {"s1": {"a2": 0.25, "a3": 0.75}}
    assert "policy “π1”" in change.note


def test_deleting_a_state_takes_its_arrows_and_the_rest_share():
    assert chances(after(FORK, DeleteState("y"))) == ["1/2", "1/2"]
    assert after(FORK, DeleteAction("s1", "a")).actions_of("s1") == ending()


@pytest.mark.parametrize("layer", range(5))
def test_an_inserted_layer_changes_no_value_and_can_be_removed(layer):
    scenario = build_example("random:H=4")
    longer = after(scenario, InsertLayer(layer))
    assert len(longer.layers) == 5
    assert values(longer) == pytest.approx(values(scenario))
    assert after(longer, RemoveLayer(layer)).layers == scenario.layers


def test_a_copied_layer_repeats_its_step():
    layers = (
        {"a": {"go": (Outcome("b"),)}},
        {"b": {"l": (Outcome("c", 1, 2),), "r": (Outcome("c"),)}},
        {"c": ending()},
    )
    scenario = Scenario(layers, {"left": {"b": "l"}, "right": {"b": "r"}})
    assert values(after(scenario, CopyLayer(1))) == [4, 0]


def test_generators():
    made = after(LEMMA, *(Generate(r, "π1", share=0.5) for r in ("optimal", "worst", "uniform", "ε-greedy")))
    assert values(made)[2:] == pytest.approx([0.6, 0.5, 0.55, 0.575])
    varied = after(build_example("random:H=6,width=4,K=1"), Generate("variations", "π1", 3, 1 / 3))
    base, *others = varied.policies.values()
    assert [sum(other[state] != base[state] for state in base) for other in others] == [7, 7, 7]


def test_a_choice_can_hold_at_every_step_of_an_unrolled_state():
    table = "s,a,next,p,r\n5,rest,5,1,0\n5,work,5,1,1\n5,leave,15,1,0\n15,rest,15,1,0\n15,work,15,1,9\n"
    scenario = after(mpe_core.from_table(table, horizon=4), AddPolicy("mine"))
    assert values(after(scenario, Choose("mine", "5@1", "work")))[-1] == 1
    change = apply(scenario, Choose("mine", "5@2", "work", every_step=True))
    assert (values(change.scenario)[-1], change.note) == (4, "Set at all 4 steps of “5”.")
    assert change.scenario.policies["mine"]["15@2"] == "rest"
    assert values(after(scenario, SetMix("mine", "5@4", [("rest", ""), ("work", "25%")], True)))[-1] == 1


def test_a_new_state_takes_the_row_that_it_is_given():
    assert list(after(FORK, AddAction("s1", "b", "new", 50, row=1)).layers[1]) == ["x", "new", "y"]


def test_generating_says_when_policies_repeat_and_stops_short_of_a_file_too_large_to_save(monkeypatch):
    assert apply(LEMMA, Generate("variations", "π1", 3)).note == "Added 3 policies. They are all alike."
    scenario = build_example("random:H=20,width=10")
    monkeypatch.setattr(limits, "FILE_BYTES", 200_000)
    with pytest.raises(InputError, match="too large to save") as refusal:
        apply(scenario, Generate("random", count=500))
    room = int(str(refusal.value).split()[-1].rstrip("."))
    assert 180_000 < len(after(scenario, Generate("random", count=room)).to_json().encode()) <= 200_000


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (AddState(0, "x"), "only the start state"),
        (AddState(1, "s3"), "already a state"),
        (AddState(9, "x"), "no layer"),
        (RenameState("s2", " "), "1 to 200 characters"),
        (RenamePolicy("π1", "π2"), "already a policy"),
        (AddAction("s1", "skip", "s3"), "next layer"),
        (SetChance("s2", "go", 0, "s3", "120%"), "between 0 and 1"),
        (SetChance("s2", "go", 1, "s3", "0.5"), "no longer there"),
        (SetEndingReward("s3", "1e200"), "not within"),
        (DeleteState("s1"), "start state"),
        (RemoveLayer(0), "new start"),
        (Generate("random", count=limits.POLICIES), "Too large"),
    ],
)
def test_refusals_name_their_cause(edit, words):
    with pytest.raises(InputError, match=words):
        apply(LEMMA, edit)


def test_the_layer_limit_holds():
    deepest = replace(LEMMA, layers=LEMMA.layers + ({},) * (limits.LAYERS - 3))
    with pytest.raises(InputError, match="501 layers"):
        apply(deepest, InsertLayer(1))


@pytest.mark.parametrize(
    "raw",
    [
        {"kind": "MoveState", "state": "s1", "y": float("nan")},
        {"kind": "RenameState", "state": "s1", "name": "\ud800"},
        {"kind": "RemoveLayer", "layer": -1},
        {"kind": "Edit"},
        ["Tidy"],
    ],
)
def test_malformed_edits_are_refused(raw):
    with pytest.raises(InputError, match="cannot be read"):
        read_edit(raw)


BROKEN = Scenario(
    (
        {
            "s": {
                "empty": (),
                "over": (Outcome("t", 0.7), Outcome("u", 0.7)),
                "under": (Outcome("t", 0.5),),
                "negative": (Outcome("t", -1), Outcome("u", 2)),
                "lost": (Outcome("typo"),),
                "back": (Outcome("s"),),
            },
            "extra": ending(),
        },
        {"t": ending(), "u": ending()},
    ),
    {"silent": {}, "wrong": {"s": "fly", "gone": "go"}, "heavy": {"s": {"over": 1, "under": 1}}},
)


def test_a_misspelt_target_is_first_offered_its_correction():
    draft = Scenario(({"s": {"go": (Outcome("valley"),)}}, {"hill": ending(), "vale": ending()}), {"p": {}})
    mended = after(draft, remedies(draft, next(problems(draft)))[0].edit)
    assert mended.layers == ({"s": {"go": (Outcome("vale"),)}}, draft.layers[1])


@pytest.mark.parametrize("scenario", [BROKEN, Scenario(())], ids=["broken", "empty"])
def test_every_remedy_removes_its_problem(scenario):
    for problem in problems(scenario):
        offered = remedies(scenario, problem)
        assert offered, problem
        for remedy in offered:
            assert problem not in list(problems(after(scenario, remedy.edit))), remedy
