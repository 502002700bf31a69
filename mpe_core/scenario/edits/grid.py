"""Edits of a map. Each makes the MDP anew from the changed map, and keeps the policies' arrows in place."""

from dataclasses import replace
from typing import Any, Literal

import msgspec

from mpe_core import limits
from mpe_core.errors import InputError, quoted
from mpe_core.scenario.document import Policy, Scenario
from mpe_core.scenario.edits.base import Change, Edit, Index, Typed, without
from mpe_core.scenario.edits.chances import SHARING, typed_chance, typed_reward
from mpe_core.scenario.grid import FLOOR, LONGEST_SIDE, START, Grid, place_of, placed
from mpe_core.scenario.layout import POSITIONS
from mpe_core.scenario.numbers import parse_number


class Paint(Edit, frozen=True):
    """Give these cells, each a row and a column, one tile. The start moves to the last of them."""

    cells: list[tuple[Index, Index]]
    tile: Literal["S", "F", "#", "H", "C", "G"]

    def on(self, scenario: Scenario) -> Change:
        grid = _grid_of(scenario)
        moved = self.tile == START
        rows = [list(row.replace(START, FLOOR) if moved else row) for row in grid.rows]
        # A stroke passes over the start, but a click on it is refused with the reason.
        spared = START * (len(self.cells) > 1)
        for row, column in self.cells[-1:] if moved else self.cells:
            if row >= len(rows) or column >= grid.width:
                raise InputError(f"The map has no cell in row {row + 1}, column {column + 1}.")
            if rows[row][column] != spared:
                rows[row][column] = self.tile
        return _remade(scenario, grid, rows=tuple(map("".join, rows)))


class SetGrid(Edit, frozen=True):
    """One typed number of the map. Rows come and go at the bottom, and columns at the right."""

    field: Literal["height", "width", "horizon", "slip", "step", "goal", "fall"]
    text: Typed

    def on(self, scenario: Scenario) -> Change:
        grid = _grid_of(scenario)
        if self.field == "slip":
            return _remade(scenario, grid, slip=typed_chance(self.text) or 0)
        if self.field in ("step", "goal", "fall"):
            return _remade(scenario, grid, **{self.field: typed_reward(self.text)})
        count, most = parse_number(self.text), limits.LAYERS if self.field == "horizon" else LONGEST_SIDE
        if count != int(count) or not 1 <= count <= most:
            raise InputError(f"The {self.field} is a whole number from 1 to {most}, not {quoted(self.text)}.")
        if self.field == "horizon":
            return _remade(scenario, grid, horizon=int(count))
        height, width = (int(count), grid.width) if self.field == "height" else (len(grid.rows), int(count))
        rows = [*grid.rows, *[""] * height][:height]
        return _remade(scenario, grid, rows=tuple(row.ljust(width, FLOOR)[:width] for row in rows))


def _grid_of(scenario: Scenario) -> Grid:
    if (found := placed(scenario)) is None:
        raise InputError("This MDP has no map that fits it, so it cannot be painted.")
    return found.grid


def _remade(scenario: Scenario, before: Grid, **changes: Any) -> Change:
    """A new state takes the choice of its cell's nearest step. In a cell that is new, policies go right."""
    grid = Grid(**msgspec.structs.asdict(before) | changes)
    if grid == before:
        return Change(scenario)
    layers = grid.layers()
    limits.check_size(policies=len(scenario.policies), pairs=4 * sum(map(len, layers)))
    known: dict[tuple[int, int], dict[int, str]] = {}
    for _, state, actions in scenario.states():
        if len(actions) > 1:
            cell, step = place_of(state)
            known.setdefault(divmod(cell, before.width), {})[step] = state

    def source(state: str) -> str:
        cell, step = place_of(state)
        steps = known.get(divmod(cell, grid.width), {0: ""})
        return steps.get(step) or steps[min(steps, key=lambda other: abs(other - step))]

    sources = {state: source(state) for layer in layers for state in layer}
    policies: dict[str, Policy] = {
        name: {state: policy.get(old, grid.actions[2]) for state, old in sources.items()}
        for name, policy in scenario.policies.items()
    }
    view = without(scenario.view, [POSITIONS, SHARING]) | grid.view()
    return Change(replace(scenario, layers=layers, policies=policies, view=view, example=""))
