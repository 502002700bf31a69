"""Calls to the user's step function, here or on an executor, with the same result."""

from collections.abc import Callable, Hashable, Iterator
from copy import deepcopy
from itertools import pairwise
from math import ceil, sqrt
from time import perf_counter
from typing import Any

import numpy as np

from mpe_core.errors import InputError, quoted
from mpe_core.evaluation.policies import cause
from mpe_core.evaluation.problem import Problem, checked_reward
from mpe_core.evaluation.states import key_of

TASK_SECONDS = 0.3  # A cluster takes about a hundredth of a second to hand out a task.

Step = Callable[[Any, Any, np.random.Generator], tuple[Any, float, bool]]
# A sample is asked for as [state, key, action], and then filled in as [next state, its key, reward, done].
Draw = list[Any]
_Seed = tuple[int, int, int]
_Answers = tuple[list[Draw], BaseException | None]


class StepFunction:
    def __init__(self, problem: Problem, step: Step) -> None:
        self._problem, self._step, self._executor = problem, step, problem.executor
        self._rng = np.random.default_rng([problem.seed, 0, 0])
        self._blocks, self._seconds_a_call = 0, TASK_SECONDS

    def start(self, draws: list[Draw]) -> None:
        """Fills each with a start state. These are not charged."""
        for draw in draws:
            draw[:] = *start_state(self._problem.start, self._rng), 0.0, False

    def step(self, draws: list[Draw]) -> None:
        """Fills each with a sample. Blocks and their seeds depend on the number of draws alone."""
        if not draws:
            return
        self._problem.afford(len(draws))
        # Seeding takes as long as dozens of quick calls, and an executor needs a few blocks for each worker.
        count = min(len(draws), 2 * ceil(sqrt(len(draws)) / 4))
        edges = [len(draws) * block // count for block in range(count + 1)]
        blocks = [draws[a:b] for a, b in pairwise(edges)]
        seeds = [(self._problem.seed, 1, self._blocks + block) for block in range(count)]
        self._blocks += count
        failure = None
        for block, (answers, error) in zip(blocks, self._answers(blocks, seeds), strict=False):
            self._problem.cost += len(answers) + (error is not None)
            if error is None:
                for draw, answer in zip(block, answers, strict=True):
                    draw[:] = answer
                self._problem.report()
            failure = failure or (error and (error, block[len(answers)]))
        if failure:
            error, (state, _, action) = failure
            if not isinstance(error, Exception):
                raise error
            raise InputError(
                f"The step function at state {quoted(state)}, action {quoted(action)}: {cause(error)}"
            ) from error

    def _answers(self, blocks: list[list[Draw]], seeds: list[_Seed]) -> Iterator[_Answers]:
        if self._executor is None:
            for block, seed in zip(blocks, seeds, strict=True):
                answers, error = _call(self._step, block, seed)
                yield answers, error
                if error:
                    return
            return
        # How blocks are grouped into tasks changes no result, so it may follow the clock.
        expected = self._seconds_a_call * sum(map(len, blocks))
        tasks = min(2 * ceil(expected / (2 * TASK_SECONDS) + 1e-9), len(blocks))
        futures = []
        try:
            for task in np.array_split(range(len(blocks)), tasks):
                work = [(blocks[i], seeds[i]) for i in task]
                futures.append(self._executor.submit(_timed, self._step, work))
            for future in futures:
                found, self._seconds_a_call = future.result()
                yield from found
        except Exception as error:
            raise InputError(
                f"The executor could not run the step function ({cause(error)}). A process pool needs a "
                "function that is defined at the top level of a module."
            ) from error
        finally:
            for future in futures:
                if not future.done():
                    future.cancel()


def start_state(start: Any, rng: np.random.Generator) -> tuple[Any, Hashable]:
    try:
        return _kept(start(rng) if callable(start) else start)
    except Exception as error:
        raise InputError(f"The start state: {cause(error)}") from error


def _timed(step: Step, blocks: list[tuple[list[Draw], _Seed]]) -> tuple[list[_Answers], float]:
    began = perf_counter()
    answers = [_call(step, *block) for block in blocks]
    return answers, (perf_counter() - began) / sum(len(draws) for draws, _ in blocks)


def _call(step: Step, draws: list[Draw], seed: _Seed) -> _Answers:
    """The answers up to the first failure, which is handed back so that the calls before it are counted."""
    rng, answers = np.random.default_rng(seed), []
    try:
        for state, key, action in draws:
            answer = step(state if state is key else deepcopy(state), action, rng)
            if len(answer) != 3:
                raise InputError(f"it must return (next_state, reward, done), not {quoted(answer)}.")
            after, reward, done = answer
            after, key = (None, None) if done else _kept(after)
            answers.append([after, key, checked_reward(reward), bool(done)])
    except (Exception, KeyboardInterrupt) as error:
        if len(answers) == len(draws):
            raise
        return answers, error
    return answers, None


def _kept(state: Any) -> tuple[Any, Hashable]:
    """The state and its key. The user's code may change an array in place, so it only ever holds copies."""
    key = key_of(state)
    return state if state is key else deepcopy(state), key
