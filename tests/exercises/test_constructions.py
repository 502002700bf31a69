"""Each construction accepts its own answer, and says what is wrong with near misses and tricks."""

from dataclasses import replace

import msgspec
import pytest

import mpe_core
from mpe_core.examples import EXAMPLES
from mpe_core.examples.figures import lemma_7
from mpe_core.examples.stories import near_twins, strangers
from mpe_core.exercises.constructions import Construction
from mpe_core.exercises.marking import check_construction
from mpe_core.exercises.question import question_of
from mpe_core.exercises.sheet import SHEET
from mpe_core.scenario import link
from mpe_core.scenario.document import Outcome
from tests.reference.scenarios import arrow, coins, last_coin, scenario_of

CONSTRUCTIONS = [name for name, exercise in SHEET.items() if isinstance(exercise, Construction)]


def unmet(name, scenario):
    report = check_construction(scenario, SHEET[name].goal)
    assert not report.obstacle
    return [check.wanted for check in report.unmet]


def with_outcomes(scenario, change):
    layers = tuple(
        {s: {a: tuple(map(change, arrows)) for a, arrows in actions.items()} for s, actions in layer.items()}
        for layer in scenario.layers
    )
    return replace(scenario, layers=layers)


def first_policies(scenario, count):
    return replace(scenario, policies=dict(list(scenario.policies.items())[:count]))


def near_miss(name):
    solution = SHEET[name].solution
    match name:
        case "nothing-shared":
            rooms = {**solution.layers[1], "room 3": {"search": (Outcome(None, 0.9, 1), Outcome(None, 0.1))}}
            hall = {
                **solution.actions_of("hall"),
                "door 3": (Outcome("room 3", 0.99), Outcome("room 1", 0.01)),
            }
            return replace(solution, layers=({"hall": hall}, rooms))
        case "four-policies":
            return near_twins(4, 0.52)
        case "starve-the-mixture":
            return first_policies(solution, 4)
        case "out-of-step":
            plans = [("up", "down", "up"), ("down", "up", "down")]
            roads = solution.layers[1]
            return replace(solution, policies={str(p): dict(zip(roads, p, strict=True)) for p in plans})
        case "round-robin-wins":
            return first_policies(solution, 3)
        case "twice-the-bound":
            # The corridor is one state shorter.
            return replace(
                solution, layers=(*solution.layers[:-2], {"c6": {"end": (Outcome(None, reward=1),)}})
            )


def test_the_sheet_is_long_enough_and_has_both_kinds():
    assert len(SHEET) >= 12
    assert 4 <= len(CONSTRUCTIONS) <= len(SHEET) - 4


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_the_worked_answer_passes_and_the_start_does_not(name):
    exercise = SHEET[name]
    assert unmet(name, exercise.solution) == []
    assert unmet(name, exercise.start)
    assert question_of(link.unpack(link.pack(exercise.start))).goal == exercise.goal


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_a_near_miss_fails_on_the_main_condition_alone(name):
    assert unmet(name, near_miss(name)) == [SHEET[name].conditions[0].sentence]


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_sure_returns_and_copied_policies_never_pass(name):
    solution = SHEET[name].solution
    unpaid = with_outcomes(solution, lambda outcome: msgspec.structs.replace(outcome, reward=0))
    assert any("spread" in wanted for wanted in unmet(name, unpaid))
    first, *_, last = solution.policies
    copied = replace(solution, policies={**solution.policies, last: solution.policies[first]})
    assert any("gap" in wanted for wanted in unmet(name, copied))


def test_tricks_that_miss_the_point():
    assert unmet("four-policies", coins([0.2, 0.4, 0.6, 0.8])) == [
        "The shortest mean episode length: at least 3"
    ]
    assert unmet("four-policies", near_twins(4, 1e-9)) == [
        "The gap between the closest two values: at least 0.02"
    ]
    assert unmet("starve-the-mixture", lemma_7(16, 0.1)) == [
        "The gap between the closest two values: at least 0.02"
    ]
    assert unmet("out-of-step", with_outcomes(SHEET["out-of-step"].solution, doubled)) == [
        "The MDP: as handed out"
    ]


def test_the_gallery_gives_no_answer_away():
    examples = {name: example.build() for name, example in EXAMPLES.items() if "frozen-lake" not in name}
    passing = [
        (name, key) for name in CONSTRUCTIONS for key, built in examples.items() if not unmet(name, built)
    ]
    # The first construction is a drawing lesson, and that example is its worked answer.
    assert passing == [("nothing-shared", "strangers")]


def doubled(outcome):
    return msgspec.structs.replace(outcome, reward=2 * outcome.reward)


def test_rounding_is_no_spread():
    paths = [arrow("t", 0.5, 0.1), arrow(None, 0.5, 0.3)]
    layers = [{"s": {"a": paths, "b": paths}}, {"t": {"a": [arrow(None, 1, 0.2)]}}]
    assert any(
        "spread" in w for w in unmet("four-policies", scenario_of(layers, {"a": {"s": "a"}, "b": {"s": "b"}}))
    )


def test_other_answers_pass_too():
    assert unmet("nothing-shared", strangers(5)) == []
    layers = [
        {"s": {"go": [arrow("t")]}},
        {"t": {"go": [arrow("u")]}},
        {"u": {"a": last_coin(0.2), "b": last_coin(0.8)}},
    ]
    leanings = {f"p{k}": {"u": {"a": k / 10, "b": 1 - k / 10}} for k in range(4)}
    assert unmet("four-policies", scenario_of(layers, leanings)) == []


def test_round_robin_wins_in_real_runs_too():
    runs = mpe_core.compare(
        SHEET["round-robin-wins"].solution, accuracy=0.01, methods=["coupled", "round-robin"], runs=5
    )
    assert runs.methods["round-robin"].cost.max() < runs.methods["coupled"].cost.min()


def test_the_mixture_starves_in_real_runs_too():
    runs = mpe_core.compare(
        SHEET["starve-the-mixture"].solution, budget=20_000, methods=["coupled", "mixture"], runs=300
    )
    assert runs.methods["mixture"].error.max() ** 2 > 1.8 * runs.methods["coupled"].error.max() ** 2


def test_an_unfinished_drawing_is_told_what_it_lacks():
    exercise = SHEET["four-policies"]
    report = check_construction(replace(exercise.start, policies={"lost": {}}), exercise.goal)
    assert not report.met
    assert "not finished" in report.obstacle
    assert "“lost”" in report.obstacle
