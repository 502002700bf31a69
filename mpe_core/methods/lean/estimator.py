"""The run: allocate, then read returns and bet on them, epoch by epoch, until every policy is done."""

from dataclasses import replace
from itertools import pairwise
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
# Epochs that are sure to be needed are read together too, up to so many times the rounds so far.
READ_AHEAD = 8


def lean(task: Task[Simulator]) -> Estimate:
    drawing, column = reduced(task.drawing), task.drawing.distinct[1]
    shares, variate = allocate(replace(task, drawing=drawing))
    readers = LeanReaders(drawing, task.world, task.rng, variate)
    low, high = (variate.floor, variate.ceiling) if variate else (drawing.low, drawing.high)
    scale = np.where(high > low, high - low, 1)
    bets = DeadlineBets(task.delta * shares, np.minimum(task.accuracy, scale) / scale, task.rounds)

    def estimate() -> Estimate:
        return Estimate(low + scale * bets.mean, *(low + scale * bets.bounds)).clipped(drawing)

    ends, edges = _schedule(task.rounds or limits.SAMPLES)
    active, at = np.arange(drawing.n_policies), 0
    while len(active := active[estimate().half_width[active] > task.accuracy]) and at < len(edges) - 1:
        done, needed = edges[at], task.rounds or bets.fewest_rounds()[active].min() / 2
        if task.accuracy and done >= SURE_ROUNDS:
            limits.require("rounds", bets.fewest_rounds()[active].max(), limits.SAMPLES)
        epoch_end = ends[ends > at][0]
        unwatched = max(edges.searchsorted(UNWATCHED * bets.deadline[active].min()), at + 2)
        ahead = ends[edges[ends] <= min(needed, READ_AHEAD * max(done, FIRST_ROUNDS))].max()
        stop = max(min(unwatched, epoch_end), ahead)
        sums = _power_sums(readers, active, edges[at : stop + 1] - done, low, scale)
        for first, last in pairwise([at, *ends[(at < ends) & (ends < stop)], stop]):
            bets.add(active, *sums[first - at : last - at])
            if last in ends:
                bets.restake()
        at = stop
    if task.accuracy and len(active):
        limits.require("rounds", np.inf, limits.SAMPLES)
    found = estimate()
    # A policy that needed no rounds has no mean, and a run that stops by itself is not unbiased anyway.
    values = found.values.clip(found.low, found.high) if task.accuracy else found.values
    return Estimate(values, found.low, found.high).pick(column)


def _schedule(rounds: int) -> tuple[Ints, Ints]:
    """Which edges end epochs, and the batches' edges. Fixed, as others' returns hint at unread tape."""
    ends = [0]
    while ends[-1] < rounds:
        ends.append(min(max(ceil(ends[-1] * EPOCH_GROWTH), FIRST_ROUNDS), rounds))
    bounds = np.array(ends, dtype=np.int64)
    edges = np.unique(np.linspace(bounds[:-1], bounds[1:], BATCHES + 1).astype(np.int64))
    return edges.searchsorted(bounds), edges


def _power_sums(readers: LeanReaders, active: Ints, edges: Ints, low: Floats, scale: Floats) -> Floats:
    """(batches, POWERS, active) Σ x^p over each batch's returns x, scaled to [0, 1]."""
    sums = np.zeros((len(edges) - 1, POWERS, len(low)))
    sums[:, 0] = np.diff(edges)[:, None]
    for group, first, returns in readers.returns(active, int(edges[-1])):
        scaled = ((returns - low[group, None]) / scale[group, None]).clip(0, 1)
        inside = (edges - first).clip(0, scaled.shape[1]).astype(np.intp)
        batches, squares = np.flatnonzero(np.diff(inside)), scaled * scaled
        for order, power in enumerate((scaled, squares, squares * scaled, squares * squares), 1):
            sums[batches[:, None], order, group] += np.add.reduceat(power, inside[batches], axis=1).T
    return sums[..., active]
