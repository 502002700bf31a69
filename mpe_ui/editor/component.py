"""What the components of Draw and Policies all get. web/editor/frame.js is the browser's half."""

from collections.abc import Sequence
from typing import Any

from mpe_core.scenario.checks import Problem
from mpe_ui.editor.problems import flag
from mpe_ui.server import components
from mpe_ui.state import session

_SHEETS = (
    "shared/buttons.css",
    "graph/graph.css",
    "map/map.css",
    "editor/editor.css",
    "editor/map.css",
    "editor/table.css",
    "editor/source.css",
)


def show_editor(name: str, key: str, found: Sequence[Problem] = (), **own: Any) -> None:
    """Show web/editor/`name`.js. Its data is `Common` of web/editor/types.js, and its `own`."""
    queue, history = session.edit_queue(), session.history()
    data = {
        "ack": queue.acknowledged,
        "notice": queue.notice,
        "drawing": history.now.drawing,
        "sought": queue.focus_on(history).sought,
        "canUndo": bool(history.past),
        "canRedo": bool(history.future),
        "projector": session.projector(),
        "problems": [flag(history.scenario, problem) for problem in found if problem.state is not None],
    }
    components.mount(f"editor/{name}.js", *_SHEETS, key=key, data=data | own)
