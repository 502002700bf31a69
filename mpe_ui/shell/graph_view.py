"""A still picture of a scenario's MDP."""

from collections.abc import Sequence

import streamlit as st

from mpe_core.arrays import Bools, Floats
from mpe_core.scenario.document import Scenario
from mpe_ui.graph.files import GRAPH
from mpe_ui.graph.scene import Marks, scene_of
from mpe_ui.server import components
from mpe_ui.state import session


def show_graph(
    scenario: Scenario,
    *,
    key: str,
    heat: Floats | Sequence[float] | None = None,
    shown: Bools | Sequence[bool] | None = None,
    colour: str | None = None,
    marks: Marks | None = None,
    height: int | str = 380,
    label: str = "",
    focus: str | None = None,
) -> None:
    """Show the graph, with zoom, pan and a menu that saves it.

    `heat` and `shown` have an entry for each state-action pair (see `scene_of`). `colour` is the
    heat's, `height` is in pixels or CSS, and `label` is a sentence that says what the picture shows,
    for screen readers and saved files.
    A graph too large to be seen whole opens at the state `focus`.
    """
    start = 0 if focus is None else max(scenario.layer_of[focus] - 2, 0)
    data = {
        "scene": scene_of(scenario, asked_window(key, start), heat, shown, marks),
        "colour": colour,
        "height": f"{height}px" if isinstance(height, int) else height,
        "label": label,
        "focus": focus,
        "title": scenario.title,
        "projector": session.projector(),
    }
    components.mount(*GRAPH, key=key, data=data, on_window_change=lambda: None)


def asked_window(key: str, start: int = 0) -> tuple[int, int]:
    """The layer and row that the pager of the component with this key last asked for."""
    match st.session_state.get(key, {}).get("window"):
        case {"layer": int(layer), "row": int(row)}:
            return layer, row
    return start, 0
