"""D, the expected disagreement (Definition 4): the mean number of distinct pairs in a coupled round."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

import numpy as np

from mpe_core.arrays import Bools, Floats
from mpe_core.model.build import Model
from mpe_core.model.drawing import Drawing
from mpe_core.model.policy_sampler import ENDED
from mpe_core.sampling.coupled import CHUNK, coupled_steps
from mpe_core.sampling.oracle import Simulator

# Enumeration gives way to sampling at so many arrangements, or at so many visits to one (about 0.4 s).
MOST_ARRANGEMENTS = 1_000
MOST_WORK = 250_000
WANTED_ERROR = 0.003  # of D: too little to show in three digits or in a budget
FEWEST_SAMPLED_ROUNDS = 2_000  # Fewer might miss a rare parting, and so understate the error.
MOST_SAMPLED_STEPS = 50_000_000  # about a second
_SEED = (0xD15A, 0x6EE)

# Who stands where: (place, members). A place is a state, or ~pair once the action is chosen.
# The members are the bits of an integer.
Arrangement = frozenset[tuple[int, int]]
Moves = list[tuple[float, list[tuple[int, int]]]]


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
        return Disagreement(drawing, _Enumeration(model).by_pair(occupancy.any(axis=1)), True)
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
            pairs = np.sort(step.pairs, axis=0)
            in_round += (pairs[0] != ENDED) + (pairs[1:] != pairs[:-1]).sum(axis=0)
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
        self._law: dict[Arrangement, float] = {frozenset({(0, (1 << self._drawing.n_policies) - 1)}): 1.0}
        self._work = 0.0

    def by_pair(self, played: Bools) -> Floats:
        draws = np.zeros(self._drawing.n_pairs)
        for layer in self._drawing.layers:
            # Arrangements seldom get fewer, and each is visited twice for every pair that is still to come.
            if 2 * len(self._law) * np.count_nonzero(played[layer.pairs.start :]) > MOST_WORK:
                raise _TooManyArrangementsError
            for state in self._places():
                self._advance(state, partial(self._choices, state))
            for place in self._places():
                draws[~place] = self._advance(place, partial(self._draws, ~place))
        return draws

    def _places(self) -> list[int]:
        return sorted({place for arrangement in self._law for place, _ in arrangement})

    def _advance(self, place: int, moves: Callable[[int], Moves]) -> float:
        """Move whoever stands at `place`. Returns the probability that anyone did."""
        moves = cache(moves)
        law: dict[Arrangement, float] = defaultdict(float)
        occupied = 0.0
        for arrangement, chance in self._law.items():
            others = dict(arrangement)
            members = others.pop(place, 0)
            options = moves(members) if members else []
            self._work += (1 + len(others) / 64) * (1 + 2 * len(options))
            if self._work > MOST_WORK or len(law) > MOST_ARRANGEMENTS:
                raise _TooManyArrangementsError
            if not members:
                law[arrangement] += chance
                continue
            occupied += chance
            for share, arrivals in options:
                after = others | {to: others.get(to, 0) | who for to, who in arrivals}
                law[frozenset(after.items())] += chance * share
        self._law = law
        return occupied

    def _choices(self, state: int, members: int) -> Moves:
        """The shared random number falls into a stretch of [0, 1) on which no member's action changes."""
        policies = self._listed(members)
        first, last = self._drawing.first_pair[state : state + 2].tolist()
        edges = np.cumsum(self._drawing.policy[first:last, policies], axis=0)
        edges /= edges[-1]
        moves: Moves = []
        cuts = np.sort(edges, axis=None)  # np.unique would load numpy.ma, a tenth of a whole command's time.
        for low, high in pairwise([0.0, *cuts[np.diff(cuts, prepend=0) > 0].tolist()]):
            sets: dict[int, int] = defaultdict(int)
            for k, action in zip(policies, (edges <= low).sum(axis=0).tolist(), strict=True):
                sets[~(first + action)] |= 1 << k
            moves.append((high - low, list(sets.items())))
            self._work += len(policies) / 4 + edges.size / 500
            if self._work > MOST_WORK:
                raise _TooManyArrangementsError
        return moves

    def _draws(self, pair: int, members: int) -> Moves:
        policies = self._listed(members)
        moves: Moves = []
        for outcome in range(*self._drawing.first_outcome[pair : pair + 2]):
            to = int(self._drawing.successor[outcome])
            arrivals = [] if to == self._drawing.end else [(to, self._stand_ins(to, policies))]
            moves.append((float(self._probability[outcome]), arrivals))
        return moves

    def _stand_ins(self, state: int, policies: Iterable[int]) -> int:
        hashes = self._drawing.behaviour[state]
        first = {int(np.argmax(hashes == hashes[k])) for k in policies}
        self._work += len(first)
        return sum(1 << k for k in first)

    def _listed(self, members: int) -> list[int]:
        bits = np.frombuffer(members.to_bytes(self._drawing.n_policies // 8 + 1, "little"), dtype=np.uint8)
        policies: list[int] = np.flatnonzero(np.unpackbits(bits, bitorder="little")).tolist()
        self._work += 5 + len(policies)
        return policies
