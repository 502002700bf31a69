"""Predicted costs against closed forms and against runs, and predicted time against its own laws."""

from math import ceil, log

import pytest

import mpe_core
from mpe_core.examples import EXAMPLES
from mpe_core.lab import effort
from mpe_core.lab.forecast import expected_cost, is_predictable
from mpe_core.lab.request import UNITS, Request
from mpe_core.methods import METHODS
from mpe_ui.compare.defaults import defaults
from mpe_ui.server import jobs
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
def test_what_would_suffice_does_give_the_accuracy(scenario, method):
    truth = mpe_core.exact(scenario)
    accuracy = 0.003 * (truth.drawing.high - truth.drawing.low).max()
    assert is_predictable(Request(accuracy=accuracy, methods=(method,)).entries()[0])
    budget = round(expected_cost(truth, method, accuracy))
    runs = mpe_core.compare(scenario, budget=budget, methods=method, runs=10).methods[method]
    assert runs.widest == pytest.approx(accuracy, rel=0.05)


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
    assert effort.seconds(LAKE, Request(accuracy=0.02, methods=(method,))) > jobs.CAP


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_defaults_are_quick_and_telling(name):
    scenario = mpe_core.load(name)
    truth = mpe_core.exact(scenario)
    usual = defaults(truth, "simulator")
    assert effort.seconds(truth, Request(usual.budget)) < 0.1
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
