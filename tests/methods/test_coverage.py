"""Every proven interval misses at most as often as it may. benchmarks/coverage.py has more runs.

Each test also halves the widths, and must then find too many misses. That shows on fair coins, where the
bounds are nearly sharp. Elsewhere half of a proven interval often still covers.
"""

import numpy as np
import pytest
from scipy import stats

from mpe_core import load
from mpe_core.methods import METHODS
from tests.reference.running import keys, run
from tests.reference.scenarios import coins, crossroads, rare_prize, small_random

LEVEL = 1e-3  # The seeds are fixed, and a proven interval seldom uses all of its allowance.
# With 100 runs, a coverage of 66% fails. δ is large so that so few can tell a fault from bad luck.
DELTA, RUNS = 0.2, 100
# The printed intervals are wider than Hoeffding's on the same data, as tests/intervals shows.
AT_A_BUDGET = keys(lambda method, interval: method.price and interval.proven and interval.name != "paper")
STOPPING_BY_THE_DATA = keys(
    lambda m, interval: m.price and interval.proven and interval.stopping != "planned"
)
EPISODES_ONLY = keys(lambda method, _: not method.price)


def too_many(missed, allowed):
    return stats.binom.sf(np.sum(missed) - 1, np.size(missed), allowed) < LEVEL


def misses(runs, width=1.0):
    """(runs, K) with each end moved towards the estimate."""
    low, high = (runs.estimates + width * (end - runs.estimates) for end in (runs.low, runs.high))
    return ~runs.truth.covered(low, high)


def covers(scenario, key, **goal):
    return not too_many(misses(run(scenario, key, delta=DELTA, runs=RUNS, **goal)).any(axis=1), DELTA)


def assert_sharp_on_fair_coins(key, **goal):
    """Each policy has a coin of its own, so each interval is a trial that may miss once in a hundred."""
    name, _, interval = key.partition(":")
    # Hoeffding's bound on weights of up to K is far from sharp unless K is small.
    policies, count = (2, 300) if METHODS[name].weighted and interval == "hoeffding" else (64, 15)
    count *= 3 if interval in ("bonus", "bernstein") else 1  # These are the least sharp.
    runs = run(coins([0.5] * policies), key, delta=0.01 * policies, runs=count, **goal)
    assert not too_many(misses(runs), 0.01)
    assert too_many(misses(runs, width=0.5), 0.01)


@pytest.mark.parametrize("key", AT_A_BUDGET)
def test_at_a_budget(key):
    assert_sharp_on_fair_coins(key, budget=64_000)
    assert covers(rare_prize(), key, budget=1000)
    assert covers(crossroads(), key, budget=12)


@pytest.mark.parametrize("key", STOPPING_BY_THE_DATA + EPISODES_ONLY)
@pytest.mark.slow
def test_at_an_accuracy(key):
    assert_sharp_on_fair_coins(key, accuracy=0.04 if "bernstein" in key else 0.1)


@pytest.mark.slow
@pytest.mark.parametrize("key", AT_A_BUDGET)
def test_at_a_budget_with_shared_samples_and_skewed_returns(key):
    assert_sharp_on_fair_coins(key, budget=32_000, seed=1)
    assert covers(crossroads(), key, budget=1000)
    assert covers(coins([0.5, 0.999], win=-1, loss=-5), key, budget=400)


@pytest.mark.slow
@pytest.mark.parametrize("key", STOPPING_BY_THE_DATA)
def test_at_an_accuracy_with_shared_samples_and_rare_rewards(key):
    assert_sharp_on_fair_coins(key, accuracy=0.04)  # So fine that `lean` runs its pilot.
    assert covers(rare_prize(), key, accuracy=0.01)
    assert covers(crossroads(), key, accuracy=0.15 if key.startswith("lean") else 0.6)


@pytest.mark.slow
@pytest.mark.parametrize("key", EPISODES_ONLY)
def test_with_episodes_only_on_the_figures(key):
    assert_sharp_on_fair_coins(key, accuracy=0.15, seed=1)
    assert covers(small_random(3), key, accuracy=1.5)
    for name in ("figure-1:S=16", "lemma-7:K=4", "figure-4:K=4"):
        assert covers(load(name), key, accuracy=0.15)


def test_the_unproven_normal_interval_fails_the_same_test():
    assert not covers(rare_prize(), "round-robin:normal", budget=1000)
