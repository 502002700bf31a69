"""A document as the graph renderer takes it. `web/graph/types.js` describes the result.

A scene is bounded whatever the document's size: it holds a window of the layers and of their rows.
"""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from mpe_core import limits
from mpe_core.arrays import Bools, Floats
from mpe_core.scenario import layout
from mpe_core.scenario.document import Actions, Layer, Outcome, Scenario
from mpe_core.scenario.edits.states import ends as only_ends

Scene = dict[str, Any]


class Budget(NamedTuple):
    states: int
    arrows: int
    layers: int = limits.LAYERS  # In a window; a scenario that fits is shown whole.


class Mark(NamedTuple):
    """What a state shows besides its name: CSS classes, a fill, a tag inside it and a note under it."""

    tone: str
    colour: str = ""
    tag: str = ""
    note: str = ""


Marks = Mapping[str, Mark]

AT_ONCE = Budget(states=400, arrows=1_500)
# A window shows at least this many layers, and cuts their rows if it must.
FEWEST_LAYERS = 3


def scene_of(
    scenario: Scenario,
    window: tuple[int, int] = (0, 0),
    heat: Floats | Sequence[float] | None = None,
    shown: Bools | Sequence[bool] | None = None,
    marks: Marks | None = None,
    budget: Budget = AT_ONCE,
) -> Scene:
    """The scene from the layer and row in `window` on.

    `heat` and `shown` have an entry for each state-action pair, in the document's order. Heat is
    drawn relative to its greatest entry. A state is left out when none of its actions is shown.
    """
    first_pair, layers = _shown_layers(scenario, shown)
    framed, frame = _frame(layers, *window, budget)
    places = layout.places(framed, layout.pinned(scenario))
    hottest = 0.0 if heat is None else float(max(heat, default=0))
    states = []
    for depth, layer in enumerate(framed, frame["layer"]):
        for state, actions in layer.items():
            listed = scenario.actions_of(state)
            pair_of = {action: pair for pair, action in enumerate(listed, first_pair[state])}
            drawn = []
            for action, outcomes in actions.items():
                entry = {"name": action, "pair": pair_of[action], **_arrows(listed[action], outcomes)}
                if heat is not None:
                    entry["heat"] = round(float(heat[pair_of[action]]) / (hottest or 1), 5)
                drawn.append(entry)
            place = {"y": places[state]} | (marks[state]._asdict() if marks and state in marks else {})
            states.append({"name": state, "layer": depth, **place, "ends": ends(listed), "actions": drawn})
    return {"layers": len(layers), "window": frame, "states": states}


def ends(actions: Actions) -> bool:
    """Whether the state is drawn as an end of the episode, with no action."""
    return not actions or only_ends(actions)


def _arrows(listed: tuple[Outcome, ...], kept: tuple[Outcome, ...]) -> dict[str, Any]:
    kept_ids = set(map(id, kept))
    outcomes = [
        {
            "index": index,
            "to": outcome.to,
            "p": str(outcome.p).removesuffix(".0"),
            "reward": float(outcome.reward),
        }
        for index, outcome in islice(((i, o) for i, o in enumerate(listed) if id(o) in kept_ids), len(kept))
    ]
    return {"outcomes": outcomes} | ({"more": len(listed) - len(kept)} if len(kept) < len(listed) else {})


def _shown_layers(
    scenario: Scenario, shown: Bools | Sequence[bool] | None
) -> tuple[dict[str, int], Sequence[Layer]]:
    first_pair, pairs = {}, 0
    for _, state, actions in scenario.states():
        first_pair[state] = pairs
        pairs += len(actions)
    if shown is None:
        return first_pair, scenario.layers

    layers: list[Layer] = []
    hidden: set[str | None] = set()
    for layer in reversed(scenario.layers):
        kept = {}
        for state, actions in layer.items():
            some = {
                action: tuple(outcome for outcome in outcomes if outcome.to not in hidden)
                for pair, (action, outcomes) in enumerate(actions.items(), first_pair[state])
                if shown[pair]
            }
            if some or not actions:
                kept[state] = some
        hidden = {state for state in layer if state not in kept}
        layers.append(kept)
    return first_pair, layers[::-1]


def _weight(actions: Actions) -> int:
    return sum(len(outcomes) or 1 for outcomes in actions.values())


def _frame(
    layers: Sequence[Layer], first: int, row: int, budget: Budget
) -> tuple[list[Layer], dict[str, Any]]:
    """The layers in the window, and the window's own description."""
    if _count_fitting(layers, budget) == len(layers):
        first, count = 0, len(layers)
    else:
        first = max(min(first, len(layers) - FEWEST_LAYERS), 0)
        count = _count_fitting(layers[first : first + budget.layers], budget)
    framed = list(layers[first : first + max(count, FEWEST_LAYERS)])
    rows = max(map(len, framed), default=0)
    uncut = count == len(framed)
    row, height = (0, rows) if uncut else (max(min(row, rows - 1), 0), _rows_fitting(framed, budget))
    if not uncut:
        framed = _cut(framed, row, height, budget.arrows // len(framed))
    return framed, {
        "layer": first,
        "lastLayer": first + len(framed) - 1,
        "row": row,
        "lastRow": min(row + height, rows) - 1,
        "rows": rows,
        "whole": uncut and len(framed) == len(layers),
    }


def _count_fitting(layers: Sequence[Layer], budget: Budget) -> int:
    states = arrows = 0
    for count, layer in enumerate(layers):
        states += len(layer)
        if states > budget.states:
            return count
        arrows += sum(map(_weight, layer.values()))
        if arrows > budget.arrows:
            return count
    return len(layers)


def _rows_fitting(layers: list[Layer], budget: Budget) -> int:
    """How many rows a window has, judging by the heaviest state of the layers that need cutting."""
    most = budget.states // len(layers) // 2
    tall = [layer for layer in layers if len(layer) > most] or layers
    heaviest = max((_weight(actions) for layer in tall for actions in layer.values()), default=1)
    return max(min(most, budget.arrows // len(layers) // max(heaviest, 1)), 1)


def _cut(layers: list[Layer], row: int, height: int, arrows: int) -> list[Layer]:
    """Some rows of each layer (the last ones, of a short layer), with at most `arrows` from each layer."""
    cut: list[Layer] = []
    following: Layer | None = None
    for layer in reversed(layers):
        start = max(min(row, len(layer) - height), 0)
        states = dict(islice(layer.items(), start, start + height))
        share = max(arrows // max(len(states), 1), 1)
        following = {state: _thinned(actions, following, share) for state, actions in states.items()}
        cut.append(following)
    return cut[::-1]


def _thinned(actions: Actions, targets: Layer | None, arrows: int) -> Actions:
    share = max(arrows // max(len(actions), 1), 1)

    def visible(outcome: Outcome) -> bool:
        return targets is None or outcome.to is None or outcome.to in targets

    return {
        action: tuple(islice(filter(visible, outcomes), share))
        for action, outcomes in islice(actions.items(), arrows)
    }
