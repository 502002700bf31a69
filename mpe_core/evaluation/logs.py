"""Logged episodes, replayed row by row in the order in which they were logged."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import isnan
from typing import Any, NamedTuple

from mpe_core.arrays import Floats
from mpe_core.errors import InputError, check_known, quoted
from mpe_core.evaluation.paths import Path, Paths
from mpe_core.evaluation.policies import cause
from mpe_core.evaluation.problem import Account, Problem, checked_reward
from mpe_core.evaluation.states import key_of
from mpe_core.importers import warn
from mpe_core.importers.names import canonical, name_of, skeleton, some, value_of
from mpe_core.importers.sheet import cell_name, heading, number_reader, positions, read_sheet
from mpe_core.importers.table import flag
from mpe_core.intervals import Estimate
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
Column = Mapping[str, str]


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


def log_in(text: str, column: Column) -> Log | None:
    """Numbers and tuples are read as such. A table with no column for the episode is no log."""
    sheet = read_sheet(text, lambda cells: len(_positions(cells, column).keys() & REQUIRED))
    if "episode" not in (found := _positions(sheet.header, column)).keys() | column.keys():
        return None
    _check_roles(column)
    value = cache(lambda cell: value_of(canonical(cell_name(cell))))
    readers = [(at, str.strip if role == "reward" else value) for role, at in found.items()]
    records = ((line, *[read(cells[at]) for at, read in readers]) for line, cells in sheet.rows())
    rewards = {cells[found["reward"]] for _, cells in sheet.rows()} if "reward" in found else ()
    return _rows("Line", list(found), records, number_reader(rewards))


def read_log(frame: Any, column: Column) -> Log:
    """From a DataFrame, whose index may hold the episodes."""
    _check_roles(column)
    frame = frame if "episode" in _positions(frame.columns, column) else frame.reset_index()
    found = _positions(frame.columns, column)
    records = zip(frame.index, *(frame.iloc[:, at].tolist() for at in found.values()), strict=True)
    return _rows("Row", list(found), records, parse_number)


def _positions(header: Iterable[object], column: Column) -> dict[str, int]:
    return positions(map(str, header), HEADINGS | {role: heading(title) for role, title in column.items()})


def _check_roles(column: Column) -> None:
    for role in column:
        check_known("role", role, HEADINGS)


def _rows(
    unit: str, roles: list[str], records: Iterable[Sequence[Any]], number: Callable[[str], float]
) -> Log:
    """A record is its label, and then a cell for each role in the order of `HEADINGS`."""
    if missing := [role for role in REQUIRED if role not in roles]:
        raise InputError(
            f"The log has no column {some(missing)}. It needs episode, state, action and reward. "
            f"If it has another heading, name it with --column {missing[0]}=HEADING."
        )
    rows, action_of, timed = Log(), cache(logged_action), "step" in roles
    latest: dict[Hashable, tuple[Row, Any]] = {}
    for label, episode, state, action, reward, *marks in records:
        try:
            if True in (empty := list(map(_is_missing, (episode, state, action, reward)))):
                raise InputError(f"the {REQUIRED[empty.index(True)]} is missing.")
            now, (before, clock) = marks.pop() if timed else None, latest.get(episode, (None, None))
            if before and before.ends:
                raise InputError(
                    f"episode {quoted(episode)} goes on after its end. Give each its own number."
                )
            if type(clock) is int and now != clock + 1:
                raise InputError(f"step {quoted(now)} follows step {clock}. List every step, in order.")
            reward = number(reward) if isinstance(reward, str) else checked_reward(reward)
            step, ends = before.step + 1 if before else 0, any(map(flag, map(str, marks)))
            row = Row(episode, step, state, key_of(state), action_of(key_of(action)), reward, ends)
        except (TypeError, ValueError) as error:
            raise InputError(f"{unit} {label} of the log: {cause(error)}") from None
        if before:
            before.after = row
        latest[episode] = row, now
        rows.append(row)
    if not rows:
        raise InputError("The log has no rows.")
    for last, _ in latest.values():
        last.ends |= "done" not in roles
    return rows


def _is_missing(cell: Any) -> bool:
    """An empty cell, as a CSV file or pandas has it."""
    if isinstance(cell, str):
        return cell in ("", "nan", "NaN")
    return cell is None or (isinstance(cell, float) and isnan(cell)) or type(cell).__name__ == "NAType"


def _look_alikes(actions: Iterable[Hashable]) -> Iterator[str]:
    """A policy cannot use the rows that spell its action in another way, which only widens its interval."""
    first: dict[str, str] = {}
    for name in map(name_of, dict.fromkeys(actions)):
        if (other := first.setdefault(skeleton(name), name)) != name:
            yield (
                f"The actions {quoted(other)} and {quoted(name)} count as two. "
                "If they are one, spell it alike in the log and the policies."
            )


class LogReplay:
    def __init__(self, problem: Problem, rows: Log) -> None:
        self.problem, self.rows, self.data = problem, rows, Paths(problem)
        self.estimate = self.data.estimate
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
                owner = f"Episode {quoted(row.episode)} of the log"
                problem.checked_return(total, owner, row.state, row.action)
                paths.finish(moved, row.state, row.action)
            elif row.after is None:
                # These paths never end. Giving them another row instead would keep only the endings.
                self._cut_off.extend((row.key, row.action, path) for path in moved)
            else:
                place = paths.place((place, row.action, row.reward), row.step + 1, row.after.key, bool(moved))
                paths.arrive(moved, place, row.after.state, row.step + 1)
                running[row.episode] = place, total

    def account(self, found: Estimate, stopped: str) -> Account:
        episodes, matching = self.data.usage(found)
        markov = None if self.problem.markov or stopped else self._half_width_if_markov()
        ran_out = self._shortages()
        wanted = [shortage.action for own in ran_out.values() for shortage in own]
        warn(_look_alikes([row.action for row in self.rows] + wanted), depth=5)
        return episodes, matching.sum(), {"ran_out": ran_out, "markov_half_width": markov}

    def _half_width_if_markov(self) -> Floats | None:
        promised = copy(self.problem)
        promised.markov, promised.progress = True, None
        again = LogReplay(promised, self.rows)
        # If the promise would be false, paths that are pieced together may leave the range or a table.
        with suppress(InputError, KeyboardInterrupt):
            again.read()
            return again.estimate().half_width
        return None

    def _shortages(self) -> dict[str, list[Shortage]]:
        """For each policy, where its paths were left. First come the places that widen its interval."""
        counted = [len(self.data.best_prefix(k)[0]) for k in range(self.problem.n_policies)]
        left: list[dict[tuple[Hashable, Hashable], list[int]]] = [{} for _ in counted]
        for key, action, (k, number, _) in chain(self.data.waiting(), self._cut_off):
            counts = left[k].setdefault((key, action), [0, 0])
            counts[0] += number < counted[k]
            counts[1] += 1
        return {
            policy.name: [Shortage(*at, own[at][1]) for at in sorted(own, key=own.__getitem__, reverse=True)]
            for policy, own in zip(self.problem.policies, left, strict=True)
        }
