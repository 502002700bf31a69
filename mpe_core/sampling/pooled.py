"""Pooling: each pair has a tape of draws, and a policy's j-th visit to the pair reads entry j.

No policy reads an entry twice, so each still gets independent episodes of its own law. The cost is the
sum over pairs of the largest visit count, which tends to rounds · Σmax. Two policies' episodes are not
independent pairs, so their differences cannot be paired.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mpe_core.arrays import Bools, Floats, Ints, opens, stable_order
from mpe_core.model.drawing import Drawing, LayerArrays
from mpe_core.sampling.flows import Flow, flow
from mpe_core.sampling.oracle import Simulator

# Episodes that walk together. With twice as many, their arrays leave the cache: 20 to 60% slower.
CHUNK = 2**14


def pooled_flow(
    drawing: Drawing, simulator: Simulator, rng: np.random.Generator, rounds: int, free: Bools | None = None
) -> Flow:
    """As counts: sort each pair's visit counts, draw for each increment, and accumulate.

    The visits that `free` (Z, K) marks take the pair's first outcome without a draw.
    """
    policies = drawing.n_policies

    def transitions(layer: LayerArrays, visits: Ints) -> Ints:
        paid = visits if free is None else visits * ~free[layer.pairs]
        order = paid.argsort(axis=1)
        ordered = paid.take(order + np.arange(0, paid.size, policies)[:, None])
        increments = ordered.copy()
        increments[:, 1:] -= ordered[:, :-1]
        read = simulator.draw_table(layer.pairs, increments).cumsum(axis=1)
        counts = np.empty(read.shape, dtype=np.int64)
        counts.ravel()[order.take(layer.local_pair, 0) + np.arange(0, read.size, policies)[:, None]] = read
        if free is not None:
            counts[drawing.first_outcome[layer.pairs] - layer.outcomes.start] += visits - paid
        return counts

    return flow(drawing, rng, np.full(policies, rounds), transitions)


class Episodes(NamedTuple):
    """Those that are still running."""

    numbers: Ints
    policies: Ints
    states: Ints


class TapeReaders:
    """As paths, for when single returns matter. The tapes and each policy's place on them are kept.

    A reader is a pair and a policy, as pair · K + policy.
    """

    def __init__(self, drawing: Drawing, simulator: Simulator, rng: np.random.Generator) -> None:
        self._drawing = drawing
        self._rng = rng
        self._tapes = simulator.tapes()
        self._place = np.zeros(drawing.policy.size, dtype=np.int64)

    def returns(self, policies: Ints, rounds: int) -> Iterator[tuple[Ints, int, Floats]]:
        """Each policy's next returns, in blocks: some policies, the first round, and (policies, rounds)."""
        size = min(rounds, CHUNK)
        for group in np.array_split(policies, -(-len(policies) // max(CHUNK // size, 1))):
            for done in range(0, rounds, size):
                returns = self._walk(group.repeat(min(size, rounds - done)))
                yield group, done, returns.reshape(len(group), -1)

    def _walk(self, policies: Ints) -> Floats:
        """The return of one episode for each entry of `policies`."""
        drawing, sampler = self._drawing, self._drawing.policy_sampler
        returns = np.zeros(len(policies))
        episodes = Episodes(np.arange(len(policies)), policies, np.zeros_like(policies))
        for layer in drawing.layers:
            uniforms = self._rng.random(len(episodes.states)) if sampler.stochastic[layer.depth] else None
            pairs = sampler.play(episodes.policies, episodes.states, uniforms)
            outcomes = self._outcomes(layer, episodes, pairs, returns)
            if layer.pays:
                np.add.at(returns, episodes.numbers, drawing.reward.take(outcomes))
            episodes = Episodes(episodes.numbers, episodes.policies, drawing.successor.take(outcomes))
            going = self._unfinished(layer, episodes, returns)
            if not len(going):
                break
            if len(going) < len(pairs):
                episodes = Episodes(*(column[going] for column in episodes))
        return returns

    def _outcomes(self, layer: LayerArrays, episodes: Episodes, pairs: Ints, returns: Floats) -> Ints:
        order, readers, _, sizes = self._queues(layer, episodes.policies, pairs)
        outcomes = np.empty_like(pairs)
        outcomes[order] = self._read(readers, sizes)
        return outcomes

    def _unfinished(self, layer: LayerArrays, episodes: Episodes, returns: Floats) -> Ints:
        return (episodes.states != self._drawing.end).nonzero()[0]

    def _queues(self, layer: LayerArrays, policies: Ints, pairs: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """The visits sorted by reader, the readers, and where each one's visits start and how many they are.

        Episodes read in their own order, so a policy's returns do not depend on how they are batched.
        """
        width = self._drawing.n_policies
        keys = (pairs - layer.pairs.start) * width + policies
        order = stable_order(keys, len(layer.pair_state) * width)
        ordered = keys.take(order)
        (starts,) = opens(ordered).nonzero()
        sizes = np.concatenate((starts[1:], [len(keys)])) - starts
        return order, ordered[starts] + layer.pairs.start * width, starts, sizes

    def _read(self, readers: Ints, sizes: Ints) -> Ints:
        entries = self._tapes(readers // self._drawing.n_policies, self._place[readers], sizes)
        self._place[readers] += sizes
        return entries
