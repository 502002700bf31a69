"""One run on a user's system: checking what is asked, collecting, and keeping what was paid for."""

import os
import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from math import ceil
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats
from mpe_core.errors import InputError, check_between, check_whole, quoted
from mpe_core.evaluation import logs
from mpe_core.evaluation.environment import Episodes, action_check, space_of
from mpe_core.evaluation.models import ModelSampler
from mpe_core.evaluation.policies import policies_of
from mpe_core.evaluation.problem import BudgetSpentError, Problem, RangeError
from mpe_core.evaluation.result import Evaluation
from mpe_core.evaluation.rounds import Rounds
from mpe_core.evaluation.sharing import SHARING
from mpe_core.evaluation.sources import opened
from mpe_core.evaluation.states import bytes_of
from mpe_core.evaluation.step_function import StepFunction, start_state
from mpe_core.importers.mdp import Mdp
from mpe_core.importers.space import Space
from mpe_core.intervals import Estimate
from mpe_core.methods.race import GROWTH, RANKING_METHODS, Race, RaceResult, race_apart, result_apart
from mpe_core.methods.stopping import FIRST_ROUNDS, watch
from mpe_core.progress import Progress

T = TypeVar("T")

MOST_STEPS = 10**9  # in an episode


class Run:
    def __init__(self, sampler: Rounds | Episodes | logs.LogReplay, method: str, markov: bool) -> None:
        self.problem, self.method = sampler.problem, method
        self._sampler, self._markov = sampler, markov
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
        if isinstance(sampler, logs.LogReplay):
            sampler.read()
        elif problem.accuracy:
            watch(problem, problem.accuracy, sampler, lambda _: self._fit())
        else:
            with suppress(BudgetSpentError):
                sampler.extend(limits.SAMPLES, np.arange(problem.n_policies))

    def _fit(self) -> Estimate:
        sampler, problem = self._sampler, self.problem
        latest = sampler.estimate() if isinstance(sampler, Rounds) else sampler.data.estimate()
        self._estimate = self._estimate.meet(latest.clipped(problem))
        if problem.accuracy:
            problem.share_done = (
                problem.accuracy / max(self._estimate.half_width.max(), problem.accuracy)
            ) ** 2
        return self._estimate

    def _evaluation(self, stopped: str) -> Evaluation:
        sampler, problem, found = self._sampler, self.problem, self._fit()
        names = [policy.name for policy in problem.policies]
        extra: dict[str, Any] = {}
        if isinstance(sampler, Rounds):
            episodes, separate = sampler.data.count, float(sampler.visits)
        else:
            episodes, matching = sampler.data.usage(found)
            separate = matching.sum()
            if isinstance(sampler, logs.LogReplay):
                extra["ran_out"] = dict(zip(names, sampler.shortages(), strict=True))
                if not (self._markov or stopped):
                    extra["markov_half_width"] = _half_width_if_markov(sampler)
            elif sampler.overlap and episodes.all():
                extra["markov_cost"] = round(sampler.overlap.episodes_needed(matching))
        if stopped == "budget" and found.half_width.max() <= (problem.accuracy or 0):
            stopped = ""
        return Evaluation(
            names,
            np.where(episodes > 0, found.values, (found.low + found.high) / 2),
            found.low,
            found.high,
            episodes.astype(np.int64),
            problem.delta,
            self.method,
            problem.unit,
            problem.cost,
            problem.cost if self.method == "monte-carlo" else round(separate),
            stopped,
            **extra,
        )


def _half_width_if_markov(done: logs.LogReplay) -> Floats | None:
    again = logs.LogReplay(replace(done.problem, progress=None), done.rows, markov=True)
    # Paths that are pieced together may leave the range or a policy's table, if the promise would be false.
    with suppress(InputError, KeyboardInterrupt):
        again.read()
        return again.data.estimate().half_width
    return None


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


def open_run(
    source: Any,
    policies: Any,
    *,
    horizon: int,
    returns: tuple[float, float],
    start: Any = None,
    accuracy: float | None = None,
    budget: int | None = None,
    delta: float = 0.05,
    discount: float | None = None,
    markov: bool = False,
    method: str | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
    layout: str | None = None,
    ranking: bool = False,
    column: logs.Column = None,
    rewards: str | None = None,
) -> Run:
    """Checks everything before the first sample. The keywords are those of `evaluate` and of its command."""
    bounds = _checked_returns(returns)
    check_whole("horizon", horizon, 1, MOST_STEPS)
    check_between("delta", delta, 1e-100, 1, "between 0 and 1")
    check_whole("seed", seed, 0, 2**64 - 1)
    if accuracy is not None:
        check_between("accuracy", accuracy, 1e-100, 1e150, "a positive number")
    if budget is not None:
        check_whole("budget", budget, 1, limits.SAMPLES)
    method = method and str(method).strip().lower().removesuffix(":betting")
    if isinstance(source, str | os.PathLike):
        source = opened(source, start is not None or method in ("pooled", "coupled"), column, rewards)
    space: Callable[[], Space] | None = None
    if isinstance(mdp := source, Mdp):
        source, space = ModelSampler(mdp, start), lambda: mdp.space
        start, discount = source.start, mdp.discount if discount is None else discount
    discount = 1.0 if discount is None else discount
    check_between("discount", discount, 0, np.nextafter(1, 2), "from 0 to 1")

    def problem(unit: str, space: Callable[[], Space], accept: Callable[[Any], Any]) -> Problem:
        read = policies_of(policies, space, accept, int(horizon), layout)
        return Problem(
            read,
            int(horizon),
            bounds,
            float(discount),
            delta,
            accuracy,
            budget and int(budget),
            int(seed),
            unit,
            progress,
        )

    is_log = isinstance(source, logs.Log) or hasattr(source, "iloc")
    is_environment = hasattr(source, "reset") and hasattr(source, "step") and not is_log
    if not (is_log or is_environment or callable(source)):
        raise InputError(
            f"The source must be a step function, an environment or a log, not a {type(source).__name__}."
        )
    if is_log and (accuracy is not None or budget is not None):
        raise InputError(
            "A log is read whole, so it takes no accuracy or budget, and evaluate is the call for it."
        )
    if not is_log and accuracy is None and budget is None:
        raise InputError("Give an accuracy or a budget.")
    if is_log or is_environment:
        if start is not None:
            raise InputError("Only a step function takes a start. Episodes begin where they begin.")
        if executor:
            warnings.warn("Only a step function is spread over an executor, so it is not used.", stacklevel=3)
    if is_log:
        name = _method(method, ("replay",), "a log")
        rows = source if isinstance(source, logs.Log) else logs.read_log(source)
        asked = problem("episodes", lambda: _space_like(rows[0].key), logs.logged_action)
        return Run(logs.LogReplay(asked, rows, markov), name, markov)
    if is_environment:
        name = _method(method, RANKING_METHODS["episodes"], "an environment")
        asked = problem("episodes", lambda: space_of(source), action_check(source))
        return Run(Episodes(asked, source, markov, shared=name == "replay"), name, markov)
    if start is None:
        raise InputError("A step function needs a start: a state, or a function start(rng).")
    name = _method(method, RANKING_METHODS["simulator"] if ranking else tuple(SHARING), "a step function")
    example, key = start_state(start, np.random.default_rng(0))
    asked = problem("steps", space or (lambda: _space_like(key)), lambda action: action)
    return Run(
        Rounds(asked, StepFunction(asked, source, start, executor), name, bytes_of(example)), name, markov
    )


def _checked_returns(returns: Any) -> tuple[float, float]:
    ends = list(returns) if isinstance(returns, tuple | list | np.ndarray) else []
    numbers = len(ends) == 2 and all(
        isinstance(end, Real) and abs(float(end)) <= limits.REWARD for end in ends
    )
    if not (numbers and ends[0] < ends[1]):
        raise InputError(f"returns must be two finite numbers with low below high, not {quoted(returns)}.")
    return float(ends[0]), float(ends[1])


def _method(asked: str | None, offered: tuple[str, ...], source: str) -> str:
    if asked and asked not in offered:
        raise InputError(
            f"The method {quoted(asked)} does not run on {source}. Choose from {', '.join(offered)}."
        )
    return asked or offered[0]


def _space_like(key: Any) -> Space:
    return Space(axes=len(key) if isinstance(key, tuple) else 1)
