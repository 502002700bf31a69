"""The intervals from returns against their formulas, and their coverage for coins, computed exactly."""

from math import log, sqrt

import numpy as np
import pytest
from scipy import optimize, special, stats

from mpe_core import exact
from mpe_core.intervals import returns
from mpe_core.intervals.betting import STAKES, WEIGHTS, betting
from mpe_core.intervals.tally import Tally
from tests.reference.scenarios import arrow, coins, last_coin, scenario_of

DELTA = 0.1


def tally_of(drawing, samples):
    tally = Tally(drawing, detailed=True)
    for k, sample in enumerate(samples):
        values, counts = np.unique(sample, return_counts=True)
        tally.add(np.full(len(values), k), values.astype(float), counts)
    return tally


def two_samples():
    """Returns in [−2, 3], in unequal numbers."""
    rng = np.random.default_rng(0)
    samples = [rng.uniform(-2, 3, 40), rng.uniform(0, 1, 500)]
    return samples, tally_of(exact(coins([0.5, 0.5], win=3, loss=-2)).drawing, samples)


def test_hoeffding():
    samples, tally = two_samples()
    estimate = returns.hoeffding(tally, DELTA)
    assert estimate.values == pytest.approx([sample.mean() for sample in samples])
    assert (estimate.low + estimate.high) / 2 == pytest.approx(estimate.values)
    assert estimate.half_width == pytest.approx([5 * sqrt(log(4 / DELTA) / (2 * len(s))) for s in samples])


def test_bernstein():
    samples, tally = two_samples()
    ell = log(4 / (DELTA / 2))
    expected = [sqrt(2 * s.var(ddof=1) * ell / len(s)) + 7 * 5 * ell / (3 * (len(s) - 1)) for s in samples]
    assert returns.bernstein(tally, DELTA).half_width == pytest.approx(expected)


@pytest.mark.parametrize(
    ("win", "loss", "span"), [(1, 0, 1), (0.5, 0.2, 1), (5, 2, 5), (3, -2, 5), (-1, -4, 4)]
)
def test_the_printed_constants(win, loss, span):
    layers = [{"s": {"a": [arrow("t")]}}, {"t": {"a": last_coin(0.5, win, loss)}}]
    drawing = exact(scenario_of(layers, {"p": {}, "q": {}, "r": {}})).drawing
    tally = tally_of(drawing, [[win, loss] * 50] * 3)
    coupled, independent = 2 * sqrt(log(6 * 3 / DELTA) / 100), sqrt(2 * log(2 * 3 / DELTA) / 100)
    assert returns.paper_coupled(tally, DELTA).half_width == pytest.approx([2 * span * coupled] * 3)
    assert returns.paper_independent(tally, DELTA).half_width == pytest.approx([2 * span * independent] * 3)


def literal_betting(scaled, alpha):
    """The ends for returns in [0, 1]: the means at which the mean wealth over the stakes is 2/α."""

    def lower_end(sample):
        def excess(mean):
            wealth = [np.log(1 + stake * (sample - mean) / mean).sum() for stake in STAKES]
            return special.logsumexp(wealth, b=WEIGHTS) - log(2 / alpha)

        return optimize.brentq(excess, 1e-200, 1, xtol=1e-14, maxiter=1000) if excess(1e-200) > 0 else 0

    return np.array([lower_end(scaled), 1 - lower_end(1 - scaled)])


def betting_ends(scaled, delta):
    tally = tally_of(exact(coins([0.5, 0.5], win=3, loss=-2)).drawing, [5 * scaled - 2, [0]])
    estimate = betting(tally, delta)
    return (np.array([estimate.low[0], estimate.high[0]]) + 2) / 5


@pytest.mark.parametrize("delta", [0.5, 0.05, 1e-12])
@pytest.mark.parametrize(
    "counts",
    [(1, 0, 0), (0, 1, 0), (0, 0, 7), (2, 1, 2), (500, 0, 500), (9999, 0, 1), (0, 3000, 0), (40, 9, 1)],
)
def test_betting_agrees_with_its_definition(counts, delta):
    scaled = np.repeat([0, 0.25, 1], counts)
    ours, literal = betting_ends(scaled, delta), literal_betting(scaled, delta / 2)
    # The smallest stakes are left out, which can only widen it.
    assert ours[0] - 1e-12 <= literal[0] <= literal[1] <= ours[1] + 1e-12
    assert ours == pytest.approx(literal, abs=0.005 * np.ptp(literal))


def test_the_weights_of_the_stakes_add_up_to_at_most_one():
    assert 0.98 < WEIGHTS.sum() <= 1


@pytest.mark.parametrize("chance", [0.5, 1e-3, 1e-6])
@pytest.mark.parametrize("tosses", [1e9, 1e12, 1e15])
def test_betting_goes_on_narrowing_up_to_the_most_samples_allowed(chance, tosses):
    tally = Tally(exact(coins([0.5])).drawing, detailed=True)
    tally.add(np.zeros(2, dtype=int), np.array([1.0, 0]), np.array([chance, 1 - chance]) * tosses)
    assert 2 < betting(tally, 0.05).half_width[0] / sqrt(chance * (1 - chance) / tosses) < 5


@pytest.mark.parametrize(
    ("shape", "size"), [((1, 1), 5), ((2, 5), 300), ((0.2, 40), 2000), ((900, 100), 5000)]
)
def test_the_histogram_widens_a_betting_interval_a_little_and_never_narrows_it(shape, size):
    scaled = np.random.default_rng(0).beta(*shape, size)
    ours, literal = betting_ends(scaled, DELTA), literal_betting(scaled, DELTA / 2)
    assert ours[0] <= literal[0] + 1e-12
    assert ours[1] >= literal[1] - 1e-12
    assert np.ptp(ours) <= 1.03 * np.ptp(literal)


TOSSES, ALPHA = 150, 0.1
CHANCES = np.array([0.001, 0.02, 0.1, 0.3, 0.5, 0.85, 0.999])[:, None]


def misses(fit, tosses):
    """(chances, wins) whether the interval after so many wins in `tosses` misses each chance."""
    wins = np.arange(TOSSES + 1)
    tally = Tally(exact(coins([0.5] * len(wins))).drawing, detailed=True)
    tally.add(wins, np.ones(len(wins)), np.minimum(wins, tosses))
    tally.add(wins, np.zeros(len(wins)), np.maximum(tosses - wins, 0))
    estimate = fit(tally, ALPHA * len(wins))
    return (estimate.low > CHANCES) | (estimate.high < CHANCES)


@pytest.mark.parametrize("fit", [returns.hoeffding, returns.bernstein, betting])
@pytest.mark.parametrize("tosses", [1, 2, 10, TOSSES])
def test_exact_coverage_for_coins(fit, tosses):
    law = stats.binom.pmf(np.arange(TOSSES + 1), tosses, CHANCES)
    assert (law * misses(fit, tosses)).sum(axis=1).max() <= ALPHA


def test_a_betting_interval_that_is_watched_after_every_toss_still_covers():
    never_missed = np.zeros((len(CHANCES), TOSSES + 1))
    never_missed[:, 0] = 1
    for tosses in range(1, TOSSES + 1):
        never_missed = (1 - CHANCES) * never_missed + CHANCES * np.roll(never_missed, 1, axis=1)
        never_missed[misses(betting, tosses)] = 0
    assert 1 - ALPHA <= never_missed.sum(axis=1).min() < 1 - ALPHA / 10
