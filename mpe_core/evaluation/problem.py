"""What is asked, and what has been spent on it. Every source shares these."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from math import isfinite, log
from numbers import Real
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats
from mpe_core.errors import InputError, check_between, check_whole, quoted
from mpe_core.evaluation.policies import Policy
from mpe_core.progress import Progress

# Of the bounds' size: ten rewards of 0.1 may add up to a little more than 1.
ROUNDING = 1e-9
MOST_STEPS = 10**9  # in an episode

# What a sampler says at the end: how many returns each interval rests on, what separate episodes would have
# cost, and the fields of the result that only this kind of source has.
Account = tuple[Floats, float, dict[str, Any]]


class BudgetSpentError(Exception):
    """The next samples would cost more than is left."""


class RangeError(InputError):
    """A return lies outside the stated range, so that no interval holds."""


@dataclass
class Problem:
    """The options of `evaluate`, checked. `sources.sampler_for` settles what depends on the source."""

    horizon: int
    returns: tuple[float, float]
    start: Any
    accuracy: float | None
    budget: int | None
    delta: float
    discount: Any  # None until the source has had its say
    markov: bool
    method: str
    seed: int
    executor: Executor | None
    progress: Progress | None
    layout: str | None

    def __post_init__(self) -> None:
        ends = list(self.returns) if isinstance(self.returns, tuple | list | np.ndarray) else []
        finite = all(isinstance(end, Real) and abs(float(end)) <= limits.REWARD for end in ends)
        if not (len(ends) == 2 and finite and ends[0] < ends[1]):
            raise InputError(
                f"returns must be two finite numbers with low below high, not {quoted(self.returns)}."
            )
        check_whole("horizon", self.horizon, 1, MOST_STEPS)
        check_between("delta", self.delta, 1e-100, 1, "between 0 and 1")
        check_whole("seed", self.seed, 0, 2**64 - 1)
        if self.accuracy is not None:
            check_between("accuracy", self.accuracy, 1e-100, 1e150, "a positive number")
        if self.budget is not None:
            check_whole("budget", self.budget, 1, limits.SAMPLES)
        if self.discount is not None:
            check_between("discount", self.discount, 0, np.nextafter(1, 2), "from 0 to 1")
        self.returns, self.budget = (float(ends[0]), float(ends[1])), self.budget and int(self.budget)
        self.horizon, self.seed = int(self.horizon), int(self.seed)
        self.method = str(self.method or "").strip().lower().removesuffix(":betting")
        self.policies: list[Policy] = []
        self.unit, self.cost, self.share_done = "episodes", 0, 0.0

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

    def action_rng(self) -> np.random.Generator:
        """For the picks of stochastic policies."""
        return np.random.default_rng([self.seed, 2, 0])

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
