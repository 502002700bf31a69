"""What the columns of a policy table mean: a policy each, an action each, or a step each."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools, Floats
from mpe_core.errors import InputError, check_known, quoted
from mpe_core.importers.names import counts, is_whole, likeness, some, whole
from mpe_core.importers.policy import Place, PolicyTable, checked_policy, state_and_step
from mpe_core.importers.rounding import sums_to_one
from mpe_core.importers.sheet import is_number, number_reader, positions
from mpe_core.importers.space import Space

LAYOUTS = {
    "columns": "a column for each policy, holding its actions",
    "probabilities": "a column for each action, holding its probabilities",
    "values": "a column for each action, holding its values (a Q-table)",
    "steps": "a column for each step, holding its actions",
}
HEADINGS = {
    "action": "action idaction bestaction optimalaction greedyaction a greedy best policy optimalpolicy pi",
    "probability": "probability prob proba chance pr p",
    "value": "value values qvalue statevalue actionvalue optimalvalue utility return q v",
    "step": "step timestep time stage period t h",
    "name": "policy policyname name agent checkpoint",
}
MOST_CELLS = 2_000_000
# How programs write "this action is not available".
NO_NUMBER = {"", "nan", "na", "n/a", "#n/a", "none", "null", "-", "inf", "-inf"}


class TwoReadings(InputError):
    """The user can mend this by choosing one of `layouts`."""

    layouts: Sequence[str] = ()


@dataclass(frozen=True)
class Grid:
    """A policy's file or array, less its column of states."""

    name: str
    headings: list[str] | None
    places: list[Place]
    rows: list[list[str]]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @cached_property
    def cells(self) -> list[set[str]]:
        """The distinct filled cells of each column."""
        return [set(column) - {""} for column in zip(*self.rows, strict=True)]

    def keeping(self, columns: Sequence[int]) -> "Grid":
        headings = self.headings and [self.headings[at] for at in columns]
        return replace(self, headings=headings, rows=[[row[at] for at in columns] for row in self.rows])


class Reading:
    """Reads grids for one model and horizon. It gathers remarks on what it takes for granted."""

    def __init__(self, space: Space, horizon: int, layout: str | None) -> None:
        if layout is not None:
            check_known("layout", str(layout), LAYOUTS)
        self.space, self.horizon, self.layout = space, horizon, layout
        self.notes: list[tuple[str, str]] = []
        self.action = cache(space.action)

    def note(self, name: str, remark: str) -> None:
        self.notes.append((name, remark))

    def policies(self, grid: Grid) -> dict[str, PolicyTable]:
        if not grid.width:
            raise InputError(f"Policy {quoted(grid.name)} has no column of actions.")
        role = positions(grid.headings or (), HEADINGS)
        repeats = len({place[::2] for place in grid.places}) < len(grid.places)
        if repeats and "name" in role and (role["name"] != role.get("action")):
            return {
                name: p
                for part in self._by_name(grid, role["name"])
                for name, p in self.policies(part).items()
            }
        if repeats and "step" in role and not grid.places[0].step:
            return self.policies(self._with_steps(grid, role["step"]))
        # A layout is for all the files, and one with a row for each state and action has no other reading.
        if "action" in role and (repeats or self.layout not in ("columns", "steps")):
            if "probability" in role and _numeric(grid.cells[role["probability"]]):
                return self._long(grid, role["action"], role["probability"], "probabilities")
            if "value" in role and repeats:
                return self._long(grid, role["action"], role["value"], "values")
        solved = "action" in role and "value" in role and _numeric(grid.cells[role["value"]])
        if solved and self.layout != "columns" and not self._named_by_actions(grid):
            return self._columns(self._without(grid, [role["value"]]))

        layout = self.layout if self.layout and grid.width > 1 else self._layout(grid)
        if layout == "columns":
            return self._columns(grid)
        return {grid.name: self._steps(grid) if layout == "steps" else self.per_action(grid, layout)}

    def are_actions(self, cells: Iterable[str]) -> bool:
        return all(self.action(cell) is not None or cell.startswith("{") for cell in cells)

    def _named_by_actions(self, grid: Grid) -> bool:
        named = sorted(likeness(heading) for heading in grid.headings or ())
        return len(named) > 1 and named == sorted(map(likeness, self.space.actions or ()))

    def _layout(self, grid: Grid) -> str | None:
        """None for a column per action, which the numbers then show to hold probabilities or values."""
        cells, actions = set().union(*grid.cells), self.space.actions
        playable = self.are_actions(cells)
        # With one bad cell among fractions, the message should be about that cell.
        words = (cell for cell in cells if not is_number(cell))
        numeric = _numeric(cells) or (_fractions(cells) and not any(self.are_actions([w]) for w in words))
        one_each = grid.width > 1 and (actions is None or grid.width == len(actions))
        if numeric and (self._named_by_actions(grid) or (one_each and not playable)):
            return None
        if (
            actions
            and len(named := self._named_columns(grid)) in (len(actions), grid.width)
            and len(named) > 1
        ):
            values = set().union(*(grid.cells[at] for at in named))
            if _numeric(values) and not self.are_actions(values):
                return None
        if numeric and not playable and not grid.headings and actions and grid.width > 1:
            stray = min(cell for cell in cells if self.action(cell) is None)
            raise InputError(
                f"Policy {quoted(grid.name)} has {grid.width} columns, and the model has "
                f"{counts(action=len(actions))}. Nor do the columns hold actions: {quoted(stray)} is none."
            )
        layout = "steps" if not grid.headings and grid.width == self.horizon > 1 else "columns"
        if numeric and one_each:
            if _distributions(self._numbers(grid))[self._live(grid)].all():
                raise two_readings(f"Policy {quoted(grid.name)}", layout, "probabilities")
            if not grid.headings or any("." in cell for cell in cells):
                self.note(grid.name, f"read as {LAYOUTS[layout]}. If it is a Q-table, use --layout values.")
        elif layout == "steps":
            self.note(grid.name, f"read as {LAYOUTS[layout]}. For a policy each, use --layout columns.")
        if layout == "columns" and grid.width == self.horizon > 1 and _count_up(grid.headings or ()):
            self.note(grid.name, f"read as {LAYOUTS[layout]}. If the columns are steps, use --layout steps.")
        return layout

    def _columns(self, grid: Grid) -> dict[str, PolicyTable]:
        if grid.headings:
            grid = self._without(grid, self._figures(grid, grid.headings))
        limits.check_size(policies=grid.width)
        numbered = [f"{grid.name} {at + 1}" for at in range(grid.width)] if grid.width > 1 else [grid.name]
        return {
            name: checked_policy(name, zip(grid.places, cells, strict=True), self.space)
            for name, cells in zip(grid.headings or numbered, zip(*grid.rows, strict=True), strict=True)
        }

    def _figures(self, grid: Grid, headings: list[str]) -> list[int]:
        """The columns that a solver writes beside its policy: numbers, of which most are no action."""
        strays = [sum(self.action(cell) is None for cell in cells) for cells in grid.cells]
        # An action that was never tried leaves a column of zeros in a Q-table, which is no policy.
        anchored = any(
            not stray and (cells - {"0", "0.0"} or "action" in positions([title], HEADINGS))
            for stray, cells, title in zip(strays, grid.cells, headings, strict=True)
        )
        return [
            at
            for at, cells in enumerate(grid.cells)
            if anchored
            and _numeric(cells)
            and strays[at]
            and (2 * strays[at] > len(cells) or _fractions(cells))
        ]

    def _without(self, grid: Grid, skipped: Sequence[int]) -> Grid:
        if not skipped:
            return grid
        titles = [(grid.headings or [])[at] for at in skipped]
        self.note(grid.name, f"these columns are skipped: {some(titles)}.")
        return grid.keeping([at for at in range(grid.width) if at not in skipped])

    def _steps(self, grid: Grid) -> PolicyTable:
        if grid.width != self.horizon:
            self.note(grid.name, f"it has {grid.width} steps, and the horizon is {self.horizon}.")
        entries = (
            (place._replace(step=step), cell)
            for place, row in zip(grid.places, grid.rows, strict=True)
            for step, cell in enumerate(row, 1)
        )
        return checked_policy(grid.name, entries, self.space)

    def per_action(self, grid: Grid, layout: str | None) -> PolicyTable:
        grid, actions = self._actions(grid)
        numbers = self._numbers(grid)
        if layout not in ("probabilities", "values"):
            layout = "probabilities" if self._hold_probabilities(grid, numbers) else "values"
        if layout == "values":
            return self._greedy(grid, actions, numbers)
        choices = (
            {action: chance for action, chance in zip(actions, row, strict=True) if chance}
            for row in np.nan_to_num(numbers).tolist()
        )
        return checked_policy(grid.name, zip(grid.places, choices, strict=True), self.space)

    def _hold_probabilities(self, grid: Grid, numbers: Floats) -> bool:
        sound, filled = _distributions(numbers), np.nan_to_num(numbers)
        odd = ~sound & self._live(grid)
        if sound.any():
            # Neither a lost cell nor the zeros of a state that was never visited make a policy greedy.
            odd &= ~(np.isnan(numbers).any(axis=1) & (filled >= 0).all(axis=1) & (filled.sum(axis=1) < 1))
            odd &= filled.any(axis=1) | ~((numbers > 0) & (numbers < 1)).any()
        if odd.any() and sound.mean() > 0.5:
            self.note(grid.name, f"most rows hold probabilities, but {grid.places[odd.argmax()]} does not.")
        return not odd.any()

    def _greedy(self, grid: Grid, actions: list[str], values: Floats) -> PolicyTable:
        if blank := [
            action for action, column in zip(actions, values.T, strict=True) if np.isnan(column).all()
        ]:
            self.note(grid.name, f"these actions have no values, and are never taken: {some(blank)}.")
        costs = self.space.costs and not (values < 0).any()
        for row, offered in zip(values, self._offered(grid), strict=True):
            if offered is not None:
                row[[action not in offered for action in actions]] = np.nan
        values = np.nan_to_num(-values if costs else values, nan=-np.inf)
        best = values.max(axis=1, keepdims=True)
        tied = int((((values == best) & (best > -np.inf)).sum(axis=1) > 1).sum())
        ties = f", and the first of those tied ({counts(state=tied)})" if tied else ""
        aim = "lowest cost" if costs else "highest value"
        self.note(
            grid.name,
            f"read as action values. The policy is greedy: it takes the action with the {aim}{ties}.",
        )
        picks = [
            actions[at] if top > -np.inf else ""
            for at, top in zip(values.argmax(axis=1).tolist(), best[:, 0].tolist(), strict=True)
        ]
        return checked_policy(grid.name, zip(grid.places, picks, strict=True), self.space)

    def _named_columns(self, grid: Grid) -> dict[int, str]:
        """The columns whose headings name an action, as `left`, `Left`, `Q(left)` or `q_left` do."""
        known = {likeness(action): action for action in self.space.actions or ()}
        found = {
            at: self.action(title) or known.get(likeness(title)) or known.get(likeness(_unprefixed(title)))
            for at, title in enumerate(grid.headings or ())
        }
        return {at: action for at, action in found.items() if action}

    def _actions(self, grid: Grid) -> tuple[Grid, list[str]]:
        """The columns of actions, and the action of each: by heading if they all have one, else in order."""
        known, named = self.space.actions, self._named_columns(grid)
        if known is None:
            return grid, grid.headings or list(map(str, range(grid.width)))
        if len(set(named.values())) == len(named) in (grid.width, len(known)):
            return self._without(grid, [at for at in range(grid.width) if at not in named]), [*named.values()]
        misplaced = any(
            not is_whole(action) and action not in known[at : at + 1] for at, action in named.items()
        )
        if grid.width != len(known) or misplaced:
            has = some(grid.headings) if grid.headings else counts(column=grid.width)
            raise InputError(
                f"Policy {quoted(grid.name)} has {has}, and needs a column for each action: {some(known)}."
            )
        if grid.headings:
            pairs = [f"{title} = {action}" for title, action in zip(grid.headings, known, strict=True)]
            self.note(grid.name, f"the columns are taken for the actions in order: {some(pairs)}.")
        elif not all(map(is_whole, known)):
            self.note(grid.name, f"the columns are taken for the actions {some(known)}, in this order.")
        return grid, list(known)

    def _numbers(self, grid: Grid) -> Floats:
        """NaN where there is none."""
        with suppress(ValueError):
            # Many times faster, where a program wrote the numbers.
            plain = np.array(grid.rows, dtype=float)
            return np.where(np.isfinite(plain), plain, np.nan)
        number = cache(number_reader(set().union(*grid.cells)))
        numbers = np.empty((len(grid.rows), grid.width))
        for at, (place, row) in enumerate(zip(grid.places, grid.rows, strict=True)):
            try:
                numbers[at] = [np.nan if cell.lower() in NO_NUMBER else number(cell) for cell in row]
            except InputError as error:
                raise InputError(f"Policy {quoted(grid.name)} at {place}: {error}") from None
        return numbers

    def _offered(self, grid: Grid) -> list[Sequence[str] | None]:
        """The actions of each row's state."""
        offered = []
        for place in grid.places:
            try:
                offered.append(self.space.actions_of(state_and_step(place, self.space)[0]))
            except InputError as error:
                raise InputError(f"Policy {quoted(grid.name)} at {place}: {error}") from None
        return offered

    def _live(self, grid: Grid) -> Bools:
        return np.array([offered != [] for offered in self._offered(grid)])

    def _by_name(self, grid: Grid, column: int) -> list[Grid]:
        rest = grid.keeping([at for at in range(grid.width) if at != column])
        # The column of actions has the same heading for all, so it must not name them.
        alone = rest.width - ("step" in positions(rest.headings or (), HEADINGS)) == 1
        parts: dict[str, Grid] = {}
        for place, row, cells in zip(grid.places, grid.rows, rest.rows, strict=True):
            name = row[column] or grid.name
            titles = [
                name if alone and "step" not in positions([t], HEADINGS) else t for t in rest.headings or ()
            ]
            part = parts.get(name) or parts.setdefault(name, Grid(name, titles, [], []))
            part.places.append(place)
            part.rows.append(cells)
        return list(parts.values())

    def _with_steps(self, grid: Grid, column: int) -> Grid:
        steps = [whole(row[column]) for row in grid.rows]
        for place, step in zip(grid.places, steps, strict=True):
            if not is_whole(step) or int(step) < 0:
                raise InputError(f"Policy {quoted(grid.name)} at {place}: {quoted(step)} is not a step.")
        shift = min(map(int, steps)) == 0
        self.note(grid.name, f"step {1 - shift} is taken for the first.")
        places = [
            place._replace(step=int(step) + shift) for place, step in zip(grid.places, steps, strict=True)
        ]
        return replace(grid.keeping([at for at in range(grid.width) if at != column]), places=places)

    def _long(self, grid: Grid, action: int, number: int, layout: str) -> dict[str, PolicyTable]:
        """From a row for each state and action."""
        self._without(grid, [at for at in range(grid.width) if at not in (action, number)])
        entries = (
            (place, row[action], row[number]) for place, row in zip(grid.places, grid.rows, strict=True)
        )
        return {grid.name: self.pairs(grid.name, entries, "values" if self.layout == "values" else layout)}

    def pairs(self, name: str, entries: Iterable[tuple[Place, str, str]], layout: str | None) -> PolicyTable:
        """From a number for each place and action."""
        rows: dict[tuple[str, int | None], tuple[Place, dict[str, str]]] = {}
        for place, cell, number in entries:
            row = rows.setdefault((self.space.state(place.state), place.step), (place, {}))[1]
            if (action := self.action(cell)) is None or action in row:
                cause = "is listed twice" if action else "is no action"
                raise InputError(f"Policy {quoted(name)} at {place}: {quoted(cell)} {cause}.")
            row[action] = number
        if not rows:
            return checked_policy(name, [], self.space)
        actions = list(self.space.actions or {action: 0 for _, row in rows.values() for action in row})
        limits.require("cells in the policy table", len(rows) * len(actions), 10 * MOST_CELLS)
        cells = [[row.get(action, "") for action in actions] for _, row in rows.values()]
        return self.per_action(Grid(name, actions, [place for place, _ in rows.values()], cells), layout)


def two_readings(subject: str, *layouts: str) -> TwoReadings:
    ways = " or ".join(f"as {LAYOUTS[layout]} (--layout {layout})" for layout in layouts)
    error = TwoReadings(f"{subject} can be read two ways: {ways}. Say which.")
    error.layouts = layouts
    return error


def _numeric(cells: Iterable[str]) -> bool:
    return all(is_number(cell) or cell.lower() in NO_NUMBER for cell in cells)


def _fractions(cells: Iterable[str]) -> bool:
    return any(is_number(cell) and not is_whole(whole(cell.replace(",", "."))) for cell in cells)


def _distributions(numbers: Floats) -> Bools:
    """Whether each row sums to 1 with nothing negative."""
    chances = np.nan_to_num(numbers)
    rows = np.repeat(np.arange(len(chances)), chances.shape[1])
    return sums_to_one(rows, chances.ravel()) & (chances >= 0).all(axis=1)


def _unprefixed(title: str) -> str:
    return re.sub(r"(?i)^(q|p|pi|prob|value|action|a)(?![a-z])[\W_]*(s\s*[,|])?", "", title).strip(" )]")


def _count_up(headings: Sequence[str]) -> bool:
    """Whether they are numbered as steps are: 0, 1, 2, or `t1`, `t2`, or `step 1`, `step 2`."""
    return bool(headings) and all(re.fullmatch(r"(?i)(t|h|step|stage|time)?[\W_]*\d+", h) for h in headings)
