"""A scenario's map as the browser takes it. `web/map/types.js` describes the result."""

from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from mpe_core.scenario.document import Scenario
from mpe_core.scenario.grid import chance_of, map_key, placed, saved_chance


@cached(LRUCache(8), map_key, Lock())
def map_data(scenario: Scenario) -> dict[str, Any] | None:
    """None unless the scenario has a map that is true of it. Nobody may change the result."""
    if (found := placed(scenario)) is None:
        return None
    grid, moves = found
    outcomes = [
        [
            [
                {"p": str(saved_chance(chance_of(own))), "ways": [(move.direction, move.to) for move in own]}
                for own in moves.get((cell, action), [])
            ]
            for action in range(len(grid.actions))
        ]
        for cell in range(len(grid.tiles))
    ]
    rules = {name: getattr(grid, name) for name in ("horizon", "slip", "step", "goal", "fall")}
    size = {"width": grid.width, "height": len(grid.rows)}
    return {"tiles": grid.tiles, "actions": list(grid.actions), "outcomes": outcomes, **size, **rules}
