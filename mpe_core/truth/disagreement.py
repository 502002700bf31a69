"""D, the expected disagreement (Definition 4): the mean number of distinct pairs in a coupled round."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.model.build import Model
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.coupled import CHUNK, coupled_steps
from mpe_core.sampling.oracle import Simulator

MOST_WORK = 50_000  # Moves of an arrangement, about 0.2 s. Past them, D is sampled.
WANTED_ERROR = 0.003  # of D: too little to show in three digits or in a budget
FEWEST_SAMPLED_ROUNDS = 2_000  # Fewer might miss a rare parting, and so understate the error.
MOST_SAMPLED_STEPS = 50_000_000  # about a second
_SEED = (0xD15A, 0x6EE)

# Who stands where: sorted (place, members), where the members are the bits of an integer. A state is the
# place 2·(its first pair), and a pair is the place 2·pair + 1, so that every move leads to a later place.
Arrangement = tuple[tuple[int, int], ...]
Moves = list[tuple[float, Arrangement]]


@dataclass(frozen=True)
class Disagreement:
    drawing: Drawing
    by_pair: Floats  # (Z,) the probability that a round draws at the pair
    exact: bool
    standard_error: float = 0.0

    @property
    def by_layer(self) -> Floats:
        return self.drawing.per_layer(self.by_pair)

    @property
    def total(self) -> float:
        return float(self.by_pair.sum())


class _TooManyArrangementsError(Exception):
    pass


def disagreement(model: Model, occupancy: Floats) -> Disagreement:
    drawing, _ = model.drawing.distinct
    if drawing.n_policies == 1:
        return Disagreement(drawing, occupancy[:, 0], True)
    try:
        return Disagreement(drawing, _Enumeration(model).by_pair(), True)
    except _TooManyArrangementsError:
        return sampled_disagreement(model)


def sampled_disagreement(model: Model) -> Disagreement:
    """From rounds on a seed of the lab's own, until the standard error is 0.3% or the work is spent."""
    drawing, _ = model.drawing.distinct
    rng = np.random.default_rng(_SEED)
    simulator = Simulator(model, rng)
    calls = np.zeros(0)
    most = max(MOST_SAMPLED_STEPS // (drawing.n_policies * drawing.horizon), 64)
    size = min(max(CHUNK // drawing.n_policies, 1), FEWEST_SAMPLED_ROUNDS // 2, most)
    while len(calls) < most:
        in_round = np.zeros(size)
        for step in coupled_steps(drawing, simulator, rng, size):
            in_round += np.bincount(step.sets % size, minlength=size)
        calls = np.append(calls, in_round)
        error = float(calls.std() / np.sqrt(len(calls)))
        if len(calls) >= FEWEST_SAMPLED_ROUNDS and error <= WANTED_ERROR * calls.mean():
            break
    return Disagreement(drawing, simulator.meter.draws / len(calls), False, error)


class _Enumeration:
    """A forward pass over the distribution of arrangements, one choice or draw at a time.

    Policies that stand together and will act alike from there on count as one, so arrangements that
    differ only in which of them took which road are merged.
    """

    def __init__(self, model: Model) -> None:
        self._drawing, _ = model.drawing.distinct
        self._probability = model.probability
        # Arrangements wait under their first place. All that can lead to one is done before its turn.
        self._law: dict[int, dict[Arrangement, float]] = defaultdict(lambda: defaultdict(float))
        self._law[0][((0, (1 << self._drawing.n_policies) - 1),)] = 1
        self._stand_ins: dict[int, list[int]] = {}
        self._work = self._allowed = 0.0

    def by_pair(self) -> Floats:
        drawing, draws = self._drawing, np.zeros(self._drawing.n_pairs)
        for layer in drawing.layers:
            # Layers seldom get easier, so one that needs more than its share would only delay giving up.
            sharing = max(drawing.horizon - layer.depth - 1, 1)  # The last layer leads nowhere, and is quick.
            self._allowed = self._work + (MOST_WORK - self._work) / sharing
            for first, last in pairwise(
                drawing.first_pair[layer.states.start : layer.states.stop + 1].tolist()
            ):
                if 2 * first in self._law:
                    edges = drawing.policy[first:last].cumsum(axis=0)
                    self._advance(2 * first, partial(self._choices, first, (edges / edges[-1]).T.tolist()))
                for pair in range(first, last):
                    if 2 * pair + 1 in self._law:
                        draws[pair] = self._advance(2 * pair + 1, partial(self._draws, pair))
        return draws

    def _advance(self, place: int, moves: Callable[[int], Moves]) -> float:
        """Move whoever stands at `place`. Returns the probability that anyone did."""
        moves, here = cache(moves), self._law.pop(place)
        for arrangement, chance in here.items():
            options = moves(arrangement[0][1])
            self._spend(len(options) * (1 + len(arrangement) / 128))
            for share, arrivals in options:
                if after := _joined(arrangement[1:], arrivals):
                    self._law[after[0][0]][after] += chance * share
        return sum(here.values())

    def _choices(self, first_pair: int, edges: list[list[float]], members: int) -> Moves:
        """The shared random number falls into a stretch of [0, 1) on which no member's action changes."""
        policies, moves = list(_listed(members)), []
        for low, high in pairwise(sorted({0.0}.union(*(edges[k] for k in policies)))):
            sets: dict[int, int] = defaultdict(int)
            for k in policies:
                sets[2 * (first_pair + bisect_right(edges[k], low)) + 1] |= 1 << k
            moves.append((high - low, tuple(sets.items())))
            self._spend(len(policies) / 8)
        return moves

    def _draws(self, pair: int, members: int) -> Moves:
        drawing, policies, moves = self._drawing, list(_listed(members)), []
        outcomes = slice(*drawing.first_outcome[pair : pair + 2].tolist())
        for to, chance in zip(
            drawing.successor[outcomes].tolist(), self._probability[outcomes].tolist(), strict=True
        ):
            arrivals: Arrangement = ()
            if to != drawing.end:
                stand_ins = self._stand_ins_at(to)
                arrivals = ((2 * int(drawing.first_pair[to]), sum({stand_ins[k] for k in policies})),)
            moves.append((chance, arrivals))
            self._spend(len(policies) / 32)
        return moves

    def _stand_ins_at(self, state: int) -> list[int]:
        """For each policy, the bit of the first that acts alike from this state on."""
        if state not in self._stand_ins:
            first: dict[int, int] = {}
            hashes = self._drawing.behaviour[state].tolist()
            self._stand_ins[state] = [first.setdefault(own, 1 << k) for k, own in enumerate(hashes)]
            self._spend(len(hashes) / 32)
        return self._stand_ins[state]

    def _spend(self, work: float) -> None:
        """The unit is one move. What is done once for each member takes a small part of that."""
        self._work += work
        if self._work > self._allowed:
            raise _TooManyArrangementsError


def _joined(arrangement: Arrangement, arrivals: Arrangement) -> Arrangement:
    for place, members in arrivals:
        before, after = bisect_left(arrangement, (place,)), bisect_left(arrangement, (place + 1,))
        there = arrangement[before][1] if before < after else 0
        arrangement = (*arrangement[:before], (place, there | members), *arrangement[after:])
    return arrangement


def _listed(members: int) -> Iterator[int]:
    while members:
        yield (k := members.bit_length() - 1)
        members ^= 1 << k
