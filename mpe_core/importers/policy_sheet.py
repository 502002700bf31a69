"""Finds the headings and the states in a policy's CSV file, which may have neither."""

import csv
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import islice

from mpe_core import limits
from mpe_core.errors import InputError, quoted
from mpe_core.importers.grid import MOST_CELLS, Grid, is_numeric
from mpe_core.importers.headings import REMARKS
from mpe_core.importers.names import counts, is_whole, name_of, parts, some, whole
from mpe_core.importers.policy import Place
from mpe_core.importers.sheet import Sheet, cell_name, heading, is_number, read_sheet
from mpe_core.importers.space import Space

STATE_HEADINGS = {"state", "states", "idstate", "idstatefrom", "stateid", "observation", "obs", "s"}
# What pandas calls an index that it has saved and read again.
INDEX = "unnamed0"

Rows = list[tuple[int, list[str]]]


def read_grid(text: str, blank: Grid) -> Grid:
    sheet = read_sheet(text, _header_score)
    if not _header_score(sheet.header):
        return _unlabelled(_trimmed(text, blank.space), blank)
    header = ["" if heading(title) == INDEX else cell_name(title) for title in sheet.header]
    key = next((at for at, title in enumerate(header) if heading(title) in STATE_HEADINGS), 0)
    choices = [at for at, title in enumerate(header) if at != key and title and heading(title) not in REMARKS]

    def is_note(cells: list[str]) -> bool:
        """Whether a row has no state and no choice."""
        remark = cells[key].startswith("#") and not _is_state(cells[key], blank.space)
        return (remark or not cells[key]) and not any(cells[at] for at in choices)

    if not (rows := [(line, cells) for line, cells in _rows(sheet) if not is_note(cells)]):
        raise InputError(f"The policy table has a header on line {sheet.header_line}, and no rows below it.")
    grid = blank.filled(header, [Place(cells[key], line) for line, cells in rows], (row[1] for row in rows))
    return _policy_columns(grid, [key], sheet.header_line)


def row_states(rows: int, grid: Grid) -> Sequence[str]:
    """The states of rows that do not name them."""
    space, numbers = grid.space, list(map(str, range(rows)))
    if space.states is None:
        return numbers
    # Row numbers are state numbers, with a row even for a number that no state has.
    by_number = space.numbered and int(space.live[-1]) < rows <= int(space.states[-1]) + 1
    if by_number and (space.states[0] == "0" or (int(space.states[0]) > 0 and rows != len(space.states))):
        return numbers
    for states in (space.states, space.live):
        if len(states) == rows:
            grid.note(f"the rows are taken for the states {some(states, 4)}, in this order.")
            return states
    raise grid.refusal(
        f"has {counts(row=rows)}, and the model has {counts(state=len(space.states))}. "
        "Give it a row for each state (transpose it if the states are its columns), or a column “state”."
    )


def _header_score(cells: list[str]) -> int:
    if any(heading(cell) in STATE_HEADINGS for cell in cells) and sum(map(bool, cells)) > 1:
        return 2
    # pandas leaves the heading of its index empty.
    titled = all(cell and not (is_number(cell) and not is_whole(cell.strip())) for cell in cells[1:])
    return int(len(cells) > 1 and (not cells[0].strip() or heading(cells[0]) == INDEX) and titled)


def _rows(sheet: Sheet) -> Rows:
    width = len(sheet.header)
    below = ((line, list(map(cell_name, row[:width]))) for line, row in sheet.rows() if row != sheet.header)
    rows = list(islice(below, MOST_CELLS // width + 1))
    limits.require("cells in the policy table", len(rows) * width, MOST_CELLS)
    return rows


def _policy_columns(grid: Grid, keys: Container[int], line: int) -> Grid:
    """Without the states, row numbers, empty columns and remarks."""
    kept: dict[str, int] = {}
    for at, (title, cells) in enumerate(zip(grid.headings, grid.columns, strict=True)):
        # An unnamed first column is the row numbers of pandas or R.
        if at in keys or (not title and (at == 0 or not any(cells))):
            continue
        if heading(title) in REMARKS and not any(map(grid.space.is_choice, filter(None, cells))):
            continue
        if not title or title in kept:
            cause = f"repeats the name {quoted(title)}" if title else "has no name"
            raise InputError(f"Line {line}: column {at + 1} {cause}. Each needs its own.")
        kept[title] = at
    if not kept:
        raise InputError(f"Line {line}: the table has no column beside its states.")
    grid = grid.keeping(list(kept.values()))
    # pandas heads a Series without a name so.
    return replace(grid, headings=()) if list(kept) == ["0"] else grid


def _trimmed(text: str, space: Space) -> Rows:
    """The rows of a table whose header is not known, without a title above them or empty columns."""
    last = text.rstrip("\x1a\r\n\t ").rpartition("\n")[2].rpartition("\r")[2][: csv.field_size_limit()]
    spaced = " " in last.strip() and all(map(is_number, last.split()))
    separator = next((mark for mark in "\t;|" if mark in last), " " if spaced and ", " not in last else ",")
    widest = max(line.count(separator) for line in text.splitlines()) + 1
    rows = _rows(Sheet(text, separator, 0, [""] * widest))
    # A title has one cell, where the table has more.
    filled = [sum(map(bool, cells)) for _, cells in rows]
    while len(rows) > 1 and filled[0] == 1 < max(filled) and not _is_data(max(rows[0][1]), space):
        del rows[0], filled[0]
    used = [at for at in range(widest) if any(cells[at] for _, cells in rows)]
    if not used:
        raise InputError("The table is empty.")
    rows = [(line, [cells[at] for at in used]) for line, cells in rows]
    if len(rows) == 1 and len(used) == len(space.states or ()) > 1:
        return [(rows[0][0], [cell]) for cell in rows[0][1]]
    return rows


def _unlabelled(rows: Rows, blank: Grid) -> Grid:
    """A table with no column headed “state”, as `numpy.savetxt` and `to_csv(index=False)` write them."""
    header_line, header = rows.pop(0) if _has_header(rows, blank.space) else (0, [])
    header = [title.removeprefix("#").strip() for title in header]
    keys = _state_columns(rows, bool(header), blank)
    labels = [name_of(cells[:keys]) if keys > 1 else cells[0] for _, cells in rows]
    labelled = zip(labels if keys else row_states(len(rows), blank), rows, strict=True)
    kept = {Place(s, line): cells for s, (line, cells) in labelled if keys or blank.space.has_state(s)}
    grid = blank.filled(header, list(kept), kept.values())
    return (
        _policy_columns(grid, range(keys), header_line) if header else grid.keeping(range(keys, grid.width))
    )


def _is_state(cell: str, space: Space) -> bool:
    return bool(space.states) and space.has_state(cell)


def _is_data(cell: str, space: Space) -> bool:
    known = _is_state(cell, space) or (bool(space.actions) and space.is_choice(cell))
    return known or is_numeric(cell) or len(parts(cell)) > 1


def _has_header(rows: Rows, space: Space) -> bool:
    if len(rows) < 2:
        return False
    first, second, states = rows[0][1], rows[1][1], space.states
    if first == list(map(str, range(len(first)))):
        # pandas numbers the columns that have no names.
        fractions = any(not is_whole(cell) for cell in second)
        return len(rows) == len(states) + 1 if states else fractions
    words_over_numbers = any(
        is_number(below) and not is_numeric(cell) for cell, below in zip(first, second, strict=True)
    )
    # With a misspelt action in the first row, the rest of it is still data.
    data = [_is_data(cell, space) for cell in first]
    return (words_over_numbers and not all(map(is_number, first[1:] or ["x"]))) or not any(data)


def _state_columns(rows: Rows, has_header: bool, grid: Grid) -> int:
    """How many columns at the left name the state."""
    space, width = grid.space, len(rows[0][1])
    if has_header and width > space.axes > 1:
        tuples = {name_of(cells[: space.axes]) for _, cells in rows}
        known = all(space.has_state(state) and all(map(is_whole, parts(state))) for state in tuples)
        if known and len(tuples) == len(rows):
            return space.axes
    first = [whole(cells[0]) for _, cells in rows]
    one_each = width == len(space.actions or ())
    if width == 1 or (one_each and grid.layout in ("probabilities", "values") and is_number(first[0])):
        return 0
    counting, distinct = first == list(map(str, range(len(first)))), len(set(first)) == len(first)
    if space.states is None:
        return int((distinct and not any(map(is_number, first))) or (counting and len(first) > 2))
    if not all(map(space.is_choice, first)):
        named = 2 * sum(map(is_number, first)) < len(first)
        states = list(map(space.has_state, first))
        return int((named and any(states)) or (distinct and all(states)))
    if first in (space.states, space.live) and not (one_each or grid.layout):
        raise InputError(
            f"The first column of {quoted(grid.name)} could hold states or actions. If states, give the "
            "table a header such as “state,action”. If actions, use --layout columns or --layout steps."
        )
    return 0
