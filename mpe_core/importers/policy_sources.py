"""Reads policies from files and from Python's objects. Rows and columns are left to `layouts`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.errors import InputError, quoted
from mpe_core.importers.formats import is_records, unpacked
from mpe_core.importers.layouts import HEADINGS, MOST_CELLS, Grid, Reading
from mpe_core.importers.names import is_whole, name_of, parts, some
from mpe_core.importers.policy import Place, PolicyTable, checked_policy
from mpe_core.importers.policy_sheet import read_grid, row_states
from mpe_core.importers.sheet import positions
from mpe_core.importers.sources import contents, file_name, is_file, title_of
from mpe_core.importers.space import Space
from mpe_core.spreadsheet import to_csv

UNNAMED = "policy"
Policies = dict[str, PolicyTable]


def read_policies(
    policies: Any, space: Space, *, horizon: int, layout: str | None = None
) -> tuple[Policies, list[str]]:
    """Read policies as people keep them into a choice for each state, or for each state and step.

    Parameters
    ----------
    policies : file, array, function, list of files, or mapping
        A file is a path, CSV text, an open file or a DataFrame. A mapping gives each name a file, an
        array, a function of the state, or a mapping from states to actions or to their probabilities.
    space : Space
        The states and actions, as far as they are known. Functions need the states.
    horizon : int
        An array of actions with this many columns has a column for each step.
    layout : {"columns", "probabilities", "values", "steps"}, optional
        What the columns mean. By default the headings and cells decide.

    Returns
    -------
    policies : dict of str to PolicyTable
    remarks : list of str
        What was taken for granted, for the user to check.

    Examples
    --------
    >>> space = Space(actions=["0", "1"], states=["0", "1"])
    >>> policies, remarks = read_policies({"q": [[0.2, 3.5], [1.5, 0.1]]}, space, horizon=5)
    >>> policies["q"].at("0", step=1)
    '1'
    """
    reading = Reading(space, horizon, layout)
    if isinstance(policies, Mapping):
        found = _named(policies, reading)
    elif policies is None or (isinstance(policies, list | tuple) and not policies):
        found = []
    else:
        several = (
            isinstance(policies, list | tuple) and not is_file(policies) and all(map(_is_whole, policies))
        )
        sources = policies if several else [policies]
        titles = [title_of(source) or UNNAMED for source in sources]
        # Checkpoints often have one name, each in a folder of its own.
        repeated = {title for title, count in Counter(titles).items() if count > 1}
        titles = [
            (file_name(source) or f"{title} {at}") if title in repeated else title
            for at, (source, title) in enumerate(zip(sources, titles, strict=True), 1)
        ]
        found = [
            (title, _read(title, source, reading)) for source, title in zip(sources, titles, strict=True)
        ]
    remarks: dict[str, list[str]] = {}
    for name, remark in dict.fromkeys(reading.notes):
        remarks.setdefault(remark, []).append(name)
    return _merged(found), [f"{some(names, 3)}: {remark}" for remark, names in remarks.items()]


def _is_whole(item: Any) -> bool:
    """Whether an item of a list is a policy, and not one state's action or row."""
    return callable(item) or (
        is_file(item) and (not isinstance(item, str) or bool({".", "\n", "/"} & set(item)))
    )


def _named(policies: Mapping[Any, Any], reading: Reading) -> list[tuple[str, Policies]]:
    limits.check_size(policies=len(policies))
    found = []
    for name, source in policies.items():
        own = _read(str(name), source, reading)
        found.append((str(name), {str(name): next(iter(own.values()))} if len(own) == 1 else own))
    return found


def _merged(found: list[tuple[str, Policies]]) -> Policies:
    """Where two files use one name, their policies take the files' names."""
    uses = Counter(name for _, own in found for name in own)
    merged: Policies = {}
    for title, own in found:
        for name, policy in own.items():
            free = name if uses[name] == 1 else title if len(own) == 1 else f"{title}: {name}"
            while free in merged:
                free += " (again)"
            merged[free] = policy
    limits.check_size(policies=len(merged))
    return merged


def _read(name: str, source: Any, reading: Reading) -> Policies:
    if not is_file(source):
        return _object(name, source, reading)
    with contents(source) as data:
        raw = unpacked(data)
        if is_records(raw) and all(isinstance(record, dict) for record in raw):
            titles = list({title: 0 for record in raw for title in record})
            raw = to_csv(titles, ([_cell(record.get(title)) for title in titles] for record in raw))
        if isinstance(raw, str):
            return reading.policies(read_grid(name, raw, reading))
        try:
            if isinstance(raw, dict) and _holds_policies(raw, reading.space):
                return _merged(_named(_without_values(name, raw, reading), reading))
            return _object(name, raw, reading)
        except RecursionError:
            raise InputError("The file is nested too deeply to be a policy.") from None


def _holds_policies(raw: dict[str, Any], space: Space) -> bool:
    """Whether a file's keys are the names of policies, and not states."""
    if not any(isinstance(value, dict | list | np.ndarray) for value in raw.values()):
        return False
    if space.states is not None:
        return not any(space.has_state(name_of(key).partition("@")[0]) for key in raw)
    inner = [key for value in raw.values() if isinstance(value, dict) for key in value]
    by_action = bool(inner) and space.actions is not None and all(space.action(name_of(key)) for key in inner)
    return not by_action and not any(all(map(is_whole, parts(key))) for key in raw)


def _without_values(name: str, raw: dict[str, Any], reading: Reading) -> dict[str, Any]:
    """A solver saves its values and settings beside its policy."""
    roles = {key: positions([key], HEADINGS) for key in raw}
    solved = any("action" in role for role in roles.values())
    kept = {
        key: value
        for key, value in raw.items()
        if (isinstance(value, dict | list) or np.ndim(value)) and not (solved and "value" in roles[key])
    }
    if skipped := [key for key in raw if key not in kept]:
        reading.note(name, f"these entries are skipped: {some(skipped)}.")
    if not kept:
        raise InputError("The file holds no policy.")
    unnamed = len(kept) == 1 and all(roles[key] or key == "arr_0" for key in kept)
    return {name if unnamed else key: value for key, value in kept.items()}


def _object(name: str, policy: Any, reading: Reading) -> Policies:
    space = reading.space
    if callable(policy):
        entries = list(_called(name, policy, space))
    elif hasattr(policy, "items"):
        if policy_by_pairs := _by_pairs(name, dict(policy.items()), reading):
            return {name: policy_by_pairs}
        entries = [(Place(name_of(state)), choice) for state, choice in policy.items()]
    else:
        entries = _rows(name, policy, reading)
    entries = [(place, _plain(choice)) for place, choice in entries]

    def is_row(choice: Any) -> bool:
        is_action = (space.actions or isinstance(choice, tuple)) and space.action(name_of(choice))
        return not is_action if isinstance(choice, list | tuple) else False

    if entries and all(is_row(choice) for _, choice in entries):
        widths = {len(row) for _, row in entries}
        if len(widths) > 1 or 0 in widths:
            raise InputError(f"The rows of policy {quoted(name)} are empty or differ in length.")
        limits.require("cells in the policy table", len(entries) * max(widths), MOST_CELLS)
        if isinstance(entries[0][1][0], list):
            raise InputError(f"Policy {quoted(name)} has too many axes. It needs a row for each state.")
        rows = [list(map(_cell, row)) for _, row in entries]
        grid = Grid(name, None, [place for place, _ in entries], rows)
        # A function is one policy, so its numbers are those of the actions.
        by_action = callable(policy) and grid.width > 1
        return {name: reading.per_action(grid, reading.layout)} if by_action else reading.policies(grid)
    if (
        entries
        and all(isinstance(choice, Mapping) for _, choice in entries)
        and _are_values(entries, reading)
    ):
        triples = ((place, name_of(a), _cell(q)) for place, row in entries for a, q in row.items())
        return {name: reading.pairs(name, triples, "values")}
    choices = ((place, choice if isinstance(choice, Mapping) else _cell(choice)) for place, choice in entries)
    return {name: checked_policy(name, choices, space)}


def _called(name: str, function: Callable[[Any], Any], space: Space) -> Iterator[tuple[Place, Any]]:
    if space.states is None:
        raise InputError(f"Policy {quoted(name)} is a function, and the states are not known.")
    for state in space.live:
        try:
            yield Place(state), function(space.key(state))
        except LookupError:
            # It need not know the states that it never reaches. If it does reach one, that is refused later.
            continue


def _by_pairs(name: str, policy: dict[Any, Any], reading: Reading) -> PolicyTable | None:
    """Reads `Q[state, action]`, if that is what the keys are."""
    space = reading.space
    if not policy or not all(isinstance(key, tuple) and len(key) == 2 for key in policy):
        return None
    are_states = (
        space.axes == 2 if space.states is None else any(space.has_state(name_of(key)) for key in policy)
    )
    if are_states or not all(space.action(name_of(action)) for _, action in policy):
        return None
    triples = ((Place(name_of(state)), name_of(action), _cell(q)) for (state, action), q in policy.items())
    return reading.pairs(name, triples, reading.layout)


def _are_values(entries: list[tuple[Place, Any]], reading: Reading) -> bool:
    """Dictionaries hold probabilities, so that a slip in one is refused, unless none of them sums to 1."""
    numbers = [list(map(_plain, row.values())) for _, row in entries]
    if (
        reading.layout
        or len(entries) < 2
        or not all(isinstance(q, int | float) for row in numbers for q in row)
    ):
        return reading.layout == "values"
    return not any(abs(sum(map(_cell_number, row)) - 1) < 0.05 for row in numbers)


def _cell_number(number: float) -> float:
    return max(-limits.REWARD, min(number, limits.REWARD))


def _rows(name: str, policy: Any, reading: Reading) -> list[tuple[Place, Any]]:
    """The state of each row of an array."""
    space, rows = reading.space, _plain(policy)
    if isinstance(rows, str | bytes) or not hasattr(rows, "__iter__"):
        raise InputError(f"Policy {quoted(name)} must map states to actions, or list an action for each.")
    rows = [_plain(row) for row in rows]
    flat = space.states is not None and len(rows) in (len(space.states), len(space.live))
    if space.axes > 1 and not flat and rows and isinstance(rows[0], list):
        return _by_coordinates(name, rows, space)
    if len(rows) == 1 and isinstance(rows[0], list) and len(rows[0]) == len(space.states or ()) > 1:
        rows = rows[0]
    states = row_states(name, len(rows), reading)
    return [(Place(state), row) for state, row in zip(states, rows, strict=True) if space.has_state(state)]


def _by_coordinates(name: str, rows: list[Any], space: Space) -> list[tuple[Place, Any]]:
    entries: list[tuple[tuple[int, ...], Any]] = [((), rows)]
    for _ in range(space.axes):
        if not all(isinstance(inner, list) for _, inner in entries):
            raise InputError(
                f"Policy {quoted(name)} needs an axis for each of a state's {space.axes} numbers."
            )
        entries = [((*index, at), entry) for index, inner in entries for at, entry in enumerate(inner)]
    found = {space.state(name_of(index)): entry for index, entry in entries}
    if outside := [state for state in space.live if state not in found]:
        raise InputError(
            f"Policy {quoted(name)} is indexed by a state's numbers, and lacks {some(outside, 3)}."
        )
    return [(Place(state), entry) for state, entry in found.items() if space.has_state(state)]


def _plain(value: Any) -> Any:
    """NumPy's and PyTorch's arrays and numbers as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _cell(value: Any) -> str:
    value = _plain(value)
    return (
        "" if value is None or value != value else name_of(int(value) if isinstance(value, bool) else value)
    )
