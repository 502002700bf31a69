"""Reads a transition table: a row for each state, action and next state."""

import re
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.errors import InputError, did_you_mean, located, quoted
from mpe_core.importers.formats import unpacked
from mpe_core.importers.headings import KEYS, REQUIRED, find_columns
from mpe_core.importers.mdp import END, Mdp
from mpe_core.importers.names import some, tidy, whole
from mpe_core.importers.sheet import cell_name, number_reader
from mpe_core.importers.sources import contents
from mpe_core.importers.space import Space
from mpe_core.importers.transitions import Transitions, checked
from mpe_core.scenario.numbers import parse_number

YES = {"true", "t", "yes", "y", "1", "x", "wahr", "vrai", "verdadero"}
NO = {"false", "f", "no", "n", "0", "", "falsch", "faux", "falso"}

Value = TypeVar("Value")


class _Column:
    """Each distinct cell is kept, and later understood, once."""

    def __init__(self, role: str, title: str, lines: Sequence[int]) -> None:
        self.role, self.title, self.lines = role, title, lines
        self.cells: dict[str, int] = {}
        self.codes = array("i")

    def read(self, understand: Callable[[str], Value]) -> list[Value]:
        values: list[Value] = []
        with located(lambda: f"Line {self.lines[self.codes.index(len(values))]}, column {quoted(self.role)}"):
            for cell in self.cells:
                values.append(understand(cell))
        return values

    def spread(self, values: Sequence[float]) -> np.ndarray:
        """From a value for each distinct cell to one for each row."""
        return np.array(values)[np.asarray(self.codes)]


def read_table(text: str, column: Mapping[str, str] | None = None, rewards: Any = None) -> Mdp:
    """`column` names headings by role. `rewards` is a second table, used in place of this one's."""
    needed = REQUIRED if rewards is None else REQUIRED[:-1]
    columns, notes = _columns(text, needed, column or {}, optional=("done", "model"))
    if "model" in columns:
        _require_one_model(columns["model"])
    lines = np.array(columns["state"].lines)
    state_names, (state, successor) = _numbered(columns["state"], columns["next state"])
    action_names, (action,) = _numbered(columns["action"])
    done = columns["done"].spread(columns["done"].read(flag)) if "done" in columns else np.zeros(1, bool)
    if len(nowhere := np.flatnonzero((successor == END) & ~done)):
        raise InputError(
            f"Line {lines[nowhere[0]]} has no next state. To end the episode there, "
            "name a state that has no rows, such as “end”, or write true in a column “done”."
        )
    chance = _probabilities(columns["probability"])
    rows = Transitions(state_names, action_names, state, action, successor, chance, chance, done, lines)
    if rewards is None:
        reward = _rewards(columns)
    else:
        with contents(rewards) as data:
            if not isinstance(apart := unpacked(data), str):
                raise InputError("The rewards of a table are a table too, with the columns state and reward.")
            columns, more = _columns(apart, ("reward",), column or {}, optional=KEYS)
            reward = _joined(rows, columns, more)
        notes += [f"In the rewards: {note}" for note in more]
    return checked(replace(rows, reward=reward), notes, costs="cost" in columns)


def flag(cell: str) -> bool:
    word = whole(tidy(cell)).lower()
    if word not in YES and word not in NO:
        raise InputError(f"{quoted(cell)} is neither true nor false.")
    return word in YES


def _columns(
    text: str, needed: Sequence[str], named: Mapping[str, str], optional: Sequence[str]
) -> tuple[dict[str, _Column], list[str]]:
    """The columns by role, and remarks on what is left out."""
    sheet, positions = find_columns(text, needed, named, optional)
    lines, skipped = array("q"), []
    columns = {role: _Column(role, tidy(sheet.header[at]), lines) for role, at in positions.items()}
    filling = [(positions[role], column.cells, column.codes) for role, column in columns.items()]
    used, last = sorted(positions.values()), positions.get("probability", max(positions.values()))
    for line, row in sheet.rows():
        if not row[last].strip() and _is_note(row, used):
            skipped.append(line)
        elif row != sheet.header:
            lines.append(line)
            for position, cells, codes in filling:
                codes.append(cells.setdefault(row[position], len(cells)))
    if not lines:
        raise InputError(f"The table has a header on line {sheet.header_line}, and no rows below it.")
    unused = sheet.headings_but(positions.values())
    notes = [f"These columns are not used: {some(unused)}."] if unused else []
    return columns, notes + [f"Line {line} holds only a note, and is skipped." for line in skipped[:3]]


def _is_note(row: list[str], used: list[int]) -> bool:
    """Text beside the table, or words in its first column alone. Two numbers may be a row run together."""
    first, *rest = (row[at].strip() for at in used)
    words = bool(rest) and " " in first and len(re.findall(r"\d+", first)) < 2
    return not any(rest) and (not first or first.startswith("#") or (words and len(used) > 3))


def _require_one_model(column: _Column) -> None:
    labels = column.read(lambda cell: whole(tidy(cell)))
    if len(models := list(dict.fromkeys(labels))) > 1:
        line = column.lines[column.codes.index(labels.index(models[1]))]
        raise InputError(
            f"The column {quoted(column.title)} holds several models ({some(models)}; "
            f"the second starts on line {line}). Keep the rows of one of them."
        )


def _numbered(own: _Column, *targets: _Column) -> tuple[list[str], list[Ints]]:
    """The names in these columns as first listed, and each row's index among them; END for no target."""
    spellings = [own.read(_filled), *(column.read(cell_name) for column in targets)]
    if all(not name or whole(name).lstrip("-").isdigit() for names in spellings for name in names):
        spellings = [[whole(name) for name in names] for names in spellings]
    number = {"": END}
    indices = [
        column.spread([number.setdefault(name, len(number) - 1) for name in names])
        for column, names in zip((own, *targets), spellings, strict=True)
    ]
    return list(number)[1:], indices


def _probabilities(column: _Column) -> Floats:
    def chance(cell: str) -> float:
        # No probability is in the thousands.
        value = parse_number(_filled(cell).replace(",", "."))
        return value / 100 if "%" in column.title and "%" not in cell else value

    return column.spread(column.read(chance))


def _rewards(columns: Mapping[str, _Column]) -> Floats:
    column = columns.get("reward") or columns["cost"]
    number = number_reader([*column.cells, *columns.get("probability", column).cells])
    values = column.spread(column.read(lambda cell: number(_filled(cell))))
    return 0 - values if column.role == "cost" else values


def _joined(rows: Transitions, columns: Mapping[str, _Column], notes: list[str]) -> Floats:
    """Each transition's reward, from a table by state, action or next state, or several."""
    keys = {"state": rows.state, "action": rows.action, "next state": rows.successor}
    if not (roles := [role for role in KEYS if role in columns]):
        raise InputError(f"The rewards need at least one of the columns {some(KEYS)}.")
    rewards, lines = _rewards(columns).tolist(), columns[roles[0]].lines
    live = set(rows.state.tolist())
    listed: dict[tuple[int, ...], int] = {}
    for row, key in enumerate(_keys([_indices(columns[role], rows) for role in roles])):
        if listed.setdefault(key, row) != row:
            raise InputError(
                f"Line {lines[row]} repeats the {', '.join(roles)} of line {lines[listed[key]]}."
            )
        if roles[0] == "state" and key[0] not in live and rewards[row]:
            raise InputError(
                f"Line {lines[row]}: state {quoted(rows.state_names[key[0]])} ends the episode, so its "
                "reward would never be paid. To pay rewards on arrival, head the column “next state”."
            )
    found = np.array([listed.get(key, -1) for key in _keys([keys[role] for role in roles])])
    if len(unlisted := np.flatnonzero(found < 0)):
        notes.append(f"what is not listed pays 0, first of all: {rows.place(unlisted[:1])}.")
    return np.append(rewards, 0)[found]


def _keys(columns: list[Ints]) -> Iterator[tuple[int, ...]]:
    return zip(*(column.tolist() for column in columns), strict=True)


def _indices(column: _Column, rows: Transitions) -> Ints:
    names = rows.action_names if column.role == "action" else rows.state_names
    spelling, number = Space(states=names).state, {name: index for index, name in enumerate(names)}

    def index(cell: str) -> int:
        if (name := spelling(_filled(cell))) not in number:
            raise InputError(f"the transitions have no {quoted(name)}.{did_you_mean(name, names)}")
        return number[name]

    return column.spread(column.read(index))


def _filled(cell: str) -> str:
    if not (text := cell_name(cell)):
        raise InputError("the cell is empty. Fill it in, or remove the row.")
    return text
