"""Pooling with every other saving that we can prove. docs/fewer-samples.md has the arguments."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, log, log1p

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.intervals import Estimate
from mpe_core.intervals.betting import BETTING
from mpe_core.intervals.deadline import DeadlineBets
from mpe_core.methods.method import Method, Price, Task
from mpe_core.methods.planning import plan_for
from mpe_core.methods.stopping import FIRST_ROUNDS, SURE_ROUNDS
from mpe_core.methods.workload import Workload
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.flows import total_returns
from mpe_core.sampling.oracle import Simulator
from mpe_core.sampling.pooled import TapeReaders, pooled_flow
from mpe_core.truth import Truth

EPOCH_GROWTH = 1.3
STEPS = 24  # in an epoch


def uninformative(drawing: Drawing) -> Bools:
    """(Z, K) the draws that the drawing already settles: one outcome, or nothing left to win or lose."""
    low, high = drawing.pair_bounds
    return drawing.sure[:, None] | (low == high)


def lean(task: Task[Simulator]) -> Estimate:
    drawing, column = task.drawing.distinct
    free = uninformative(drawing)
    plan = plan_for(replace(task, drawing=drawing), free)
    readers = TapeReaders(drawing, task.world, task.rng, free, plan.control_variate)
    low, high = (
        (plan.control_variate.floor, plan.control_variate.ceiling)
        if plan.control_variate
        else (drawing.low, drawing.high)
    )
    scale = np.where(high > low, high - low, 1)
    bets = DeadlineBets(task.delta * plan.shares, np.minimum(task.accuracy, scale) / scale, task.rounds)

    def estimate() -> Estimate:
        return Estimate(low + scale * bets.mean, *(low + scale * bets.bounds)).clipped(drawing)

    active = np.arange(drawing.n_policies)
    for edges in _epochs(task.rounds):
        done = edges[-1]
        while len(edges) > 1 and len(active := active[estimate().half_width[active] > task.accuracy]):
            # As many steps as no policy is likely to finish in.
            steps = max(int(np.searchsorted(edges, 0.9 * bets.deadline[active].min())), 2)
            now, edges = edges[: steps + 1], edges[steps:]
            # Without a grid the stakes are steady, so the steps need not be told apart.
            now = now if bets.gridded[active].any() else now[[0, -1]]
            for powers in _power_sums(readers, active, now - now[0], low, scale):
                bets.add(active, powers)
        if not len(active):
            break
        bets.restake()
        if done >= SURE_ROUNDS:
            limits.require("rounds", bets.deadline[active].max(), limits.SAMPLES)
    found = estimate()
    # A policy that needed no rounds has no mean, and a run that stops by itself is not unbiased anyway.
    values = found.values.clip(found.low, found.high) if task.accuracy else found.values
    return Estimate(values, found.low, found.high).pick(column)


def _epochs(rounds: int) -> Iterator[Ints]:
    """The rounds at which stakes may change. They are fixed, as others' returns hint at unread tape."""
    start = 0
    while start < rounds or not rounds:
        end = max(ceil(start * EPOCH_GROWTH), FIRST_ROUNDS)
        end = min(end, rounds or end)
        yield np.unique(np.linspace(start, end, STEPS + 1).astype(np.int64))
        start = end


def _power_sums(readers: TapeReaders, active: Ints, edges: Ints, low: Floats, scale: Floats) -> Floats:
    """(steps, 5, active) Σ x^p over each step's returns x, scaled to [0, 1]."""
    sums = np.zeros((len(edges) - 1, 5, len(low)))
    sums[:, 0] = np.diff(edges)[:, None]
    for group, first, returns in readers.returns(active, int(edges[-1])):
        scaled = ((returns - low[group, None]) / scale[group, None]).clip(0, 1)
        inside = (edges - first).clip(0, scaled.shape[1]).astype(np.intp)
        steps, power = np.flatnonzero(np.diff(inside)), 1.0
        for order in range(1, 5):
            power = power * scaled
            sums[steps[:, None], order, group] += np.add.reduceat(power, inside[steps], axis=1).T
    return sums[..., active]


def _simulate(drawing: Drawing, simulator: Simulator, rng: np.random.Generator, rounds: int) -> None:
    drawing, _ = drawing.distinct
    total_returns(pooled_flow(drawing, simulator, rng, rounds, uninformative(drawing)))


def _steps(truth: Truth) -> float:
    return float((truth.occupancy * ~uninformative(truth.drawing)).max(axis=1).sum())


def _operations(load: Workload) -> float:
    """Its pilot and its bets take as long as a few dozen passes."""
    epochs = replace(load, looks=1 + log1p(load.rounds / FIRST_ROUNDS) / log(EPOCH_GROWTH))
    return 1.5 * epochs.as_paths(load.distinct) + epochs.as_counts(load.distinct)


LEAN = Method(
    "lean",
    "addition",
    "Pooling and betting, without any sample that cannot narrow an interval.",
    lean,
    (BETTING,),
    Simulator,
    Price(_steps, simulate=_simulate),
    reason="it shares samples across rounds, skips those that cannot change a return, "
    "and fits its intervals to how much the returns vary",
    operations=_operations,
)
