"""A recording of the real sampler, for the animation to replay.

The first rounds are all kept step by step, and then fewer and fewer, so that a short recording shows
the estimates closing in. The rounds between are sampled and counted all the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints
from mpe_core.intervals.returns import hoeffding_half_width
from mpe_core.model.drawing import Drawing
from mpe_core.model.policy_sampler import ENDED
from mpe_core.sampling.coupled import Step, chunk_sizes, coupled_steps
from mpe_core.sampling.oracle import CUT, Oracle, Simulator
from mpe_core.sampling.reaching import ReachingOracle, scores
from mpe_core.truth import Truth

MOST_KEPT = 50
MOST_ROUNDS = 10_000
# In steps of one policy: in one round, in the kept rounds, and in all rounds.
LARGEST_ROUND = 65_536
KEPT_STEPS = 60_000
SAMPLED_STEPS = 1_500_000
# Groups that move together, in the kept rounds.
KEPT_MOVES = 8_000
# Each layer of a kept round is a call of its own to the sampler.
KEPT_LAYERS = 480
# Names of random streams. With these, the policies of the first example part and meet in the first round.
_UNSEEN, _SEPARATE, _KEPT = range(5, 8)


class Move(NamedTuple):
    """Policies that play one pair and follow one outcome. In a coupled round, an active set."""

    pair: int
    outcome: int
    members: list[int]
    cost: int  # In samples or in episodes.


Round = list[list[Move]]  # By layer.


class Intervals(NamedTuple):
    """Each (K,)."""

    estimate: Floats
    low: Floats
    high: Floats


class Statistics(NamedTuple):
    """What all the rounds so far come to, kept or not."""

    rounds: int
    mean_cost: float
    intervals: Intervals
    separate_intervals: Intervals | None  # From as many samples, if they pay for an episode of each policy.


class KeptRound(NamedTuple):
    number: int  # From 1.
    coupled: Round
    separate: Round  # An independent episode of each policy, for comparison.
    before: Statistics | None  # Given if the round before this one was not kept.
    after: Statistics


class SteeredOracle:
    """Answers some pairs with given outcomes, and leaves the others to another oracle."""

    def __init__(self, oracle: Oracle, answers: Mapping[int, int]) -> None:
        self._oracle = oracle
        self._answers = answers

    def draw(self, pairs: Ints) -> Ints:
        drawn = zip(pairs.tolist(), self._oracle.draw(pairs).tolist(), strict=True)
        return np.array([self._answers.get(pair, outcome) for pair, outcome in drawn], dtype=np.int64)


class _CountingOracle:
    """Notes what another oracle's answers cost: a sample each, or the episodes that they take."""

    def __init__(self, oracle: Simulator | ReachingOracle, pairs: int) -> None:
        self._oracle = oracle
        self.costs = np.zeros(pairs, dtype=np.int64)

    def draw(self, pairs: Ints) -> Ints:
        outcomes = self._oracle.draw(pairs)
        np.add.at(
            self.costs, pairs, self._oracle.episodes_spent if isinstance(self._oracle, ReachingOracle) else 1
        )
        return outcomes


@dataclass(frozen=True, eq=False)
class Recording:
    truth: Truth
    seed: int
    delta: float
    unit: Literal["sample", "episode"]
    kept: list[KeptRound]
    cut_share: float  # Of all the policies' paths, those that the oracle cut short.

    def steered(self, index: int, choices: Iterable[tuple[str, str, int]]) -> Round:
        """A kept round run again, with outcomes chosen by hand. Its other samples stay as they were.

        A choice is a state, an action and the outcome's index in the document. Impossible ones are ignored.
        """
        drawing, position, kept = self.truth.drawing, self.truth.model.position, self.kept[index]
        answers = {move.pair: move.outcome for moves in kept.coupled for move in moves}
        wanted = {(state, action): chosen for state, action, chosen in choices}
        for pair, state in enumerate(drawing.pair_state.tolist()):
            chosen = wanted.get((drawing.state_names[state], drawing.action_names[pair]))
            if chosen is not None:
                for outcome in range(*drawing.first_outcome[pair : pair + 2]):
                    if position[outcome] == chosen:
                        answers[pair] = outcome
        rng = np.random.default_rng((self.seed, _KEPT, kept.number))
        oracle = SteeredOracle(Simulator(self.truth.model, rng), answers)
        return moves_in(
            list(coupled_steps(drawing, oracle, rng, 1)), costs=np.ones(drawing.n_pairs, np.int64)
        )


def record(
    truth: Truth,
    seed: int = 0,
    delta: float = 0.05,
    numbers: Sequence[int] = (),
    reaching: ReachingOracle | None = None,
) -> Recording:
    """Run coupled rounds, and keep some of them move by move.

    Parameters
    ----------
    truth
        The scenario's model, from `mpe_core.exact`.
    seed
        The same seed gives the same recording.
    delta
        The intervals are Hoeffding's. After any one round they hold together with probability 1 − δ.
    numbers
        The rounds to keep, rising from 1. By default, as many as a page has room for.
    reaching
        An oracle made of episodes, in place of the simulator.

    Returns
    -------
    Recording

    Examples
    --------
    >>> from mpe_core import exact, load
    >>> recording = record(exact(load("recommender")), numbers=[1, 100])
    >>> [(kept.number, len(kept.coupled)) for kept in recording.kept]
    [(1, 4), (100, 4)]
    """
    drawing = truth.drawing
    numbers = numbers or kept_numbers(drawing)
    unseen, apart = (np.random.default_rng((seed, stream, 0)) for stream in (_UNSEEN, _SEPARATE))
    separate = list(separate_steps(drawing, Simulator(truth.model, apart), apart, len(numbers)))
    separate_sums = _separate_sums(truth, apart, numbers[-1])
    sums, cost, cut, kept = np.zeros((2, drawing.n_policies)), 0, 0, []

    def run(rng: np.random.Generator, size: int) -> tuple[list[Step], Ints]:
        nonlocal sums, cost, cut
        oracle = _CountingOracle(reaching or Simulator(truth.model, rng), drawing.n_pairs)
        steps = list(coupled_steps(drawing, oracle, rng, size))
        sums += sum(scores(drawing, step) for step in steps)
        cost += int(oracle.costs.sum())
        cut += sum(int((step.outcomes == CUT).sum()) for step in steps)
        return steps, oracle.costs

    def statistics(rounds: int) -> Statistics:
        paid = 0 if reaching else min(int(cost / truth.independent_cost + 1e-9), numbers[-1])
        separately = _intervals(drawing, separate_sums[:, paid - 1], paid, delta) if paid else None
        return Statistics(rounds, cost / rounds, _intervals(drawing, sums, rounds, delta), separately)

    for index, (previous, number) in enumerate(pairwise([0, *numbers])):
        for size in chunk_sizes(number - previous - 1, drawing.n_policies):
            run(unseen, size)
        before = statistics(number - 1) if number > previous + 1 else None
        # A kept round has a random stream of its own, so that it can be run again.
        steps, costs = run(np.random.default_rng((seed, _KEPT, number)), 1)
        episodes = [] if reaching else moves_in(separate, index)
        kept.append(KeptRound(number, moves_in(steps, costs=costs), episodes, before, statistics(number)))
    cut_share = cut / (numbers[-1] * drawing.n_policies)
    return Recording(truth, seed, delta, "episode" if reaching else "sample", kept, cut_share)


def most_kept(drawing: Drawing) -> int:
    """How many rounds a recording has room for. A scenario too large to animate raises `InputError`."""
    size = drawing.n_policies * drawing.horizon
    limits.require("policies × layers to animate", size, LARGEST_ROUND)
    moves = sum(min(drawing.n_policies, len(layer.successor)) for layer in drawing.layers)
    room = min(KEPT_STEPS // size, KEPT_MOVES // moves, KEPT_LAYERS // drawing.horizon)
    return min(MOST_KEPT, max(room, 2))


def kept_numbers(drawing: Drawing, rounds: int = MOST_ROUNDS) -> list[int]:
    """Which of up to `rounds` rounds to keep: the first ones in a row, then ever further apart."""
    affordable = int(float(f"{SAMPLED_STEPS / (drawing.n_policies * drawing.horizon):.1g}"))
    last = min(rounds, MOST_ROUNDS, affordable)
    count = min(most_kept(drawing), last)
    in_a_row = max(count * 2 // 5, 1)
    later = (
        int(float(f"{number:.2g}")) for number in np.geomspace(in_a_row, last, count - in_a_row + 1)[:-1]
    )
    return sorted({*range(1, in_a_row + 1), *(min(number, last) for number in later), last})


def separate_steps(drawing: Drawing, oracle: Oracle, rng: np.random.Generator, rounds: int) -> Iterator[Step]:
    """As `coupled_steps`, but every policy makes its own choices and gets its own draws."""
    policies = np.arange(drawing.n_policies)[:, None]
    states = np.zeros((drawing.n_policies, rounds), dtype=np.int64)
    successor, _ = drawing.effects
    for layer in drawing.layers:
        uniforms = rng.random(states.shape) if drawing.policy_sampler.stochastic[layer.depth] else None
        pairs = drawing.policy_sampler.play(policies, states, uniforms)
        going = pairs != ENDED
        if not going.any():
            return
        outcomes = np.full_like(pairs, ENDED)
        outcomes[going] = oracle.draw(pairs[going])
        yield Step(layer, states, pairs, outcomes)
        states = successor.take(outcomes)


def moves_in(steps: list[Step], column: int = 0, costs: Ints | None = None) -> Round:
    """One round of the steps. `costs` are those of each pair's one draw; without them, everyone draws."""
    layers = []
    for step in steps:
        moves = defaultdict(list)
        taken = zip(step.pairs[:, column].tolist(), step.outcomes[:, column].tolist(), strict=True)
        for policy, (pair, outcome) in enumerate(taken):
            if pair != ENDED:
                moves[pair, outcome].append(policy)
        layers.append(
            [
                Move(pair, outcome, members, len(members) if costs is None else int(costs[pair]))
                for (pair, outcome), members in sorted(moves.items())
            ]
        )
    return [moves for moves in layers if moves]


def _returns(drawing: Drawing, steps: Iterable[Step]) -> Floats:
    _, reward = drawing.effects
    return np.sum([reward.take(step.outcomes) for step in steps], axis=0)


def _separate_sums(truth: Truth, rng: np.random.Generator, rounds: int) -> Floats:
    """(K, rounds) each policy's total return after 1, 2, … separate episodes."""
    drawing, simulator = truth.drawing, Simulator(truth.model, rng)
    sizes = chunk_sizes(rounds, drawing.n_policies)
    returns = [_returns(drawing, separate_steps(drawing, simulator, rng, size)) for size in sizes]
    return np.hstack(returns).cumsum(axis=1)


def _intervals(drawing: Drawing, sums: Floats, rounds: int, delta: float) -> Intervals:
    """`sums` are of the returns, or of their lower and upper scores in two rows."""
    least, greatest = np.broadcast_to(sums / rounds, (2, drawing.n_policies))
    half = hoeffding_half_width(drawing.span, rounds, delta / drawing.n_policies)
    ends = (least + greatest) / 2, least - half, greatest + half
    return Intervals(*(np.clip(end, drawing.low, drawing.high) for end in ends))
