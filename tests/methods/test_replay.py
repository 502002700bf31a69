"""`replay`: its paths have their policy's law under any steering, and its steering saves episodes."""

from collections import Counter
from statistics import geometric_mean

import numpy as np
import pytest

from mpe_core import compare, exact, rank
from mpe_core.examples import EXAMPLES
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.waiting import WaitingPaths
from tests.reference.enumeration import return_law
from tests.reference.laws import assert_law, assert_rate_at_least
from tests.reference.running import run
from tests.reference.scenarios import coins, crossroads, small_random

RANDOM = "random:K=16,H=10,width=20,actions=3,branching=4"


def test_paths_are_independent_episodes_under_steering_that_reacts_to_outcomes():
    """Two paths a policy, and episodes few enough that they overtake each other."""
    scenario, rng = crossroads(), np.random.default_rng(0)
    truth, seen = exact(scenario), [Counter() for _ in scenario.policies]

    def steer(layer, standing, queue):
        worth = queue + (paths.seen[::2].sum() % 2) * 3 * rng.random(len(queue))
        best = layer.per_state(worth, np.maximum)[state := layer.pair_state - layer.states.start]
        chosen = np.unique(state[worth == best], return_index=True)[1]
        return np.bincount(np.flatnonzero(worth == best)[chosen], standing, len(queue)).astype(np.int64)

    for _ in range(400):
        paths = WaitingPaths(truth.drawing, Environment(truth.model, rng), rng)
        ended = [paths.run(np.full(4, 2), 2, steer)]
        while len(paths.waiting.counts):
            ended.append(paths.run(np.zeros(4, dtype=int), 2, steer))
        policies, _, returns, counts = map(np.concatenate, zip(*ended, strict=True))
        for k, tally in enumerate(seen):
            tally[tuple(sorted(np.repeat(returns, counts * (policies == k)).tolist()))] += 1
    for tally, policy in zip(seen, scenario.policies.values(), strict=True):
        law = return_law(scenario, policy)
        assert_law(tally, {(a, b): law[a] * law[b] * (1 + (a < b)) for a in law for b in law if a <= b})


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario", [crossroads(), small_random(3), coins([0.5, 0.02])], ids=["crossroads", "random", "coins"]
)
def test_coverage_at_a_large_delta(scenario):
    truth = exact(scenario)
    runs = run(scenario, "replay", accuracy=0.08 * truth.drawing.return_range, delta=0.5, runs=200)
    assert_rate_at_least(truth.covered(runs.low, runs.high).all(axis=1), 0.5)


def gains(spec, runs=1):
    """On Monte Carlo with Hoeffding's interval and with betting, at 2% of the range."""
    accuracy, methods = (
        0.02 * exact(spec).drawing.return_range,
        ["monte-carlo", "monte-carlo:betting", "replay"],
    )
    result = compare(spec, accuracy=accuracy, access="episodes", methods=methods, runs=runs, seed=3)
    *theirs, ours = (each.cost.mean() for each in result.methods.values())
    return np.array(theirs) / ours


@pytest.mark.slow
def test_it_needs_far_fewer_episodes_than_monte_carlo():
    specs = ("frozen-lake:K=8,H=20", "frozen-lake:K=16,H=50", f"{RANDOM},redraw=0.1", f"{RANDOM},redraw=1")
    found = [gains("figure-4"), *(gains(f"{spec},seed=5") for spec in specs)]
    on_hoeffding, on_betting = map(geometric_mean, zip(*found, strict=True))
    assert (on_hoeffding > 4, on_betting > 2) == (True, True)


@pytest.mark.parametrize("spec", [*EXAMPLES, "strangers:K=32"])
@pytest.mark.slow
def test_it_never_needs_many_more_episodes_than_monte_carlo(spec):
    assert gains(spec, runs=8 if spec == "lottery" else 1).min() >= 1 / 1.25


@pytest.mark.parametrize("method", ["replay", "monte-carlo"])
def test_ranking_with_episodes_only(method):
    scenario = coins([0.29, 0.5, 0.29, 0.5])
    ranking = rank(scenario, accuracy=0.2, delta=0.2, access="episodes", method=method, runs=30)
    values = exact(scenario).values
    leads = [(values[each.best] - values, each.lead.T) for each in ranking.runs]
    assert_rate_at_least([((low <= lead) & (lead <= high)).all() for lead, (low, high) in leads], 0.8)
    assert all(low.min() >= -0.2 for _, (low, _) in leads)
    assert ranking.to_dict()["unit"] == "episodes"
    assert ranking.cost >= 0.9 * ranking.runs[0].rounds.sum()
