"""Counting the work of a run before it starts.

The unit is an operation: about the work of one step of one policy in a coupled round. Counts are rough, and
the same on every machine. `python -m benchmarks.effort` holds them against the clock.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from typing import Any, TypeVar
from weakref import ref

import numpy as np

from mpe_core.intervals import Interval
from mpe_core.intervals.betting import USUAL
from mpe_core.intervals.tally import GRID
from mpe_core.truth import Truth

T = TypeVar("T")

LAYER = 6_000  # NumPy's fixed cost for the 60 or so calls that handle a layer, however small it is
TALLIED = 3  # a step, if single returns are kept: rounds cannot go as bits, and returns go into histograms


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Keeps the latest small results of a function of a `Truth`, without keeping that alive."""
    kept = lru_cache(maxsize=256)(lambda truth, *others: function(truth(), *others))
    return lambda truth, *others: kept(ref(truth), *others)


@dataclass(frozen=True)
class Workload:
    """One run as the lab expects it to go. A method's `operations` turns it into a count."""

    truth: Truth
    interval: Interval[Any]
    rounds: float
    """The mean over policies, which may retire at different times."""
    looks: float
    """How often the data are extended and the interval is fitted."""

    @property
    def policies(self) -> int:
        return self.truth.drawing.n_policies

    @property
    def distinct(self) -> int:
        return self.truth.drawing.distinct[0].n_policies

    def passes(self, policies: float = 0) -> float:
        """Each look goes through the layers, and counts the outcomes of so many policies in any rounds."""
        drawing = self.truth.drawing
        # Starting and ending are like two more layers. A count is drawn, and then delivered.
        return self.looks * ((drawing.horizon + 2) * LAYER + 2 * len(drawing.successor) * policies)

    def steps(self, policies: float, different: float = inf) -> float:
        """So many policies walk every round. Rounds that go alike, in `different` ways, are walked once."""
        length = self.truth.independent_cost / self.policies
        return min(self.rounds, self.looks * different) * policies * length

    def fitting(self) -> float:
        """Only betting matters. For two ends, about four Newton steps weigh each stake on each return."""
        if self.interval.stopping != "anytime":
            return 0
        rewards = len(np.unique(self.truth.drawing.reward))
        returns = min(different_episodes(self.truth), rewards**2, self.rounds, len(GRID))
        return self.looks * (2 * 4 * (LAYER + self.policies * USUAL * returns) + self.policies * len(GRID))


def every_policy_walks(load: Workload) -> float:
    """The work of a method that says nothing of its own."""
    return load.passes() + load.steps(load.policies) + load.fitting()


@remembered
def different_episodes(truth: Truth, mixed: bool = False) -> float:
    """The most different episodes that one policy has, or that the mixture of all has."""
    drawing, _ = truth.drawing.distinct
    chosen = (drawing.policy.max(axis=1, keepdims=True) if mixed else drawing.policy) > 0
    count = np.ones((drawing.end + 1, chosen.shape[1]))
    for layer in reversed(drawing.layers):
        onward = layer.per_pair(count[layer.successor]) * chosen[layer.pairs]
        count[layer.states] = np.minimum(layer.per_state(onward), 1e30)
    return float(count[0].max())
