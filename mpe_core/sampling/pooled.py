"""Pooling: each pair has a tape of draws, and a policy's j-th visit to the pair reads entry j.

No policy reads an entry twice, so each still gets independent episodes of its own law. The cost is the
sum over pairs of the largest visit count, which tends to rounds · Σmax. Two policies' episodes are not
independent pairs, so their differences cannot be paired.
"""

from collections.abc import Iterator

import numpy as np

from mpe_core.arrays import Bools, Floats, Ints, spans, stable_order
from mpe_core.model.drawing import Drawing, Layer
from mpe_core.sampling.control_variate import ControlVariate
from mpe_core.sampling.coupled import CHUNK
from mpe_core.sampling.flows import Flow, draw_each, flow
from mpe_core.sampling.oracle import Simulator


def pooled_flow(
    drawing: Drawing, simulator: Simulator, rng: np.random.Generator, rounds: int, free: Bools | None = None
) -> Flow:
    """As counts: sort each pair's visit counts, draw for each increment, and accumulate.

    The visits that `free` (Z, K) marks take the pair's first outcome without a draw.
    """

    def transitions(layer: Layer, visits: Ints) -> Ints:
        paid = visits if free is None else visits * ~free[layer.pairs]
        order = np.argsort(paid, axis=1)
        increments = np.sort(paid, axis=1)
        increments[:, 1:] -= increments[:, :-1].copy()
        read = draw_each(layer, increments, simulator.draw_counts).cumsum(axis=1)
        counts = np.empty_like(read)
        counts[np.arange(len(read))[:, None], order[layer.local_pair]] = read
        counts[drawing.first_outcome[layer.pairs] - layer.outcomes.start] += visits - paid
        return counts

    return flow(drawing, rng, np.full(drawing.n_policies, rounds), transitions)


class TapeReaders:
    """As paths, for when single returns matter. The tapes and each policy's place on them are kept."""

    def __init__(
        self,
        drawing: Drawing,
        simulator: Simulator,
        rng: np.random.Generator,
        free: Bools | None = None,
        control_variate: ControlVariate | None = None,
    ) -> None:
        self._drawing = drawing
        self._rng = rng
        self._read = simulator.tapes()
        self._place = np.zeros(drawing.policy.size, dtype=np.int64)
        self._free = np.zeros(drawing.policy.size, dtype=bool) if free is None else free.ravel()
        self._control_variate = control_variate

    def returns(self, policies: Ints, rounds: int) -> Iterator[tuple[Ints, int, Floats]]:
        """Each policy's next returns, in blocks: some policies, the first round, and (policies, rounds)."""
        size = min(rounds, CHUNK)
        for group in np.array_split(policies, -(-len(policies) // max(CHUNK // size, 1))):
            for done in range(0, rounds, size):
                owners = np.repeat(group, min(size, rounds - done))
                yield group, done, self._walk(owners).reshape(len(group), -1)

    def _walk(self, owners: Ints) -> Floats:
        drawing = self._drawing
        returns = np.zeros(len(owners))
        episodes, states = np.arange(len(owners)), np.zeros_like(owners)
        for layer in drawing.layers:
            uniforms = (
                self._rng.random(len(owners)) if drawing.policy_sampler.stochastic[layer.depth] else None
            )
            outcomes = self._step(
                layer, owners, drawing.policy_sampler.play(owners, states, uniforms), returns, episodes
            )
            if layer.pays:
                returns[episodes] += drawing.reward.take(outcomes)
            states = drawing.successor.take(outcomes)
            going = np.flatnonzero(states != drawing.end)
            if len(going) < len(states):
                episodes, owners, states = episodes[going], owners[going], states[going]
                if not len(going):
                    break
        return returns

    def _step(self, layer: Layer, owners: Ints, pairs: Ints, returns: Floats, episodes: Ints) -> Ints:
        """Episodes read in their own order, so a policy's returns do not depend on how they are batched."""
        width = self._drawing.n_policies
        keys = (pairs - layer.pairs.start) * width + owners
        order = stable_order(keys, len(layer.pair_state) * width)
        ordered = keys.take(order)
        starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        readers, sizes = ordered[starts] + layer.pairs.start * width, np.diff(starts, append=len(keys))
        outcomes = np.empty_like(pairs)
        if (free := self._free[readers]).any():
            outcomes = self._drawing.first_outcome.take(pairs)
            readers, sizes, order = readers[~free], sizes[~free], order[spans(starts[~free], sizes[~free])]
        if self._control_variate:
            sizes *= self._control_variate.draws.take(readers)
        entries = self._read(readers // width, self._place[readers], sizes)
        self._place[readers] += sizes
        if self._control_variate and len(entries) > len(order):
            who = episodes.take(order)
            entries, added = self._control_variate.correct(
                self._drawing, owners.take(order), pairs.take(order), returns.take(who), entries
            )
            returns[who] += added
        outcomes[order] = entries
        return outcomes
