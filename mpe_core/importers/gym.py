"""Reads Gymnasium's table, state → action → [(probability, next state, reward, terminated), ...]."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.errors import InputError, did_you_mean, located, quoted
from mpe_core.importers.mdp import END, Mdp
from mpe_core.importers.names import name_of
from mpe_core.importers.start import start_distribution
from mpe_core.importers.table import flag
from mpe_core.importers.transitions import TRANSITIONS, Transitions, checked
from mpe_core.scenario.numbers import parse_number

SHAPE = "[probability, next state, reward, terminated]"
# What environments and files call their start distribution.
STARTS = ("initial_state_distrib", "isd")
# Wrappers that count, check or show, and leave what happens in a step alone.
PASSIVE = {
    "Wrapper",
    "TimeLimit",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "HumanRendering",
    "Monitor",
}


def built_in_environments() -> list[str]:
    """Gymnasium's own environments that publish their table. None if it is not installed."""
    if find_spec("gymnasium") is None:
        return []
    import gymnasium

    tabular = tuple(f"gymnasium.envs.toy_text.{name}:" for name in ("frozen_lake", "cliffwalking", "taxi"))
    return [name for name, spec in gymnasium.registry.items() if str(spec.entry_point).startswith(tabular)]


def make_environment(name: str, among: Collection[str] | None = None) -> Any:
    """One of Gymnasium's registered environments, or of those listed."""
    if find_spec("gymnasium") is None:
        raise InputError("Gymnasium is not installed. Install it with: python -m pip install gymnasium")
    import gymnasium

    # Only known names: `gymnasium.make` imports whatever module a name mentions.
    if name not in (known := among or gymnasium.registry):
        kind, listed = ("built-in ", f" There are {', '.join(among)}.") if among else ("", "")
        raise InputError(f"There is no {kind}environment {quoted(name)}.{did_you_mean(name, known)}{listed}")
    try:
        return gymnasium.make(name)
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"Gymnasium cannot make {quoted(name)}: {error}") from None


def read_environment(env: Any) -> Mdp:
    inner = getattr(env, "unwrapped", env)
    if not hasattr(inner, "P"):
        raise InputError(
            f"{type(inner).__name__} has no transition table (unwrapped.P). "
            "Only an environment that publishes one, such as FrozenLake, can be imported. "
            "mpe_core.evaluate takes any environment."
        )
    if getattr(inner, "fickle_passenger", False):
        raise InputError("Taxi's table leaves out the fickle passenger. Make it with fickle_passenger=False.")
    wrapper = env
    while wrapper is not inner and hasattr(wrapper, "env"):
        if _changes_steps(type(wrapper)):
            raise InputError(
                f"The wrapper {type(wrapper).__name__} can change rewards, actions or observations, and "
                "the transition table does not show how. Pass the environment to mpe_core.evaluate, which "
                "runs it with its wrappers, or import env.unwrapped to leave them out."
            )
        wrapper = wrapper.env
    mdp = read_gym_table(inner.P, next((getattr(inner, s) for s in STARTS if hasattr(inner, s)), None))
    lake = inner.desc if type(inner).__name__ == "FrozenLakeEnv" else ()
    title = getattr(getattr(env, "spec", None), "id", "")
    return replace(mdp, rows=tuple(b"".join(row).decode() for row in lake), title=title)


def _changes_steps(wrapper: type) -> bool:
    authors = [cls for cls in wrapper.__mro__ if cls.__name__ != "Env" and {"step", "reset"} & set(vars(cls))]
    return any(cls.__name__ not in PASSIVE for cls in authors)


def read_gym_table(table: Any, start: Any = None) -> Mdp:
    listed = _entries(table, "The table", "state")
    states = {name: index for index, name in enumerate(listed)}
    actions: dict[str, int] = {}
    rows: list[tuple[int, int, int, float, float, bool]] = []
    for state, (name, choices) in enumerate(listed.items()):
        for action, outcomes in _entries(choices, f"State {quoted(name)}", "action").items():
            played = actions.setdefault(action, len(actions))
            with located(f"State {quoted(name)}, action {quoted(action)}"):
                # An empty list is an action that the state does not offer.
                if not isinstance(outcomes, list | tuple):
                    raise InputError(f"expected a list of {SHAPE}, not {quoted(outcomes)}.")
                rows += [(state, played, *_outcome(outcome, states)) for outcome in outcomes]
        limits.require("transitions", len(rows), TRANSITIONS)
    columns = np.array(rows, dtype=float).reshape(-1, 6).T
    (source, taken, reached), (chances, rewards, done) = columns[:3].astype(np.int64), columns[3:]
    mdp = checked(
        Transitions(list(states), list(actions), source, taken, reached, chances, rewards, done > 0)
    )
    if isinstance(table, Mapping):
        mdp = replace(mdp, keys=dict(zip(listed, table, strict=True)))
    return mdp if start is None else replace(mdp, start=start_distribution(mdp, start))


def _entries(container: Any, place: str, noun: str) -> dict[str, Any]:
    """By name, from a dictionary, or from a list in which the position is the name."""
    if not isinstance(container, Mapping | list | tuple):
        raise InputError(f"{place} must hold {noun}s: the layout is state → action → a list of {SHAPE}.")
    items = container.items() if isinstance(container, Mapping) else enumerate(container)
    entries = {name_of(key): value for key, value in items}
    if len(entries) < len(container):
        raise InputError(f"{place} has two {noun}s whose names read the same. Rename one.")
    return entries


def _outcome(outcome: Any, states: dict[str, int]) -> tuple[int, float, float, bool]:
    """(successor, probability, reward, terminated). A new state gets the next number."""
    if not isinstance(outcome, list | tuple) or len(outcome) != 4:
        raise InputError(f"each outcome in the list is {SHAPE}, and {quoted(outcome)} is not.")
    chance, target, reward, terminated = outcome
    ends, unnamed = flag(str(terminated)), target is None or isinstance(target, Mapping)
    if unnamed and not ends:
        raise InputError(f"{quoted(outcome)} is not terminated, so it needs a next state.")
    successor = END if unnamed else states.setdefault(name_of(target), len(states))
    return successor, parse_number(str(chance)), parse_number(str(reward)), ends
