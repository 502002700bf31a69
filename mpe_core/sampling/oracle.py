"""Sampling oracles (the paper's Definitions 1 and 2), and the simulator: the oracle of cost 1 and bias 0.

An oracle answers a pair with one of its outcomes, or gives up with CUT, the paper's s⊥. Giving up is
what biases it. Every answer is charged to a `Meter`.
"""

from collections import Counter
from collections.abc import Callable
from typing import Protocol

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bits, Ints, opens, scramble, spans
from mpe_core.model import bits
from mpe_core.model.build import Model

CUT = -2


class Oracle(Protocol):
    def draw(self, pairs: Ints) -> Ints:
        """An independent outcome, or CUT, for each entry of `pairs`."""


class Meter:
    """What a run has spent: steps and episodes by phase, and draws by pair."""

    def __init__(self, pairs: int, on_charge: Callable[["Meter"], None] | None = None) -> None:
        self.phase = "rounds"
        self.steps: Counter[str] = Counter()
        self.episodes: Counter[str] = Counter()
        self.draws = np.zeros(pairs, dtype=np.int64)
        self._on_charge = on_charge

    def spent(self, unit: str) -> Counter[str]:
        return self.episodes if unit == "episodes" else self.steps

    def charge_steps(self, pairs: Ints, counts: Ints | None = None) -> None:
        np.add.at(self.draws, pairs, 1 if counts is None else counts)
        self.steps[self.phase] += len(pairs) if counts is None else int(counts.sum(dtype=np.int64))
        if self._on_charge:
            self._on_charge(self)

    def charge_episodes(self, count: int) -> None:
        self.episodes[self.phase] += count
        limits.require("episodes", self.episodes[self.phase], limits.SAMPLES)


class Simulator:
    """Draws from any pair. It keeps the probabilities to itself."""

    def __init__(self, model: Model, rng: np.random.Generator, meter: Meter | None = None) -> None:
        self.meter = meter or Meter(model.drawing.n_pairs)
        self.__transitions = model.transitions
        self.__rng = rng

    def draw(self, pairs: Ints) -> Ints:
        self.meter.charge_steps(pairs)
        return self.__transitions.sample(pairs, self.__rng.random(len(pairs)))

    def draw_counts(self, pairs: Ints, counts: Ints) -> tuple[Ints, Ints, Ints]:
        """counts[i] draws from pairs[i], as rows of (i, outcome, times)."""
        self.meter.charge_steps(pairs, counts)
        return self.__transitions.sample_counts(self.__rng, pairs, counts)

    def draw_table(self, pairs: slice, counts: Ints) -> Ints:
        """counts[i, j] draws from the i-th of `pairs`, as (outcomes, columns) counts."""
        self.meter.charge_steps(np.arange(pairs.start, pairs.stop), counts.sum(axis=1))
        return self.__transitions.sample_table(self.__rng, pairs, counts)

    def draw_bits(self, pairs: Ints, rounds: Bits) -> Bits:
        """A draw from pairs[i] in each of rounds[i], as a row of rounds for each outcome of each pair."""
        self.meter.charge_steps(pairs, bits.count(rounds))
        return self.__transitions.sample_bits(self.__rng, pairs, rounds)

    def tapes(self) -> Callable[[Ints, Ints, Ints], Ints]:
        """A fresh, endless tape of draws for each pair, as the function `read(pairs, starts, sizes)`.

        A tape costs as much as its longest read. Entry j comes from a random number generator that can
        jump to its j-th output, so reading it again gives the same outcome with nothing stored.
        """
        length = np.zeros_like(self.meter.draws)
        origin = self.__rng.integers(2**62, size=len(length))

        def read(pairs: Ints, starts: Ints, sizes: Ints) -> Ints:
            touched = np.sort(pairs)
            touched = touched[opens(touched)]
            before = length[touched]
            np.maximum.at(length, pairs, starts + sizes)
            self.meter.charge_steps(touched, length[touched] - before)
            noise = scramble(spans(origin[pairs] + starts, sizes).view(np.uint64))
            uniform = (noise >> 11).view(np.int64) * np.float64(2.0**-53)
            return self.__transitions.sample(pairs.repeat(sizes), uniform)

        return read
