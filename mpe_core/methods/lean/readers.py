"""Episodes from the tapes that skip uninformative draws, end once certain, and use a control variate."""

import numpy as np

from mpe_core.arrays import Floats, Ints, spans
from mpe_core.methods.lean.control_variate import ControlVariate
from mpe_core.model.drawing import Drawing, LayerArrays
from mpe_core.sampling.oracle import Simulator
from mpe_core.sampling.pooled import Episodes, TapeReaders


class LeanReaders(TapeReaders):
    def __init__(
        self, drawing: Drawing, simulator: Simulator, rng: np.random.Generator, variate: ControlVariate | None
    ) -> None:
        super().__init__(drawing, simulator, rng)
        self._variate = variate
        self._free = drawing.pair_span.ravel() == 0
        low, high = drawing.return_bounds
        self._uncertain, self._settled = low < high, np.where(low < high, 0, low)

    def _outcomes(self, layer: LayerArrays, episodes: Episodes, pairs: Ints, returns: Floats) -> Ints:
        order, readers, starts, sizes = self._queues(layer, episodes.policies, pairs)
        outcomes = np.empty_like(pairs)
        if (free := self._free[readers]).any():
            outcomes = self._drawing.first_outcome.take(pairs)
            readers, sizes, order = readers[~free], sizes[~free], order[spans(starts[~free], sizes[~free])]
        entries = self._read(readers, sizes * self._variate.draws.take(readers) if self._variate else sizes)
        if self._variate and len(entries) > len(order):
            numbers = episodes.numbers.take(order)
            entries, corrections = self._variate.correct(
                self._drawing,
                episodes.policies.take(order),
                pairs.take(order),
                returns.take(numbers),
                entries,
            )
            returns[numbers] += corrections
        outcomes[order] = entries
        return outcomes

    def _unfinished(self, layer: LayerArrays, episodes: Episodes, returns: Floats) -> Ints:
        cells = episodes.states * self._drawing.n_policies + episodes.policies
        (going,) = self._uncertain.take(cells).nonzero()
        if len(going) < len(cells):
            np.add.at(returns, episodes.numbers, self._settled.take(cells))
        return going
