"""How much to collect: a given number of rounds, or enough for a fixed accuracy."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import count
from math import ceil
from typing import Any, Protocol

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Ints
from mpe_core.intervals import Estimate, Ranges
from mpe_core.methods.method import Task

PILOT_SHARE = 0.1
# A pilot that grows by less would hardly change its forecast, and an early forecast may be far too high.
PILOT_GROWTH = 1.5, 10
FIRST_ROUNDS = 16
LEAST_BATCH = 0.03  # of the rounds so far, when an interval is watched
SURE_ROUNDS = 1_000  # After so many, a forecast past the limit is reason to refuse.


class Sample(Protocol):
    """Data that can grow. An interval's `fit` takes `data`."""

    @property
    def data(self) -> Any: ...

    def extend(self, rounds: int, policies: Ints) -> None:
        """Add rounds for these policies. Only an anytime interval ever asks for fewer than all."""


def collect_and_fit(task: Task[Any], new_sample: Callable[[], Sample]) -> Estimate:
    if task.rounds:
        sample = new_sample()
        _extend(task, sample, task.rounds)
        return task.interval.fit(sample.data, task.delta)
    if task.interval.stopping == "anytime":
        return watch(
            task.drawing, task.accuracy, new_sample(), lambda data: task.interval.fit(data, task.delta)
        )
    return _checkpoints(task, new_sample(), _pilot(task, new_sample()))


def watch(ranges: Ranges, accuracy: float, sample: Sample, fit: Callable[[Any], Estimate]) -> Estimate:
    """Retire each policy once its interval is narrow enough. All earlier intervals hold too, so they meet."""
    found, rounds, batch = Estimate(ranges.low, ranges.low, ranges.high), 0, FIRST_ROUNDS
    active = np.flatnonzero(ranges.high > ranges.low)
    while len(active):
        sample.extend(batch, active)
        rounds += batch
        found = found.meet(fit(sample.data).clipped(ranges))
        excess = found.half_width / accuracy
        active = np.flatnonzero(excess > 1)
        # A width falls as 1/√n, or as 1/n while it is within a few returns' worth of the range.
        as_root = rounds * found.half_width > 50 * (ranges.high - ranges.low)
        limits.require(
            "rounds", rounds * np.where(as_root, excess.clip(max=1e9) ** 2, excess).max(), limits.SAMPLES
        )
        # A width falls no faster than 1/n, so this seldom passes the point where the next policy is done.
        batch = ceil(rounds * np.clip(excess[active].min(initial=4) - 1, LEAST_BATCH, 3))
    return found


def _pilot(task: Task[Any], sample: Sample) -> int:
    """The rounds that should suffice at the first checkpoint, from data that are paid for and set aside."""
    task.world.meter.phase = "pilot"
    rounds, wanted = 0, 2
    while wanted > PILOT_GROWTH[0] * rounds:
        _extend(task, sample, wanted - rounds)
        rounds = wanted
        enough = rounds * _shortfall(task, task.interval.fit(sample.data, task.delta / 2))
        if rounds >= SURE_ROUNDS:
            limits.require("rounds", enough, limits.SAMPLES)
        wanted = min(ceil(PILOT_SHARE * enough), PILOT_GROWTH[1] * rounds)
    task.world.meter.phase = "rounds"
    return ceil(1.04 * enough)


def _shortfall(task: Task[Any], estimate: Estimate) -> float:
    """By what factor the data must grow for every clipped interval to be narrow enough."""
    factors = np.geomspace(0.5, 2.0**50, 3500)

    def suffices(factor: float) -> bool:
        return bool(estimate.with_more_data(factor).clipped(task.drawing).half_width.max() <= task.accuracy)

    return float(factors[bisect_left(factors, True, hi=len(factors) - 1, key=suffices)])


def _checkpoints(task: Task[Any], sample: Sample, first: int) -> Estimate:
    """Checkpoint j comes at a number of rounds fixed beforehand, and spends δ/(j(j + 1))."""
    rounds = 0
    for look in count(1):
        batch = ceil(0.25 * rounds) or first
        _extend(task, sample, batch)
        rounds += batch
        estimate = task.interval.fit(sample.data, task.delta / (look * (look + 1))).clipped(task.drawing)
        if estimate.half_width.max() <= task.accuracy:
            break
    return estimate


def _extend(task: Task[Any], sample: Sample, rounds: int) -> None:
    limits.require("episodes", rounds * task.drawing.n_policies, limits.SAMPLES)
    sample.extend(rounds, np.arange(task.drawing.n_policies))
