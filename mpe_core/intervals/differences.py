"""Intervals for all differences v_i − v_j, at every n at once, from rounds in which both policies ran.

Each ordered pair bets on x_i − x_j in a `PredictableBets`, with α = δ/(K(K − 1)). For y ≥ −b and λb < 1,

    ln(1 + λy) ≥ λy − (y/b)²·(−ln(1 − λb) − λb)    (Fan, Grama and Liu 2015),

so sums and sums of squares suffice, and one matrix product gives them for every pair.
"""

from typing import Any

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.intervals import Ranges
from mpe_core.intervals.predictable import MOST_AT_RISK, PredictableBets


class Differences:
    """Arrays are (K, K), and entry (i, j) is about v_i − v_j."""

    def __init__(self, ranges: Ranges, delta: float, accuracy: float) -> None:
        policies = ranges.n_policies
        self._accuracy = accuracy
        self._low = ranges.low
        self._offset = np.subtract.outer(ranges.low, ranges.low)
        span = ranges.high - ranges.low
        # Returns are counted from each policy's least one, which keeps their squares well conditioned.
        self._least = -span * (1 - np.eye(policies))
        self._span = np.maximum(np.add.outer(span, span), 1e-3 * accuracy)
        self._bets = PredictableBets(self._least, delta / max(policies * (policies - 1), 1))
        self._count, self._sums, self._squares = np.zeros((3, policies, policies))
        self.restake()

    @property
    def lower(self) -> Floats:
        """The lower ends. The upper ends are −lower.T."""
        lower = self._offset + self._bets.bound
        np.fill_diagonal(lower, 0)
        return lower

    def restake(self) -> None:
        """Stakes that suit showing a lead of more than −ε, from the rounds so far."""
        count = self._count + 1
        self._centre = (self._sums + (self._least + self._span / 2)) / count
        scatter = np.maximum(self._squares - self._sums**2 / np.maximum(self._count, 1), 0)
        variance = (scatter + self._span**2 / 4) / count
        gap = np.maximum(np.abs(self._offset + self._centre) - np.sqrt(variance / count), 0) + self._accuracy
        self._risk = np.maximum(self._centre - self._least, 1e-3 * self._span)
        self._stake = np.minimum(gap / (variance + gap * self._risk), MOST_AT_RISK / self._risk)

    def add(self, policies: Ints, returns: Floats, counts: Ints) -> None:
        """The round returns[:, j] of `policies` occurred counts[j] times."""
        gains = returns - self._low[policies, None]
        count, totals, products = float(counts.sum()), gains @ counts, (gains * counts) @ gains.T
        sums = np.subtract.outer(totals, totals)
        squares = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
        where: Any = np.ix_(policies, policies) if len(policies) < len(self._low) else ...
        centre, stake, risk = self._centre[where], self._stake[where], self._risk[where]
        scatter = np.maximum(squares - 2 * centre * sums + count * centre**2, 0)
        penalty = (-np.log1p(-stake * risk) - stake * risk) * scatter / risk**2
        self._bets.record(where, count, stake, centre, stake * (sums - count * centre) - penalty)
        self._count[where] += count
        self._sums[where] += sums
        self._squares[where] += squares
