"""Which policy is best? Collect until one is shown to be within ε of all the others.

Where rounds can be paired, `Race` bounds each difference directly, so that shared luck cancels. Where they
cannot, `race_apart` compares the policies' own intervals.
"""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints
from mpe_core.intervals import Estimate, Ranges
from mpe_core.intervals.differences import Differences
from mpe_core.intervals.tally import Tally
from mpe_core.methods.method import Task
from mpe_core.methods.replay import Replay
from mpe_core.methods.stopping import FIRST_ROUNDS
from mpe_core.sampling.arrangements import coupled_returns
from mpe_core.sampling.paths import independent_returns

# Blocks of some policies' returns (policies, columns), with the number of rounds that each column stands for.
Blocks = Iterator[tuple[Floats, Ints]]

# Pooled episodes of two policies are not independent pairs, so `pooled` and `lean` cannot race.
ROUNDS: dict[str, Callable[..., Blocks]] = {"coupled": coupled_returns, "monte-carlo": independent_returns}
RANKING_METHODS = {"simulator": ("coupled", "monte-carlo"), "episodes": ("replay", "monte-carlo")}
GROWTH = 0.05  # The least batch, as a share of the rounds so far. A race overshoots by half of it.
LUCK = 0.2  # of its margin: by so much a lead may grow in one batch, which is about one standard error
BLOCK = 2**18
# The gaps between wide intervals are only guesses, so no half-width aims below this share of what it is.
BOLDEST_GOAL = 0.7


class RaceResult(NamedTuple):
    best: int
    estimates: Floats  # (K,)
    rounds: Ints  # (K,) how many returns each policy had
    lower: Floats  # (K, K) lower ends for v_i − v_j; the upper ends are −lower.T


def race(task: Task[Any], method: str) -> RaceResult:
    """On a scenario, where equal policies run as one."""
    drawing, column = task.drawing.distinct
    if method in ROUNDS:
        running = drawing

        def play(alive: Ints, rounds: int) -> Blocks:
            nonlocal running
            running = running if len(alive) == running.n_policies else drawing.with_policies(alive)
            return ROUNDS[method](running, task.world, task.rng, rounds)

        paired = Race(drawing, task.delta, task.accuracy)
        paired.run(play)
        found = paired.result()
    else:
        replay = Replay(task)
        race_apart(replay.estimate, replay.advance, task.accuracy)
        found = result_apart(replay.estimate, replay.ended.count.astype(np.int64), task.accuracy)
    best = int(np.argmax(column == found.best))
    return RaceResult(
        best, found.estimates[column], found.rounds[column], found.lower[np.ix_(column, column)]
    )


class Race:
    """Each policy is dropped once another is shown to be better. While the intervals hold, no best one is."""

    def __init__(self, ranges: Ranges, delta: float, accuracy: float) -> None:
        self._ranges, self._accuracy = ranges, accuracy
        self._differences, self._tally = Differences(ranges, delta, accuracy), Tally(ranges)
        self._alive = np.arange(ranges.n_policies)

    def run(self, play: Callable[[Ints, int], Blocks]) -> None:
        """`play(policies, rounds)` gives so many more rounds of these policies."""
        rounds, restake_at = 0, FIRST_ROUNDS
        while True:
            lower = self._differences.lower
            beaten = (lower[:, self._alive] > 0).any(axis=0)
            if not beaten.all():  # All are beaten only if an interval has missed.
                self._alive = self._alive[~beaten]
            if _worst_leads(lower[np.ix_(self._alive, self._alive)]).max() >= -self._accuracy:
                return
            growth = max(self._least_growth(lower), GROWTH) if rounds else 0
            batch = min(max(ceil(growth * rounds), FIRST_ROUNDS), restake_at - rounds)
            rounds += batch
            limits.require("rounds", rounds, limits.SAMPLES)
            for returns, counts in _gathered(play(self._alive, batch)):
                self._differences.add(self._alive, returns, counts)
                self._tally.add_rounds(self._alive, returns, counts)
            if rounds == restake_at:
                self._differences.restake()
                restake_at = ceil(1.5 * rounds)

    def _least_growth(self, lower: Floats) -> float:
        """By what share the rounds must grow before a policy is likely to be dropped or to win.

        An interval narrows no faster than 1/n. Skipping the looks until then halves the time of a race.
        """
        mean, among = self._tally.mean[self._alive], np.ix_(self._alive, self._alive)
        lead = np.subtract.outer(mean, mean)
        margin = lead - lower[among]
        lead += LUCK * margin
        to_drop = (margin[lead > 0] / lead[lead > 0]).min(initial=2)
        to_win = (margin / (np.maximum(lead, 0) + self._accuracy))[mean.argmax()].max()
        return float(min(to_drop, to_win)) - 1

    def result(self) -> RaceResult:
        """What is known so far, also of a race that was cut short."""
        lower, alive, tally = self._differences.lower, self._alive, self._tally
        estimates = np.where(tally.count > 0, tally.mean, (self._ranges.low + self._ranges.high) / 2)
        winner = int(alive[_winner(lower[np.ix_(alive, alive)], estimates[alive], self._accuracy)])
        # A best policy is among those left, so the winner trails nobody by more. Leads over and of it add up.
        lower[winner] = np.maximum(lower[winner], lower[winner, alive].min())
        lower = np.maximum(lower, np.add.outer(lower[:, winner], lower[winner]))
        return RaceResult(winner, estimates, tally.count.astype(np.int64), lower)


def race_apart(estimate: Estimate, advance: Callable[[Floats], Estimate], accuracy: float) -> None:
    """`advance(goals)` collects a little more for the policies whose half-widths are above their goals."""
    while _worst_leads(lower := _lower_differences(estimate)).max() < -accuracy:
        middle = (estimate.low + estimate.high) / 2
        leader = middle.argmax()
        rivals = lower[leader] < -accuracy
        # The leader's and a rival's half-widths must fit into the gap between them, plus ε.
        gaps = np.where(rivals, middle[leader] - middle + accuracy, np.inf)
        goals = gaps - gaps.min() / 2
        goals[leader] = gaps.min() / 2
        estimate = advance(np.maximum(0.999 * goals, BOLDEST_GOAL * estimate.half_width))


def result_apart(estimate: Estimate, rounds: Ints, accuracy: float) -> RaceResult:
    lower = _lower_differences(estimate)
    return RaceResult(_winner(lower, estimate.values, accuracy), estimate.values, rounds, lower)


def _lower_differences(estimate: Estimate) -> Floats:
    lower = np.subtract.outer(estimate.low, estimate.high)
    np.fill_diagonal(lower, 0)
    return lower


def _worst_leads(lower: Floats) -> Floats:
    return lower.min(axis=1)


def _winner(lower: Floats, estimates: Floats, accuracy: float) -> int:
    """The greatest estimate among the policies that are shown to be within ε, or among all if none is."""
    return int(np.lexsort((-estimates, _worst_leads(lower) < -accuracy))[0])


def _gathered(blocks: Blocks) -> Blocks:
    """Fewer, larger blocks, since each costs K² on top of its size."""
    held: list[tuple[Floats, Ints]] = []
    for block in blocks:
        if sum(returns.size for returns, _ in held) >= BLOCK:
            yield _joined(held)
            held = []
        held.append(block)
    yield _joined(held)


def _joined(blocks: list[tuple[Floats, Ints]]) -> tuple[Floats, Ints]:
    return np.hstack([returns for returns, _ in blocks]), np.hstack([counts for _, counts in blocks])
