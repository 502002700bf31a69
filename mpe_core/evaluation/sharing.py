"""Which policies read the same sample of a step function. This is all that the three methods differ in."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from mpe_core.evaluation.states import bytes_of
from mpe_core.evaluation.step_function import Draw

MOST_BYTES = 2**28
# As measured with tracemalloc, rounded up.
DRAW_BYTES, TAPE_BYTES = 130, 400


class Separate:
    """Monte Carlo: every visit gets a sample of its own."""

    def __init__(self, policies: int, rng: np.random.Generator) -> None:
        self._policies, self._rng = policies, rng
        self.wanted: list[Draw] = []
        """The samples that this step's visits need, and that are not drawn yet."""

    def next_step(self) -> None:
        self.wanted = []

    def uniform(self, round_: int, key: Hashable) -> float:
        """The number with which a stochastic policy picks its action."""
        return self._rng.random()

    def read(self, policy: int, round_: int, state: Any, key: Hashable, action: Hashable) -> Draw:
        draw = [state, key, action]
        self.wanted.append(draw)
        return draw


class Coupled(Separate):
    """Algorithm 2: within a round, the policies that play the same action in the same state share it."""

    def next_step(self) -> None:
        super().next_step()
        self._draws: dict[Hashable, Draw] = {}
        self._uniforms: dict[Hashable, float] = {}

    def uniform(self, round_: int, key: Hashable) -> float:
        return self._uniforms.setdefault((round_, key), self._rng.random())

    def read(self, policy: int, round_: int, state: Any, key: Hashable, action: Hashable) -> Draw:
        if (draw := self._draws.get((round_, key, action))) is None:
            draw = self._draws[round_, key, action] = super().read(policy, round_, state, key, action)
        return draw


class Pooled(Separate):
    """Each state and action has a tape, and a policy's j-th visit, at any step, reads entry j.

    Once memory is short, new entries go on tapes that last for one step. Whether an entry is kept is thus
    settled before it is drawn. Dropping unread entries later on would select them by their outcomes.
    """

    def __init__(self, policies: int, rng: np.random.Generator) -> None:
        super().__init__(policies, rng)
        # A tape is its entries, and how many of them each policy has read.
        self._tapes: dict[Hashable, tuple[list[Draw], list[int]]] = {}
        self._draw_bytes = self._added = 0

    def next_step(self) -> None:
        if self._added:
            self._draw_bytes += self._added * (DRAW_BYTES + bytes_of(self.wanted[0][:2]) // 2)
        super().next_step()
        used = self._draw_bytes + len(self._tapes) * (TAPE_BYTES + 8 * self._policies)
        # States that never recur take at most half, which leaves the rest to those that do.
        self._room_for_tapes, self._room_for_draws = used < MOST_BYTES / 2, used < MOST_BYTES
        self._brief: dict[Hashable, tuple[list[Draw], list[int]]] = {}
        self._added = 0

    def read(self, policy: int, round_: int, state: Any, key: Hashable, action: Hashable) -> Draw:
        tape = self._tapes.get((key, action))
        if tape is None or tape[1][policy] == len(tape[0]):
            kept = self._room_for_draws if tape else self._room_for_tapes
            tape = tape if kept else self._brief.get((key, action))
            if tape is None:
                tape = (self._tapes if kept else self._brief)[key, action] = [], [0] * self._policies
            if tape[1][policy] == len(tape[0]):
                tape[0].append(super().read(policy, round_, state, key, action))
                self._added += kept
        entries, places = tape
        place = places[policy]
        places[policy] = place + 1
        return entries[place]


SHARING: dict[str, type[Separate]] = {"pooled": Pooled, "coupled": Coupled, "monte-carlo": Separate}
