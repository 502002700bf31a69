"""Counting the work of a run before it starts.

The unit is an operation: about the work of simulating one step of one policy. Counts are rough, and the
same on every machine.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from typing import Any, TypeVar
from weakref import ref

import numpy as np

from mpe_core.intervals import Interval
from mpe_core.intervals.tally import GRID
from mpe_core.truth import Truth

T = TypeVar("T")

LAYER = 5_000  # NumPy's fixed cost for the few dozen calls that handle a layer, however small it is
BIN = 30  # the bets on one bin of one policy's histogram, each time that a betting interval is fitted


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

    def as_counts(self, policies: float) -> float:
        """Each look passes over all outcomes for so many policies, whatever the number of rounds."""
        drawing = self.truth.drawing
        return self.looks * (drawing.horizon * LAYER + len(drawing.successor) * policies)

    def as_paths(self, policies: float, different: float = inf) -> float:
        """So many policies walk every round. Rounds that go alike, in `different` ways, are walked once."""
        length = self.truth.independent_cost / self.policies
        return self.as_counts(0) + min(self.rounds, self.looks * different) * policies * length

    def fitting(self) -> float:
        """Only a betting interval takes a time to fit that matters."""
        if self.interval.stopping != "anytime":
            return 0
        rewards = len(np.unique(self.truth.drawing.reward))
        returns = min(different_episodes(self.truth), rewards**2, self.rounds, len(GRID))
        return self.looks * (LAYER + self.policies * BIN * (returns + 10))


def every_policy_walks(load: Workload) -> float:
    """The work of a method that says nothing of its own."""
    return load.as_paths(load.policies) + load.fitting()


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
