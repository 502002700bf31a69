"""Gridworlds: Gymnasium's two slippery lakes, Sutton and Barto's cliff, and a small map to paint over."""

from dataclasses import replace
from functools import cache

import numpy as np
from msgspec import structs

from mpe_core import limits
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.grid import GOAL, Grid, plan_of

LAKE = Grid(("SFFF", "FHFH", "FFFH", "HFFG"), horizon=20, slip="2/3")
LARGE_LAKE = Grid(
    ("SFFFFFFF", "FFFFFFFF", "FFFHFFFF", "FFFFFHFF", "FFFHFFFF", "FHHFFFHF", "FHFFHFHF", "FFFHFFFG"),
    horizon=30,
    slip="2/3",
)
CLIFF_WALK = Grid((*["F" * 12] * 3, "S" + "C" * 10 + "G"), horizon=24, step=-1, goal=-1, fall=-100)

# These plans head away from the nearest hole, which is right when time is no object.
_CAREFUL = plan_of("←↑↑↑", "←H←H", "↑↓←H", "H→↓G")
_CAREFUL_ON_LARGE = plan_of(
    "↑→→→→→→→", "↑↑↑↑↑→→↓", "↑↑←H→↑→↓", "↑↑↑↓←H→→", "←↑←H→↓↑→", "←HH↓↑←H→", "←H↓←H←H→", "←↓←H↓→↓G"
)


def frozen_lake(K: int, H: int, seed: int) -> Scenario:
    return _lake(structs.replace(LAKE, horizon=H), _CAREFUL, K, seed)


def large_lake(K: int, H: int, seed: int) -> Scenario:
    return _lake(structs.replace(LARGE_LAKE, horizon=H), _CAREFUL_ON_LARGE, K, seed)


def cliff(slip: float, H: int) -> Scenario:
    """Example 6.6 of Sutton and Barto's Reinforcement Learning (second edition), when `slip` is 0."""

    def walk(early: int, late: int) -> dict[int, int]:
        """Keep to one row in the left half and to another in the right half, then go down to the goal."""
        wanted = [early] * 6 + [late] * 5 + [3]
        return plan_of(*("→↓↑"[np.sign(aim - row)] for row in range(4) for aim in wanted))

    rows = {"safe": (0, 0), "wary": (0, 1), "middle": (1, 1), "bold": (1, 2), "daring": (2, 2)}
    grid = structs.replace(CLIFF_WALK, slip=slip, horizon=H)
    return grid.scenario({name: walk(*own) for name, own in rows.items()})


def blank_grid() -> Scenario:
    """A small map to paint over, with a policy for each way round its wall."""
    grid = Grid(("SFFFF", "FF#FF", "FFFHF", "FFFFG"), horizon=12, slip=0.2)
    plans = {
        "top": plan_of("→→→→↓", "↑↑#→↓", "↑↑↓H↓", "→→→→G"),
        "bottom": plan_of("↓↓→→↓", "↓↓#→↓", "↓↓↓H↓", "→→→→G"),
    }
    return replace(grid.scenario(plans), title="My grid")


def _lake(grid: Grid, careful: dict[int, int], count: int, seed: int) -> Scenario:
    """The careful plan, then variations that can reach the goal and differ on cells that they visit."""
    limits.check_size(policies=count, pairs=grid.horizon * len(careful) * 4)
    goal = grid.tiles.index(GOAL)

    @cache
    def reached(cell: int, action: int) -> set[int]:
        return {move.to for move in grid.moves(cell, action)}

    def visited_by(plan: dict[int, int]) -> frozenset[tuple[int, int]]:
        cells = newest = {grid.start}
        for _ in range(min(grid.horizon - 1, len(plan))):
            newest = {to for cell in newest for to in reached(cell, plan[cell]) if to in plan} - cells
            cells = cells | newest
        return frozenset((cell, plan[cell]) for cell in cells)

    rng = np.random.default_rng(seed)
    plans = {visited_by(careful): careful}
    misses = 0
    while len(plans) < count:
        changed = rng.choice(list(careful), min(2 + misses // 20, len(careful)), replace=False)
        plan = careful | {int(cell): int(rng.integers(4)) for cell in changed}
        visited = visited_by(plan)
        if visited in plans or not any(goal in reached(*move) for move in visited):
            misses += 1
        else:
            plans[visited], misses = plan, misses * 9 // 10
    return grid.scenario({f"π{k}": plan for k, plan in enumerate(plans.values(), 1)})
