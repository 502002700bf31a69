"""The stored `exercise` object: what is read, what is kept, and what a broken one gets."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpe_core import InputError, exact, load
from mpe_core.exercises.assignment import fingerprint, locks
from mpe_core.exercises.conditions import NO_SHORTCUTS, Condition
from mpe_core.exercises.marking import check_construction, key_of
from mpe_core.exercises.measures import MEASURES, measure_named
from mpe_core.exercises.question import ConstructionGoal, NumberGoal, Question, attach, detach, question_of
from mpe_core.scenario import link
from mpe_core.scenario.edits import apply
from mpe_core.scenario.edits.actions import AddAction, RenameAction
from mpe_core.scenario.edits.states import RenameState
from mpe_core.scenario.reader import parse
from tests.reference.scenarios import arrow, coins, constant_returns, scenario_of

ROOT = Path(__file__).parents[2]
LEMMA_7 = load("lemma-7:K=16")
BELOW_5 = {"measure": "disagreement", "is": "<", "number": 5}


def read(**exercise):
    return question_of(parse(replace(LEMMA_7, exercise=exercise).to_json()))


def construction(*conditions, **more):
    return {"kind": "construction", "conditions": list(conditions), **more}


def test_the_frozen_construction_still_means_the_same():
    scenario = parse((ROOT / "tests/frozen/exercise-construction-1.json").read_bytes())
    question = question_of(scenario)
    assert (question.text, question.fault) == ("Get D under 3, <b>and</b> keep $x$ **bold**.", "")
    report = check_construction(scenario, question.goal)
    assert [check.met for check in report.checks] == [False, True, True, True]
    solved = replace(scenario, policies={**scenario.policies, "torn": {"home": {"left": 0.5, "right": 0.5}}})
    assert check_construction(solved, question.goal).met


def test_the_frozen_number_still_has_its_answer():
    scenario = parse((ROOT / "tests/frozen/exercise-number-1.json").read_bytes())
    assert key_of(scenario, question_of(scenario).goal).mark("1/3").right


def test_released_measures_keep_their_values():
    hoeffding_rounds = 32_308  # ln(2·16/0.05) / (2·0.01²), rounded up
    expected = {
        "disagreement": 5.5,
        "max-occupancy-sum": 5.1,
        "separate-steps": 48,
        "policies": 16,
        "distinct-policies": 2,
        "stochastic-policies": 0,
        "layers": 3,
        "states": 5,
        "episode-length": 3,
        "best-value": 0.6,
        "worst-value": 0.5,
        "value-gap": 0,
        "return-spread": 0.24**0.5,
        "coupled-steps": 5.5 * hoeffding_rounds,
        # (W + ρ)/ρ = 1 + K for π1, so N = 17·(ln 17 + 2·ln(16/0.05)) / (4·0.01²) episodes of 3 steps.
        "round-robin-steps": 3 * 17 * (2.833213344 + 2 * 5.768320996) / 4e-4,
        "coupled-error": 5.5 * 0.25,
        "pooled-error": 5.1 * 0.25,
        "round-robin-error": 48 * 0.24,
        "mixture-error": 48 * 0.24,
        "monte-carlo-error": 48 * 0.25,
    }
    assert {name: m.read(exact(LEMMA_7)).value for name, m in MEASURES.items()} == pytest.approx(expected)
    assert measure_named("value:π1").read(exact(LEMMA_7)).value == pytest.approx(0.6)


def test_every_measure_copes_with_sure_returns_and_one_policy():
    for scenario in (constant_returns(), coins([0.5]), coins([1, 0])):
        assert all(0 <= measure.read(exact(scenario)).value < 1e6 for measure in MEASURES.values())


def test_the_docs_list_every_measure_and_show_a_goal_that_reads():
    page = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
    assert [name for name in MEASURES if f"`{name}`" not in page] == []
    assert read(**json.loads(page.split("```json")[1].split("```")[0])).goal


def test_a_question_survives_a_link_and_unknown_keys_survive_it():
    goal = ConstructionGoal(
        (Condition("disagreement", ">", 2, "max-occupancy-sum"),), locked=locks(LEMMA_7, "mdp")
    )
    question = Question("Why?\n<i>", goal, "a hint", "an answer")
    later = {"due": {"week": 3}}
    scenario = link.unpack(link.pack(attach(replace(LEMMA_7, exercise={**later, "hint": "old"}), question)))
    assert question_of(scenario) == question
    assert detach(scenario).exercise == later
    assert question_of(detach(scenario)) is None


@pytest.mark.parametrize(
    ("goal", "told"),
    [
        ("D < 5", "Expected object"),
        ({"kind": "essay"}, "essay"),
        ({"kind": "number"}, "measure"),
        ({"kind": "number", "measure": "disagrement"}, "Did you mean “disagreement”?"),
        ({"kind": "number", "measure": "__import__('os').getcwd()"}, "no measure"),
        (construction(), "goal.conditions"),
        (construction(*[BELOW_5] * 13), "goal.conditions"),
        (construction(BELOW_5 | {"is": "!="}), "goal.conditions[0].is"),
        (construction(BELOW_5 | {"number": "5"}), "goal.conditions[0].number"),
        (construction(BELOW_5 | {"number": 10**400}), "goal.conditions[0].number"),
        (construction(BELOW_5 | {"tims": "layers"}), "unknown field tims"),
        (construction(BELOW_5 | {"times": ""}), "no measure"),
        (construction(BELOW_5, locked={"title": "x"}), "goal.locked"),
        (construction(BELOW_5, unless=True), "unknown field unless"),
    ],
)
def test_a_goal_that_cannot_be_read_leaves_the_question_and_a_message(goal, told):
    question = read(question="Why?", goal=goal)
    assert (question.text, question.goal) == ("Why?", None)
    assert told in question.fault


def test_a_number_that_is_not_finite_is_no_goal():
    for number in (float("nan"), float("inf")):
        scenario = replace(LEMMA_7, exercise={"goal": construction(BELOW_5 | {"number": number})})
        assert "number" in question_of(scenario).fault


def test_texts_are_checked():
    assert "must be text" in read(question=["Why?"]).fault
    assert "limit" in read(question="?" * 5_000).fault
    for question in (" ", "?" * 5_000):
        with pytest.raises(InputError):
            attach(LEMMA_7, Question(question))


WORDS = st.sampled_from(
    [
        "kind",
        "number",
        "construction",
        "measure",
        "conditions",
        "is",
        "<",
        "times",
        "locked",
        "mdp",
        "layers",
        "value:π1",
    ]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.dictionaries(WORDS, JUNK, max_size=2), st.dictionaries(WORDS, JUNK, max_size=2))
def test_any_damage_to_a_goal_gives_a_report_or_a_message(in_goal, in_condition):
    scenario = replace(LEMMA_7, exercise={"goal": construction(BELOW_5 | in_condition) | in_goal})
    question = question_of(scenario)
    assert question.fault or check_construction(scenario, question.goal).checks


@pytest.mark.parametrize(
    ("relation", "met"), [("<", False), ("<=", True), ("=", True), (">=", True), (">", False)]
)
def test_rounding_does_not_decide_a_tie(relation, met):
    scenario = scenario_of(
        [{"s": {"a": [arrow("t", 1, 0.1)]}}, {"t": {"a": [arrow(None, 1, 0.2)]}}], {"p": {}}
    )
    assert Condition("best-value", relation, 0.3).sides(exact(scenario)).holds is met


def test_a_sampled_d_decides_only_far_from_the_line():
    scenario = load("random:K=24,H=6,width=6,branching=3,redraw=1")
    found = exact(scenario).disagreement
    assert not found.exact
    for relation in ("<=", ">="):
        (check,) = check_construction(
            scenario, ConstructionGoal((Condition("disagreement", relation, found.total),))
        ).checks
        assert not check.met
        assert "too close to call" in check.state
    assert check_construction(
        scenario, ConstructionGoal((Condition("disagreement", "<", 1.1 * found.total),))
    ).met


def test_large_scenarios_and_lost_policies_are_obstacles():
    goal = ConstructionGoal((Condition("value:π99", ">", 0),))
    assert "“π99”" in check_construction(LEMMA_7, goal).obstacle
    assert "Too large" in check_construction(load("frozen-lake:K=400"), goal).obstacle


def test_a_number_is_not_marked_on_a_changed_scenario():
    goal = NumberGoal("disagreement", locked=locks(LEMMA_7, "mdp", "policies"))
    assert key_of(replace(LEMMA_7, title="Mine"), goal).mark("11/2").right
    for changed in (load("lemma-7:K=15"), load("lemma-7:K=16,gap=0.2")):
        with pytest.raises(InputError, match="changed since"):
            key_of(changed, goal)


def test_a_fingerprint_ignores_spelling_and_the_order_of_states():
    raw = json.loads(LEMMA_7.to_json())
    raw["layers"] = [dict(reversed(layer.items())) for layer in raw["layers"]]
    raw["layers"][1]["s2"]["go"] = [arrow("s3′", "1/2", 0.0), arrow("s3", "50%")]
    raw["policies"]["π1"] = {"s1": {"a1": 1, "a2": 0}, "s2": "go"}
    respelt = parse(json.dumps(raw))
    assert all(fingerprint(respelt, part) == fingerprint(LEMMA_7, part) for part in ("mdp", "policies"))


def test_a_student_who_may_change_the_mdp_may_rename_and_add():
    goal = ConstructionGoal((Condition("policies", "=", 16),), locked=locks(LEMMA_7, "choices"))
    scenario = LEMMA_7
    for edit in (
        RenameState("s1", "home"),
        AddAction("s2", "jump", "s3"),
        RenameAction("home", "a1", "left"),
    ):
        scenario = apply(scenario, edit).scenario
        assert check_construction(scenario, goal).met, edit
    for changed in ({"home": "a2"}, {"home": {"left": 0.5, "a2": 0.5}}, {"s2": "jump"}):
        policies = {**scenario.policies, "π1": {**scenario.policies["π1"], **changed}}
        assert not check_construction(replace(scenario, policies=policies), goal).met


@pytest.mark.parametrize(("chances", "met"), [([0.5, 0.501], True), ([0.5, 0.5], True), ([0.5, 1], False)])
def test_ruling_out_shortcuts_refuses_no_close_values(chances, met):
    assert check_construction(coins(chances), ConstructionGoal(NO_SHORTCUTS)).met is met
    assert not check_construction(LEMMA_7, ConstructionGoal(NO_SHORTCUTS)).met
