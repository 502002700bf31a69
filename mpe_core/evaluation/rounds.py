"""Rounds on a step function: a batch of episodes for each policy, which all move one step at a time.

A policy reads its samples in the order batch, step, episode. The batches are fixed beforehand, so which
episode reads an entry of a tape depends only on what that policy has read before. Every read is then a
fresh sample for it, and its episodes are independent. Batches that were sized by what the other policies
have seen would hint at its unread entries.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.evaluation.policies import Mixture
from mpe_core.evaluation.problem import Problem
from mpe_core.evaluation.sharing import DRAW_BYTES, MOST_BYTES, SHARING
from mpe_core.evaluation.step_function import Draw, StepFunction
from mpe_core.intervals import Estimate
from mpe_core.intervals.betting import betting
from mpe_core.intervals.tally import Tally

# A batch adds this share to the rounds. It bounds what the last batch overshoots, or loses to a stop.
GROWTH = 1 / 16
EARLY_BATCH = 32  # rounds. Batches grow faster up to here, since small ones keep few workers busy.
MOST_RUNNING = 2**14  # episodes in a batch. More gain nothing, and leave the processor's cache.
_START = object()

_Move = tuple[
    int, float, Any, Any, Draw
]  # the round, the return so far, the state, the action and its sample


class Rounds:
    def __init__(self, problem: Problem, function: StepFunction, method: str, state_bytes: int) -> None:
        self.problem, self._function = problem, function
        self._sharing = SHARING[method](problem.n_policies, np.random.default_rng([problem.seed, 2, 0]))
        self.data = Tally(problem, detailed=True)
        self.visits = 0
        """The policies' steps so far, which is what separate episodes would have cost."""
        self._asked = self._done = 0
        self._widest = max(min(MOST_RUNNING, MOST_BYTES // 4 // (DRAW_BYTES + state_bytes)), 1)
        # No run needs fewer rounds than this, so an eighth of it overshoots little.
        self._fewest = min(
            problem.log_term * problem.span / (2 * problem.accuracy) if problem.accuracy else np.inf,
            problem.budget / (problem.n_policies * problem.horizon) if problem.budget else np.inf,
        )

    def estimate(self) -> Estimate:
        return betting(self.data, self.problem.delta)

    def extend(self, rounds: int, policies: Ints) -> None:
        """Whole batches, until there are at least so many more rounds than were asked for before."""
        self._asked += rounds
        while self._done < self._asked:
            returns = np.full((len(policies), self._next_batch()), np.nan)
            try:
                self._play(policies, returns)
            finally:
                # Episodes that end early are no fair sample, so only those before the first unfinished count.
                rows, columns = np.nonzero(np.logical_and.accumulate(~np.isnan(returns), axis=1))
                self.data.add(policies[rows], returns[rows, columns], np.ones(len(rows), dtype=np.int64))

    def blocks(self, policies: Ints, rounds: int) -> Iterator[tuple[Floats, Ints]]:
        """Exactly so many rounds, for a race. Pooled rounds cannot be paired, and must not be sized so."""
        while rounds:
            returns = np.empty((len(policies), self._next_batch(rounds)))
            self._play(policies, returns)
            rounds -= returns.shape[1]
            yield returns, np.ones(returns.shape[1], dtype=np.int64)

    def _next_batch(self, most: float = np.inf) -> int:
        size = min(max(GROWTH * self._done, min(self._done / 4, self._fewest / 8, EARLY_BATCH)), most)
        size = max(int(min(size, self._widest / self.problem.n_policies)), 1)
        self._done += size
        return size

    def _play(self, policies: Ints, returns: Floats) -> None:
        """Writes returns[i, j] as the j-th episode of policies[i] ends."""
        self._sharing.next_step()
        running: list[list[_Move]] = [
            [
                (j, 0.0, None, None, self._sharing.read(k, j, None, _START, None))
                for j in range(returns.shape[1])
            ]
            for k in policies.tolist()
        ]
        self._function.start(self._sharing.wanted)
        for step in count():
            self._sharing.next_step()
            running = [
                self._move_on(*own, step) for own in zip(policies.tolist(), running, returns, strict=True)
            ]
            if not any(running):
                return
            self._function.step(self._sharing.wanted)
            self.visits += sum(map(len, running))

    def _move_on(self, k: int, moves: list[_Move], returns: Floats, step: int) -> list[_Move]:
        """Policy k's episodes take the outcomes of their last moves. Those that go on ask for their next."""
        problem, policy, read = self.problem, self.problem.policies[k], self._sharing.read
        known, weight, over = policy.known.get, problem.discount ** max(step - 1, 0), step == problem.horizon
        next_moves = []
        for j, total, before, last_action, (state, key, reward, done) in moves:
            total += weight * reward
            if done or over:
                returns[j] = problem.checked_return(total, policy.owner, before, last_action)
                continue
            if (action := known(key)) is None:
                action = policy.choose(state, key, step)
            if type(action) is Mixture:
                action = action.pick(self._sharing.uniform(j, key))
            next_moves.append((j, total, state, action, read(k, j, state, key, action)))
        return next_moves
