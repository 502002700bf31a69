"""The map on the editor's pages: painted on Draw, and under a policy's arrows on Policies."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import repeat
from threading import Lock
from typing import Any

import numpy as np
import streamlit as st
from cachetools import LRUCache, cached

from mpe_core.arrays import Floats
from mpe_core.errors import InputError
from mpe_core.scenario.document import Chance, Scenario
from mpe_core.scenario.grid import VIEW_KEY, map_key, place_of
from mpe_core.scenario.numbers import chance_value
from mpe_ui.graph.map_data import map_data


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


# A class looks at the same few policies of the same few examples.
@cached(LRUCache(16), lambda scenario, picked, _: (map_key(scenario), picked), Lock())
def arrow_field(scenario: Scenario, picked: str | None, occupancy: Floats | None) -> dict[str, Any]:
    """`ArrowData` of web/editor/types.js. `occupancy` is the picked policy's, by state-action pair."""
    drawn, policy = map_data(scenario) or {}, {} if picked is None else scenario.policies[picked]
    visits: Iterable[float] = repeat(0)
    if occupancy is not None:
        firsts = np.cumsum([0, *(len(actions) for _, _, actions in scenario.states())], dtype=np.intp)
        visits = np.add.reduceat(occupancy, firsts[:-1]).round(4).tolist()
    mixes: dict[tuple[tuple[str, Chance], ...], int] = {}
    cells: list[list[tuple[int, int, float]]] = [[] for _ in drawn["tiles"]]
    for (_, state, actions), share in zip(scenario.states(), visits, strict=False):
        if len(actions) > 1:
            cell, step = place_of(state)
            choice = policy.get(state, {})
            mix = ((choice, 1),) if isinstance(choice, str) else tuple(choice.items())
            cells[cell].append((step, mixes.setdefault(mix, len(mixes)), share))
    return {"map": drawn, "choices": [_chances(dict(mix), drawn["actions"]) for mix in mixes], "cells": cells}


def _chances(mix: dict[str, Chance], actions: list[str]) -> list[float]:
    """An unfinished policy may hold anything."""
    with suppress(InputError):
        return [min(max(chance_value(mix.get(action, 0)), 0), 1) for action in actions]
    return [0] * len(actions)
