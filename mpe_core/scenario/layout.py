"""Where states sit within their layers, for any document, finished or not.

Sugiyama's method: sweep back and forth, sorting each layer by the mean place of its neighbours, keep
the order with the fewest crossings, then straighten the arrows. Lengths are pixels at full size, and
height 0 is the middle. `scenario.view["positions"]` maps a state to the height that the user gave it.
"""

from bisect import bisect_right, insort
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.scenario.document import Actions, Layer, Scenario

if TYPE_CHECKING:
    from networkx import MultiDiGraph

POSITIONS = "positions"
FARTHEST = 1e6
# A state gets the airy room while its layer is short, and at least the snug room.
AIRY, SNUG, TALLEST = 120.0, 72.0, 620.0
# What the editor draws for an action's name, and for each of its arrows.
ACTION_ROOM, ARROW_ROOM = 25.0, 21.0
SWEEPS = 3
# Past this many arrows the order of the document is kept: nobody could follow them anyway.
MOST_SORTED = 20_000
# In states and arrows: the largest layout that is kept for the next call.
MOST_REMEMBERED = 25_000

# All that a layout depends on: where the arrows of each action lead, by state and by layer.
_Fan = tuple[tuple[str | None, ...], ...]
_Skeleton = tuple[tuple[tuple[str, _Fan], ...], ...]


def heights(scenario: Scenario) -> dict[str, float]:
    """Each state's height: the user's, or else the tidy one."""
    return places(scenario.layers, pinned(scenario))


def tidy(scenario: Scenario) -> dict[str, float]:
    """Each state's height with few crossings, whatever the user has moved."""
    return places(scenario.layers, {})


def pinned(scenario: Scenario) -> dict[str, float]:
    """The user's heights. A file may hold anything there, and what is not a height is ignored."""
    given = scenario.view.get(POSITIONS)
    if not isinstance(given, Mapping):
        return {}
    return {state: y for state, y in given.items() if type(y) in (int, float) and abs(y) <= FARTHEST}


def places(layers: Sequence[Layer], fixed: Mapping[str, float]) -> dict[str, float]:
    """A height for each state. A state without a fixed one keeps clear of those that have one."""
    skeleton = tuple(tuple((state, _fan(actions)) for state, actions in layer.items()) for layer in layers)
    weight = sum(1 + sum(map(len, fan)) for layer in skeleton for _, fan in layer)
    arrange = _arrange_again if weight <= MOST_REMEMBERED else _arrange
    placed: dict[str, float] = {}
    for rows in arrange(skeleton):
        y = {state: height for state, height, _ in rows}
        _keep_clear(y, {state: room for state, _, room in rows}, fixed)
        placed |= {state: round(height, 1) for state, height in y.items()}
    return placed


def _fan(actions: Actions) -> _Fan:
    return tuple(tuple(outcome.to for outcome in outcomes) for outcomes in actions.values())


def _arrange(skeleton: _Skeleton) -> list[list[tuple[str, float, float]]]:
    """Each layer's states from the top, with their tidy heights and the room that they take."""
    layers = [dict(layer) for layer in skeleton]
    graph = _graph(layers)
    order = _order(graph, [list(layer) for layer in layers])
    rooms = [_rooms([layer[state] for state in states]) for layer, states in zip(layers, order, strict=True)]
    y = _straighten(graph, order, rooms)
    return [
        [(state, y[state], own) for state, own in zip(states, room.tolist(), strict=True)]
        for states, room in zip(order, rooms, strict=True)
    ]


# Most edits, and every new seed, leave the arrows as they were.
_arrange_again = lru_cache(maxsize=64)(_arrange)


def _graph(layers: Sequence[Mapping[str, _Fan]]) -> "MultiDiGraph":
    """An arrow's `port`, within ±½, is how far down its state's list of actions it starts."""
    import networkx as nx

    graph = nx.MultiDiGraph()
    graph.add_nodes_from(state for layer in layers for state in layer)
    arrows = [
        (state, target, {"port": (index + 0.5) / len(fan) - 0.5})
        for layer, following in pairwise(layers)
        for state, fan in layer.items()
        for index, targets in enumerate(fan)
        for target in targets
        if target in following
    ]
    if len(arrows) <= MOST_SORTED:
        graph.add_edges_from(arrows)
    return graph


def _order(graph: "MultiDiGraph", order: list[list[str]]) -> list[list[str]]:
    arrows_in = {state: [(u, port) for u, _, port in graph.in_edges(state, data="port")] for state in graph}
    arrows_out = {state: [(v, 0.0) for v in graph.successors(state)] for state in graph}
    rank = {state: index for states in order for index, state in enumerate(states)}

    def crossings() -> int:
        return sum(
            _inversions(sorted((rank[u] + port, rank[v]) for v in states for u, port in arrows_in[v]))
            for states in order
        )

    best, fewest = list(order), crossings()
    depths = range(len(order))
    for neighbours, sweep in [(arrows_in, depths), (arrows_out, depths[::-1])] * SWEEPS:
        if not fewest:
            break
        for depth in sweep:
            pull = {
                state: sum(rank[other] + port for other, port in near) / len(near)
                for state in order[depth]
                if (near := neighbours[state])
            }
            # States with no neighbour on this side stay in their rows.
            pulled = iter(sorted(pull, key=pull.__getitem__))
            order[depth] = [next(pulled) if state in pull else state for state in order[depth]]
            rank.update((state, index) for index, state in enumerate(order[depth]))
        if (count := crossings()) < fewest:
            best, fewest = list(order), count
    return best


def _inversions(arrows: list[tuple[float, int]]) -> int:
    seen: list[int] = []
    count = 0
    for _, target in arrows:
        count += len(seen) - bisect_right(seen, target)
        insort(seen, target)
    return count


def _rooms(states: list[_Fan]) -> Floats:
    """The height that each state of one layer takes."""
    fans = [sum(ACTION_ROOM + ARROW_ROOM * len(targets) for targets in fan) for fan in states]
    snug = np.maximum(np.array(fans) + 12, SNUG)
    return snug + np.clip((0.7 * TALLEST - snug.sum()) / max(len(states), 1), 0, AIRY - SNUG)


def _straighten(graph: "MultiDiGraph", order: list[list[str]], rooms: list[Floats]) -> dict[str, float]:
    """Heights near those of each state's neighbours, in the given order and with the given room."""
    stacks = [np.cumsum(room) - room / 2 - room.sum() / 2 for room in rooms]
    y = {
        s: h for states, stack in zip(order, stacks, strict=True) for s, h in zip(states, stack, strict=True)
    }
    near = {state: [*graph.predecessors(state), *graph.successors(state)] for state in graph}
    for _ in range(4 * SWEEPS if graph.number_of_edges() else 0):
        for states, stack, room in zip(order, stacks, rooms, strict=True):
            if not states:
                continue
            wanted = [sum(y[other] for other in near[s]) / len(near[s]) if near[s] else y[s] for s in states]
            # Shifts that never fall down the stack keep everyone's room.
            shift = np.array(wanted) - stack
            shift = (np.maximum.accumulate(shift) + np.minimum.accumulate(shift[::-1])[::-1]) / 2
            slack = max(TALLEST - room.sum(), 0) / 2
            y.update(
                zip(states, (stack + np.clip(shift - shift.mean(), -slack, slack)).tolist(), strict=True)
            )
    return {state: float(height) for state, height in y.items()}


def _keep_clear(y: dict[str, float], room: dict[str, float], fixed: Mapping[str, float]) -> None:
    """Apply one layer's fixed heights, and move the states that they would cover to below the rest."""
    taken = [state for state in room if state in fixed]
    if not taken:
        return
    y.update((state, fixed[state]) for state in taken)
    at, reach = np.array([y[s] for s in taken]), np.array([room[s] for s in taken]) / 4
    covered = [s for s in room if s not in fixed and (np.abs(at - y[s]) < reach + room[s] / 4).any()]
    bottom = max(y[state] + room[state] / 2 for state in room.keys() - covered)
    for state in covered:
        y[state] = bottom + room[state] / 2
        bottom += room[state]
