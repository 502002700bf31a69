"""Finds the map of an imported lake or cliff. A guess is kept only if the whole MDP agrees with it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from msgspec import structs

from mpe_core.errors import InputError
from mpe_core.examples.grids import CLIFF_WALK, LAKE, LARGE_LAKE
from mpe_core.importers.mdp import Mdp
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.grid import DIRECTIONS, FLOOR, START, Grid, place_of, placed

# Each with Gymnasium's numbers for left, down, right and up.
_KNOWN = ((LAKE, "0123"), (LARGE_LAKE, "0123"), (CLIFF_WALK, "3210"))


def with_map(scenario: Scenario, mdp: Mdp, horizon: int, discount: float) -> Scenario:
    """The unrolled scenario, with a map in its view if one fits."""
    # A start that is no cell, or a map that is too large, means no map.
    with suppress(ValueError, InputError):
        start, _ = place_of(next(iter(scenario.layers[0])))
        for grid in _guesses(mdp, start):
            mapped = replace(scenario, view=structs.replace(grid, horizon=horizon, discount=discount).view())
            if placed(mapped):
                return mapped
    return scenario


def _guesses(mdp: Mdp, start: int) -> Iterator[Grid]:
    rarest = Fraction(mdp.probability.min()).limit_denominator(10**6)
    for known, numbers in [(Grid(mdp.rows, 1), "0123")] if mdp.rows else _KNOWN:
        if len(known.tiles) != len(mdp.state_names) or len(mdp.action_order) != len(DIRECTIONS):
            continue
        tiles = known.tiles.replace(START, FLOOR)
        tiles = tiles[:start] + START + tiles[start + 1 :]
        rows = tuple(tiles[first : first + known.width] for first in range(0, len(tiles), known.width))
        actions = DIRECTIONS if DIRECTIONS[0] in mdp.action_order else tuple(numbers)
        # The rarest outcome is a slip to one side, or else the intended move.
        for slip in (min(2 * rarest, 1), 1 - rarest):
            yield structs.replace(known, rows=rows, actions=actions, slip=str(slip))
