"""The map on the editor's pages: painted on Draw, and under a policy's arrows on Policies."""

from contextlib import suppress
from typing import Any

import streamlit as st

from mpe_core.arrays import Floats
from mpe_core.errors import InputError
from mpe_core.scenario.document import Policy, Scenario
from mpe_core.scenario.grid import VIEW_KEY, place_of
from mpe_core.scenario.numbers import chance_value
from mpe_ui.editor.canvas import SHEETS, common_data
from mpe_ui.graph.map_data import map_data
from mpe_ui.server import components

MAP_SHEETS = (*SHEETS, "map/map.css", "editor/map_editor.css")


def ask_view(scenario: Scenario, views: list[str]) -> str:
    """The page's switch of views. It offers a map that has ceased to fit too, so an edit never moves it."""
    views = ["Map"] * (VIEW_KEY in scenario.view) + views
    return st.segmented_control("View", views, default=views[0], required=True, label_visibility="collapsed")


def fitting_map(scenario: Scenario) -> dict[str, Any] | None:
    """The map, or else a remark on why it is not shown."""
    if (found := map_data(scenario)) is None:
        st.caption(
            "The MDP has been edited so that its map no longer fits. Undo that edit to get the map back."
        )
    return found


def show_painter(scenario: Scenario, drawn: dict[str, Any]) -> None:
    data = common_data(scenario, []) | {"map": drawn}
    components.mount("editor/paint.js", *MAP_SHEETS, key="painter", data=data)


def arrow_field(
    scenario: Scenario, drawn: dict[str, Any], policy: Policy, occupancy: Floats | None
) -> dict[str, Any]:
    """`ArrowData` of web/editor/types.js. `occupancy` has an entry for each state-action pair."""
    choices: dict[tuple[float, ...], int] = {}
    cells: list[list[tuple[int, int, float]]] = [[] for _ in drawn["tiles"]]
    pair = 0
    for _, state, actions in scenario.states():
        visits = 0.0 if occupancy is None else round(float(occupancy[pair : pair + len(actions)].sum()), 4)
        pair += len(actions)
        if len(actions) > 1:
            choice = policy.get(state, {})
            mix, chances = {choice: 1} if isinstance(choice, str) else choice, (0.0,) * len(actions)
            with suppress(InputError):
                chances = tuple(min(max(chance_value(mix.get(name, 0)), 0), 1) for name in drawn["actions"])
            cell, step = place_of(state)
            cells[cell].append((step, choices.setdefault(chances, len(choices)), visits))
    return {"map": drawn, "choices": [list(chances) for chances in choices], "cells": cells}
