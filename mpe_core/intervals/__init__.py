"""Pure functions from data to bounds. Each of the K intervals may miss with probability α = δ/K."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, Literal, Protocol, TypeVar

import numpy as np

from mpe_core.arrays import Floats, Ints

Data = TypeVar("Data")


class Ranges(Protocol):
    """The least and greatest return of each policy. A `Drawing` is one."""

    @property
    def low(self) -> Floats: ...

    @property
    def high(self) -> Floats: ...

    @property
    def n_policies(self) -> int: ...


@dataclass(frozen=True)
class Estimate:
    """An estimate and an interval for each policy.

    Attributes
    ----------
    values, low, high
        Each (K,).
    linear_term
        The part of the half-width that falls as 1/n. The rest, the root term, falls as 1/√n.
    """

    values: Floats
    low: Floats
    high: Floats
    linear_term: Floats | float = 0.0

    @staticmethod
    def around(values: Floats, root_term: Floats, linear_term: Floats | float = 0.0) -> "Estimate":
        return Estimate(
            values, values - root_term - linear_term, values + root_term + linear_term, linear_term
        )

    @property
    def half_width(self) -> Floats:
        return (self.high - self.low) / 2

    def pick(self, policies: Ints) -> "Estimate":
        return Estimate(self.values[policies], self.low[policies], self.high[policies])

    def clipped(self, ranges: Ranges) -> "Estimate":
        """The intervals cut to the returns that are possible. The estimates stay unbiased."""
        low, high = ranges.low, ranges.high
        values = np.where(low == high, low, self.values)
        return replace(self, values=values, low=self.low.clip(low, high), high=self.high.clip(low, high))

    def meet(self, latest: "Estimate") -> "Estimate":
        """The intersections of intervals that hold at once. If empty, one has missed: the latest stands."""
        low, high = np.maximum(self.low, latest.low), np.minimum(self.high, latest.high)
        low, high = np.where(low <= high, [low, high], [latest.low, latest.high])
        return Estimate(latest.values.clip(low, high), low, high)

    def with_more_data(self, factor: float) -> "Estimate":
        """The intervals to expect from `factor` times the data."""
        root_term = (self.half_width - self.linear_term) / np.sqrt(factor)
        return Estimate.around(self.values, root_term, self.linear_term / factor)


@dataclass(frozen=True)
class Interval(Generic[Data]):
    """A way to bound the values. `proven` promises an argument in the manual and a coverage test."""

    name: str
    summary: str
    fit: Callable[[Data, float], Estimate]
    """From the data and δ."""
    stopping: Literal["planned", "pilot", "anytime"]
    """How a fixed accuracy is met: the width is known beforehand, is learnt from a pilot, or is watched."""
    proven: bool = True
    reads: Literal["totals", "returns", "model", "batches"] = "totals"
    """What it needs: each policy's total return, single returns, a fitted model, or one for each batch."""

    @property
    def from_model(self) -> bool:
        return self.reads in ("model", "batches")
