"""Reads Gymnasium's table, state → action → [(probability, next state, reward, terminated), ...]."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.errors import InputError, did_you_mean, quoted
from mpe_core.importers.mdp import END, TRANSITIONS, Mdp, Transitions, checked
from mpe_core.importers.names import name_of
from mpe_core.importers.start import start_distribution
from mpe_core.importers.table import flag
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


def read_built_in(name: str) -> Mdp:
    # Only listed names: `gymnasium.make` imports whatever module a name mentions.
    known = built_in_environments()
    if not known:
        raise InputError("Gymnasium is not installed. Install it with: python -m pip install gymnasium")
    if name not in known:
        raise InputError(
            f"There is no built-in environment {quoted(name)}.{did_you_mean(name, known)} "
            f"There are {', '.join(known)}."
        )
    import gymnasium

    return read_environment(gymnasium.make(name))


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
    while env is not inner and hasattr(env, "env"):
        if _changes_steps(type(env)):
            raise InputError(
                f"The wrapper {type(env).__name__} can change rewards, actions or observations, and the "
                "transition table does not show how. Pass the environment to mpe_core.evaluate, which "
                "runs it with its wrappers, or import env.unwrapped to leave them out."
            )
        env = env.env
    mdp = read_gym_table(inner.P, next((getattr(inner, s) for s in STARTS if hasattr(inner, s)), None))
    is_lake = type(inner).__name__ == "FrozenLakeEnv"
    return replace(mdp, rows=tuple(b"".join(row).decode() for row in inner.desc)) if is_lake else mdp


def _changes_steps(wrapper: type) -> bool:
    authors = [cls for cls in wrapper.__mro__ if cls.__name__ != "Env" and {"step", "reset"} & set(vars(cls))]
    return any(cls.__name__ not in PASSIVE for cls in authors)


def read_gym_table(table: Any, start: Any = None) -> Mdp:
    listed = _entries(table, "The table", "state")
    states = {name: index for index, name in enumerate(listed)}
    actions: dict[str, int] = {}
    rows: list[tuple[int, int, int, float, float, bool]] = []
    for state, (state_name, choices) in enumerate(listed.items()):
        for action_name, outcomes in _entries(choices, f"State {quoted(state_name)}", "action").items():
            action = actions.setdefault(action_name, len(actions))
            try:
                for chance, target, reward, ends in _outcomes(outcomes):
                    successor = END if target is None else states.setdefault(target, len(states))
                    rows.append((state, action, successor, chance, reward, ends))
            except InputError as error:
                raise InputError(
                    f"State {quoted(state_name)}, action {quoted(action_name)}: {error}"
                ) from None
        limits.require("transitions", len(rows), TRANSITIONS)
    columns = np.array(rows, dtype=float).reshape(-1, 6).T
    source, played, reached = columns[:3].astype(np.int64)
    used, played = np.unique(played, return_inverse=True)
    action_names = np.array(list(actions), dtype=object)[used].tolist()
    chances, rewards, done = columns[3:]
    mdp = checked(
        Transitions(list(states), action_names, source, played, reached, chances, rewards, done=done > 0)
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


def _outcomes(outcomes: Any) -> Iterable[tuple[float, str | None, float, bool]]:
    """An empty list is an action that the state does not offer."""
    if not isinstance(outcomes, list | tuple):
        raise InputError(f"expected a list of {SHAPE}, not {quoted(outcomes)}.")
    for outcome in outcomes:
        if not isinstance(outcome, list | tuple) or len(outcome) != 4:
            raise InputError(f"each outcome in the list is {SHAPE}, and {quoted(outcome)} is not.")
        chance, target, reward, terminated = outcome
        ends = flag(str(terminated))
        unnamed = target is None or isinstance(target, Mapping)
        if unnamed and not ends:
            raise InputError(f"{quoted(outcome)} is not terminated, so it needs a next state.")
        yield parse_number(str(chance)), None if unnamed else name_of(target), parse_number(str(reward)), ends
