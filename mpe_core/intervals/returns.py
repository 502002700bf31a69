"""Intervals from n independent returns that lie in a known range R."""

from dataclasses import replace

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.intervals import Estimate, Interval
from mpe_core.intervals.tally import Tally
from mpe_core.model.drawing import Drawing


def hoeffding_half_width(span: Floats | float, n: Floats | float, alpha: float) -> Floats:
    """R·√(ln(2/α) / 2n)."""
    return span * np.sqrt(np.log(2 / alpha) / (2 * n))


def hoeffding(tally: Tally, delta: float) -> Estimate:
    return Estimate.around(
        tally.mean, hoeffding_half_width(tally.range, tally.count, delta / len(tally.count))
    )


def paper_coupled(tally: Tally, delta: float) -> Estimate:
    """2H·√(ln(6K/δ) / n), as in the proof of Theorem 3."""
    root = np.sqrt(np.log(6 * len(tally.count) / delta) / tally.count)
    return Estimate.around(tally.mean, 2 * _printed_range(tally) * root)


def paper_independent(tally: Tally, delta: float) -> Estimate:
    """H·√(2·ln(2K/δ) / n), as in Section 3.1."""
    root = np.sqrt(2 * np.log(2 * len(tally.count) / delta) / tally.count)
    return Estimate.around(tally.mean, _printed_range(tally) * root)


def bernstein(tally: Tally, delta: float) -> Estimate:
    """√(2s²·ln(4/α) / n) + 7R·ln(4/α) / (3(n − 1)): Maurer and Pontil 2009, Theorem 4, on both sides."""
    log = np.log(4 * len(tally.count) / delta)
    linear_term = 7 * tally.range * log / (3 * np.maximum(tally.count - 1, 1))
    return Estimate.around(tally.mean, tally.deviation * np.sqrt(2 * log / tally.count), linear_term)


def _printed_range(tally: Tally) -> float:
    """The paper's H, for rewards in [0, 1]. Other rewards stretch it by their span, zero included."""
    drawing = tally.ranges
    assert isinstance(drawing, Drawing)
    least, greatest = min(drawing.reward.min(), 0), max(drawing.reward.max(), 0)
    span = 1 if least == 0 and greatest <= 1 else greatest - least
    return tally.stretch * drawing.horizon * span


HOEFFDING = Interval("hoeffding", "From the range of the returns alone.", hoeffding, "planned")
PAPER_COUPLED = Interval("paper", "Hoeffding's bound with the paper's constants.", paper_coupled, "planned")
PAPER_INDEPENDENT = replace(PAPER_COUPLED, fit=paper_independent)
BERNSTEIN = Interval(
    "bernstein", "Narrower where the returns vary little.", bernstein, "pilot", reads="returns"
)
