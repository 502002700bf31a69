"""Reads a model from a file of any kind."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mpe_core.errors import InputError, quoted
from mpe_core.importers.formats import is_records, unpacked
from mpe_core.importers.gym import (
    STARTS,
    built_in_environments,
    make_environment,
    read_environment,
    read_gym_table,
)
from mpe_core.importers.matrices import LAYOUTS, read_arrays
from mpe_core.importers.mdp import Mdp
from mpe_core.importers.names import in_order, some
from mpe_core.importers.sources import BUILT_IN, contents, file_name, title_of
from mpe_core.importers.start import start_distribution
from mpe_core.importers.table import read_table
from mpe_core.scenario.numbers import parse_number

ARRAYS = ("P", "R", "Q", "s_indices", "a_indices")
COST_ARRAYS = ("C", "cost", "costs")
DISCOUNTS = ("beta", "gamma", "discount")
# Sizes, which the table itself shows.
SIZES = ("nS", "nA")
USED = (*ARRAYS, *COST_ARRAYS, *STARTS, *DISCOUNTS)


def read_model(source: Any, column: Mapping[str, str] | None = None, rewards: Any = None) -> Mdp:
    """Read an MDP without unrolling it.

    Parameters
    ----------
    source : path, text, open file or DataFrame
        A transition table, Gymnasium's table as JSON, arrays, or a name such as `"gymnasium:Taxi-v4"`.
    column : mapping, optional
        A table's headings that are not recognised, by role, such as `{"next": "sp"}`.
    rewards : path, text, open file or DataFrame, optional
        Rewards that are kept apart: a table for a table, or an .npy for an .npy.

    Returns
    -------
    Mdp
        The checked transitions, with the source's own start and discount, and the reader's remarks.

    Examples
    --------
    >>> read_model("s,a,to,p,r\\nhome,rest,home,1,2").summary()
    '1 state, 1 action, 1 transition; rewards from 2 to 2'
    """
    arguments = [file_name(source) or "FILE"]
    for role, title in (column or {}).items():
        arguments += ["--column", f"{role}={title}"]
    if rewards is not None:
        arguments += ["--rewards", file_name(rewards) or "REWARDS"]
    return replace(_read(source, column, rewards), title=title_of(source), arguments=arguments)


def _read(source: Any, column: Mapping[str, str] | None, rewards: Any) -> Mdp:
    if isinstance(source, str) and source.startswith(BUILT_IN):
        _refuse_table_options(column, rewards)
        return read_environment(make_environment(source.removeprefix(BUILT_IN), built_in_environments()))
    with contents(source) as data:
        raw = unpacked(data, USED)
        if isinstance(raw, str):
            return read_table(raw, column, rewards)
        if isinstance(raw, np.ndarray):
            return read_arrays(raw, _reward_array(rewards))
        _refuse_table_options(column, rewards)
        try:
            return _read_object(raw, arrays=isinstance(data, bytes) and data.startswith(b"PK"))
        except RecursionError:
            raise InputError("The file is nested too deeply to be a transition table.") from None


def _refuse_table_options(column: Mapping[str, str] | None, rewards: Any) -> None:
    if column or rewards is not None:
        raise InputError(
            "This source holds its own rewards and has no headings. Leave out --column and --rewards."
        )


def _reward_array(source: Any) -> Any:
    if source is not None:
        with contents(source) as data:
            if isinstance(array := unpacked(data), np.ndarray):
                return array
    raise InputError(
        "An .npy file holds one array. Give the rewards as a second one (--rewards R.npy), "
        "or save both with numpy.savez(path, P=P, R=R)."
    )


def _read_object(raw: Any, arrays: bool) -> Mdp:
    named: dict[str, Any] = raw if isinstance(raw, dict) else {}
    if any(map(is_records, (raw, *named.values()))):
        raise InputError(
            "This is JSON with a record for each transition, which is not read. Save the records as a "
            "table: pandas.DataFrame(records).to_csv(path, index=False)."
        )
    payoff = next((name for name in ("R", *COST_ARRAYS) if name in named), "")
    if named.keys() & {"P", "Q"} and isinstance(named.get(payoff), list | np.ndarray):
        given = {name: named.get(name) for name in ARRAYS} | {"R": named[payoff]}
        mdp, used = read_arrays(**given, costs=payoff != "R"), [*ARRAYS, payoff]
    elif arrays:
        raise InputError(
            f"The file holds {some(list(named))}. Name the arrays: numpy.savez(path, P=P, R=R). {LAYOUTS}"
        )
    elif "P" in named and _holds_states(named["P"]):
        mdp, used = read_gym_table(_by_number(named["P"])), ["P"]
    else:
        return read_gym_table(_by_number(raw))

    if start := next((name for name in STARTS if name in named), ""):
        mdp = replace(mdp, start=start_distribution(mdp, named[start]))
    if discount := next((name for name in DISCOUNTS if name in named), ""):
        stored = np.asarray(named[discount], dtype=object).ravel().tolist()
        if len(stored) != 1 or not 0 <= (value := parse_number(str(stored[0]))) <= 1:
            raise InputError(f"The discount {quoted(discount)} must be one number from 0 to 1.")
        mdp = replace(mdp, discount=value)
    unused = [name for name in named if name not in (*used, start, discount, *SIZES)]
    return mdp.noting(f"These entries are not used: {some(unused)}.") if unused else mdp


def _by_number(table: Any) -> Any:
    """Programs reorder JSON's keys, which must not move the start."""
    return {state: table[state] for state in in_order(table)} if isinstance(table, dict) else table


def _holds_states(value: Any) -> bool:
    """Whether this is a whole table, and not the actions of a state that happens to be named P."""
    for _ in ("state", "action", "outcome"):
        inner = list(value.values()) if isinstance(value, dict) else value
        if not isinstance(inner, list):
            return False
        value = next(filter(None, inner), None)
    return isinstance(value, list)
