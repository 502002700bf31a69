"""Gridworlds: a map, the layered MDP that it stands for, and whether a scenario is still that MDP.

Cells are numbered row by row from 0, and state `6@3` is cell 6 at step 3. A scenario keeps its map in
`view["grid"]`. Any other edit may make that map untrue, so it is shown only after `placed` has checked it.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import starmap
from operator import add
from threading import Lock
from typing import Annotated, Any, NamedTuple

import msgspec
from cachetools import LRUCache, cached

from mpe_core import limits
from mpe_core.cache import lru_by_size
from mpe_core.errors import InputError
from mpe_core.scenario.document import Chance, Layer, Outcome, Scenario, ending
from mpe_core.scenario.numbers import chance_value

VIEW_KEY = "grid"
LONGEST_SIDE = 32
# Gymnasium's letters, with one for a wall and one for a cliff.
START, FLOOR, WALL, HOLE, CLIFF, GOAL = "SF#HCG"
DIRECTIONS = ("left", "down", "right", "up")
_SHIFTS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_ARROWS = "←↓→↑"

Reward = (
    Annotated[int, msgspec.Meta(gt=-(10**15), lt=10**15)]
    | Annotated[float, msgspec.Meta(ge=-limits.REWARD, le=limits.REWARD)]
)


class Move(NamedTuple):
    """One way that an action can turn out: the direction really taken, and the cell where it ends."""

    direction: int
    to: int
    p: Fraction
    reward: float


class Grid(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A map and its rules.

    Attributes
    ----------
    rows : tuple of str
        A letter for each cell: S the start, F floor, # a wall, H a hole, C a cliff and G a goal. Holes and
        goals end the episode. A cliff sends the walker back to the start. Walls and edges stop a move.
    horizon : int
        The number of steps.
    slip : number, or a fraction as text
        The probability that a move goes sideways, half of it to each side.
    step, goal, fall : number
        The reward of an ordinary move, of a move onto a goal, and of a move into a hole or off a cliff.
    discount : float
        Each step's rewards are this share of the last step's.
    actions : tuple of str
        The names of the actions that go left, down, right and up.

    Examples
    --------
    >>> Grid(("SFG",), horizon=2).layers()[1]["1@2"]["right"]
    (Outcome(to=None, p=1, reward=1),)
    """

    rows: tuple[str, ...]
    horizon: Annotated[int, msgspec.Meta(ge=1, le=limits.LAYERS)]
    slip: Chance = 0
    step: Reward = 0
    goal: Reward = 1
    fall: Reward = 0
    discount: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0
    actions: tuple[str, str, str, str] = DIRECTIONS

    def __post_init__(self) -> None:
        if not (self.rows and max(len(self.rows), self.width) <= LONGEST_SIDE):
            raise InputError(f"A map has 1 to {LONGEST_SIDE} rows and columns.")
        if any(len(row) != self.width or row.strip("SF#HCG") for row in self.rows):
            raise InputError("A map's rows are equally long, and made of the letters S, F, #, H, C and G.")
        if self.tiles.count(START) != 1:
            raise InputError("A map needs its one start. Move the start first.")
        if not 0 <= chance_value(self.slip) <= 1 or len(set(self.actions)) < len(DIRECTIONS):
            raise InputError("A map needs a slip between 0 and 1, and four different actions.")

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def tiles(self) -> str:
        return "".join(self.rows)

    @property
    def start(self) -> int:
        return self.tiles.index(START)

    def view(self) -> dict[str, Any]:
        """What a scenario's `view` holds of this map."""
        return {VIEW_KEY: msgspec.json.decode(msgspec.json.encode(self))}

    def moves(self, cell: int, action: int) -> list[Move]:
        """The action goes its own way, or slips to either side of it."""
        found = []
        for turn, p in _turns(self.slip):
            direction = (action + turn) % 4
            row, column = (a + b for a, b in zip(divmod(cell, self.width), _SHIFTS[direction], strict=True))
            inside = 0 <= row < len(self.rows) and 0 <= column < self.width
            tile = self.rows[row][column] if inside else WALL
            to = cell if tile == WALL else self.start if tile == CLIFF else row * self.width + column
            reward = {GOAL: self.goal, HOLE: self.fall, CLIFF: self.fall}.get(tile, self.step)
            found.append(Move(direction, to, p, reward))
        return found

    def layers(self) -> tuple[Layer, ...]:
        """The MDP, with a state for each cell at each step at which it can be reached."""
        return _unrolled(self)[0]

    def scenario(self, plans: Mapping[str, Mapping[int, int]]) -> Scenario:
        """The MDP with this map, and a policy for each plan: cell → the number of a direction."""
        layers = self.layers()
        cells = {state: place_of(state)[0] for layer in layers for state in layer}
        limits.check_size(policies=len(plans), pairs=4 * len(cells))
        policies = {
            name: {state: self.actions[plan[cell]] for state, cell in cells.items()}
            for name, plan in plans.items()
        }
        return Scenario(layers, policies, view=self.view())


class Placed(NamedTuple):
    """A map that is true of its scenario.

    `moves[cell, action][i]` says where the action's outcome i leads. It holds several moves where an
    import has added up outcomes that are alike, such as two holes.
    """

    grid: Grid
    moves: dict[tuple[int, int], list[list[Move]]]


@lru_cache(maxsize=32)
def _turns(slip: Chance) -> list[tuple[int, Fraction]]:
    """The quarter turns that a move can take, each with its probability."""
    p = Fraction(chance_value(slip)).limit_denominator(10**9)
    return [(turn, own) for turn, own in ((-1, p / 2), (0, 1 - p), (1, p / 2)) if own]


# A stroke makes the layers, and the page then asks whether the map fits them.
@cached(
    lru_by_size(lambda made: sum(map(len, made[0])), total=2 * limits.STATES, fewest=2, most=32), repr, Lock()
)
def _unrolled(grid: Grid) -> tuple[tuple[Layer, ...], Placed]:
    found, tiles = Placed(grid, {}), grid.tiles

    @cache
    def arrows(cell: int) -> dict[str, list[tuple[int, Chance, float]]]:
        moves = [grid.moves(cell, action) for action in range(4)]
        found.moves.update({(cell, action): [[move] for move in own] for action, own in enumerate(moves)})
        listed = ([(move.to, saved_chance(move.p), move.reward) for move in own] for own in moves)
        return dict(zip(grid.actions, listed, strict=True))

    @cache
    def next_cells(cell: int) -> set[int]:
        return {to for own in arrows(cell).values() for to, _, _ in own if tiles[to] in (START, FLOOR)}

    reachable = [[grid.start]]
    while len(reachable) < grid.horizon and (cells := set().union(*map(next_cells, reachable[-1]))):
        reachable.append(sorted(cells))
    states = sum(map(len, reachable))
    limits.check_size(states=states, outcomes=4 * states * len(_turns(grid.slip)))

    def layer(step: int, cells: list[int], onward: list[int]) -> Layer:
        names = {cell: f"{cell}@{step + 1}" for cell in onward}
        weight = 1 if grid.discount == 1 else grid.discount ** (step - 1)
        outcome = cache(lambda to, p, reward: Outcome(names.get(to), p, weight * reward))
        return {
            f"{cell}@{step}": {name: tuple(starmap(outcome, own)) for name, own in arrows(cell).items()}
            for cell in cells
        }

    return tuple(map(layer, range(1, grid.horizon + 1), reachable, [*reachable[1:], []])), found


def plan_of(*rows: str) -> dict[int, int]:
    """Cell → direction, from a picture made of the arrows ←↓→↑. Any other letter gives no entry."""
    return {cell: _ARROWS.index(mark) for cell, mark in enumerate("".join(rows)) if mark in _ARROWS}


def place_of(state: str) -> tuple[int, int]:
    """The cell and the step of a state of a grid."""
    cell, _, step = state.partition("@")
    return int(cell), int(step)


def map_key(scenario: Scenario) -> Hashable:
    """Equal for scenarios of which `placed` says the same."""
    return scenario.subject_digest, repr(scenario.view.get(VIEW_KEY))


# Every run of a page asks, and the check goes through every outcome.
@cached(LRUCache(32), map_key, Lock())
def placed(scenario: Scenario) -> Placed | None:
    """The scenario's map, if it has one and every state, probability and reward agrees with it."""
    with suppress(msgspec.ValidationError, InputError):
        grid = msgspec.convert(scenario.view.get(VIEW_KEY), Grid)
        found = Placed(grid, {})
        if [list(layer) for layer in scenario.layers[:1]] == [[f"{grid.start}@1"]]:
            # Most maps made their MDP, which is far quicker to see. An import's outcomes differ in form.
            with suppress(InputError):
                layers, own = _unrolled(grid)
                if layers == scenario.layers:
                    return own
            return found if all(_agreements(scenario, found)) else None
    return None


def _agreements(scenario: Scenario, found: Placed) -> Iterator[bool]:
    """Whether each state and action is as the map says. Fills in `found.moves` on the way."""
    grid, tiles = found.grid, found.grid.tiles
    chances = cache(lambda cell, action: [float(chance_of(own)) for own in found.moves[cell, action]])

    def agrees(outcome: Outcome, move: Move, p: float, step: int) -> bool:
        if outcome.to is None:
            arrives = tiles[move.to] in (HOLE, GOAL) or step == grid.horizon
        else:
            arrives = outcome.to == f"{move.to}@{step + 1}" and scenario.layer_of.get(outcome.to) == step
        reward = move.reward * grid.discount ** (step - 1)
        return arrives and math.isclose(chance_value(outcome.p), p) and math.isclose(outcome.reward, reward)

    def matched(outcomes: Sequence[Outcome], groups: list[list[Move]], step: int) -> list[list[Move]]:
        """The groups in the order of the outcomes, or none unless they pair off."""
        order = []
        for outcome in outcomes:
            alike = (own for own in groups if agrees(outcome, own[0], float(chance_of(own)), step))
            if (own := next(alike, None)) is None:
                return []
            groups.remove(own)
            order.append(own)
        return [] if groups else order

    for step, layer in enumerate(scenario.layers, 1):
        cells = {f"{cell}@{step}": cell for cell, tile in enumerate(tiles) if tile not in (WALL, CLIFF)}
        for state, actions in layer.items():
            cell = cells.get(state)
            if cell is None or tiles[cell] in (HOLE, GOAL):
                yield cell is not None and actions == ending()
                continue
            yield step <= grid.horizon and actions.keys() == set(grid.actions)
            for a, outcomes in enumerate(actions[name] for name in grid.actions):
                if (cell, a) not in found.moves:
                    orders = (matched(outcomes, groups, step) for groups in _groupings(grid, cell, a))
                    found.moves[cell, a] = next(filter(None, orders), [])
                groups = found.moves[cell, a]
                yield 0 < len(groups) == len(outcomes) and all(
                    agrees(outcome, own[0], p, step)
                    for outcome, own, p in zip(outcomes, groups, chances(cell, a), strict=True)
                )


def _groupings(grid: Grid, cell: int, action: int) -> Iterator[list[list[Move]]]:
    """An action's moves one by one, then added up by cell, then with all that end the episode alike."""
    keys: tuple[Callable[[Move], Hashable], ...] = (
        lambda move: move.direction,
        lambda move: (move.to, move.reward),
        lambda move: (None if grid.tiles[move.to] in (HOLE, GOAL) else move.to, move.reward),
    )
    for key in keys:
        groups: dict[Hashable, list[Move]] = {}
        for move in grid.moves(cell, action):
            groups.setdefault(key(move), []).append(move)
        yield list(groups.values())


def chance_of(moves: Sequence[Move]) -> Fraction:
    return reduce(add, (move.p for move in moves))


def saved_chance(p: Fraction) -> Chance:
    """A decimal where one is exact, and otherwise the fraction."""
    return 1 if p == 1 else float(p) if 10**12 % p.denominator == 0 else str(p)
