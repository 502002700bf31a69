"""Bets whose stakes are chosen from the past, which gives a lower bound in closed form.

Before a return x is seen, pick a centre c and a stake λ with λ(c − least x) < 1. If the mean is m, then
E[1 + λ(x − c)] = 1 + λ(m − c) ≤ exp(λ(m − c)), so Π (1 + λ(x − c))·exp(−λ(m − c)) is a non-negative
supermartingale. By Ville's inequality, with probability 1 − α and at all times,

    m ≥ (Σ λc + Σ ln(1 + λ(x − c)) − ln(1/α)) / Σ λ.
"""

from typing import Any

import numpy as np

from mpe_core.arrays import Floats

# The share of the wealth that the worst return may take.
MOST_AT_RISK = 0.95


class PredictableBets:
    """The best lower bound so far for each of an array of means, starting from what is sure."""

    def __init__(self, least: Floats, alpha: Floats | float) -> None:
        self.bound = least.copy()
        self._staked = np.zeros_like(least)
        self._gained = np.zeros_like(least) + np.log(alpha)

    def record(
        self, where: Any, count: Floats | float, stake: Floats, centre: Floats, log_growth: Floats
    ) -> None:
        """`count` bets on each mean that `where` indexes. `log_growth` is at most Σ ln(1 + λ(x − c))."""
        self._staked[where] += count * stake
        self._gained[where] += count * stake * centre + log_growth
        self.bound[where] = np.maximum(self.bound[where], self._gained[where] / self._staked[where])

    def withdraw(self, where: Any, share: float, candidates: Floats) -> Floats:
        """Takes out a share of the wealth. Returns ln(α·that) against each candidate, on a last axis."""
        log_wealth = self._gained[where][..., None] - self._staked[where][..., None] * candidates
        self._gained[where] += np.log1p(-share)
        return log_wealth + np.log(share)
