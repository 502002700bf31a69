"""Bets that play to a deadline, which brings a proven interval close to the normal one.

A steady stake needs about 2·ln(1/α)·σ²/ε² returns, where the normal interval needs z²·σ²/ε². The difference
is wealth that is left over at the end. So each candidate mean on a grid gets a bettor who, like the seller
of an all-or-nothing option, stakes more when behind and less when nearly there.

Stakes come from the past alone, so a bettor's wealth is a supermartingale if the candidate is at least the
true mean (see `intervals.predictable`). A lower end passes the true mean only if the first candidate at or
above it is refuted, which has probability at most α.
"""

from math import comb, erfc, sqrt

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.intervals.predictable import MOST_AT_RISK, PredictableBets

POWERS = 5  # Returns come as sums of x^0 to x^4, which is all that `log_growth` needs.
# Of the wealth. It stays on the steady bet, in case the grid lies in the wrong place.
RESERVE = 0.05
# Of the way to the deadline. By then the mean is known to about twice the final error, so a grid can be laid.
GRID_FROM = 0.25
# Bettors aim this far past 1/α, so that they get there before the deadline.
OVERSHOOT = 1.2
# The deadline, over the rounds of a normal interval. It allows for the steady start and for the batches.
LATE = 1.12
# Of the rounds. So many always seem to be left, so that nobody stakes everything.
LAST_STRETCH = 0.06
# The greatest stake, over the steady one. A bolder bettor who is wrong cannot recover.
BOLDEST = 2.0
# The most that one return may win, over the wealth. Past this, `log_growth` is too coarse.
MOST_WON = 1.3
# Of the candidates from the expected end, in final standard errors: 0.05 apart there, and out to ±15.
OFFSETS = 1.5 * np.sinh(np.linspace(-3, 3, 192))

# An option that pays with probability Φ(z) is hedged by a stake of φ(z)/Φ(z) per standard deviation left.
_Z = np.linspace(-37, 3, 801)
_LOG_CHANCE = np.log([erfc(-z / sqrt(2)) / 2 for z in _Z])
_BOLDNESS = np.exp(-(_Z**2) / 2 - _LOG_CHANCE) / sqrt(2 * np.pi)
_SIDES = np.array([[1.0], [-1.0]])
_ORDERS = np.arange(POWERS)
_BINOMIAL = np.array([[comb(p, q) for q in _ORDERS] for p in _ORDERS])


class DeadlineBets:
    """Intervals for K means of returns x in [0, 1], for a half-width of `accuracy` or after `rounds` returns.

    Arrays are (2, K) or (2, K, candidates): an upper end is minus a lower end for −x.
    """

    def __init__(self, alpha: Floats, accuracy: Floats, rounds: int) -> None:
        self._log = -np.log(alpha / 2)
        self._z = -np.interp(np.log((1 - RESERVE) / OVERSHOOT) - self._log, _LOG_CHANCE, _Z)
        self._accuracy, self._rounds = accuracy, rounds
        self._least = np.zeros_like(accuracy) + np.array([[0], [-1]])
        self._steady = PredictableBets(self._least, alpha / 2)
        self._powers = np.zeros((len(_ORDERS), len(accuracy)))
        self._candidates, self._log_wealth = np.full((2, 2, len(accuracy), len(OFFSETS)), -np.inf)
        self.gridded = np.zeros(len(accuracy), dtype=bool)
        self.restake()

    @property
    def mean(self) -> Floats:
        return self._powers[1] / np.maximum(self._powers[0], 1)

    @property
    def bounds(self) -> Floats:
        """(2, K) the lower and the upper ends."""
        sure = self._steady.bound
        refuted = (self._log_wealth >= 0) | (self._candidates < sure[..., None])
        passed = np.where(np.logical_and.accumulate(refuted, axis=2), self._candidates, -np.inf)
        return np.sort(np.maximum(sure, passed.max(axis=2)) * _SIDES, axis=0)

    def fewest_rounds(self) -> Floats:
        """(K,) what the accuracy takes, by the variance seen so far. Even constant returns take 1/ε."""
        variance = _about(self.mean, self._powers)[2] / np.maximum(self._powers[0], 1)
        return np.maximum(self._z**2 * variance / self._accuracy, 1) / self._accuracy

    def restake(self) -> None:
        """Set the steady stakes, and lay the grids that are due. The times of this may not depend on data."""
        count = self._powers[0] + 1  # One imagined toss of a fair coin keeps the first stakes small.
        self._centre = (self._powers[1] + 1 / 2) / count
        central = _about(self._centre, self._powers)
        self._variance = (central[2] + 1 / 4) / count
        if self._rounds:
            self.deadline = np.full_like(count, self._rounds)
            aim = self._z * np.sqrt(self._variance / self._rounds) + self._log / (2 * self._rounds)
        else:
            self.deadline, aim = LATE * self._z**2 * self._variance / self._accuracy**2, self._accuracy
        self._risk = self._centre * _SIDES - self._least
        tail = np.sqrt((central[4] + 1 / 16) / count / self._variance)
        steady = aim / (self._variance + aim * np.minimum(self._risk, tail))
        allowed = np.minimum(MOST_AT_RISK / self._risk, MOST_WON / (1 - self._risk))
        self._stake, self._boldest = np.minimum(steady, allowed), np.minimum(BOLDEST * steady, allowed)
        # Where a rare extreme return sets the width, there is no bell curve to hedge by.
        bell = aim * tail < self._variance / 4
        due = np.flatnonzero(bell & ~self.gridded & (count > GRID_FROM * self.deadline))
        if len(due):
            self._lay_grid(due, aim[due])

    def add(self, means: Ints, *batches: Floats) -> None:
        """More returns for these means. In each batch, row p is Σ x^p, for p from 0 to 4."""
        where, powers = (slice(None), means), np.array(batches)
        central = _about(self._centre[means], powers)[:, :, None] * _SIDES ** _ORDERS[:, None, None]
        stake, centre, whole = self._stake[where], self._centre[means] * _SIDES, central.sum(axis=0)
        self._steady.record(where, whole[0], stake, centre, log_growth(stake, self._risk[where], whole))
        if (on := self.gridded[means]).any():
            self._hedge(means[on], centre[:, on, None], central[..., on, None])
        self._powers[where] += powers.sum(axis=0)

    def _lay_grid(self, means: Ints, aim: Floats) -> None:
        where = (slice(None), means)
        candidates = (self._centre[means] * _SIDES - aim)[..., None] + np.outer(aim / self._z[means], OFFSETS)
        self._log_wealth[where] = self._steady.withdraw(where, 1 - RESERVE, candidates)
        self._candidates[where], self.gridded[means] = candidates, True

    def _hedge(self, means: Ints, centre: Floats, batches: Floats) -> None:
        wealth, deadline = self._log_wealth[:, means], self.deadline[means, None]
        boldest, risk = self._boldest[:, means, None], self._risk[:, means, None]
        left, drift = deadline - self._powers[0, means, None], self._candidates[:, means] - centre
        for central in batches:
            stake = np.interp(wealth - np.log(OVERSHOOT), _LOG_CHANCE, _BOLDNESS)
            stake /= np.sqrt(self._variance[means, None] * np.maximum(left, LAST_STRETCH * deadline))
            stake = np.minimum(stake, boldest) * (wealth < 0)
            wealth += log_growth(stake, risk, central) - central[0] * stake * drift
            left -= central[0, 0]
        self._log_wealth[:, means] = wealth


def log_growth(stake: Floats, risk: Floats, powers: Floats) -> Floats:
    """At most Σ ln(1 + λy), from powers[p] = Σ y^p, if every y ≥ −risk and λ·risk ≤ MOST_AT_RISK.

    It is the series up to y³, and a term in y⁴ that bounds the rest.
    """
    rest = 1 / 4 + stake * risk * (1 / 5 + 1.3 * stake * risk)
    return stake * (powers[1] - stake * (powers[2] / 2 - stake * (powers[3] / 3 - stake * rest * powers[4])))


def _about(centre: Floats, powers: Floats) -> Floats:
    """From sums of x^p to sums of (x − centre)^p."""
    shifts = (-centre) ** _ORDERS[:, None]
    return np.einsum("pq,pqk,...qk->...pk", _BINOMIAL, shifts[np.subtract.outer(_ORDERS, _ORDERS)], powers)
