"""A recording of the real sampler, for the animation to replay.

The first rounds are all kept step by step, and then fewer and fewer, so that a short recording shows
the estimates closing in. The rounds between are sampled and counted all the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, repeat
from typing import Literal, NamedTuple

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints
from mpe_core.intervals.returns import hoeffding_half_width
from mpe_core.model.drawing import Drawing
from mpe_core.model.policy_sampler import ENDED
from mpe_core.sampling.coupled import chunk_sizes, coupled_steps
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
# Layers of the kept rounds, each of which the player shows in three steps.
KEPT_LAYERS = 480
# Names of random streams. With these, the policies of the first example part and meet in the first round.
_STEERED, _SEPARATE, _COUPLED = range(5, 8)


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
        # A stochastic policy that comes to the same state again makes the same choice.
        table = drawing.policy.copy()
        for pair, _, members, _ in chain(*kept.coupled):
            state = drawing.pair_state[pair]
            table[drawing.first_pair[state] : drawing.first_pair[state + 1], members] = 0
            table[pair, members] = 1
        rng = np.random.default_rng((self.seed, _STEERED, kept.number))
        oracle = SteeredOracle(Simulator(self.truth.model, rng), answers)
        steps = coupled_steps(drawing.with_table(table), oracle, rng, 1)
        return [_moves(step.pairs[:, 0], step.outcomes[:, 0], repeat(1)) for step in steps]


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
    rounds, sums, costs, cut = _coupled_rounds(truth, seed, numbers, reaching)
    # Separate rollouts get as many samples. Episodes are not compared with them.
    paid = np.minimum(costs / truth.independent_cost + 1e-9, numbers[-1]).astype(np.intp) * (not reaching)
    apart, separate_sums = _separate_rounds(truth, seed, max(paid[-1], len(numbers)), len(numbers))

    def statistics(count: int) -> Statistics:
        n = int(paid[count - 1])
        separately = _intervals(drawing, separate_sums[:, n - 1], n, delta) if n else None
        intervals = _intervals(drawing, sums[..., count - 1], count, delta)
        return Statistics(count, float(costs[count - 1] / count), intervals, separately)

    kept = [
        KeptRound(
            number,
            rounds[number],
            [] if reaching else separate,
            statistics(number - 1) if number > previous + 1 else None,
            statistics(number),
        )
        for (previous, number), separate in zip(pairwise([0, *numbers]), apart, strict=True)
    ]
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


def _coupled_rounds(
    truth: Truth, seed: int, numbers: Sequence[int], reaching: ReachingOracle | None
) -> tuple[dict[int, Round], Floats, Floats, int]:
    """The rounds of these numbers, the total scores and cost after each round, and the paths cut short."""
    drawing, rng = truth.drawing, np.random.default_rng((seed, _COUPLED, 1))
    oracle = reaching or Simulator(truth.model, rng)
    kept: dict[int, Round] = {number: [] for number in numbers}
    sums, costs = np.zeros((2, drawing.n_policies, numbers[-1])), np.zeros(numbers[-1])
    done = cut = 0
    # The first round is sampled alone, so that it is the same however many follow.
    for size in (1, *chunk_sizes(numbers[-1] - 1, drawing.n_policies)):
        chunk = slice(done, done + size)
        for step in coupled_steps(drawing, oracle, rng, size):
            columns = step.sets % size
            spent = reaching.episodes_spent if reaching else np.ones_like(columns)
            costs[chunk] += np.bincount(columns.astype(np.intp), spent, size)
            if reaching or step.layer.pays:
                sums[..., chunk] += scores(drawing, step)
                cut += int(np.count_nonzero(step.outcomes == CUT))
            for number in numbers:
                if 0 <= (at := number - 1 - done) < size and (own := spent[columns == at].tolist()):
                    kept[number].append(_moves(step.pairs[:, at], step.outcomes[:, at], own))
        done += size
    return kept, sums.cumsum(axis=-1), costs.cumsum(), cut


def _separate_rounds(truth: Truth, seed: int, rounds: int, shown: int) -> tuple[list[Round], Floats]:
    """With no sharing: the first `shown` rounds, and (K, rounds) the total returns after each round."""
    drawing, rng = truth.drawing, np.random.default_rng((seed, _SEPARATE, 0))
    simulator, policies = Simulator(truth.model, rng), np.arange(drawing.n_policies)[:, None]
    successor, reward = drawing.effects
    kept: list[Round] = [[] for _ in range(shown)]
    returns, done = np.zeros((drawing.n_policies, rounds)), 0
    for size in chunk_sizes(rounds, drawing.n_policies):
        states = np.zeros((drawing.n_policies, size), dtype=np.intp)
        for stochastic in drawing.policy_sampler.stochastic:
            pairs = drawing.policy_sampler.play(
                policies, states, rng.random(states.shape) if stochastic else None
            )
            outcomes, going = np.full_like(pairs, ENDED), pairs != ENDED
            outcomes[going] = simulator.draw(pairs[going])
            returns[:, done : done + size] += reward.take(outcomes)
            for at, layers in enumerate(kept[done : done + size]):
                if moves := _moves(pairs[:, at], outcomes[:, at]):
                    layers.append(moves)
            states = successor.take(outcomes)
        done += size
    return kept, returns.cumsum(axis=1)


def _moves(pairs: Ints, outcomes: Ints, costs: Iterable[int] | None = None) -> list[Move]:
    """One layer of one round. `costs` are those of its draws, by pair; without them, everyone draws."""
    groups = defaultdict(list)
    for policy, taken in enumerate(zip(pairs.tolist(), outcomes.tolist(), strict=True)):
        if taken[0] != ENDED:
            groups[taken].append(policy)
    moves = sorted(groups.items())
    costs = costs or (len(members) for _, members in moves)
    return [Move(*taken, members, cost) for (taken, members), cost in zip(moves, costs, strict=False)]


def _intervals(drawing: Drawing, sums: Floats, rounds: int, delta: float) -> Intervals:
    """`sums` are of the returns, or of their lower and upper scores in two rows."""
    least, greatest = np.broadcast_to(sums / rounds, (2, drawing.n_policies))
    half = hoeffding_half_width(drawing.span, rounds, delta / drawing.n_policies)
    ends = (least + greatest) / 2, least - half, greatest + half
    return Intervals(*(np.clip(end, drawing.low, drawing.high) for end in ends))
