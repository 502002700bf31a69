"""Bring your own MDP. Each source is read into an `Mdp`, which is then unrolled into a scenario."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mpe_core.importers.export import to_policy_table, to_table
from mpe_core.importers.files import read_model
from mpe_core.importers.gym import read_environment, read_gym_table
from mpe_core.importers.matrices import read_arrays
from mpe_core.importers.mdp import Mdp
from mpe_core.importers.policy_sources import read_policies
from mpe_core.importers.sources import BUILT_IN
from mpe_core.importers.unroll import Unrolling
from mpe_core.scenario.document import Scenario

__all__ = [
    "Remark",
    "from_arrays",
    "from_file",
    "from_gymnasium",
    "from_table",
    "read_model",
    "read_policies",
    "to_policy_table",
    "to_table",
    "warn",
]


class Remark(UserWarning):
    """Something that an import took for granted, for the user to check."""


def from_file(
    path: str | os.PathLike[str],
    *,
    column: Mapping[str, str] | None = None,
    rewards: Any = None,
    **options: Any,
) -> Scenario:
    """Read an MDP from a file and unroll it into a scenario.

    Parameters
    ----------
    path : str or path
        A transition table, Gymnasium's table as JSON, an .npz, or a name such as `"gymnasium:Taxi-v4"`.
    column : mapping, optional
        A table's headings that are not recognised, by role, such as `{"next": "dest"}`.
    rewards : path, text, open file or DataFrame, optional
        A table of rewards, where the transitions have none.
    horizon : int
        The number of decisions in an episode.
    start : state, str, mapping or vector, optional
        A state, `"uniform"` or a distribution. By default the source's own, or else its first state.
    discount : float, optional
        The reward of step t counts `discount ** (t - 1)`. By default the file's own, or else 1.
    policies : file, array, function, list of files, or mapping, optional
        Your own policies, in any form that `read_policies` takes.
    layout : {"columns", "probabilities", "values", "steps"}, optional
        What the columns of the policies mean. By default their headings and cells decide.
    add : list of {"optimal", "uniform"}, optional
        Policies to add to your own. If you have none, both are added.
    variations : int, default 0
        How many variations of the optimal policy to add.
    share : float, default 0.1
        The share of the states with a choice that each variation changes.
    seed : int, default 0
        Seeds the variations.
    title : str, optional
        The scenario's title. By default the source's name.

    Returns
    -------
    Scenario
        It has a copy of each state for each step at which it can occur, named like `dry@3`.

    Raises
    ------
    InputError
        With the place and the cause.

    Warns
    -----
    Remark
        For each thing that was taken for granted.

    Examples
    --------
    >>> from_file("gymnasium:FrozenLake-v1", horizon=8)
    <Scenario 'FrozenLake-v1': 8 layers, 60 states, 2 policies>
    """
    source = path if os.fspath(path).startswith(BUILT_IN) else Path(path)
    return _scenario(read_model(source, column, rewards), **options)


def from_table(
    table: Any, *, column: Mapping[str, str] | None = None, rewards: Any = None, **options: Any
) -> Scenario:
    """Unroll a transition table into a scenario.

    Parameters
    ----------
    table : path, CSV text, open file or DataFrame
        With the columns state, action, next state, probability, reward or cost, and optionally done.
    column, rewards, **options
        As for `from_file`. `horizon` is required.

    Returns
    -------
    Scenario

    Examples
    --------
    >>> import mpe_core
    >>> table = "state,action,next state,probability,reward\\nhome,rest,home,1,2\\nhome,work,home,1,3"
    >>> scenario = from_table(table, horizon=4, policies={"lazy": lambda state: "rest"})
    >>> mpe_core.exact(scenario).values
    array([8.])
    """
    return _scenario(read_model(table, column, rewards), **options)


def from_gymnasium(env: Any, **options: Any) -> Scenario:
    """Unroll a Gymnasium environment's transition table into a scenario.

    Parameters
    ----------
    env : environment, table or str
        An environment with `unwrapped.P`, that table itself, or the name of a built-in environment.
        A wrapper that can change rewards, actions or observations is refused: use `evaluate` for it.
    **options
        As for `from_file`. `horizon` is required.

    Returns
    -------
    Scenario

    Examples
    --------
    >>> from_gymnasium({0: {0: [(0.5, 0, 1, False), (0.5, 0, 0, True)]}}, horizon=3, title="Coin")
    <Scenario 'Coin': 3 layers, 3 states, 2 policies>
    """
    if isinstance(env, str):
        return _scenario(read_model(BUILT_IN + env), **options)
    if isinstance(env, Mapping | list):
        return _scenario(read_gym_table(env), **options)
    mdp = read_environment(env)
    if mdp.start is None and options.get("start") is None:
        mdp = mdp.noting("The environment has no `isd`, so episodes start in its first state. Pass start=.")
    return _scenario(mdp, **options)


def from_arrays(
    P: Any = None,
    R: Any = None,
    *,
    Q: Any = None,
    s_indices: Any = None,
    a_indices: Any = None,
    **options: Any,
) -> Scenario:
    """Unroll the arrays of pymdptoolbox or QuantEcon into a scenario. Matrices may be sparse.

    Parameters
    ----------
    P : array of shape (A, S, S), optional
        Transition probabilities as pymdptoolbox keeps them. Give this or `Q`.
    R : array of shape (S, A) or (S,), or of the transitions' shape
        Rewards. With `P`, a list of arrays holds one for each action. −inf bars an action.
    Q : array of shape (S, A, S) or (L, S), optional
        Transition probabilities as QuantEcon keeps them.
    s_indices, a_indices : array of shape (L,), optional
        The state and action of each row of a `Q` of shape (L, S). `R` then has shape (L,).
    **options
        As for `from_file`. `horizon` is required.

    Returns
    -------
    Scenario

    Examples
    --------
    >>> import mpe_core
    >>> scenario = from_arrays([[[0, 1], [1, 0]]], [[2], [3]], horizon=3)
    >>> mpe_core.exact(scenario).values
    array([7., 7.])
    """
    return _scenario(read_arrays(P, R, Q, s_indices, a_indices), **options)


def warn(remarks: Iterable[str], depth: int = 1) -> None:
    """Raise each remark as a warning, at the line `depth` calls above the caller's."""
    for remark in remarks:
        warnings.warn(remark, Remark, stacklevel=depth + 2)


def _scenario(
    mdp: Mdp, *, horizon: int, policies: Any = None, layout: str | None = None, **options: Any
) -> Scenario:
    own = read_policies(policies, mdp.space, horizon=horizon, layout=layout)
    unrolling = Unrolling(mdp, own, horizon=horizon, **options)
    scenario = unrolling.build()
    warn([*mdp.notes, *unrolling.remarks], depth=2)
    return scenario
