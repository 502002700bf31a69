"""Logged episodes, replayed row by row in the order in which they were logged."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import isnan
from typing import Any, NamedTuple

from mpe_core.errors import InputError, quoted
from mpe_core.evaluation.paths import Path, Paths
from mpe_core.evaluation.policies import cause
from mpe_core.evaluation.problem import Problem, checked_reward
from mpe_core.evaluation.states import key_of
from mpe_core.importers.names import canonical, name_of, some, value_of
from mpe_core.importers.sheet import Sheet, cell_name, heading, number_reader, positions, read_sheet
from mpe_core.importers.table import flag
from mpe_core.scenario.numbers import parse_number

HEADINGS = {
    "episode": "episode episodeid ep trajectory trajectoryid",
    "state": "state observation obs s",
    "action": "action a",
    "reward": "reward r",
    "done": "done terminated terminal",
    "truncated": "truncated",
    "step": "step timestep t",
}
REQUIRED = ("episode", "state", "action", "reward")

# Headings that are not recognised, by role.
Column = Mapping[str, str] | None


@dataclass(slots=True)
class Row:
    episode: Hashable
    step: int
    state: Any
    key: Hashable
    action: Hashable
    reward: float
    ends: bool
    after: "Row | None" = None


class Log(list[Row]):
    """Rows in the order in which they were logged."""


class Shortage(NamedTuple):
    """So many of a policy's paths got to this state and action, and the log took them no further."""

    state: Hashable
    action: Hashable
    paths: int


def logged_action(action: Any) -> Hashable:
    """A log may spell the action 1 as `1`, `1.0` or `"1"`."""
    return value_of(canonical(name_of(key_of(action))))


def log_sheet(data: bytes | str, column: Column) -> Sheet:
    return read_sheet(data, lambda cells: len(_positions(cells, column).keys() & REQUIRED))


def is_log(sheet: Sheet, column: Column) -> bool:
    """A table of transitions has no column for the episode."""
    return "episode" in _positions(sheet.header, column)


def read_log(source: Any, column: Column = None) -> Log:
    """From a `Sheet`, in which numbers and tuples are read as such, or from a DataFrame."""
    if isinstance(source, Sheet):
        value = cache(lambda cell: value_of(canonical(cell_name(cell))))
        places = _checked_positions(source.header, column)
        at_reward = places.pop("reward")
        records = (
            (
                f"Line {line}",
                {role: value(cells[at]) for role, at in places.items()}
                | {"reward": cells[at_reward].strip()},
            )
            for line, cells in source.rows()
        )
        return _rows(records, number_reader({cells[at_reward] for _, cells in source.rows()}))
    frame = source if "episode" in positions(map(str, source.columns), HEADINGS) else source.reset_index()
    places = _checked_positions(list(map(str, frame.columns)), column)
    columns = [frame.iloc[:, at].tolist() for at in places.values()]
    listed = zip(frame.index, *columns, strict=True)
    return _rows(
        ((f"Row {at}", dict(zip(places, cells, strict=True))) for at, *cells in listed), parse_number
    )


def _positions(header: Sequence[str], column: Column) -> dict[str, int]:
    return positions(header, HEADINGS | {role: heading(title) for role, title in (column or {}).items()})


def _checked_positions(header: Sequence[str], column: Column) -> dict[str, int]:
    found = _positions(header, column)
    if missing := [role for role in REQUIRED if role not in found]:
        raise InputError(
            f"The log has no column {some(missing)}. It needs episode, state, action and reward."
        )
    return found


def _rows(records: Iterable[tuple[str, dict[str, Any]]], number: Callable[[str], float]) -> Log:
    rows = Log()
    latest: dict[Hashable, tuple[Row, Any]] = {}
    flagged, action_of = False, cache(logged_action)
    for place, cells in records:
        try:
            for role in REQUIRED:
                if _is_missing(cells[role]):
                    raise InputError(f"the {role} is missing.")
            episode, state, reward, flagged = (
                cells["episode"],
                cells["state"],
                cells["reward"],
                "done" in cells,
            )
            before, clock = latest.get(episode, (None, None))
            if before and before.ends:
                raise InputError(
                    f"episode {quoted(episode)} goes on after its end. Give each its own number."
                )
            if before and type(clock) is int and cells["step"] != clock + 1:
                raise InputError(
                    f"step {quoted(cells['step'])} follows step {clock}. List every step, in order."
                )
            row = Row(
                episode,
                before.step + 1 if before else 0,
                state,
                key_of(state),
                action_of(key_of(cells["action"])),
                number(reward) if isinstance(reward, str) else checked_reward(reward),
                any(flag(str(cells[role])) for role in ("done", "truncated") if role in cells),
            )
        except (InputError, TypeError, ValueError) as error:
            raise InputError(f"{place} of the log: {cause(error)}") from None
        if before:
            before.after = row
        latest[episode] = row, cells.get("step")
        rows.append(row)
    if not rows:
        raise InputError("The log has no rows.")
    for last, _ in latest.values():
        last.ends = last.ends or not flagged
    return rows


def _is_missing(cell: Any) -> bool:
    """An empty cell, as a CSV file or pandas has it."""
    if isinstance(cell, str):
        return cell in ("", "nan", "NaN")
    return cell is None or (isinstance(cell, float) and isnan(cell)) or type(cell).__name__ == "NAType"


class LogReplay:
    def __init__(self, problem: Problem, rows: list[Row], markov: bool) -> None:
        self.problem, self.rows = problem, rows
        self.data = Paths(problem, markov)
        self._cut_off: list[tuple[Hashable, Hashable, Path]] = []

    def read(self) -> None:
        problem, paths = self.problem, self.data
        running: dict[Hashable, tuple[Any, float]] = {}  # Each episode's place, and its return so far.
        for number, row in enumerate(self.rows):
            if row.step == 0:
                problem.cost += 1
                problem.share_done = number / len(self.rows)
                problem.report()
                place = paths.place(None, 0, row.key)
                started = [paths.start(k) for k in range(problem.n_policies) if paths.has_room(k)]
                paths.arrive(started, place, row.state, 0)
                running[row.episode] = place, 0.0
            if row.step >= problem.horizon:
                continue
            place, total = running.pop(row.episode)
            total += problem.discount**row.step * row.reward
            moved = paths.move(place, row.action, row.reward, row.step)
            if row.ends or row.step + 1 == problem.horizon:
                problem.checked_return(
                    total, f"Episode {quoted(row.episode)} of the log", row.state, row.action
                )
                paths.finish(moved, row.state, row.action)
            elif row.after is None:
                # These paths never end. Giving them another row instead would keep only the endings.
                self._cut_off.extend((row.key, row.action, path) for path in moved)
            else:
                place = paths.place((place, row.action, row.reward), row.step + 1, row.after.key, bool(moved))
                paths.arrive(moved, place, row.after.state, row.step + 1)
                running[row.episode] = place, total

    def shortages(self) -> list[list[Shortage]]:
        """For each policy, where its paths were left. First come the places that widen its interval."""
        counted = [len(self.data.best_prefix(k)[0]) for k in range(self.problem.n_policies)]
        left: list[dict[tuple[Hashable, Hashable], list[int]]] = [{} for _ in counted]
        for key, action, (k, number, _) in chain(self.data.waiting(), self._cut_off):
            counts = left[k].setdefault((key, action), [0, 0])
            counts[0] += number < counted[k]
            counts[1] += 1
        worst_first = (sorted(own.items(), key=lambda entry: entry[1], reverse=True) for own in left)
        return [[Shortage(*pair, paths) for pair, (_, paths) in own] for own in worst_first]
