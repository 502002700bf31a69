"""Episodes of an environment that offers only `reset` and `step`, steered to where paths wait.

Nothing here bears on coverage: however episodes are steered and paths are started, the intervals hold.
"""

from collections.abc import Hashable
from functools import lru_cache
from math import sqrt
from typing import Any

import numpy as np

from mpe_core.arrays import Ints
from mpe_core.errors import InputError, quoted
from mpe_core.evaluation.overlap import Overlap
from mpe_core.evaluation.paths import Paths, Place
from mpe_core.evaluation.policies import Accept, cause
from mpe_core.evaluation.problem import Account, Problem, checked_reward
from mpe_core.evaluation.states import key_of
from mpe_core.importers.space import Space
from mpe_core.intervals import Estimate

PLAN_EVERY = 0.02  # of the episodes so far
MEMORY = 0.9  # How much of the counts of recent episodes is kept from one plan to the next.
AHEAD = 1.5  # times the paths that count is how many a policy starts. More would draw episodes from those.
# A path that is left at a place seen only once is stranded: it may never end. A policy joins others' episodes
# only while few paths are stranded by now, and few are likely to be at the end. Both are shares of ε/R.
STRANDED_NOW, STRANDED_AT_THE_END = 0.1, 0.25


class Episodes:
    """Each episode has a leader, the policy with the fewest returns. In `replay`, others may join it."""

    def __init__(self, problem: Problem, env: Any) -> None:
        self.problem, self._env, self._shared = problem, env, problem.method == "replay"
        self.data = Paths(problem)
        self.estimate = self.data.estimate
        self._overlap = Overlap(problem.n_policies) if self._shared and not problem.markov else None
        self._joins = [False] * problem.n_policies
        self._most_paths = [0.0] * problem.n_policies
        self._stranded = [0] * problem.n_policies
        self._tries, self._strandings = np.zeros((2, problem.n_policies)).tolist()
        self._plan_at = 0

    def account(self, found: Estimate, stopped: str) -> Account:
        episodes, matching = self.data.usage(found)
        markov = round(self._overlap.episodes_needed(matching)) if self._overlap and episodes.all() else None
        return episodes, matching.sum(), {"markov_cost": markov}

    def extend(self, rounds: int, policies: Ints) -> None:
        """So many more episodes, each of which starts at most one path of each of these policies."""
        active = dict.fromkeys(policies.tolist())
        for _ in range(rounds):
            if self._shared and self.problem.cost >= self._plan_at:
                self._plan(list(active))
            self.problem.afford(1)
            self._episode(active)
            self.problem.report()

    def _plan(self, active: list[int]) -> None:
        """Who joins. Where histories never recur nobody does, and the method is Monte Carlo."""
        problem = self.problem
        self._plan_at = problem.cost + max(int(PLAN_EVERY * problem.cost), 16)
        for k in active:
            prefix, variance = self.data.best_prefix(k)
            if problem.accuracy:
                goal = problem.accuracy / problem.span
                needed = problem.log_term * (2 * variance / goal + 1) / goal
            else:
                needed = (len(prefix) + 1) * (problem.budget or 0) / (problem.cost + 1) + 1
                goal = sqrt(2 * variance * problem.log_term / needed) + problem.log_term / needed
            # The more episodes are still to come, the more places will be seen again.
            decline = sqrt(max(needed * problem.n_policies / (problem.cost + 1) - 1, 0))
            self._joins[k] = (
                self._strandings[k] + 1 / 2
                <= min(STRANDED_AT_THE_END * goal * decline, 1 / 4) * self._tries[k]
                and self._stranded[k] <= STRANDED_NOW * goal * needed
                and self.data.has_room(k)
            )
            self._most_paths[k] = AHEAD * len(prefix) + 16
            self._tries[k] *= MEMORY
            self._strandings[k] *= MEMORY

    def _episode(self, active: dict[int, None]) -> None:
        problem, paths = self.problem, self.data
        leader = min(active, key=paths.finished.__getitem__)
        moving, watching = [paths.start(leader)], []
        for k in active if self._shared else ():
            if k != leader and not self._joins[k]:
                watching.append(k)  # It starts no path, and only sees whether one would have been stranded.
            elif k != leader and len(paths.returns[k]) < self._most_paths[k]:
                moving.append(paths.start(k))
            else:
                continue
            self._tries[k] += 1
        overlap = self._overlap if self._overlap and self._overlap.has_room else None
        problem.cost += 1
        state, key = self._reset()
        past = None
        for step in range(problem.horizon):
            place = paths.place(past, step, key, self._shared)
            if place.visits == 2:
                self._count_stranded(place, -1)
            paths.arrive(moving, place, state, step)
            action = self._steer(place, leader, active)
            if action is None:
                action = paths.act(leader, state, key, step)
            agreeing = [k for k in watching if paths.act(k, state, key, step) == action]
            after, key, reward, done = self._step(state, action)
            moving = paths.move(place, action, reward, step)
            if place.visits == 1:
                for k in (*self._count_stranded(place, 1), *set(watching).difference(agreeing)):
                    self._strandings[k] += 1
            done = done or step + 1 == problem.horizon
            if overlap and moving:
                overlap.add((step, place.key, action), moving, None if done else (step + 1, key))
            if done:
                paths.finish(moving, state, action)
                return
            state, past, watching = after, (place, action, reward), agreeing

    def _steer(self, place: Place, leader: int, active: dict[int, None]) -> Hashable:
        """The action for which the oldest path waits. A leader that joins nobody is always followed."""
        served = active if self._joins[leader] else (leader,)
        oldest, best = np.inf, None
        for action, queues in place.queues.items():
            for k, queue in queues.items():
                if queue[0][1] < oldest and k in served:
                    oldest, best = queue[0][1], action
        return best

    def _count_stranded(self, place: Place, change: int) -> list[int]:
        policies = [k for queues in place.queues.values() for k in queues]
        for k in policies:
            self._stranded[k] += change
        return policies

    def _reset(self) -> tuple[Any, Hashable]:
        try:
            answer = self._env.reset(seed=self.problem.seed) if self.problem.cost == 1 else self._env.reset()
            if not (isinstance(answer, tuple) and len(answer) == 2):
                raise InputError("it must return (observation, info), as in Gymnasium.")
            return answer[0], key_of(answer[0])
        except Exception as error:
            raise InputError(f"The environment's reset: {cause(error)}") from error

    def _step(self, state: Any, action: Hashable) -> tuple[Any, Hashable, float, bool]:
        try:
            after, reward, terminated, truncated, _ = self._env.step(action)
            done = bool(terminated or truncated)
            return after, None if done else key_of(after), checked_reward(reward), done
        except Exception as error:
            raise InputError(
                f"The environment's step at state {quoted(state)}, action {quoted(action)}: {cause(error)}"
            ) from error


def action_check(env: Any) -> Accept:
    offered = getattr(env, "action_space", None)

    @lru_cache(1024, typed=True)
    def accept(action: Hashable) -> Hashable:
        if offered is not None and not offered.contains(action):
            raise InputError(f"the environment has no action {action!r}. It takes {offered}.")
        return action

    return accept


def space_of(env: Any) -> Space:
    """What a table of policies needs to know, as far as the environment says."""
    actions, states = getattr(env, "action_space", None), getattr(env, "observation_space", None)
    axes = getattr(states, "spaces", None) or getattr(states, "nvec", [None])
    return Space(actions=_names(actions), states=_names(states), axes=len(axes))


def _names(space: Any) -> list[str] | None:
    if not (hasattr(space, "n") and hasattr(space, "start")):
        return None
    return [str(value) for value in range(space.start, space.start + space.n)]
