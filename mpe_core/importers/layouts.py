"""What the columns of a policy table mean: a policy each, an action each, or a step each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, filterfalse

from mpe_core import limits
from mpe_core.errors import InputError, quoted
from mpe_core.importers.action_columns import distributions, from_columns, from_pairs, named_actions
from mpe_core.importers.grid import Grid, is_numeric
from mpe_core.importers.names import counts, is_whole, likeness, whole
from mpe_core.importers.policy import Place, Policies, PolicyTable
from mpe_core.importers.sheet import is_number, positions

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
# Headings that count as steps do: 0, 1, 2, or `t1`, `t2`, or `step 1`, `step 2`.
_STEP = re.compile(r"(?i)(t|h|step|stage|time)?[\W_]*\d+")


class TwoReadings(InputError):
    """The user can mend this by choosing one of `layouts`."""

    layouts: Sequence[str] = ()


def policies_in(grid: Grid) -> Policies:
    if not grid.width:
        raise grid.refusal("has no column of actions.")
    role = positions(grid.headings, HEADINGS)
    repeats = bool(role) and len({(place.state, place.step) for place in grid.places}) < len(grid.places)
    if repeats and "name" in role and role["name"] != role.get("action"):
        return {name: one for part in _by_name(grid, role["name"]) for name, one in policies_in(part).items()}
    if repeats and "step" in role and not grid.places[0].step:
        return policies_in(_with_steps(grid, role["step"]))
    numeric = {name for name, at in role.items() if all(map(is_numeric, grid.cells[at]))}
    # A layout is for all the files, and one with a row for each state and action has no other reading.
    if "action" in role and (repeats or grid.layout not in ("columns", "steps")):
        if "probability" in numeric:
            return _by_pair(grid, role["action"], role["probability"], "probabilities")
        if "value" in role and repeats:
            return _by_pair(grid, role["action"], role["value"], "values")
    if "action" in role and "value" in numeric and grid.layout != "columns" and not _named_by_actions(grid):
        return _by_policy(grid.skipping([role["value"]]))

    layout = grid.layout if grid.layout and grid.width > 1 else _layout(grid)
    if layout == "columns":
        return _by_policy(grid)
    return {grid.name: _by_step(grid) if layout == "steps" else from_columns(grid, layout)}


def _named_by_actions(grid: Grid) -> bool:
    named = sorted(map(likeness, grid.headings))
    return len(named) > 1 and named == sorted(map(likeness, grid.space.actions or ()))


def _layout(grid: Grid) -> str | None:
    """None for a column per action, which the numbers then show to hold probabilities or values."""
    space, actions, cells = grid.space, grid.space.actions, set().union(*grid.cells)
    playable = all(map(space.is_choice, cells))
    numeric = grid.plain_numbers is not None or all(map(is_numeric, cells))
    # With one bad cell among fractions, the message should be about that cell.
    numeric = numeric or (_fractions(cells) and not any(map(space.is_choice, filterfalse(is_number, cells))))
    one_each = grid.width > 1 and (actions is None or grid.width == len(actions))
    if numeric and (_named_by_actions(grid) or (one_each and not playable)):
        return None
    if actions and 1 < len(named := named_actions(grid)) in (len(actions), grid.width):
        values = set().union(*(grid.cells[at] for at in named))
        if all(map(is_numeric, values)) and not all(map(space.is_choice, values)):
            return None
    if numeric and not playable and not grid.headings and actions and grid.width > 1:
        raise grid.refusal(
            f"has {grid.width} columns, and the model has {counts(action=len(actions))}. "
            f"Nor do the columns hold actions: {quoted(min(filterfalse(space.action, cells)))} is none."
        )
    layout = "steps" if not grid.headings and grid.width == grid.horizon > 1 else "columns"
    if numeric and one_each:
        if not distributions(grid)[1].any():
            ways = " or ".join(f"as {LAYOUTS[way]} (--layout {way})" for way in (layout, "probabilities"))
            error = TwoReadings(f"Policy {quoted(grid.name)} can be read two ways: {ways}. Say which.")
            error.layouts = layout, "probabilities"
            raise error
        if not grid.headings or any("." in cell for cell in cells):
            grid.note(f"read as {LAYOUTS[layout]}. If it is a Q-table, use --layout values.")
    elif layout == "steps":
        grid.note(f"read as {LAYOUTS[layout]}. For a policy each, use --layout columns.")
    if len(grid.headings) == grid.horizon > 1 and all(map(_STEP.fullmatch, grid.headings)):
        grid.note(f"read as {LAYOUTS[layout]}. If the columns are steps, use --layout steps.")
    return layout


def _by_policy(grid: Grid) -> Policies:
    grid = grid.skipping(_figures(grid)) if grid.headings else grid
    limits.check_size(policies=grid.width)
    numbered = [f"{grid.name} {at + 1}" for at in range(grid.width)] if grid.width > 1 else [grid.name]
    names = grid.headings or numbered
    return {name: grid.named(name).choosing(cells) for name, cells in zip(names, grid.columns, strict=True)}


def _figures(grid: Grid) -> list[int]:
    """The columns that a solver writes beside its policy: numbers, of which most are no action."""
    anchored, figures = False, []
    for at, (title, cells) in enumerate(zip(grid.headings, grid.cells, strict=True)):
        strays = sum(grid.space.action(cell) is None for cell in cells)
        # An action that was never tried leaves a column of zeros in a Q-table, which is no policy.
        if not strays and (cells - {"0", "0.0"} or "action" in positions([title], HEADINGS)):
            anchored = True
        if strays and all(map(is_numeric, cells)) and (2 * strays > len(cells) or _fractions(cells)):
            figures.append(at)
    return figures if anchored else []


def _fractions(cells: Iterable[str]) -> bool:
    return any(is_number(cell) and not is_whole(whole(cell.replace(",", "."))) for cell in cells)


def _by_step(grid: Grid) -> PolicyTable:
    if grid.width != grid.horizon:
        grid.note(f"it has {grid.width} steps, and the horizon is {grid.horizon}.")
    places = [Place(state, line, step + 1) for state, line, _ in grid.places for step in range(grid.width)]
    return replace(grid, places=places).choosing(chain.from_iterable(zip(*grid.columns, strict=True)))


def _by_pair(grid: Grid, action: int, number: int, layout: str) -> Policies:
    """From a row for each state and action."""
    grid.skipping(grid.others(action, number))
    entries = zip(grid.places, grid.columns[action], grid.columns[number], strict=True)
    return {grid.name: from_pairs(grid, entries, "values" if grid.layout == "values" else layout)}


def _by_name(grid: Grid, column: int) -> Iterator[Grid]:
    rest = grid.keeping(grid.others(column))
    steps = [title for title in rest.headings if "step" in positions([title], HEADINGS)]
    parts: dict[str, list[int]] = {}
    for row, name in enumerate(grid.columns[column]):
        parts.setdefault(name or grid.name, []).append(row)
    for name, rows in parts.items():
        # The column of actions has the same heading for all, so it must not name them.
        alone = rest.width - bool(steps) == 1
        titles = [name if alone and title not in steps else title for title in rest.headings]
        cells = ([own[row] for own in rest.columns] for row in rows)
        yield grid.named(name).filled(titles, [grid.places[row] for row in rows], cells)


def _with_steps(grid: Grid, column: int) -> Grid:
    steps = list(zip(grid.places, map(whole, grid.columns[column]), strict=True))
    for place, step in steps:
        if not is_whole(step) or int(step) < 0:
            raise grid.refusal(f"at {place}: {quoted(step)} is not a step.")
    shift = any(int(step) == 0 for _, step in steps)
    grid.note(f"step {1 - shift} is taken for the first.")
    places = [Place(state, line, int(step) + shift) for (state, line, _), step in steps]
    return replace(grid.keeping(grid.others(column)), places=places)
