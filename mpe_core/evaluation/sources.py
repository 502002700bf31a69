"""What a source is (a step function, a model, an environment or a log), and how it is sampled."""

import os
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from mpe_core.errors import InputError, quoted
from mpe_core.evaluation.environment import Episodes, action_check, space_of
from mpe_core.evaluation.logs import Column, Log, LogReplay, log_in, logged_action, read_log
from mpe_core.evaluation.models import ModelSampler
from mpe_core.evaluation.policies import Accept, policies_of
from mpe_core.evaluation.problem import Problem
from mpe_core.evaluation.rounds import Rounds
from mpe_core.evaluation.sharing import SHARING
from mpe_core.evaluation.states import bytes_of
from mpe_core.evaluation.step_function import start_state
from mpe_core.importers import read_model, warn
from mpe_core.importers.formats import unpacked
from mpe_core.importers.gym import make_environment
from mpe_core.importers.headings import MissingColumns
from mpe_core.importers.mdp import Mdp
from mpe_core.importers.sources import BUILT_IN, contents
from mpe_core.importers.space import Space
from mpe_core.methods.race import RANKING_METHODS

Sampler = Rounds | Episodes | LogReplay


def opened(source: Any, problem: Problem, column: Column, rewards: Any) -> Any:
    """A file gives a `Log` or an `Mdp`. A Gymnasium name gives the environment, unless a table is needed."""
    if not isinstance(source, str | os.PathLike):
        return read_log(source, column) if hasattr(source, "iloc") else source
    if isinstance(source, str) and source.startswith(BUILT_IN):
        if problem.start is None and problem.method not in ("pooled", "coupled") and not (column or rewards):
            return make_environment(source.removeprefix(BUILT_IN))
    elif not rewards:
        with contents(source) as data:
            if isinstance(text := unpacked(data, ()), str) and (log := log_in(text, column)):
                return log
    try:
        mdp = read_model(source, column, rewards)
    except MissingColumns as error:
        if "probability" not in error.missing:
            raise
        raise InputError(
            f"{error} If this is a log, name its episodes with --column episode=HEADING."
        ) from None
    warn(mdp.notes, depth=3)
    return mdp


def sampler_for(problem: Problem, source: Any, policies: Any, ranking: bool) -> Sampler:
    """Refuses what the source cannot do, and gives the problem its method, discount and policies."""
    model = source if isinstance(source, Mdp) else None
    if model:
        source = ModelSampler(model, problem.start)
        problem.start = source.start
    stored = model.discount if model else None
    problem.discount = float(next(given for given in (problem.discount, stored, 1) if given is not None))
    _check_fit(problem, source)

    def settle(kind: str, methods: tuple[str, ...], space: Callable[[], Space], accept: Accept) -> None:
        if (method := problem.method or methods[0]) not in methods:
            raise InputError(
                f"The method {quoted(method)} does not run on {kind}. Choose from {', '.join(methods)}."
            )
        problem.method = method
        problem.policies = policies_of(policies, space, accept, problem.horizon, problem.layout)

    if isinstance(source, Log):
        settle("a log", ("replay",), lambda: _space_like(source[0].key), logged_action)
        return LogReplay(problem, source)
    if _is_environment(source):
        settle("an environment", RANKING_METHODS["episodes"], lambda: space_of(source), action_check(source))
        return Episodes(problem, source)
    example, key = start_state(problem.start, np.random.default_rng(0))
    methods = RANKING_METHODS["simulator"] if ranking else tuple(SHARING)
    settle("a step function", methods, lambda: model.space if model else _space_like(key), lambda same: same)
    problem.unit = "steps"
    return Rounds(problem, source, bytes_of(example))


def _is_environment(source: Any) -> bool:
    return hasattr(source, "reset") and hasattr(source, "step")


def _check_fit(problem: Problem, source: Any) -> None:
    is_log, bounded = isinstance(source, Log), problem.accuracy or problem.budget
    if is_log or _is_environment(source):
        if problem.start is not None:
            raise InputError("Only a step function takes a start. Episodes begin where they begin.")
        if problem.executor:
            warnings.warn("Only a step function is spread over an executor, so it is not used.", stacklevel=5)
    elif not callable(source):
        raise InputError(
            f"The source must be a step function, an environment or a log, not a {type(source).__name__}."
        )
    elif problem.start is None:
        raise InputError("A step function needs a start: a state, or a function start(rng).")
    if is_log and bounded:
        raise InputError(
            "A log is read whole, so it takes no accuracy or budget, and evaluate is the call for it."
        )
    if not (is_log or bounded):
        raise InputError("Give an accuracy or a budget.")


def _space_like(key: Any) -> Space:
    return Space(axes=len(key) if isinstance(key, tuple) else 1)
