"""The betting interval, after Waudby-Smith and Ramdas (2024). It holds at every n at once.

With returns x scaled to [0, 1], a stake λ against the mean m has the wealth Π(1 + λ(x − m)/m). If m is
the true mean, the wealth averaged over STAKES with WEIGHTS is a non-negative martingale, so by Ville's
inequality it ever reaches 2/α with probability at most α/2. Wealth falls as m rises, so the lower end is
where it equals 2/α. The upper end is the same on 1 − x.
"""

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.intervals import Estimate, Interval
from mpe_core.intervals.tally import GRID, Tally

# Each is about half the last. The best is near the half-width, so the least serves the most samples allowed.
STAKES = 0.95 * (1e-4 / 0.95) ** (np.arange(54) / 13)
USUAL = 14  # The stakes down to 1e-4 share nine tenths evenly. The weights of all others add up to a tenth.
_LATER = np.arange(len(STAKES) - USUAL) + 8
WEIGHTS = np.append(np.full(USUAL, 0.9 / USUAL), 0.8 / (_LATER * (_LATER + 1)))
# A stake that is chosen before the first return may take this much of the weight. The others hedge it.
FAVOURED = 0.85


def betting(tally: Tally, delta: float, favourites: Floats | None = None) -> Estimate:
    """`favourites` (2, K) are stakes for the lower and the upper ends, as from `aimed_stakes`."""
    alpha = delta / len(tally.count)
    # Most of a histogram is usually empty, so each policy's used grid points are moved to the front.
    width = max(np.count_nonzero(tally.histogram, axis=1).max(), 1)
    used = np.argsort(tally.histogram == 0, axis=1, kind="stable")[:, :width]
    points, counts = GRID[used], np.take_along_axis(tally.histogram, used, 1)
    below, above = (None, None) if favourites is None else favourites
    low, high = lower_end(points, counts, alpha, below), 1 - lower_end(1 - points, counts, alpha, above)
    return Estimate(tally.mean, tally.low + tally.range * low, tally.low + tally.range * high)


def aimed_stakes(mean: Floats, variance: Floats, half_width: Floats) -> Floats:
    """(2, K) about the stakes that reach this half-width soonest. Returns are scaled to [0, 1]."""
    ends = np.maximum([mean - half_width, 1 - mean - half_width], half_width)
    return np.minimum(half_width * ends / (variance + half_width**2), STAKES[0])


def lower_end(points: Floats, counts: Floats, alpha: float, favourite: Floats | None = None) -> Floats:
    """For each row, in which points[i] occurred counts[i] times, the mean at which the wealth is 2/α.

    Log-wealth is convex and increasing in t = −ln m. So after its first step, Newton's method stays on
    the safe side of the root, and may stop at any time.
    """
    n = np.maximum(counts.sum(axis=1), 1)
    mean = (points * counts).sum(axis=1) / n
    variance = ((points - mean[:, None]) ** 2 * counts).sum(axis=1) / n
    todo, goal = np.flatnonzero(mean > 0), np.log(2 / alpha)
    # A first guess at the gap to the mean, and at the best stake. Leaving out far smaller stakes saves time,
    # and can only lower the wealth.
    gain = (goal + np.log(USUAL)) / n
    gap = np.sqrt(2 * gain * variance) + gain * mean
    best = (gap * mean)[todo] / (variance + gap * mean)[todo]
    used = max(USUAL, int(np.count_nonzero(best.min(initial=1) / 8 < STAKES)))
    all_stakes, weights = np.tile(STAKES[:used], (len(n), 1)), WEIGHTS[:used]
    if favourite is not None:
        all_stakes, weights = (
            np.column_stack((all_stakes, favourite)),
            np.append((1 - FAVOURED) * weights, FAVOURED),
        )
    t, tolerance = np.full(len(n), np.inf), 1e-6 * np.minimum(gap / np.maximum(mean, 1e-300), 0.1) + 1e-15
    t[todo] = np.log1p(gap[todo] / mean[todo]) - np.log(mean[todo])
    for _ in range(100):
        stakes = all_stakes[todo, :, None]
        won = stakes * (points[todo] * np.exp(t[todo, None]))[:, None, :]
        times = counts[todo, :, None]
        log_wealth = (np.log1p(won - stakes) @ times)[..., 0] + np.log(weights)
        slope = ((won / (won + 1 - stakes)) @ times)[..., 0]
        total = np.logaddexp.reduce(log_wealth, axis=1)
        step = (total - goal) / (np.exp(log_wealth - total[:, None]) * slope).sum(axis=1)
        t[todo] -= step
        t[t > 500] = np.inf  # So near to 0 that the next step would overflow.
        todo = todo[(np.abs(step) > tolerance[todo]) & np.isfinite(t[todo])]
        if not len(todo):
            break
    return np.exp(-t)


BETTING = Interval(
    "betting",
    "Adapts to the returns, and lets a run stop once it is narrow enough.",
    betting,
    "anytime",
    reads="returns",
)
