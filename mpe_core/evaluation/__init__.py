"""The lab's methods on a system whose probabilities nobody has: a step function, an environment or a log."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from mpe_core.evaluation.problem import Problem
from mpe_core.evaluation.result import Evaluation
from mpe_core.evaluation.run import Run
from mpe_core.evaluation.sources import opened, sampler_for
from mpe_core.progress import Progress

__all__ = ["Evaluation", "evaluate", "open_run"]


def evaluate(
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
    column: Mapping[str, str] | None = None,
    rewards: Any = None,
) -> Evaluation:
    """Put a confidence interval around each policy's expected return, sharing samples between the policies.

    Parameters
    ----------
    source : function, environment, DataFrame or path
        A function `step(state, action, rng) -> (next_state, reward, done)`, a Gymnasium environment, or a
        log with the columns episode, state, action, reward and optionally done. A path is a log in CSV or
        any model that `from_file` reads, and "gymnasium:NAME" makes an environment.
    policies : mapping
        Each name has a function of the state, a mapping from states, or an array. These give an action,
        or a dictionary of actions' probabilities. A file of policies, or a list of files, will do too.
    horizon : int
        The most steps in an episode.
    returns : (float, float)
        Bounds on every episode's discounted return. A return outside them stops the run.
    start : state or function, optional
        For a step function: the start state, or `start(rng)`.
    accuracy : float, optional
        The half-width at which to stop.
    budget : int, optional
        The most calls to `step`, or episodes of an environment. Give this, an accuracy or both, except
        for a log.
    delta : float
        The allowed probability that any interval misses.
    discount : float, optional
        The reward of step t counts discount**(t − 1). By default 1, or what a model's file stores.
    markov : bool
        Your promise that an environment's or a log's observation is the whole state. It allows more sharing.
    method : str, optional
        For a step function "pooled", "coupled" or "monte-carlo". For an environment "replay" or
        "monte-carlo". The first is the default.
    seed : int
        Seeds `rng`, the environment and the picks from dictionaries of probabilities.
    executor : concurrent.futures.Executor, optional
        Spreads the calls to a step function. It never changes the result.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to stop the work.
    layout : {"columns", "probabilities", "values", "steps"}, optional
        How to read arrays and tables of policies, where they could be read in two ways.
    column : mapping, optional
        Headings of a log or a model that are not recognised, by role, such as {"episode": "run_id"}.
    rewards : path, optional
        A model's rewards, if they are in a file of their own.

    Returns
    -------
    Evaluation
        `intervals` by name, the arrays `estimates`, `low` and `high`, `cost`, and `notes` on what sharing
        saved. After Ctrl+C it has the intervals so far. An exception carries them as `error.result`.

    Examples
    --------
    >>> def step(state, action, rng):
    ...     return state + 1, float(rng.random() < action), False
    >>> policies = {"timid": lambda state: 0.2, "bolder": lambda state: 0.9 if state == 2 else 0.2}
    >>> result = evaluate(step, policies, start=0, horizon=3, returns=(0, 3), accuracy=0.1)
    >>> result.best, result.cost < result.separate_cost
    ('bolder', True)
    """
    return open_run(**locals()).evaluate()


def open_run(source: Any, policies: Any, *, ranking: bool = False, **options: Any) -> Run:
    """Checks everything before the first sample. The options, and their defaults, are those of `evaluate`."""
    options = {**(evaluate.__kwdefaults__ or {}), **options}
    column = {role.strip().lower(): title for role, title in (options.pop("column") or {}).items()}
    rewards = options.pop("rewards")
    problem = Problem(**options)
    return Run(sampler_for(problem, opened(source, problem, column, rewards), policies, ranking))
