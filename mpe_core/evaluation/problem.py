"""What is asked, and what has been spent on it. Every source shares these."""

from dataclasses import dataclass
from functools import cached_property
from math import isfinite, log
from typing import Any

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.errors import InputError, quoted
from mpe_core.evaluation.policies import Policy
from mpe_core.progress import Progress

# Of the bounds' size: ten rewards of 0.1 may add up to a little more than 1.
ROUNDING = 1e-9


class BudgetSpentError(Exception):
    """The next samples would cost more than is left."""


class RangeError(InputError):
    """A return lies outside the stated range, so that no interval holds."""


@dataclass
class Problem:
    policies: list[Policy]
    horizon: int
    returns: tuple[float, float]
    discount: float
    delta: float
    accuracy: float | None
    budget: int | None
    seed: int
    unit: str
    progress: Progress | None = None
    cost: int = 0
    share_done: float = 0.0

    @property
    def n_policies(self) -> int:
        return len(self.policies)

    @cached_property
    def low(self) -> Floats:
        return np.full(self.n_policies, self.returns[0])

    @cached_property
    def high(self) -> Floats:
        return np.full(self.n_policies, self.returns[1])

    @property
    def span(self) -> float:
        return self.returns[1] - self.returns[0]

    @property
    def log_term(self) -> float:
        """ln(2K/δ)"""
        return log(2 * self.n_policies / self.delta)

    def afford(self, count: int) -> None:
        if self.budget is not None and self.cost + count > self.budget:
            raise BudgetSpentError

    def report(self) -> None:
        if self.progress:
            share = max(self.share_done, self.cost / self.budget if self.budget else 0)
            self.progress(share, f"{self.cost:,} {'samples' if self.unit == 'steps' else self.unit}")

    def checked_return(self, total: float, owner: str, state: Any, action: Any) -> float:
        low, high = self.returns
        if not low <= total <= high and max(low - total, total - high) > ROUNDING * self.span:
            raise RangeError(
                f"{owner} has the return {total:.12g}, outside returns=({low:g}, {high:g}). It ended at "
                f"state {quoted(state)} with action {quoted(action)}. The intervals hold only if that range "
                "bounds every return, so widen it."
            )
        return total


def checked_reward(reward: Any) -> float:
    if not isfinite(reward):
        raise InputError(f"the reward is {reward}.")
    return float(reward)
