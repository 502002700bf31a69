"""The vectorised and the counted coupled sampler against the exact law of a round, and Algorithm 2 itself."""

from collections import Counter

import numpy as np
import pytest

from mpe_core import exact, load
from mpe_core.model.policy_sampler import ENDED
from mpe_core.sampling.arrangements import coupled_returns
from mpe_core.sampling.coupled import coupled_steps
from mpe_core.sampling.oracle import Simulator
from tests.reference.enumeration import coupled_round_law, return_law
from tests.reference.laws import assert_law, assert_mean, assert_same_law
from tests.reference.literal import Literal
from tests.reference.running import run_rounds
from tests.reference.scenarios import crossroads, small_random

SCENARIOS = [crossroads(), crossroads(stochastic=False), small_random(4), small_random(7, stochastic=False)]


def summed(law, key):
    result = Counter()
    for value, chance in law.items():
        result[key(*value)] += chance
    return result


def simulation(scenario):
    truth, rng = exact(scenario), np.random.default_rng(0)
    return truth.drawing, Simulator(truth.model, rng), rng


def counted(blocks):
    seen = Counter()
    for returns, counts in blocks:
        for column, count in zip(returns.T.tolist(), counts.tolist(), strict=True):
            seen[tuple(column)] += count
    return seen


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_algorithm_2_has_the_enumerated_law_and_gives_each_policy_its_own(scenario):
    law, literal = coupled_round_law(scenario), Literal(scenario)
    assert_law(
        [literal.coupled(1) for _ in range(4000)], summed(law, lambda returns, draws: (returns, sum(draws)))
    )
    for k, policy in enumerate(scenario.policies.values()):
        assert summed(law, lambda returns, _, k=k: returns[k]) == return_law(scenario, policy)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_vectorised_rounds_draw_once_for_each_active_set(scenario):
    drawing, simulator, rng = simulation(scenario)
    rounds = 8000
    returns, calls = np.zeros((drawing.n_policies, rounds)), np.zeros(rounds, dtype=int)
    for step in coupled_steps(drawing, simulator, rng, rounds):
        going = step.pairs != ENDED
        assert np.array_equal(drawing.outcome_pair[step.outcomes][going], step.pairs[going])
        assert np.array_equal(step.pairs[:, None] == step.pairs, step.outcomes[:, None] == step.outcomes)
        returns += going * drawing.reward[step.outcomes]
        calls += [len(set(pairs) - {ENDED}) for pairs in step.pairs.T.tolist()]
    assert simulator.meter.steps.total() == calls.sum()
    law = summed(coupled_round_law(scenario), lambda returns, draws: (returns, sum(draws)))
    assert_law(zip(map(tuple, returns.T.tolist()), calls.tolist(), strict=True), law)


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("rounds", [2000, 60_000])
def test_rounds_in_blocks_have_the_exact_law_and_cost(scenario, rounds):
    drawing, simulator, rng = simulation(scenario)
    seen = counted(coupled_returns(drawing, simulator, rng, rounds))
    assert seen.total() == rounds
    assert_law(seen, summed(coupled_round_law(scenario), lambda returns, _: returns))
    mean_cost = simulator.meter.steps.total() / rounds
    assert mean_cost == pytest.approx(exact(scenario).disagreement.total, abs=8 / rounds**0.5)


@pytest.mark.parametrize("scenario", SCENARIOS[1::2])
def test_a_trillion_counted_rounds_show_no_bias(scenario):
    drawing, simulator, rng = simulation(scenario)
    seen = counted(coupled_returns(drawing, simulator, rng, 10**12))
    assert_law(seen, summed(coupled_round_law(scenario), lambda returns, _: returns))
    assert simulator.meter.steps.total() / 10**12 == pytest.approx(
        exact(scenario).disagreement.total, abs=1e-5
    )


def test_rounds_that_start_as_counts_and_go_on_one_by_one_match_algorithm_2():
    scenario = load("frozen-lake:K=4,H=30")
    literal = Literal(scenario)
    seen = counted(coupled_returns(*simulation(scenario), 40_000))
    assert_same_law(seen, [literal.coupled(1)[0] for _ in range(2500)])


@pytest.mark.parametrize("scenario", [crossroads(), small_random(4), small_random(10, policies=4)])
def test_totals_of_many_rounds_have_the_exact_mean_covariance_and_cost(scenario):
    """Where only totals matter, stochastic policies play their rounds as bits."""
    rounds, truth = 30_001, exact(scenario)
    runs = run_rounds(scenario, "coupled", rounds, runs=150)
    assert_mean(runs.estimates, truth.values)
    assert_mean(runs.cost / rounds, truth.disagreement.total)
    errors, law = (runs.estimates - truth.values) * rounds**0.5, coupled_round_law(scenario)
    spread = sum(
        float(chance) * np.subtract.outer(returns - truth.values, returns - truth.values) ** 2
        for (returns, _), chance in law.items()
    )
    assert np.mean((errors[:, :, None] - errors[:, None]) ** 2, axis=0) == pytest.approx(spread, rel=0.5)


@pytest.mark.slow
def test_totals_over_many_layers_are_unbiased():
    truth = exact(load("frozen-lake:K=4,H=30"))
    runs = run_rounds(load("frozen-lake:K=4,H=30"), "coupled", 40_000, runs=20)
    assert_mean(runs.estimates, truth.values)
    assert runs.cost.mean() / 40_000 == pytest.approx(truth.disagreement.total, rel=0.015)
