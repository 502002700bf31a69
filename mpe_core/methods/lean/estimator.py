"""The run: allocate, then read returns and bet on them, epoch by epoch, until every policy is done."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints
from mpe_core.intervals import Estimate
from mpe_core.methods.lean.allocation import allocate
from mpe_core.methods.lean.bets import POWERS, DeadlineBets
from mpe_core.methods.lean.certain import reduced
from mpe_core.methods.lean.readers import LeanReaders
from mpe_core.methods.method import Task
from mpe_core.methods.stopping import FIRST_ROUNDS, SURE_ROUNDS
from mpe_core.sampling.oracle import Simulator

# Stakes are set anew each time that the rounds have grown by this factor. Estimates change little sooner.
EPOCH_GROWTH = 1.3
# An epoch is bet in so many batches. A policy then runs about 1% of its rounds past its goal at most.
BATCHES = 24
# Of the earliest deadline. Batches up to here are read together, since no policy is likely to end in them.
UNWATCHED = 0.9


def lean(task: Task[Simulator]) -> Estimate:
    drawing, column = reduced(task.drawing), task.drawing.distinct[1]
    shares, variate = allocate(replace(task, drawing=drawing))
    readers = LeanReaders(drawing, task.world, task.rng, variate)
    low, high = (variate.floor, variate.ceiling) if variate else (drawing.low, drawing.high)
    scale = np.where(high > low, high - low, 1)
    bets = DeadlineBets(task.delta * shares, np.minimum(task.accuracy, scale) / scale, task.rounds)

    def estimate() -> Estimate:
        return Estimate(low + scale * bets.mean, *(low + scale * bets.bounds)).clipped(drawing)

    active = np.arange(drawing.n_policies)
    for edges in _epochs(task.rounds):
        done = edges[-1]
        while len(edges) > 1 and len(active := active[estimate().half_width[active] > task.accuracy]):
            batches = max(int(np.searchsorted(edges, UNWATCHED * bets.deadline[active].min())), 2)
            now, edges = edges[: batches + 1], edges[batches:]
            # Without a grid the stakes are steady, so the batches need not be told apart.
            now = now if bets.gridded[active].any() else now[[0, -1]]
            for powers in _power_sums(readers, active, now - now[0], low, scale):
                bets.add(active, powers)
        if not len(active):
            break
        bets.restake()
        if task.accuracy and done >= SURE_ROUNDS:
            limits.require("rounds", bets.fewest_rounds()[active].max(), limits.SAMPLES)
    found = estimate()
    # A policy that needed no rounds has no mean, and a run that stops by itself is not unbiased anyway.
    values = found.values.clip(found.low, found.high) if task.accuracy else found.values
    return Estimate(values, found.low, found.high).pick(column)


def _epochs(rounds: int) -> Iterator[Ints]:
    """The edges of each epoch's batches. They are fixed, as others' returns hint at unread tape."""
    start = 0
    while start < rounds or not rounds:
        end = max(ceil(start * EPOCH_GROWTH), FIRST_ROUNDS)
        end = min(end, rounds or end)
        yield np.unique(np.linspace(start, end, BATCHES + 1).astype(np.int64))
        start = end


def _power_sums(readers: LeanReaders, active: Ints, edges: Ints, low: Floats, scale: Floats) -> Floats:
    """(batches, POWERS, active) Σ x^p over each batch's returns x, scaled to [0, 1]."""
    sums = np.zeros((len(edges) - 1, POWERS, len(low)))
    sums[:, 0] = np.diff(edges)[:, None]
    for group, first, returns in readers.returns(active, int(edges[-1])):
        scaled = ((returns - low[group, None]) / scale[group, None]).clip(0, 1)
        inside = (edges - first).clip(0, scaled.shape[1]).astype(np.intp)
        batches, power = np.flatnonzero(np.diff(inside)), 1.0
        for order in range(1, POWERS):
            power = power * scaled
            sums[batches[:, None], order, group] += np.add.reduceat(power, inside[batches], axis=1).T
    return sums[..., active]
