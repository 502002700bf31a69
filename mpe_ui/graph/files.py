"""The graph and the player as HTML documents that need no server, no network and no session."""

import html
import json
from typing import Any, Literal

import msgspec

from mpe_core.recording.rounds import Recording
from mpe_core.scenario.document import Scenario
from mpe_ui import web
from mpe_ui.graph.player_data import PlayerData
from mpe_ui.graph.scene import Budget, Marks, scene_of

Form = Literal["full", "compact", "pseudocode"]
# The entry module of each component, and then its style sheets.
GRAPH = ("graph/view.js", "shared/buttons.css", "graph/graph.css")
PLAYER = (
    "player/view.js",
    "shared/buttons.css",
    "graph/graph.css",
    "player/board.css",
    "map/map.css",
    "player/controls.css",
    "player/side.css",
    "player/player.css",
)
# A file cannot ask for another window, so it holds a larger one.
IN_A_FILE = Budget(states=10_000, arrows=30_000)


def graph_file(scenario: Scenario, *, bare: bool = False) -> str:
    """The scenario's MDP as one HTML document, with zoom, pan and export.

    Parameters
    ----------
    scenario
        Finished or not.
    bare
        Leave out the title and the credit, and fill the window. This suits an ``<iframe>``.

    Examples
    --------
    >>> from mpe_core.examples import build_example
    >>> graph_file(build_example("figure-4")).startswith("<!doctype html>")
    True
    """
    still = {
        "scene": scene_of(scenario, budget=IN_A_FILE),
        "height": "100vh" if bare else "calc(100vh - 8rem)",
        "label": "",
        "title": scenario.title,
    }
    return _document(GRAPH, still, scenario.title or "The MDP", bare=bare)


def player_file(
    scenario: Scenario,
    recording: Recording,
    marks: Marks | None = None,
    projector: bool = False,
    *,
    form: Form = "full",
    bare: bool = False,
) -> str:
    """The player of a recording as one HTML document.

    Parameters
    ----------
    scenario, recording
        A finished scenario, and its rounds from `mpe_core.recording.rounds.record`.
    marks
        What states show besides their names.
    projector
        Use large type and thick lines.
    form
        "compact" plays by itself and has few controls. "pseudocode" lights the lines of Algorithm 2.
    bare
        Leave out the title and the credit. This suits an ``<iframe>``.

    Examples
    --------
    >>> from mpe_core.examples import build_example
    >>> from mpe_core import exact
    >>> from mpe_core.recording.rounds import record
    >>> scenario = build_example("figure-4")
    >>> "seed 7" in player_file(scenario, record(exact(scenario), seed=7))
    True
    """
    data, _ = PlayerData(scenario, recording, marks).data("file", (0, 0), budget=IN_A_FILE)
    show = as_text({"data": data, "form": form, "projector": projector, "keys": form != "compact"})
    title = f"{scenario.title or 'Coupled rollouts'}, seed {recording.seed}"
    return _document(PLAYER, show, title, bare=bare, projector=projector)


def as_text(show: dict[str, Any]) -> str:
    """The player takes its data as JSON text, which Streamlit would encode ten times more slowly."""
    return msgspec.json.encode(show).decode()


def _document(
    component: tuple[str, ...], data: object, title: str, *, bare: bool, projector: bool = False
) -> str:
    entry, *sheets = component
    return (
        (web.WEB / "shared/file.html")
        .read_text(encoding="utf-8")
        .format(
            title=html.escape(title),
            look="bare" * bare,
            size="125%" if projector else "100%",
            styles=web.styles("shared/file.css", *sheets),
            script=web.bundle(entry),
            # With "<" escaped, no name can close the script.
            data=json.dumps(data).replace("<", "\\u003c"),
        )
    )
