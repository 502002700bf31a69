"""Replay without a drawing: paths wait at states, and real transitions move them on.

`mpe_core.methods.replay` has the argument. Without a drawing, a path that has not ended is scored with the
ends of the stated range. A policy's first n paths are independent for every n, and betting holds for every
n at once, so the interval may use whichever n suits it best.
"""

from array import array
from collections.abc import Hashable, Iterator
from heapq import heappop, heappush
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints
from mpe_core.evaluation.policies import Mixture
from mpe_core.evaluation.problem import Problem
from mpe_core.intervals import Estimate
from mpe_core.intervals.betting import BETTING
from mpe_core.intervals.tally import Tally
from mpe_core.methods.replay import enclosed

MOST_PLACES = 2**18
MOST_WAITING = 2**20
MOST_PATHS = 2**25

Path = tuple[int, int, float]  # the policy, the path's number, and its return so far


class Place:
    """A whole history, or a step and a state if the user has promised that the state is all that matters."""

    __slots__ = ("key", "queues", "visits")

    def __init__(self, key: Hashable) -> None:
        self.key, self.visits = key, 0
        self.queues: dict[Hashable, dict[int, list[Path]]] = {}
        """For each action and policy, a heap of the paths that wait for it."""


class Paths:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._markov, self._rng = problem, problem.markov, problem.action_rng()
        self._places: dict[Hashable, Place] = {}
        self._full = False
        self.returns = [array("d") for _ in problem.policies]
        """Each policy's returns by the paths' numbers, with NaN for a path that has not ended."""
        self.finished = [0] * problem.n_policies

    def has_room(self, policy: int) -> bool:
        return (len(self.returns[policy]) - self.finished[policy]) * len(self.returns) < MOST_WAITING

    def start(self, policy: int) -> Path:
        returns = self.returns[policy]
        if len(returns) * len(self.returns) > MOST_PATHS:
            limits.require("returns to keep (ask for less)", len(returns) * len(self.returns), MOST_PATHS)
        returns.append(np.nan)
        return policy, len(returns) - 1, 0.0

    def place(self, past: Hashable, step: int, key: Hashable, needed: bool = True) -> Place:
        """Where an episode is. `past` is its last place, action and reward. A new one is kept if `needed`."""
        name = (step if self._markov else past, key)
        if (place := self._places.get(name)) is None:
            place = Place(key)
            if len(self._places) >= MOST_PLACES and not self._full:
                # Paths that are forgotten never end, which can cost width but not coverage.
                self._places = {name: kept for name, kept in self._places.items() if kept.visits > 1}
                self._full = len(self._places) > MOST_PLACES * 3 / 4
            if needed and len(self._places) < MOST_PLACES:
                self._places[name] = place
        place.visits += 1
        return place

    def act(self, policy: int, state: Any, key: Hashable, step: int) -> Hashable:
        action = self._problem.policies[policy].choose(state, key, step)
        return action.pick(self._rng.random()) if type(action) is Mixture else action

    def arrive(self, paths: list[Path], place: Place, state: Any, step: int) -> None:
        """Each path picks its action, and waits for it."""
        for path in paths:
            action = self.act(path[0], state, place.key, step)
            heappush(place.queues.setdefault(action, {}).setdefault(path[0], []), path)

    def move(self, place: Place, action: Hashable, reward: float, step: int) -> list[Path]:
        """Gives a transition to the oldest waiting path of each policy. It is used now or never."""
        if (queues := place.queues.pop(action, None)) is None:
            return []
        gain = self._problem.discount**step * reward
        moved = [(k, number, total + gain) for k, number, total in map(heappop, queues.values())]
        if left := {k: queue for k, queue in queues.items() if queue}:
            place.queues[action] = left
        return moved

    def finish(self, paths: list[Path], state: Any, action: Hashable) -> None:
        problem = self._problem
        for k, number, total in paths:
            self.returns[k][number] = problem.checked_return(total, problem.policies[k].owner, state, action)
            self.finished[k] += 1

    def waiting(self) -> Iterator[tuple[Hashable, Hashable, Path]]:
        """The state's key and the action for each path that waits."""
        for place in self._places.values():
            for action, queues in place.queues.items():
                yield from ((place.key, action, path) for queue in queues.values() for path in queue)

    def best_prefix(self, policy: int) -> tuple[Floats, float]:
        """The first paths that promise the narrowest interval, scaled to [0, 1], and their variance."""
        problem = self._problem
        scaled = (np.array(self.returns[policy]) - problem.returns[0]) / problem.span
        unknown, n = np.isnan(scaled), np.arange(1, len(scaled) + 1)
        if unknown.all():
            return scaled, 1 / 4
        variance, ratio = float(scaled[~unknown].var()), (problem.log_term + 2) / n
        guess = np.sqrt(2 * variance * ratio) + ratio + np.cumsum(unknown) / (2 * n)
        return scaled[: guess.argmin() + 1], variance

    def estimate(self) -> Estimate:
        problem, (ended, unknown) = self._problem, self._tally()
        everyone = np.arange(problem.n_policies)
        return enclosed(BETTING, ended, problem.delta, everyone, problem.low, problem.high, unknown)

    def usage(self, found: Estimate) -> tuple[Floats, Floats]:
        """How many returns each interval rests on, and about how many separate episodes would match it."""
        ended, _ = self._tally()
        sharper = BETTING.fit(ended, self._problem.delta).half_width / found.half_width
        return ended.count, ended.count * np.minimum(sharper, 1) ** 2

    def _tally(self) -> tuple[Tally, Ints]:
        """The best prefixes: their returns, and how many of their paths have not ended."""
        problem = self._problem
        ended, unknown = Tally(problem, detailed=True), np.zeros(problem.n_policies, dtype=np.int64)
        for k in range(problem.n_policies):
            scaled, _ = self.best_prefix(k)
            values, counts = np.unique(scaled[~np.isnan(scaled)], return_counts=True)
            ended.add(np.full(len(values), k), problem.returns[0] + problem.span * values, counts)
            unknown[k] = len(scaled) - counts.sum()
        return ended, unknown
