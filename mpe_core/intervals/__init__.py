"""Pure functions from data to bounds. Each of the K intervals may miss with probability α = δ/K."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, Literal, TypeVar

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.model.drawing import Drawing

Data = TypeVar("Data")


@dataclass(frozen=True)
class Estimate:
    """An estimate and an interval for each policy."""

    values: Floats
    low: Floats
    high: Floats
    linear_term: Floats | float = 0.0
    """The part of the half-width that falls as 1/n. The rest falls as 1/√n."""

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

    def clipped(self, drawing: Drawing) -> "Estimate":
        """The intervals cut to the returns that the drawing allows. The estimates stay unbiased."""
        low, high = drawing.low, drawing.high
        values = np.where(low == high, low, self.values)
        return replace(self, values=values, low=self.low.clip(low, high), high=self.high.clip(low, high))

    def with_more_data(self, factor: float) -> "Estimate":
        """The intervals to expect from `factor` times the data."""
        root_term = (self.half_width - self.linear_term) / np.sqrt(factor)
        return Estimate.around(self.values, root_term, self.linear_term / factor)


@dataclass(frozen=True)
class Interval(Generic[Data]):
    name: str
    summary: str
    fit: Callable[[Data, float], Estimate]
    """From the data and δ."""
    stopping: Literal["planned", "pilot", "anytime"]
    """How a fixed accuracy is met: the width is known beforehand, is learnt from a pilot, or is watched."""
    proven: bool = True
    reads: Literal["totals", "returns", "batches"] = "totals"
    """What it needs of the data. Totals can be collected as counts, which is fastest."""
