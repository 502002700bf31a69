"""Pooling with episodes only: every transition goes on its pair's tape, and n paths per policy replay them.

A path that runs off a tape waits there, and is scored with the least (L) and the greatest (U) return that
could follow. The n paths that endless tapes would give are fixed, and L and U enclose their mean at all
times, so the run may stop whenever it likes.
"""

from math import ceil

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Ints, spans
from mpe_core.intervals import Estimate
from mpe_core.intervals.returns import HOEFFDING, hoeffding_half_width
from mpe_core.methods.mean_return import planned_rounds
from mpe_core.methods.method import Method, Task
from mpe_core.methods.workload import Workload
from mpe_core.model.drawing import Drawing, Layer
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.flows import episode_flow, flow, total_returns

SAMPLING_SHARE = 0.9  # of ε; the rest is for paths that wait
BATCHES = 16
MOST_STORED = 2**26


def replay(task: Task[Environment]) -> Estimate:
    drawing, column = task.drawing.distinct
    paths = planned_rounds(drawing, HOEFFDING, task.delta, SAMPLING_SHARE * task.accuracy)
    t = hoeffding_half_width(drawing.high - drawing.low, paths, task.delta / drawing.n_policies)
    tapes = _Tapes(drawing)
    earned = total_returns(flow(drawing, task.rng, np.full(drawing.n_policies, paths), tapes.read))
    while True:
        least, greatest = ((earned + (tapes.waiting * b).sum(axis=0)) / paths for b in drawing.pair_bounds)
        estimate = Estimate((least + greatest) / 2, least - t, greatest + t).clipped(drawing)
        if estimate.half_width.max() <= task.accuracy:
            return estimate.pick(column)
        # With many policies the widest few run together, which keeps the passes few.
        widest = np.argsort(-estimate.half_width, kind="stable")[: ceil(drawing.n_policies / BATCHES)]
        episodes = np.zeros(drawing.n_policies, dtype=np.int64)
        episodes[widest] = np.int64(ceil(paths / BATCHES)) * (estimate.half_width[widest] > task.accuracy)
        for layer, counts in episode_flow(drawing, task.world, task.rng, episodes):
            tapes.append(layer, counts.sum(axis=1), task.rng)
        earned += total_returns(flow(drawing, task.rng, 0 * episodes, tapes.read))


class _Tapes:
    """An entry is stored as outcome · MOST_STORED + position, sorted, so that a search counts any stretch."""

    def __init__(self, drawing: Drawing) -> None:
        self.waiting = np.zeros(drawing.policy.shape, dtype=np.int64)
        self._drawing = drawing
        self._place = np.zeros_like(self.waiting)
        self._length = np.zeros(drawing.n_pairs, dtype=np.int64)
        self._stored = 0
        self._entries = [np.zeros(0, dtype=np.int64) for _ in drawing.layers]

    def append(self, layer: Layer, counts: Ints, rng: np.random.Generator) -> None:
        """Outcomes come as counts, so their order within each tape is drawn here."""
        self._stored += int(counts.sum())
        limits.require("transitions to keep (ask for less accuracy)", self._stored, MOST_STORED)
        outcomes = rng.permutation(np.repeat(np.arange(layer.outcomes.start, layer.outcomes.stop), counts))
        outcomes = outcomes[np.argsort(self._drawing.outcome_pair[outcomes], kind="stable")]
        added = layer.per_pair(counts)
        entries = np.sort(outcomes * np.int64(MOST_STORED) + spans(self._length[layer.pairs], added))
        self._entries[layer.depth] = np.sort(np.append(self._entries[layer.depth], entries), kind="stable")
        self._length[layer.pairs] += added

    def read(self, layer: Layer, visits: Ints) -> Ints:
        """Lets new and waiting paths read as far as the tapes go."""
        waiting, place = self.waiting[layer.pairs], self._place[layer.pairs]
        waiting += visits
        taken = np.minimum(waiting, self._length[layer.pairs, None] - place)
        counts = taken[layer.local_pair]
        outcomes, policies = np.nonzero(counts)
        starts = (outcomes + layer.outcomes.start) * np.int64(MOST_STORED)
        starts += place[layer.local_pair[outcomes], policies]
        ends = np.searchsorted(self._entries[layer.depth], [starts, starts + counts[outcomes, policies]])
        counts[outcomes, policies] = ends[1] - ends[0]
        waiting -= taken
        place += taken
        return counts


def _operations(load: Workload) -> float:
    return 300 * load.as_counts(load.distinct) + 10 * load.as_paths(load.distinct)


REPLAY = Method(
    "replay",
    "addition",
    "Every step of every episode is kept, and each policy is replayed through them.",
    replay,
    (HOEFFDING,),
    Environment,
    None,
    operations=_operations,
)
