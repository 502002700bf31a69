"""A policy from a number for each state and action: probabilities, or the values of a Q-table."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools
from mpe_core.errors import quoted
from mpe_core.importers.grid import MOST_CELLS, Grid
from mpe_core.importers.names import counts, is_whole, likeness, some
from mpe_core.importers.policy import Place, PolicyTable
from mpe_core.importers.rounding import sums_to_one

_PREFIX = re.compile(r"(?i)^(q|p|pi|prob|value|action|a)(?![a-z])[\W_]*(s\s*[,|])?")


def from_columns(grid: Grid, layout: str | None) -> PolicyTable:
    """From a column for each action. Unless the layout says what the numbers are, they show it."""
    grid = _headed_by_actions(grid)
    if layout == "values" or (layout != "probabilities" and not _hold_probabilities(grid)):
        return _greedy(grid)
    return grid.choosing(
        {action: chance for action, chance in zip(grid.headings, row, strict=True) if chance}
        for row in np.nan_to_num(grid.numbers).tolist()
    )


def from_pairs(grid: Grid, entries: Iterable[tuple[Place, str, str]], layout: str | None) -> PolicyTable:
    """From a number for each place and action."""
    rows: dict[tuple[str, int | None], tuple[Place, dict[str, str]]] = {}
    for place, cell, number in entries:
        row = rows.setdefault((grid.space.state(place.state), place.step), (place, {}))[1]
        if (action := grid.space.action(cell)) is None or action in row:
            raise grid.refusal(f"at {place}: {quoted(cell)} is {'listed twice' if action else 'no action'}.")
        row[action] = number
    if not rows:
        return PolicyTable({}, grid.space.forced)
    actions = list(grid.space.actions or {action: 0 for _, row in rows.values() for action in row})
    limits.require("cells in the policy table", len(rows) * len(actions), 10 * MOST_CELLS)
    cells = ([row.get(action, "") for action in actions] for _, row in rows.values())
    return from_columns(grid.filled(actions, [place for place, _ in rows.values()], cells), layout)


def named_actions(grid: Grid) -> dict[int, str]:
    """The columns whose headings name an action, as `left`, `Left`, `Q(left)` or `q_left` do."""
    known = {likeness(action): action for action in grid.space.actions or ()}
    found = (
        grid.space.action(title)
        or known.get(likeness(title))
        or known.get(likeness(_PREFIX.sub("", title).strip(" )]")))
        for title in grid.headings
    )
    return {at: action for at, action in enumerate(found) if action}


def distributions(grid: Grid) -> tuple[Bools, Bools]:
    """The rows that sum to 1 with nothing negative, and those that do not, although the episode goes on."""
    chances = np.nan_to_num(grid.numbers)
    rows = np.repeat(np.arange(len(chances)), grid.width)
    sound = sums_to_one(rows, chances.ravel()) & (chances >= 0).all(axis=1)
    return sound, ~sound & [offered != [] for offered in grid.offered]


def _headed_by_actions(grid: Grid) -> Grid:
    """The columns of actions, each under its action: by heading if they all have one, else in order."""
    known, named = grid.space.actions, named_actions(grid)
    if known is None:
        return replace(grid, headings=grid.headings or list(map(str, range(grid.width))))
    if len(set(named.values())) == len(named) in (grid.width, len(known)):
        return replace(grid.skipping(grid.others(*named)), headings=list(named.values()))
    misplaced = any(not is_whole(action) and action not in known[at : at + 1] for at, action in named.items())
    if grid.width != len(known) or misplaced:
        has = some(grid.headings) or counts(column=grid.width)
        raise grid.refusal(f"has {has}, and needs a column for each action: {some(known)}.")
    if grid.headings:
        pairs = [f"{title} = {action}" for title, action in zip(grid.headings, known, strict=True)]
        grid.note(f"the columns are taken for the actions in order: {some(pairs)}.")
    elif not all(map(is_whole, known)):
        grid.note(f"the columns are taken for the actions {some(known)}, in this order.")
    return replace(grid, headings=known)


def _hold_probabilities(grid: Grid) -> bool:
    (sound, odd), filled = distributions(grid), np.nan_to_num(grid.numbers)
    if sound.any():
        # Neither a lost cell nor the zeros of a state that was never visited make a policy greedy.
        odd &= ~(np.isnan(grid.numbers).any(axis=1) & (filled >= 0).all(axis=1) & (filled.sum(axis=1) < 1))
        odd &= filled.any(axis=1) | ~((filled > 0) & (filled < 1)).any()
    if odd.any() and sound.mean() > 0.5:
        grid.note(f"most rows hold probabilities, but {grid.places[int(odd.argmax())]} does not.")
    return not odd.any()


def _greedy(grid: Grid) -> PolicyTable:
    actions, values = grid.headings, grid.numbers
    if blank := [actions[at] for at in np.flatnonzero(np.isnan(values).all(axis=0)).tolist()]:
        grid.note(f"these actions have no values, and are never taken: {some(blank)}.")
    costs = grid.space.costs and not (values < 0).any()
    open_to = ~np.isnan(values) & [[own is None or a in own for a in actions] for own in grid.offered]
    values = np.where(open_to, -values if costs else values, -np.inf)
    best = open_to & (values == values.max(axis=1, keepdims=True))
    tied = int((best.sum(axis=1) > 1).sum())
    ties = f", and the first of those tied ({counts(state=tied)})" if tied else ""
    aim = "lowest cost" if costs else "highest value"
    grid.note(f"read as action values. The policy is greedy: it takes the action with the {aim}{ties}.")
    return grid.choosing(actions[row.index(True)] if True in row else "" for row in best.tolist())
