"""Reads policies from files and from Python's objects. Rows and columns are left to `layouts`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mpe_core import limits
from mpe_core.errors import InputError, check_known, quoted
from mpe_core.importers.action_columns import from_columns, from_pairs
from mpe_core.importers.formats import is_records, unpacked
from mpe_core.importers.grid import MOST_CELLS, Grid
from mpe_core.importers.layouts import HEADINGS, LAYOUTS, policies_in
from mpe_core.importers.names import is_whole, name_of, parts, some
from mpe_core.importers.policy import Place, Policies
from mpe_core.importers.policy_sheet import read_grid, row_states
from mpe_core.importers.sheet import positions
from mpe_core.importers.sources import contents, file_name, is_file, title_of
from mpe_core.importers.space import Space
from mpe_core.spreadsheet import to_csv

UNNAMED = "policy"


class OwnPolicies(NamedTuple):
    """The user's policies, what was taken for granted, and the words that give them to `mpe-lab evaluate`."""

    tables: Policies
    remarks: list[str]
    arguments: list[str]


def read_policies(policies: Any, space: Space, *, horizon: int, layout: str | None = None) -> OwnPolicies:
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
    OwnPolicies

    Examples
    --------
    >>> space = Space(actions=["0", "1"], states=["0", "1"])
    >>> own = read_policies({"q": [[0.2, 3.5], [1.5, 0.1]]}, space, horizon=5)
    >>> own.tables["q"].at("0", step=1)
    '1'
    """
    if layout is not None:
        check_known("layout", str(layout), LAYOUTS)
    blank = Grid(space, horizon, layout, {})
    several = isinstance(policies, list | tuple) and not is_file(policies) and all(map(_is_whole, policies))
    sources = [] if policies is None else policies if several else [policies]
    if isinstance(policies, Mapping):
        tables = _named(policies, blank)
    else:
        tables = _merged([(title, _read(source, blank.named(title))) for title, source in _titled(sources)])
    files = list(filter(None, map(file_name, sources))) or ["POLICIES"]
    arguments = [word for file in files for word in ("--policies", file)]
    remarks = [f"{some(names, 3)}: {remark}" for remark, names in blank.remarks.items()]
    return OwnPolicies(tables, remarks, [*arguments, "--layout", layout] if layout else arguments)


def _titled(sources: list[Any]) -> Iterator[tuple[str, Any]]:
    """Checkpoints often have one name, each in a folder of its own."""
    titles = [title_of(source) or UNNAMED for source in sources]
    for at, (source, title) in enumerate(zip(sources, titles, strict=True), 1):
        yield (file_name(source) or f"{title} {at}") if titles.count(title) > 1 else title, source


def _is_whole(item: Any) -> bool:
    """Whether an item of a list is a policy, and not one state's action or row."""
    return bool({".", "\n", "/"} & set(item)) if isinstance(item, str) else callable(item) or is_file(item)


def _named(policies: Mapping[Any, Any], blank: Grid) -> Policies:
    limits.check_size(policies=len(policies))
    found = []
    for name, source in policies.items():
        own = _read(source, blank.named(str(name)))
        found.append((str(name), {str(name): next(iter(own.values()))} if len(own) == 1 else own))
    return _merged(found)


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


def _read(source: Any, blank: Grid) -> Policies:
    if not is_file(source):
        return _object(source, blank)
    with contents(source) as data:
        raw = unpacked(data)
        if is_records(raw) and all(isinstance(record, dict) for record in raw):
            titles = list({title: 0 for record in raw for title in record})
            raw = to_csv(titles, ([_cell(record.get(title)) for title in titles] for record in raw))
        if isinstance(raw, str):
            return policies_in(read_grid(raw, blank))
        try:
            if isinstance(raw, dict) and _holds_policies(raw, blank.space):
                return _named(_without_values(raw, blank), blank)
            return _object(raw, blank)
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


def _without_values(raw: dict[str, Any], blank: Grid) -> dict[str, Any]:
    """A solver saves its values and settings beside its policy."""
    roles = {key: positions([key], HEADINGS) for key in raw}
    solved = any("action" in role for role in roles.values())
    kept = {
        key: value
        for key, value in raw.items()
        if (isinstance(value, dict | list) or np.ndim(value)) and not (solved and "value" in roles[key])
    }
    if skipped := [key for key in raw if key not in kept]:
        blank.note(f"these entries are skipped: {some(skipped)}.")
    if not kept:
        raise InputError("The file holds no policy.")
    unnamed = len(kept) == 1 and all(roles[key] or key == "arr_0" for key in kept)
    return {blank.name if unnamed else key: value for key, value in kept.items()}


def _object(policy: Any, blank: Grid) -> Policies:
    name, space = blank.name, blank.space
    if callable(policy):
        entries = _called(policy, blank)
    elif not hasattr(policy, "items"):
        entries = _rows(policy, blank)
    elif _are_pairs(list(policy.keys()), space):
        triples = ((Place(name_of(s)), name_of(a), _cell(q)) for (s, a), q in policy.items())
        return {name: from_pairs(blank, triples, blank.layout)}
    else:
        entries = [(name_of(state), choice) for state, choice in policy.items()]
    places, choices = [Place(state) for state, _ in entries], [_plain(choice) for _, choice in entries]
    if choices and all(_is_row(choice, space) for choice in choices):
        if len(set(map(len, choices))) > 1 or not choices[0]:
            raise InputError(f"The rows of policy {quoted(name)} are empty or differ in length.")
        limits.require("cells in the policy table", len(choices) * len(choices[0]), MOST_CELLS)
        if isinstance(choices[0][0], list):
            raise blank.refusal("has too many axes. It needs a row for each state.")
        grid = blank.filled((), places, (list(map(_cell, row)) for row in choices))
        # A function is one policy, so its numbers are those of the actions.
        by_action = callable(policy) and grid.width > 1
        return {name: from_columns(grid, grid.layout)} if by_action else policies_in(grid)
    if all(isinstance(choice, Mapping) for choice in choices) and _are_values(choices, blank.layout):
        rows = zip(places, choices, strict=True)
        triples = ((place, name_of(a), _cell(q)) for place, row in rows for a, q in row.items())
        return {name: from_pairs(blank, triples, "values")}
    cells = (choice if isinstance(choice, Mapping) else _cell(choice) for choice in choices)
    return {name: replace(blank, places=places).choosing(cells)}


def _is_row(choice: Any, space: Space) -> bool:
    """Whether this has an entry for each column, and is not itself an action such as `(0, 1)`."""
    if not isinstance(choice, list | tuple):
        return False
    may_be_action = space.has_tuple_actions if space.actions else isinstance(choice, tuple)
    return not (may_be_action and space.action(name_of(choice)))


def _called(function: Callable[[Any], Any], blank: Grid) -> list[tuple[str, Any]]:
    if blank.space.states is None:
        raise blank.refusal("is a function, and the states are not known.")
    entries = []
    for state in blank.space.live:
        # It need not know the states that it never reaches. If it does reach one, that is refused later.
        with suppress(LookupError):
            entries.append((state, function(blank.space.key(state))))
    return entries


def _are_pairs(keys: list[Any], space: Space) -> bool:
    """Whether these are the keys of `Q[state, action]`."""
    if not keys or not all(isinstance(key, tuple) and len(key) == 2 for key in keys):
        return False
    are_states = space.axes == 2 if space.states is None else any(map(space.has_state, map(name_of, keys)))
    return not are_states and all(space.action(name_of(action)) for _, action in keys)


def _are_values(rows: list[Any], layout: str | None) -> bool:
    """Dictionaries hold probabilities, so that a slip in one is refused, unless none of them sums to 1."""
    numbers = [list(map(_plain, row.values())) for row in rows]
    if layout or len(rows) < 2 or not all(isinstance(q, int | float) for row in numbers for q in row):
        return layout == "values"
    return not any(all(abs(q) < limits.REWARD for q in row) and abs(sum(row) - 1) < 0.05 for row in numbers)


def _rows(policy: Any, blank: Grid) -> list[tuple[str, Any]]:
    """The state of each row of an array."""
    space, rows = blank.space, _plain(policy)
    if isinstance(rows, str | bytes) or not hasattr(rows, "__iter__"):
        raise blank.refusal("must map states to actions, or list an action for each.")
    rows = list(map(_plain, rows))
    flat = space.states is not None and len(rows) in (len(space.states), len(space.live))
    if space.axes > 1 and not flat and rows and isinstance(rows[0], list):
        found = _by_coordinates(rows, blank)
    else:
        if len(rows) == 1 and isinstance(rows[0], list) and len(rows[0]) == len(space.states or ()) > 1:
            rows = rows[0]
        found = dict(zip(row_states(len(rows), blank), rows, strict=True))
    return [(state, row) for state, row in found.items() if space.has_state(state)]


def _by_coordinates(rows: list[Any], blank: Grid) -> dict[str, Any]:
    space = blank.space
    entries: list[tuple[tuple[int, ...], Any]] = [((), rows)]
    for _ in range(space.axes):
        if not all(isinstance(inner, list) for _, inner in entries):
            raise blank.refusal(f"needs an axis for each of a state's {space.axes} numbers.")
        entries = [((*index, at), entry) for index, inner in entries for at, entry in enumerate(inner)]
    found = {space.state(name_of(index)): entry for index, entry in entries}
    if outside := [state for state in space.live if state not in found]:
        raise blank.refusal(f"is indexed by a state's numbers, and lacks {some(outside, 3)}.")
    return found


def _plain(value: Any) -> Any:
    """NumPy's and PyTorch's arrays and numbers as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _cell(value: Any) -> str:
    if type(value) is float and value % 1 > 0:  # Most of a Q-table, in a third of the time.
        return repr(value)
    if (value := _plain(value)) is None or value != value:
        return ""
    return name_of(int(value) if isinstance(value, bool) else value)
