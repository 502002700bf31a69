"""One run on a user's system: collecting, fitting, and keeping what was paid for."""

from collections.abc import Callable
from contextlib import suppress
from math import ceil
from typing import TypeVar

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats
from mpe_core.evaluation.environment import Episodes
from mpe_core.evaluation.logs import LogReplay
from mpe_core.evaluation.problem import BudgetSpentError, RangeError
from mpe_core.evaluation.result import Evaluation
from mpe_core.evaluation.rounds import Rounds
from mpe_core.evaluation.sources import Sampler
from mpe_core.intervals import Estimate
from mpe_core.methods.race import GROWTH, Race, RaceResult, race_apart, result_apart
from mpe_core.methods.stopping import FIRST_ROUNDS, watch

T = TypeVar("T")


class Run:
    def __init__(self, sampler: Sampler) -> None:
        self.problem, self._sampler = sampler.problem, sampler
        low, high = self.problem.low, self.problem.high
        self._estimate = Estimate((low + high) / 2, low, high)

    def evaluate(self) -> Evaluation:
        return _keeping_results(self._collect, self._evaluation)

    def rank(self, report: Callable[[RaceResult, str], T]) -> T:
        """Rounds of a step function are paired. Episodes are not, so their intervals are compared."""
        sampler, problem, accuracy = self._sampler, self.problem, self.problem.accuracy or 0.0
        if isinstance(sampler, Rounds):
            race = Race(problem, problem.delta, accuracy)
            return _keeping_results(lambda: race.run(sampler.blocks), lambda why: report(race.result(), why))
        assert isinstance(sampler, Episodes)

        def advance(goals: Floats) -> Estimate:
            episodes = max(ceil(GROWTH * problem.cost), FIRST_ROUNDS)
            sampler.extend(episodes, np.flatnonzero(self._estimate.half_width > goals))
            return self._fit()

        return _keeping_results(
            lambda: race_apart(self._estimate, advance, accuracy),
            lambda why: report(result_apart(self._fit(), np.array(sampler.data.finished), accuracy), why),
        )

    def _collect(self) -> None:
        sampler, problem = self._sampler, self.problem
        if isinstance(sampler, LogReplay):
            sampler.read()
        elif problem.accuracy:
            watch(problem, problem.accuracy, sampler, lambda _: self._fit())
        else:
            with suppress(BudgetSpentError):
                sampler.extend(limits.SAMPLES, np.arange(problem.n_policies))

    def _fit(self) -> Estimate:
        problem = self.problem
        self._estimate = self._estimate.meet(self._sampler.estimate().clipped(problem))
        if accuracy := problem.accuracy:
            problem.share_done = (accuracy / max(self._estimate.half_width.max(), accuracy)) ** 2
        return self._estimate

    def _evaluation(self, stopped: str) -> Evaluation:
        problem, found = self.problem, self._fit()
        episodes, separate, particulars = self._sampler.account(found, stopped)
        reached = stopped == "budget" and found.half_width.max() <= (problem.accuracy or 0)
        return Evaluation(
            [policy.name for policy in problem.policies],
            np.where(episodes > 0, found.values, (found.low + found.high) / 2),
            found.low,
            found.high,
            episodes.astype(np.int64),
            problem.delta,
            problem.method,
            problem.unit,
            problem.cost,
            problem.cost if problem.method == "monte-carlo" else round(separate),
            "" if reached else stopped,
            **particulars,
        )


def _keeping_results(collect: Callable[[], None], result: Callable[[str], T]) -> T:
    """Samples are dear, so a stop returns the result so far, and an error carries it as `error.result`."""
    try:
        collect()
    except BudgetSpentError:
        return result("budget")
    except KeyboardInterrupt:
        return result("interrupt")
    except Exception as error:
        so_far = vars(error)["result"] = result("range" if isinstance(error, RangeError) else "error")
        error.add_note(f"\nThe error's `result` holds what was paid for:\n{so_far}")
        raise
    return result("")
