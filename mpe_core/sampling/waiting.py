"""Paths that wait at pairs until a real episode plays there. Equal paths are one row with a count."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints, opens, spans
from mpe_core.model.drawing import Drawing, LayerArrays
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.paths import Branches

MOST_ROWS = 2**23

# From the episodes in each of a layer's states and the longest queue at each pair, to each pair's episodes.
Steer = Callable[[LayerArrays, Ints, Ints], Ints]


class Queues(NamedTuple):
    pairs: Ints
    policies: Ints
    returns: Floats  # so far
    counts: Ints

    def pick(self, rows: Ints) -> "Queues":
        return Queues(self.pairs[rows], self.policies[rows], self.returns[rows], self.counts[rows])


class WaitingPaths:
    def __init__(self, drawing: Drawing, environment: Environment, rng: np.random.Generator) -> None:
        self._drawing, self._environment, self._rng = drawing, environment, rng
        nobody = np.zeros(0, dtype=np.intp)
        self._queues = [Queues(nobody, nobody, np.zeros(0), nobody.astype(np.int64))] * drawing.horizon
        self.needs_draw = drawing.pair_span > 0
        """(Z, K) where the drawing does not already tell what follows."""
        self.seen = np.zeros(len(drawing.successor))
        """(O,) how often the real episodes had each outcome."""

    @property
    def waiting(self) -> Queues:
        return _joined(self._queues)

    def queue_lengths(self, starts: Ints) -> Floats:
        """(Z, K) the paths that wait, with the mean number that these starts would add."""
        drawing, (pairs, policies, _, counts) = self._drawing, self.waiting
        lengths = np.zeros(drawing.policy.shape)
        lengths[drawing.layers[0].pairs] = starts * drawing.policy[drawing.layers[0].pairs]
        np.add.at(lengths, (pairs, policies), counts.astype(float))
        return lengths

    def run(self, starts: Ints, episodes: int, steer: Steer) -> Branches:
        """Starts starts[k] paths of each policy, and runs real episodes. Returns the paths that end."""
        drawing, ended = self._drawing, []
        self._environment.reset(episodes)
        standing = np.zeros(drawing.end + 1, dtype=np.int64)
        standing[0] = episodes
        policies = np.flatnonzero(starts)
        arriving = Branches(policies, np.zeros_like(policies), np.zeros(len(policies)), starts[policies])
        for layer in drawing.layers:
            here = arriving.states < layer.states.stop
            policies, states, returns, counts = arriving.pick(np.flatnonzero(here))
            ended.append(arriving.pick(np.flatnonzero(~here)))
            rows, pairs, counts = drawing.policy_sampler.play_counts(self._rng, policies, states, counts)
            new = Queues(pairs, policies[rows], returns[rows], counts)
            needs_draw = self.needs_draw[new.pairs, new.policies]
            free = new.pick(np.flatnonzero(~needs_draw))
            queues = self._merged(_joined([self._queues[layer.depth], new.pick(np.flatnonzero(needs_draw))]))
            moved, outcomes = self._move(layer, queues, standing, steer)
            moved, outcomes = _joined([moved, free]), np.append(outcomes, drawing.first_outcome[free.pairs])
            arriving = Branches(
                moved.policies,
                drawing.successor[outcomes],
                moved.returns + drawing.reward[outcomes],
                moved.counts,
            )
        rows_held = sum(len(queues.counts) for queues in self._queues)
        limits.require("paths to keep waiting (ask for less accuracy)", rows_held, MOST_ROWS)
        return Branches(*map(np.concatenate, zip(*ended, arriving, strict=True)))

    def _merged(self, queues: Queues) -> Queues:
        """Sorted by pair and policy, with equal rows as one."""
        keys = queues.pairs * self._drawing.n_policies + queues.policies
        order = np.lexsort((queues.returns, keys))
        first = np.flatnonzero(opens(keys[order]) | opens(queues.returns[order]))
        return queues.pick(order[first])._replace(counts=np.add.reduceat(queues.counts[order], first))

    def _move(self, layer: LayerArrays, queues: Queues, standing: Ints, steer: Steer) -> tuple[Queues, Ints]:
        """The episodes step. At each pair, every policy's i-th waiting path takes the i-th outcome."""
        drawing, pairs = self._drawing, queues.pairs - layer.pairs.start
        ends = np.cumsum(queues.counts)
        ahead = ends - queues.counts
        ahead -= np.maximum.accumulate(ahead * (opens(pairs) | opens(queues.policies)))
        longest = np.zeros(len(layer.pair_state), dtype=np.int64)
        np.maximum.at(longest, pairs, ahead + queues.counts)
        played = steer(layer, standing[layer.states], longest)
        served = (played[pairs] - ahead).clip(0, queues.counts)
        self._queues[layer.depth] = queues._replace(counts=queues.counts - served).pick(
            np.flatnonzero(served < queues.counts)
        )
        # The layer's draws lie on one line, pair after pair. It is cut at the ends of each row's stretch.
        rows = np.flatnonzero(served)
        first_draw = np.append(0, np.cumsum(played))
        begins = first_draw[pairs[rows]] + ahead[rows]
        cuts, cut = np.unique(
            np.concatenate((begins, begins + served[rows], first_draw)), return_inverse=True
        )
        piece_pairs = layer.pairs.start + np.searchsorted(first_draw, cuts[:-1], side="right") - 1
        pieces, outcomes, times = self._environment.step(piece_pairs, np.diff(cuts))
        np.add.at(standing, drawing.successor[outcomes], times)
        np.add.at(self.seen, outcomes, times.astype(float))
        # Sorted by outcome and then by piece, two searches count an outcome in any stretch.
        keys = outcomes * np.int64(len(cuts)) + pieces
        order = np.argsort(keys)
        running = np.append(0, np.cumsum(times[order]))
        degree = drawing.degree[queues.pairs[rows]]
        outcomes = spans(drawing.first_outcome[queues.pairs[rows]], degree)
        stretches = np.repeat(cut[: 2 * len(rows)].reshape(2, -1), degree, axis=1)
        before, after = running[np.searchsorted(keys[order], outcomes * np.int64(len(cuts)) + stretches)]
        some = np.flatnonzero(after > before)
        moved = queues.pick(np.repeat(rows, degree)[some])._replace(counts=(after - before)[some])
        return moved, outcomes[some]


def _joined(parts: list[Queues]) -> Queues:
    return Queues(*map(np.concatenate, zip(*parts, strict=True)))
