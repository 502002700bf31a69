"""The quantities that goals and the finder's claims speak of. None is sampled, but for a large scenario's D.

Their names are stored in files and links, so a name keeps its meaning for good.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mpe_core.errors import InputError, did_you_mean, quoted
from mpe_core.lab.forecast import expected_cost
from mpe_core.lab.theory import squared_error_rate
from mpe_core.truth import Truth

# Differences below this share of a quantity are rounding.
ROUNDING = 1e-9
# The samples that a method needs are those for a half-width of this share of the range.
ACCURACY = 0.01
DELTA = 0.05
VALUE_OF = "value:"


class Reading(NamedTuple):
    value: float
    standard_error: float = 0.0


@dataclass(frozen=True)
class Measure:
    """`label` is a noun phrase. `follows_d` marks a measure that is in proportion to D."""

    name: str
    label: str
    of: Callable[[Truth], float]
    gloss: str = ""
    follows_d: bool = False

    def read(self, truth: Truth) -> Reading:
        value = float(self.of(truth))
        if not self.follows_d:
            return Reading(value)
        return Reading(value, value * truth.disagreement.standard_error / truth.disagreement.total)


def return_range(truth: Truth) -> float:
    """The widest range of a policy's returns, or 0 if each return is sure up to rounding."""
    drawing = truth.drawing
    size = float(np.abs([drawing.low, drawing.high]).max())
    return drawing.return_range if drawing.return_range > ROUNDING * size else 0.0


def _of_range(amount: float, truth: Truth) -> float:
    widest = return_range(truth)
    return amount / widest if widest else 0.0


def _value_gap(truth: Truth) -> float:
    gaps = np.diff(np.sort(truth.values))
    return _of_range(gaps.min(), truth) if len(gaps) else 0.0


def _stochastic(truth: Truth) -> float:
    return float(((truth.occupancy > 0) & (truth.drawing.policy < 1)).any(axis=0).sum())


def _error(method: str, label: str, follows_d: bool = False) -> Measure:
    def worst(truth: Truth) -> float:
        return squared_error_rate(truth, method).max() if return_range(truth) else 0.0

    gloss = (
        "Squared error × samples settles as the samples grow. Less is better, and the worst policy counts."
    )
    return Measure(f"{method}-error", f"{label}’s squared error × samples", worst, gloss, follows_d)


def _steps(method: str, interval: str, label: str, follows_d: bool = False) -> Measure:
    def needed(truth: Truth) -> float:
        widest = return_range(truth)
        return expected_cost(truth, f"{method}:{interval}", ACCURACY * widest, DELTA) if widest else 0.0

    gloss = (
        f"The least budget that narrows a method’s default intervals to ±{ACCURACY:.0%} of the range of "
        f"returns at δ = {DELTA}, by the formula for large samples."
    )
    return Measure(f"{method}-steps", f"the samples that {label} needs", needed, gloss, follows_d)


MEASURES = {
    measure.name: measure
    for measure in (
        Measure(
            "disagreement",
            "the disagreement D",
            lambda truth: truth.disagreement.total,
            "The mean number of samples in a coupled round. Policies at one state and action share one.",
            follows_d=True,
        ),
        Measure(
            "max-occupancy-sum",
            "Σmax",
            lambda truth: truth.max_occupancy_sum,
            "For each state and action, the greatest probability that a policy plays it, all added up.",
        ),
        Measure(
            "separate-steps",
            "the cost of separate episodes",
            lambda truth: truth.independent_cost,
            "The mean samples in one episode of each policy: K × H if none ends early.",
        ),
        Measure("policies", "the number of policies", lambda truth: truth.drawing.n_policies),
        Measure(
            "distinct-policies",
            "the number of distinct policies",
            lambda truth: len(np.unique(truth.drawing.twin)),
            "Policies that act alike wherever they can get count once.",
        ),
        Measure("stochastic-policies", "the number of policies that choose at random", _stochastic),
        Measure("layers", "the number of layers", lambda truth: truth.drawing.horizon),
        Measure("states", "the number of states", lambda truth: truth.drawing.end),
        Measure(
            "episode-length",
            "the shortest mean episode length",
            lambda truth: truth.occupancy.sum(axis=0).min(),
            "The mean steps in an episode, for the policy with the fewest.",
        ),
        Measure("best-value", "the best policy’s value", lambda truth: truth.values.max()),
        Measure("worst-value", "the worst policy’s value", lambda truth: truth.values.min()),
        Measure(
            "value-gap",
            "the gap between the closest two values",
            _value_gap,
            "As a share of the widest range of a policy’s returns. Values that are too close fail this.",
        ),
        Measure(
            "return-spread",
            "the spread of the least variable return",
            lambda truth: _of_range(np.sqrt(truth.return_variance.min()), truth),
            "Its standard deviation, as a share of the widest range of a policy’s returns. A sure return "
            "has 0.",
        ),
        _steps("coupled", "hoeffding", "coupling", follows_d=True),
        _steps("round-robin", "martingale", "round-robin"),
        _error("coupled", "coupling", follows_d=True),
        _error("pooled", "pooling"),
        _error("round-robin", "round-robin"),
        _error("mixture", "the mixture"),
        _error("monte-carlo", "Monte Carlo"),
    )
}


def measure_named(name: str) -> Measure:
    """One of `MEASURES`, or `value:NAME` for the value of the policy of that name."""
    if name.startswith(VALUE_OF):
        return _value_of(name.removeprefix(VALUE_OF))
    if name not in MEASURES:
        raise InputError(f"There is no measure {quoted(name)}.{did_you_mean(name, MEASURES)}")
    return MEASURES[name]


def _value_of(policy: str) -> Measure:
    def value(truth: Truth) -> float:
        if policy not in truth.drawing.policy_names:
            raise InputError(f"The goal speaks of a policy {quoted(policy)}, and there is none of that name.")
        return truth.values[truth.drawing.policy_names.index(policy)]

    return Measure(VALUE_OF + policy, f"the value of {quoted(policy)}", value, "Its expected return.")
