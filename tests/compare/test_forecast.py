"""Predicted costs against closed forms and against runs, and predicted time against its own laws."""

from dataclasses import replace
from math import ceil, log

import numpy as np
import pytest

import mpe_core
from mpe_core.examples import EXAMPLES
from mpe_core.importers.gym import built_in_environments
from mpe_core.lab import operations
from mpe_core.lab.forecast import expected_cost, predicted_cost
from mpe_core.lab.request import UNITS, Request
from mpe_core.lab.sufficient_budget import sufficient_budget
from mpe_core.methods import METHODS
from mpe_core.methods.method import Method, Price
from mpe_core.methods.monte_carlo import MONTE_CARLO
from mpe_core.sampling.environment import Environment
from mpe_ui.compare.defaults import defaults
from mpe_ui.server import effort, scheduler
from tests.reference.scenarios import coins, constant_returns, rare_prize, small_random

LEMMA_7 = mpe_core.load("lemma-7:K=16")
LAKE = mpe_core.exact(mpe_core.load("frozen-lake"))


@pytest.mark.parametrize(
    ("method", "access", "rounds", "each"),
    [
        ("coupled", "simulator", log(640) / (2 * 0.05**2), 5.5),
        ("pooled", "simulator", log(640) / (2 * 0.05**2), 5.1),
        ("monte-carlo", "simulator", log(640) / (2 * 0.05**2), 48),
        ("monte-carlo", "episodes", log(640) / (2 * 0.05**2), 16),
        ("mixture-is", "episodes", 16**2 * log(640) / (2 * 0.05**2), 1),
        ("coupled:paper", "simulator", 4 * 9 * log(6 * 16 / 0.05) / 0.05**2, 5.5),
        ("monte-carlo:paper", "simulator", 2 * 9 * log(640) / 0.05**2, 48),
    ],
)
def test_a_planned_cost_is_rounds_times_the_cost_of_one(method, access, rounds, each):
    cost = expected_cost(mpe_core.exact(LEMMA_7), method, 0.05, access=access)
    assert cost == pytest.approx(ceil(rounds) * each)


def test_the_martingale_forecast_for_one_coin_is_its_closed_form():
    # W = ρ = 1/(4N), so the half-width is √(ln(2/δ²) / 2N).
    cost = expected_cost(mpe_core.exact(coins([0.5])), "round-robin", 0.01)
    assert cost == pytest.approx(log(2 / 0.05**2) / (2 * 0.01**2))


@pytest.mark.parametrize(
    "method", ["mixture", "round-robin:bonus", "round-robin:normal", "coupled:bernstein"]
)
@pytest.mark.parametrize("scenario", [LEMMA_7, mpe_core.load("lottery"), small_random(3)])
def test_at_a_fine_accuracy_the_formula_s_budget_gives_the_accuracy(scenario, method):
    truth = mpe_core.exact(scenario)
    accuracy = 0.003 * (truth.drawing.high - truth.drawing.low).max()
    budget = round(expected_cost(truth, method, accuracy))
    runs = mpe_core.compare(scenario, budget=budget, methods=method, runs=10).methods[method]
    assert runs.widest == pytest.approx(accuracy, rel=0.05)


def median_width(scenario, method, budget):
    runs = mpe_core.compare(scenario, budget=budget, methods=method, runs=15).methods[method]
    return np.median(runs.half_width.max(axis=1))


def would_suffice(scenario, method, accuracy):
    request = Request(accuracy=accuracy, methods=(method,))
    return sufficient_budget(mpe_core.exact(scenario), request, *request.entries())


def test_a_budget_that_is_said_to_suffice_does_and_a_quarter_of_it_does_not():
    rng, answered = np.random.default_rng(0), []
    imported = [mpe_core.from_gymnasium(name, horizon=8) for name in ("CliffWalking-v1", "FrozenLake-v1")]
    for scenario in [*imported * 4, *(small_random(seed, horizon=4) for seed in range(16)), rare_prize()]:
        method = str(rng.choice(["mixture", "round-robin", "round-robin:bonus", "coupled:bernstein"]))
        drawing = mpe_core.exact(scenario).drawing
        accuracy = rng.choice([0.01, 0.03, 0.1]) * (drawing.high - drawing.low).max()
        answered.append(budget := would_suffice(scenario, method, accuracy))
        if budget:
            assert median_width(scenario, method, budget) <= 1.03 * accuracy
            assert median_width(scenario, method, budget // 4) > accuracy
    assert np.mean([budget is not None for budget in answered]) > 0.6


def test_pairs_that_go_unvisited_do_not_mislead_the_prediction():
    taxi = mpe_core.from_gymnasium(next(n for n in built_in_environments() if "Taxi" in n), horizon=10)
    by_formula = expected_cost(mpe_core.exact(taxi), "mixture", 2)
    assert median_width(taxi, "mixture", round(by_formula)) > 5
    budget = would_suffice(taxi, "mixture", 2)
    assert budget is None or median_width(taxi, "mixture", budget) <= 2.06


def test_a_method_of_one_s_own_borrows_no_other_s_reason_or_work():
    own = Method(
        "own",
        "addition",
        "It guesses.",
        MONTE_CARLO.run,
        MONTE_CARLO.intervals,
        Environment,
        Price(lambda _: 48),
    )
    request = Request(budget=48 * 10**9)
    entry = replace(request.entries()[-1], method=own)
    assert own.reason == "it guesses"
    assert operations.of_entry(mpe_core.exact(LEMMA_7), request, entry) == pytest.approx(48e9, rel=1e-3)


def test_an_interval_that_is_cut_at_the_edge_needs_fewer_samples():
    truth = mpe_core.exact(coins([0.001]))
    middle = expected_cost(mpe_core.exact(coins([0.5])), "round-robin", 0.05)
    assert expected_cost(truth, "round-robin", 0.05) == pytest.approx(middle * (0.05 / 0.099) ** 2)


@pytest.mark.parametrize("access", UNITS)
@pytest.mark.parametrize(
    "scenario", [constant_returns(), rare_prize(), coins([0.5], 1e100), coins([0.5], -1e-200)]
)
def test_every_method_has_a_finite_predicted_time(scenario, access):
    truth = mpe_core.exact(scenario)
    usual = defaults(truth, access)
    keys = [f"{m.name}:{i.name}" for m in METHODS.values() if m.fits(access) for i in m.intervals]
    for key in keys:
        assert 0 < effort.seconds(truth, Request(accuracy=usual.accuracy, methods=(key,), access=access)) < 5


def test_time_grows_with_the_budget_only_where_rounds_are_simulated_singly():
    def growth(truth, method):
        small, large = (effort.seconds(truth, Request(n, methods=(method,))) for n in (10**8, 10**10))
        return large / small

    assert growth(LAKE, "coupled") == pytest.approx(100, rel=0.05)
    assert growth(LAKE, "round-robin") == growth(mpe_core.exact(LEMMA_7), "coupled") == 1


@pytest.mark.parametrize("method", ["mixture-is:paper", "coupled:paper"])
def test_the_printed_constants_on_frozen_lake_are_past_the_cap(method):
    assert effort.seconds(LAKE, Request(accuracy=0.02, methods=(method,))) > scheduler.CAP


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_defaults_are_quick_and_telling(name):
    scenario = mpe_core.load(name)
    truth = mpe_core.exact(scenario)
    usual = defaults(truth, "simulator")
    # Counted in the runs themselves. The prediction chose the defaults, and so cannot vouch for them.
    for goal in ({"budget": usual.budget}, {"accuracy": usual.accuracy}):
        calls = []
        result = mpe_core.compare(
            scenario, methods=usual.methods, progress=lambda *told, calls=calls: calls.append(told), **goal
        )
        assert len(calls) < 1_000
        assert result.methods["coupled"].cost[0] < 2_000_000
    widest = mpe_core.compare(scenario, budget=usual.budget, methods="coupled").methods["coupled"].widest
    assert 0.005 < widest / (truth.drawing.high - truth.drawing.low).max() < 0.1


def test_a_rare_prize_does_not_make_the_defaults_coarser_than_the_values():
    usual = defaults(mpe_core.exact(coins([0.002, 0.01], 1000)), "simulator")
    assert (usual.accuracy, usual.tolerance) == (10, 1)


def test_a_slow_method_is_a_default_only_on_small_scenarios():
    assert "replay" in defaults(LAKE, "episodes").methods
    assert "replay" not in defaults(mpe_core.exact(mpe_core.load("frozen-lake:H=100")), "episodes").methods


def test_the_defaults_follow_the_scale_of_the_rewards():
    small, large = (defaults(mpe_core.exact(coins([0.4, 0.6], win)), "simulator") for win in (1, 1e6))
    assert (large.budget, large.accuracy) == (small.budget, pytest.approx(1e6 * small.accuracy))


def test_a_planned_cost_follows_a_method_that_merges_policies():
    def merged(task):
        drawing, column = task.drawing.distinct
        return MONTE_CARLO.run(replace(task, drawing=drawing)).pick(column)

    own = replace(MONTE_CARLO, name="own", run=merged, price=Price(lambda _: 6))
    request = Request(accuracy=0.05, methods=(own,))
    spent = mpe_core.compare(LEMMA_7, accuracy=0.05, methods=own).methods["own"].cost[0]
    assert predicted_cost(mpe_core.exact(LEMMA_7), request, *request.entries()) == spent
    assert spent == 6 * ceil(log(2 * 2 / 0.05) / (2 * 0.05**2))
