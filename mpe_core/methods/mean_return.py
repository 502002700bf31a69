"""Algorithm 1: collect rounds, and put an interval around each policy's mean return."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from mpe_core import limits
from mpe_core.arrays import Ints
from mpe_core.intervals import Estimate, Interval
from mpe_core.intervals.betting import BETTING
from mpe_core.intervals.returns import BERNSTEIN, HOEFFDING, PAPER_COUPLED, PAPER_INDEPENDENT
from mpe_core.intervals.tally import Tally
from mpe_core.methods.method import Task
from mpe_core.methods.stopping import collect_and_fit
from mpe_core.model.drawing import Drawing

SHARED_INTERVALS = (HOEFFDING, PAPER_COUPLED, BERNSTEIN, BETTING)
INDEPENDENT_INTERVALS = (HOEFFDING, PAPER_INDEPENDENT, BERNSTEIN, BETTING)

# Adds so many rounds of these policies to the tally.
Collect = Callable[[Tally, int, Ints], None]


@dataclass
class _Returns:
    data: Tally
    collect: Collect

    def extend(self, rounds: int, policies: Ints) -> None:
        self.collect(self.data, rounds, policies)


def mean_returns(task: Task[Any], new_collector: Callable[[], Collect], stretch: float = 1) -> Estimate:
    """`new_collector` is called again after a pilot, so that nothing of the pilot is carried over."""
    if not task.rounds and task.interval.stopping == "planned":
        task = replace(
            task, rounds=planned_rounds(task.drawing, task.interval, task.delta, task.accuracy, stretch)
        )
    detailed = task.interval.reads == "returns"
    return collect_and_fit(task, lambda: _Returns(Tally(task.drawing, detailed, stretch), new_collector()))


def planned_rounds(
    drawing: Drawing, interval: Interval[Tally], delta: float, accuracy: float, stretch: float = 1
) -> int:
    """The least n that gives the accuracy, for an interval whose half-width is a known multiple of 1/√n."""
    one_round = Tally(drawing, stretch=stretch)
    one_round.add_totals(1, drawing.low)
    return rounds_from_one(float(interval.fit(one_round, delta).half_width.max()), accuracy)


def rounds_from_one(half_width: float, accuracy: float) -> int:
    """The same, from the half-width after one round."""
    ratio = half_width / accuracy
    limits.require("rounds", ratio * ratio, limits.SAMPLES)
    return max(ceil(ratio * ratio), 1)
