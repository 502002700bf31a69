"""The Draw page's canvas."""

import re
from collections.abc import Sequence

from mpe_core.scenario import layout
from mpe_core.scenario.checks import Problem
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.edits.base import pinned, with_view_part
from mpe_core.scenario.edits.chances import sharing
from mpe_ui.editor.component import show_editor
from mpe_ui.graph.scene import Scene, scene_of
from mpe_ui.state import session
from mpe_ui.state.focus import Focus


def show_canvas(scenario: Scenario, found: Sequence[Problem]) -> None:
    scene = _steady_scene(scenario, session.focus())
    for state in scene["states"]:
        for action in state["actions"]:
            shares = sharing(scenario, state["name"], action["name"])
            for outcome in action["outcomes"]:
                if shares[outcome["index"]]:
                    outcome["shares"] = True
    numbers = (int(name[1:]) for name in scenario.layer_of if re.fullmatch(r"s[0-9]{1,9}", name))
    show_editor(
        "draw", "canvas", found, scene=scene, nextState=max(numbers, default=0) + 1, title=scenario.title
    )


def _steady_scene(scenario: Scenario, focus: Focus) -> Scene:
    """An edit must move no other state. The first edit pins them all, so they are shown as it will pin
    them. In a drawing too large for that, the session remembers the window's heights."""
    fixed = layout.pinned(pinned(scenario))
    heights = focus.heights.get(focus.window, {}) | fixed
    scene = scene_of(with_view_part(scenario, layout.POSITIONS, heights), focus.window)
    focus.heights = {focus.window: {s["name"]: s["y"] for s in scene["states"] if s["name"] not in fixed}}
    return scene
