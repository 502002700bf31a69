"""A control variate: returns that vary less, from extra draws at the pairs that matter most.

A visit reads m entries of its tape, follows the first, and adds to its return the mean of Y over all m minus
the first's Y, where Y is the reward plus a guess of the next state's value. The entries are exchangeable, so
the correction has mean 0 however poor the guess. It is left out, before the draws are seen, wherever it could
take the return out of [floor, ceiling].
"""

from dataclasses import dataclass

import numpy as np

from mpe_core.arrays import Floats, Ints, offsets
from mpe_core.model.drawing import Drawing


@dataclass(frozen=True)
class ControlVariate:
    draws: Ints  # (Z, K) m
    guess: Floats  # (S + 1, K)
    worst: Floats  # (Z, K) the least and the greatest that a return can still gain, if corrected here
    best: Floats
    floor: Floats  # (K,)
    ceiling: Floats

    def correct(
        self, drawing: Drawing, owners: Ints, pairs: Ints, returns: Floats, entries: Ints
    ) -> tuple[Ints, Floats]:
        """Each visit's outcome and correction, from its return so far and all the visits' tape entries."""
        cells = pairs * drawing.n_policies + owners
        draws = self.draws.take(cells)
        starts = offsets(draws)[:-1]
        onward = drawing.successor.take(entries) * drawing.n_policies + np.repeat(owners, draws)
        y = drawing.reward.take(entries) + self.guess.take(onward)
        safe = returns + self.worst.take(cells) >= self.floor.take(owners)
        safe &= returns + self.best.take(cells) <= self.ceiling.take(owners)
        return entries.take(starts), (np.add.reduceat(y, starts) / draws - y.take(starts)) * safe


def corrected_bounds(drawing: Drawing, guess: Floats) -> tuple[Floats, Floats]:
    """`worst` and `best`. The mean of Y may be as extreme as any outcome's, whichever is followed."""
    low, high = (
        np.concatenate(
            [
                layer.per_pair(layer.reward + guess[layer.successor], extreme)
                + layer.per_pair(bound[layer.successor] - guess[layer.successor], extreme)
                for layer in drawing.layers
            ]
        )
        for bound, extreme in zip(drawing.return_bounds, (np.minimum, np.maximum), strict=True)
    )
    return low, high
