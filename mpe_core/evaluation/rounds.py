"""Rounds on a step function: a batch of episodes for each policy, which all move one step at a time.

A policy reads its samples in the order batch, step, episode, and its batches are sized by its own returns.
So which episode reads an entry of a tape depends only on what that policy has read before. Every read is
then a fresh sample for it, and its episodes are independent. Batches that were sized by what the other
policies have seen would hint at its unread entries.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.evaluation.policies import Mixture
from mpe_core.evaluation.problem import Account, Problem
from mpe_core.evaluation.sharing import DRAW_BYTES, MOST_BYTES, SHARING
from mpe_core.evaluation.step_function import Draw, Step, StepFunction
from mpe_core.intervals import Estimate
from mpe_core.intervals.betting import betting
from mpe_core.intervals.tally import Tally

# A batch adds these shares to a policy's episodes: the first while they are surely too few, and then the
# second. Large batches keep workers busy, and small ones lose little by overshooting or to a stop.
FAST_GROWTH, GROWTH = 1 / 3, 1 / 16
MOST_RUNNING = 2**14  # episodes in a batch. More gain nothing, and leave the processor's cache.
_START = object()

# The round, the return so far, the state, the action and its sample.
_Move = tuple[int, float, Any, Any, Draw]


class Rounds:
    def __init__(self, problem: Problem, step: Step, state_bytes: int) -> None:
        self.problem, self._function = problem, StepFunction(problem, step)
        self._sharing = SHARING[problem.method](problem.n_policies, problem.action_rng())
        self.data = Tally(problem, detailed=True)
        self._visits = 0
        """The policies' steps so far, which is what separate episodes would have cost."""
        self._asked, self._paired = 0, problem.method == "coupled"
        self._done = np.zeros(problem.n_policies, dtype=np.int64)
        running = min(MOST_RUNNING, MOST_BYTES // 4 // (DRAW_BYTES + state_bytes))
        self._widest = max(running // problem.n_policies, 1)

    def estimate(self) -> Estimate:
        return betting(self.data, self.problem.delta)

    def account(self, found: Estimate, stopped: str) -> Account:
        return self.data.count, float(self._visits), {}

    def extend(self, rounds: int, policies: Ints) -> None:
        """Whole batches, until each has at least so many more episodes than were asked for before."""
        self._asked += rounds
        while len(policies := policies[self._done[policies] < self._asked]):
            sizes = self._batch_sizes()[policies]
            sizes = np.full_like(sizes, sizes.min()) if self._paired else sizes
            self._done[policies] += sizes
            returns = np.full((len(policies), sizes.max()), np.nan)
            try:
                self._play(policies, [row[:size] for row, size in zip(returns, sizes, strict=True)])
            finally:
                # Episodes that end early are no fair sample, so only those before the first unfinished count.
                rows, columns = np.nonzero(np.logical_and.accumulate(~np.isnan(returns), axis=1))
                self.data.add(policies[rows], returns[rows, columns], np.ones(len(rows), dtype=np.int64))

    def blocks(self, policies: Ints, rounds: int) -> Iterator[tuple[Floats, Ints]]:
        """Exactly so many rounds, for a race. Pooled rounds cannot be paired, and must not be sized so."""
        for done in range(0, rounds, self._widest):
            returns = np.empty((len(policies), min(rounds - done, self._widest)))
            self._play(policies, list(returns))
            yield returns, np.ones(returns.shape[1], dtype=np.int64)

    def _batch_sizes(self) -> Ints:
        """(K,) each from that policy's own returns alone."""
        problem, done = self.problem, self._done
        too_few = np.full(len(done), (problem.budget or np.inf) / (problem.n_policies * problem.horizon))
        if problem.accuracy:
            spread = np.maximum(
                2 * (self.data.deviation / problem.accuracy) ** 2, problem.span / (2 * problem.accuracy)
            )
            too_few = np.minimum(too_few, problem.log_term * spread)
        sizes = np.clip(too_few - done, GROWTH * done, FAST_GROWTH * done)
        return np.ceil(sizes).clip(1, self._widest).astype(np.int64)

    def _play(self, policies: Ints, returns: list[Floats]) -> None:
        """Writes returns[i][j] as the j-th episode of policies[i] ends."""
        self._sharing.next_step()
        running: list[list[_Move]] = [
            [(j, 0.0, None, None, self._sharing.read(k, j, None, _START, None)) for j in range(len(own))]
            for k, own in zip(policies.tolist(), returns, strict=True)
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
            self._visits += sum(map(len, running))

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
