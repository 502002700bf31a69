from statistics import NormalDist

import numpy as np
import pytest

from mpe_core.intervals.predictable import MOST_AT_RISK
from mpe_core.methods.lean.bets import DeadlineBets, log_growth
from tests.reference.laws import assert_rate_at_least


def play(draw, means, alpha, accuracy=0.0, rounds=0):
    """Independent copies of one mean. Returns each copy's interval when it stopped, and its rounds."""
    rng, bets = (
        np.random.default_rng(0),
        DeadlineBets(np.full(means, alpha), np.full(means, accuracy), rounds),
    )
    active, done, step = np.arange(means), 0, 0
    used = np.zeros(means)
    while len(active) and done < (rounds or np.inf):
        size = min(2 + done // 60, (rounds or 10**9) - done)
        returns = draw(rng, (len(active), size))
        bets.add(active, np.array([(returns**power).sum(axis=1) for power in range(5)]))
        done, step = done + size, step + 1
        used[active] = done
        if step % 10 == 0:
            bets.restake()
        active = active[np.diff(bets.bounds, axis=0)[0, active] > 2 * accuracy]
    return bets.bounds, used


def coin(chance):
    return lambda rng, shape: 1.0 * (rng.random(shape) < chance)


def test_the_polynomial_never_exceeds_the_logarithm():
    risk = np.linspace(1e-3, MOST_AT_RISK, 300)[:, None]
    y = np.hstack((-risk * np.linspace(0, 1, 200), np.tile(np.geomspace(1e-3, 50, 200), (300, 1))))
    bound = log_growth(np.ones(1), risk, np.array([y**power for power in range(5)]))
    assert (bound <= np.log1p(y) + 1e-15).all()
    assert bound[np.abs(y) < 0.1] == pytest.approx(np.log1p(y[np.abs(y) < 0.1]), abs=2e-4)


@pytest.mark.parametrize("goal", [{"accuracy": 0.04}, {"rounds": 300}])
@pytest.mark.parametrize(
    ("draw", "mean"), [(coin(0.5), 0.5), (coin(0.03), 0.03), (lambda rng, shape: rng.beta(4, 1, shape), 0.8)]
)
@pytest.mark.slow
def test_each_end_misses_at_most_half_of_alpha(draw, mean, goal):
    (low, high), _ = play(draw, 700, 0.2, **goal)
    assert_rate_at_least(low <= mean, 0.9)
    assert_rate_at_least(high >= mean, 0.9)


def test_it_needs_fewer_returns_than_any_steady_stake_and_more_than_the_normal_interval():
    _, used = play(coin(0.5), 60, 0.01, accuracy=0.02)
    per_unit = 0.25 / 0.02**2
    assert NormalDist().inv_cdf(0.005) ** 2 * per_unit < used.mean() < 0.85 * 2 * np.log(200) * per_unit
