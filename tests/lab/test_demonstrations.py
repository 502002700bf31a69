"""The lessons' experiments, against enumeration and the real methods."""

from itertools import product
from math import comb

import numpy as np
import pytest
from scipy import stats

from mpe_core import compare, exact, load
from mpe_core.lab.demonstrations import binomial, coverage, odd_one_out
from mpe_core.lab.demonstrations.bonuses import parts_of_the_error
from mpe_core.lab.demonstrations.giving_up import limited_reach
from tests.reference.laws import assert_mean, assert_rate_at_least


@pytest.mark.parametrize(("tosses", "chance"), [(0, 0.5), (7, 0.3), (64, 1 / 1024), (400_000, 0.5)])
def test_the_binomial_law(tosses, chance):
    heads, mass = binomial.law(tosses, chance)
    assert mass == pytest.approx(stats.binom.pmf(heads, tosses, chance), abs=1e-8)
    assert mass.sum() == pytest.approx(1)


@pytest.mark.parametrize("heads", [0, 1, 17, 40])
def test_clopper_pearson_against_scipy(heads):
    low, high = binomial.clopper_pearson(np.array([heads]), 40, 0.01)
    assert (low[0], high[0]) == pytest.approx(tuple(stats.binomtest(heads, 40).proportion_ci(0.99)))


@pytest.mark.parametrize(("K", "alpha"), [(1, 0.05), (16, 0.05), (16, 0.05 / 16)])
def test_the_tally_follows_the_exact_chance(K, alpha):
    truth = exact(load(f"strangers:K={K}"))
    _, low, high = coverage.repeated_intervals(truth, 400, alpha, runs=1_000)
    chance = coverage.chance_that_all_hold(truth, 400, alpha)
    assert chance >= (1 - alpha) ** K
    assert_mean(truth.covered(low, high).all(axis=1), chance)


@pytest.mark.parametrize("tosses", range(4))
def test_no_rule_beats_the_best_chance(tosses):
    """A rule names a sign for each sequence of tosses. All rules are tried."""
    sequences = list(product((0, 1), repeat=tosses))
    chances = [
        sum(
            np.prod([0.5 + 0.1 * sign * (2 * toss - 1) for toss in seen]) / 2
            for sign, seen in zip(rule, sequences, strict=True)
        )
        for rule in product((-1, 1), repeat=len(sequences))
    ]
    assert odd_one_out.best_chance((np.array([tosses]), np.ones(1)), 0.1) == pytest.approx(max(chances))


def test_the_best_chance_is_set_by_total_variation():
    distance = (
        sum(comb(30, j) * abs(0.6**j * 0.4 ** (30 - j) - 0.4**j * 0.6 ** (30 - j)) for j in range(31)) / 2
    )
    assert odd_one_out.best_chance((np.array([30]), np.ones(1)), 0.1) == pytest.approx((1 + distance) / 2)


@pytest.mark.slow
def test_dealt_games_are_won_as_often_as_stated():
    deals = [odd_one_out.deal(16, 0.1, 192, seed) for seed in range(1_000)]
    assert_mean([sign for sign, _ in deals], 0)
    for method in ("mixture", "coupled"):
        won = [(1 + sign * np.sign(seen[method].wins - seen[method].losses)) / 2 for sign, seen in deals]
        tosses = odd_one_out.sample_counts(exact(load("lemma-7:K=16")), method, 192)
        assert_mean(won, odd_one_out.best_chance(tosses, 0.1))
        assert_mean([sum(seen[method]) for _, seen in deals], tosses[0] @ tosses[1])


@pytest.mark.parametrize("method", ["mixture", "coupled"])
@pytest.mark.parametrize("budget", [96, 9_600])
@pytest.mark.slow
def test_the_exact_error_holds_at_small_budgets_too(method, budget):
    scenario = load("lemma-7:K=32")
    runs = compare(scenario, budget=budget, methods=method, runs=800).methods[method]
    expected = odd_one_out.exact_error(odd_one_out.sample_counts(exact(scenario), method, budget), 0.1)
    assert_mean((runs.estimates[:, 0] - 0.6) ** 2, expected**2)


def test_episodes_to_tell_are_the_fewest():
    needed = odd_one_out.episodes_to_tell(8, 0.05, 0.95)
    fewer, enough = (odd_one_out.best_chance(binomial.law(n, 1 / 8), 0.05) for n in (needed - 1, needed))
    assert fewer < 0.95 <= enough


def test_the_printed_reach_is_biased_and_marked_while_ours_covers():
    truth = exact(load("figure-1:S=64"))
    printed, ours = (limited_reach(truth, 0.1, 64, 100, printed=flag) for flag in (True, False))
    assert printed.estimates.mean() == pytest.approx((1 - (63 / 64) ** 64) / 2, abs=0.01)
    assert printed.coverage < 0.05
    assert not printed.to_dict()["proven"]
    assert ours.to_dict()["proven"]
    assert_rate_at_least(truth.covered(ours.low, ours.high), 0.95)


def test_the_parts_add_up_to_an_error_and_a_bonus():
    truth = exact(load("figure-1:S=64"))
    parts = [parts_of_the_error(truth, 1_024, seed) for seed in range(400)]
    errors = np.array([error.sum() for error, _ in parts])
    # The model's value is the share of wins, so its error is a whole number of episodes.
    assert errors * 1_024 == pytest.approx(np.rint(errors * 1_024))
    assert_mean(errors**2, 0.25 / 1_024)
    assert np.mean([bonus.sum() for _, bonus in parts]) == pytest.approx(0.55, abs=0.03)
