import numpy as np
import pytest

from mpe_core.intervals.predictable import PredictableBets
from tests.reference.laws import assert_rate_at_least


def test_a_bound_with_stakes_chosen_from_the_past_holds_at_all_times():
    rng, means, alpha = np.random.default_rng(0), np.repeat([0.02, 0.5, 0.9], 4000), 0.2
    bets, total = PredictableBets(np.zeros_like(means), alpha), np.full_like(means, 0.5)
    for n in range(1, 301):
        centre, returns = total / n, rng.random(len(means)) < means
        stake = np.minimum(0.3 / np.sqrt(centre), 0.9 / centre)
        bets.record(..., 1, stake, centre, np.log1p(stake * (returns - centre)))
        total += returns
    for bounds, mean in zip(bets.bound.reshape(3, -1), means[::4000], strict=True):
        assert_rate_at_least(bounds <= mean, 1 - alpha)
        assert np.median(bounds) == pytest.approx(mean, abs=0.1)
