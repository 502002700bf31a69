"""Whether probabilities sum to 1, allowing for the digits to which they were typed."""

import numpy as np

from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.scenario.numbers import SUM_TOLERANCE

# A die typed as 0.17 is off by this. A larger gap is more likely a missing row.
MOST_ROUNDING = 0.02 + 1e-12
DIGITS = range(2, 7)


def sums_to_one(group: Ints, probability: Floats) -> Bools:
    """For each group, whether its sum is 1, or off by less than rounding its longest numbers explains.

    Six times 0.1667 passes, since each may be off by 0.00005. 0.5 + 0.4 and 0.7 + 0.29 do not.
    """
    gap = np.abs(np.bincount(group, probability) - 1)
    whole = gap <= SUM_TOLERANCE
    doubtful = np.flatnonzero((~whole & (gap <= MOST_ROUNDING))[group])
    group, probability = group[doubtful], probability[doubtful]

    def longer_than(digits: int) -> Ints:
        return np.bincount(group, np.abs(probability - probability.round(digits)) > 1e-7, len(gap))

    for digits in DIGITS:
        whole |= (longer_than(digits) == 0) & (gap < longer_than(digits - 1) * 0.5 * 10.0**-digits - 1e-12)
    return whole
