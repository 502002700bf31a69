"""Curves, sweeps and the ablation of savings, against closed forms."""

from dataclasses import replace
from math import ceil, inf, isnan, log, sqrt

import pytest

import mpe_core
from mpe_core import InputError
from mpe_core.examples import Parameter
from mpe_core.lab.ablation import CALCULATED, MEASURED, Ablation, Stage, ablation
from mpe_core.lab.curves import Point, cost_curves, overtaking, width_curves
from mpe_core.lab.sweep import ExampleParameter, Probability, Reward, spread, sweep
from mpe_ui.compare.sentences.savings import advice
from mpe_ui.compare.sentences.sweep import sweep_verdict
from tests.reference.scenarios import arrow, constant_returns, scenario_of

LEMMA_7 = mpe_core.load("lemma-7:K=16")
DIE = scenario_of(
    [{"s": {"a": [arrow(None, 0.5, 1), arrow(None, 0.125, 2), arrow(None, 0.375, 4)]}}], {"p": {}}
)


def test_width_against_budget_follows_hoeffding_and_skips_what_is_not_paid_for():
    curves = width_curves(LEMMA_7, budget=11 * 1024, methods=["coupled", "monte-carlo"])
    assert curves.budgets == [44, 176, 704, 2816]
    assert curves.widths["coupled"][2:] == pytest.approx([sqrt(log(640) / (2 * n)) for n in (128, 512)])
    assert isnan(curves.widths["monte-carlo"][0])
    assert len(curves.to_csv().splitlines()) == 1 + 7


def test_overtaking_is_interpolated_or_extrapolated():
    def curve(*accuracies, rounds=0.5):
        return [Point(eps, rounds + 10 * eps, 10 * eps) for eps in accuracies]

    beyond = overtaking(curve(0.2, 0.1))
    assert (beyond.accuracy, beyond.measured) == (pytest.approx(0.05), False)
    between = overtaking([Point(0.1, 4, 0), Point(0.001, 0.25, 0)])
    assert (between.accuracy, between.measured) == (pytest.approx(0.01), True)
    assert overtaking(curve(0.2, 0.1, rounds=1.5)).accuracy == 0
    assert overtaking(curve(0.02, 0.01)).accuracy == inf


def test_reach_costs_what_monte_carlo_does_where_it_is_predicted_to():
    scenario = mpe_core.load("lemma-7:K=64")
    points = cost_curves(scenario, most_operations=2e6, methods=["reach"], access="episodes").points["reach"]
    found = overtaking([point for point in points if point.accuracy >= 0.05])
    assert not found.measured
    there = mpe_core.compare(
        scenario, accuracy=found.accuracy, methods=["reach", "monte-carlo"], access="episodes"
    )
    assert there.methods["reach"].cost == pytest.approx(there.methods["monte-carlo"].cost, rel=0.15)


def test_a_sweep_of_k_gives_the_known_round_costs_and_the_same_runs_as_compare():
    result = sweep(mpe_core.load("lemma-8"), knob=ExampleParameter("K"), values=[4, 12, 16, 64], budget=9_000)
    assert [x for stop in result.points for x in stop.round_costs[1:]] == pytest.approx(
        [6, 5, 13.5, 9, 23.75, 13]
    )
    assert "power of two" in result.left_out[12]
    alone = mpe_core.compare(mpe_core.load("lemma-8:K=16"), budget=9_000)
    assert result.points[1].scores == {key: runs.widest for key, runs in alone.methods.items()}


def test_the_other_outcomes_share_the_rest_in_proportion():
    result = sweep(DIE, knob=Probability("s", "a", 0), values=[0, 0.2, 1], budget=100)
    assert [stop.true_values[0] for stop in result.points] == pytest.approx([3.5, 0.2 + 0.8 * 3.5, 1])
    certain = Probability("s", "a", 0).set(DIE, 1)
    assert mpe_core.exact(Probability("s", "a", 0).set(certain, 0)).values[0] == 3


@pytest.mark.parametrize(
    ("knob", "value", "chance", "reward"),
    [(Probability("a@2", "x", 0, every_step=True), 0.75, 0.75, 8), (Reward("a@3", "x", 0, True), 1, 0.5, 4)],
)
def test_a_sweep_at_every_step_is_the_import_of_the_changed_table(knob, value, chance, reward):
    def imported(chance, reward):
        table = f"s,a,to,p,r\na,x,a,{chance},{reward}\na,x,b,{1 - chance},0\nb,x,a,0.5,1\nb,x,b,0.5,0\n"
        return mpe_core.from_table(table, horizon=4, discount=0.5)

    assert knob.set(imported(0.5, 8), value).layers == imported(chance, reward).layers
    once = replace(knob, every_step=False).set(imported(0.5, 8), value)
    assert sum(a != b for a, b in zip(once.layers, imported(0.5, 8).layers, strict=True)) == 1


def test_a_swept_reward_moves_the_value_by_its_probability():
    result = sweep(DIE, knob=Reward("s", "a", 1), values=[-6, 2], accuracy=0.5)
    assert [stop.true_values[0] for stop in result.points] == pytest.approx([1.25, 2.25])


@pytest.mark.parametrize(
    ("knob", "value", "fault"),
    [
        (Probability("s", "a", 0), 1.5, "from 0 to 1"),
        (Probability("s", "a", 3), 0.5, "no outcome number 3"),
        (Reward("t", "a", 0), 0, "“t”"),
        (ExampleParameter("K"), 4, "no example"),
    ],
)
def test_a_knob_that_does_not_fit_is_refused(knob, value, fault):
    with pytest.raises(InputError, match=fault):
        sweep(DIE, knob=knob, values=[value], budget=100)


def test_values_are_spread_evenly_or_by_equal_factors():
    size = Parameter("K", 4, 1, 1024, "")
    assert spread(size, 256, 4) == [4, 8, 16, 32, 64, 128, 256]
    assert spread(size, 3, 6) == [3, 4, 5, 6]
    assert spread(size, 5, 5) == [5]
    assert spread(Parameter("p", 0.5, 0, 1, ""), 0.1, 0.9) == [n / 10 for n in range(1, 10)]


def test_the_ablation_credits_each_saving_to_its_cause():
    result = ablation(LEMMA_7, accuracy=0.02)
    assert result.stages[1].steps == 48 * ceil(log(640) / (2 * 0.02**2))
    assert result.gains[:3] == pytest.approx([4 * 3**2, 48 / 5.5, 5.5 / 5.1], rel=0.01)
    lean = mpe_core.compare(LEMMA_7, accuracy=0.02, methods="lean").methods["lean"]
    assert result.stages[-1].steps == lean.cost[0]
    assert advice(result).claim.startswith("Take lean") and "from coupling" in advice(result).detail


def test_the_advice_is_the_simplest_method_that_is_as_cheap_as_any():
    def told(*steps):
        return advice(Ablation(0.1, list(map(Stage, CALCULATED + MEASURED, steps))))

    assert told(900, 100, 50, 49.5, 70, 60).claim.startswith("Take coupled")
    assert "plain Monte Carlo" in told(900, 100, 100, 100, 130, 110).detail
    assert advice(ablation(constant_returns(), accuracy=0.1)).claim == "No samples are needed for ±0.1"


def test_winning_back_a_loss_earns_no_credit():
    steps = (900, 100, 50, 50, 90, 40)
    told = advice(Ablation(0.1, list(map(Stage, CALCULATED + MEASURED, steps))))
    assert told.claim.startswith("Take lean") and told.detail.endswith("2×, comes from coupling")


@pytest.mark.parametrize("discount", [0.5, 1, 0])
def test_a_swept_reward_that_is_now_zero_keeps_the_discount(discount):
    def imported(reward):
        table = f"s,a,to,p,r\na,x,a,0.5,{reward}\na,x,b,0.5,0\nb,x,a,0.5,1\nb,x,b,0.5,0\na,y,a,1,2\n"
        return mpe_core.from_table(table, horizon=4, discount=discount)

    step = 2 if discount else 1
    changed = Reward(f"a@{step}", "x", 0, every_step=True).set(imported(0), 8 * discount ** (step - 1))
    assert changed.layers == imported(8).layers


def test_the_best_policy_changes_where_the_lines_cross_even_between_two_values():
    # The values are 1 − p, 0.6 and 2p − 0.5, so the middle one is best from 0.4 to 0.55.
    pays = {"falling": (0, 1), "flat": (0.6, 0.6), "rising": (1.5, -0.5)}
    states = {s: {a: [arrow(None, 1, pays[a][i])] for a in pays} for i, s in enumerate("tu")}
    layers = [{"s": {"go": [arrow("t", 0.5), arrow("u", 0.5)]}}, states]
    scenario = scenario_of(layers, {a: {"t": a, "u": a} for a in pays})
    result = sweep(scenario, knob=Probability("s", "go", 0), values=[1, 0], budget=100)
    assert str(sweep_verdict(result)).startswith(
        "As the probability that action “go” leads from “s” to “t” varies from 0 to 1, "
        "the best policy changes from “falling” to “flat” at 0.4 and to “rising” at 0.55;"
    )
    assert "to “rising” between 0 and 1" in sweep_verdict(replace(result, linear=False)).claim


def test_methods_that_trade_places_by_luck_are_no_change_of_winner():
    def told(*scores):
        points = [
            replace(
                point,
                scores={"mixture": a, "round-robin": b},
                winners=("mixture" if a < b else "round-robin",),
            )
            for point, (a, b) in zip(result.points, scores, strict=True)
        ]
        return sweep_verdict(replace(result, points=points)).claim

    methods = ["mixture", "round-robin"]
    result = sweep(LEMMA_7, knob=ExampleParameter("K"), values=[2, 3, 4], budget=9000, methods=methods)
    assert "are within 12% of the best at every value" in told((1, 1.05), (1.05, 1), (1, 1.05))
    assert "mixture from 2 to 3; round-robin at 4" in told((1, 2), (1.05, 1), (2, 1))
