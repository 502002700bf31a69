"""Rounds as bits against the exact law of a round."""

import numpy as np
import pytest

from mpe_core import compare, exact, load
from mpe_core.sampling import bitwise
from mpe_core.sampling.oracle import Simulator
from tests.reference.enumeration import coupled_round_law
from tests.reference.laws import assert_mean
from tests.reference.scenarios import crossroads, small_random


def play(truth, rng, rounds):
    simulator, start = Simulator(truth.model, rng), np.zeros((truth.drawing.n_policies, 1), dtype=int)
    return bitwise.bitwise_totals(truth.drawing, simulator, rng, start, np.array([rounds])), simulator.meter


@pytest.mark.parametrize("scenario", [crossroads(), small_random(4), small_random(7, stochastic=False)])
def test_returns_and_cost_have_the_means_and_covariances_of_algorithm_2(scenario, monkeypatch):
    monkeypatch.setattr(bitwise, "LEAST_ENTRIES", 0)
    monkeypatch.setattr(bitwise, "CHUNK_WORDS", 1)
    law, rounds, rng = coupled_round_law(scenario), 1500, np.random.default_rng(0)
    values = np.array([[*returns, sum(draws)] for returns, draws in law], dtype=float)
    chances = np.array(list(law.values()), dtype=float)
    runs = [play(exact(scenario), rng, rounds) for _ in range(400)]
    errors = np.array([[*totals, meter.steps.total()] for totals, meter in runs]) - rounds * chances @ values
    assert_mean(errors, 0)
    products = errors[:, :, None] * errors[:, None] / rounds
    assert_mean(products, np.cov(values.T, aweights=chances, bias=True))


def test_a_wide_scenario_is_left_to_paths():
    truth = exact(load("random:K=2,H=8,width=400,branching=6"))
    assert play(truth, np.random.default_rng(0), 10**5)[0] is None


@pytest.mark.parametrize(
    "spec", ["figure-4:K=16", "frozen-lake:K=4,H=14", "random:K=6,H=5,width=8,branching=4"]
)
@pytest.mark.slow
def test_rounds_that_start_as_counts_and_go_on_as_bits_are_unbiased(spec):
    truth = exact(load(spec))
    runs = compare(load(spec), budget=2_000_000, methods="coupled", runs=30).methods["coupled"]
    assert_mean(runs.estimates, truth.values)
    allowed = 4 * truth.disagreement.standard_error + 0.002
    assert runs.cost.mean() / runs.rounds == pytest.approx(truth.disagreement.total, abs=allowed)
