"""What is kept of each policy's returns, in memory that does not grow with their number."""

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.intervals import Ranges

STEPS = 512
GRID = np.linspace(0, 1, STEPS + 1)


class Tally:
    """Sums of returns, shifted to start at 0. A weighted return may be `stretch` times as large."""

    def __init__(self, ranges: Ranges, detailed: bool = False, stretch: float = 1) -> None:
        self.ranges = ranges
        self.detailed = detailed
        self.stretch = stretch
        self.low = ranges.low
        self.range = stretch * (ranges.high - ranges.low)
        self.count = np.zeros(ranges.n_policies)
        self.total = np.zeros(ranges.n_policies)
        # Only a detailed tally keeps these, and they are of returns scaled to [0, 1].
        self.squares = np.zeros(ranges.n_policies)
        self.histogram = np.zeros((ranges.n_policies, len(GRID) if detailed else 0))

    @property
    def mean(self) -> Floats:
        return self.low + self.total / np.maximum(self.count, 1)

    @property
    def deviation(self) -> Floats:
        """The sample standard deviation of the returns."""
        total = self.total / np.where(self.range > 0, self.range, 1)
        spread = np.maximum(self.squares - total**2 / np.maximum(self.count, 1), 0)
        return self.range * np.sqrt(spread / np.maximum(self.count - 1, 1))

    def add_totals(self, rounds: int, totals: Floats) -> None:
        """`rounds` more returns of every policy, of which only the sums are known."""
        self.count += rounds
        self.total += totals - rounds * self.low

    def add_rounds(self, policies: Ints, returns: Floats, counts: Ints) -> None:
        """returns[i, j] occurred counts[j] times for policies[i]."""
        if self.detailed:
            self.add(np.repeat(policies, len(counts)), returns.ravel(), np.tile(counts, len(policies)))
        else:
            self.count[policies] += counts.sum()
            self.total[policies] += np.einsum("ij,j", returns, counts) - counts.sum() * self.low[policies]

    def add(self, policies: Ints, returns: Floats, counts: Ints) -> None:
        """returns[i] occurred counts[i] times for policies[i]."""
        size, gains = len(self.count), returns - self.low[policies]
        self.count += np.bincount(policies, counts, size)
        self.total += np.bincount(policies, gains * counts, size)
        if not self.detailed:
            return
        scaled = (gains / np.where(self.range > 0, self.range, 1)[policies]).clip(0, 1)
        self.squares += np.bincount(policies, scaled**2 * counts, size)
        # A return is shared between the grid points on either side so that its mean is kept. Log-wealth
        # is concave in the return, so this can only widen a betting interval.
        below = np.minimum((scaled * STEPS).astype(np.intp), STEPS - 1)
        upper = (scaled * STEPS - below) * counts
        cells, flat = policies * len(GRID) + below, self.histogram.ravel()
        np.add.at(flat, cells, counts - upper)
        np.add.at(flat, cells + 1, upper)
