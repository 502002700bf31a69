"""What pages ask of the session: the open scenario, its history, its settings and projector mode.

Change the scenario in a widget's callback, or call `st.rerun()` afterwards: the autosave is sent
at the top of a whole run of the page.
"""

from collections.abc import Callable, Collection, Hashable
from typing import Any, TypeVar

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.edits.base import Edit
from mpe_core.truth import truth_of
from mpe_ui import text
from mpe_ui.server import navigation
from mpe_ui.state.edit_queue import EditQueue
from mpe_ui.state.focus import Focus
from mpe_ui.state.history import History

T = TypeVar("T")
# The key of the component that carries the edits.
AUTOSAVE = "autosave"


def begun() -> bool:
    """Whether the browser has handed over its stored work."""
    return "history" in st.session_state


def history() -> History:
    """The open scenario's history, with every edit that the browser has sent.

    Whoever asks first has them made. So a button's callback acts after what was typed before the click.
    """
    found: History = st.session_state["history"]
    edit_queue().receive(found, st.session_state.get(AUTOSAVE, {}).get("batch"))
    return found


def edit_queue() -> EditQueue:
    return st.session_state.setdefault("edit-queue", EditQueue())


def focus() -> Focus:
    return edit_queue().focus_on(history())


def submit(edit: Edit) -> None:
    """Make a typed edit from a widget's callback. The editor's status line tells how it went."""
    edit_queue().make(history(), [(0, history().now.drawing, edit)])


def current() -> Scenario:
    """The open scenario, finished or not."""
    return history().scenario


def commit(scenario: Scenario) -> None:
    """Make an edit that can be undone."""
    history().commit(scenario)


def open_scenario(scenario: Scenario) -> None:
    """Open another scenario. This can be undone, and the one before stays among the recent ones."""
    history().open(scenario)


def undo() -> None:
    history().undo()


def redo() -> None:
    history().redo()


def can_undo() -> bool:
    return bool(history().past)


def can_redo() -> bool:
    return bool(history().future)


def finished() -> Scenario:
    """The open scenario. If it is unfinished, the page says what is missing and stops."""
    scenario = current()
    try:
        truth_of(scenario)
    except InputError as error:
        st.warning(f"**This scenario is not ready yet.**\n\n{text.markdown(str(error))}")
        navigation.repair_link(scenario)
        st.stop()
    return scenario


def kept(slot: str, key: Hashable, make: Callable[[], T]) -> T:
    """What `make` returns, made again only when `key` changes. It is freed when the browser leaves."""
    slots = _slots()
    if slot not in slots or slots[slot][0] != key:
        slots[slot] = key, make()
    return slots[slot][1]


@st.cache_resource(scope="session", show_spinner=False)
def _slots() -> dict[str, tuple[Hashable, Any]]:
    return {}


def projector() -> bool:
    """Whether to draw for a lecture hall: large type, thick lines, no clutter."""
    return bool(st.session_state.get("projector"))


def setting(
    name: str,
    default: T,
    *,
    among: Collection[Any] | None = None,
    within: tuple[float, float] | None = None,
) -> T:
    """A setting of the open scenario, or the default if it is missing or not allowed.

    Settings come from files and links, so each must have the default's type, be one of `among` and lie
    `within` the bounds. Of a list, each item must be one of `among`.
    """
    # The frame has made the edits. To look for more at each of a page's many reads takes a tenth longer.
    value: Any = st.session_state["history"].scenario.settings.get(name, default)
    if isinstance(default, float) and type(value) is int and abs(value) < 2**53:
        value = float(value)
    if type(value) is not type(default):
        return default
    items: list[Any] = value if isinstance(value, list) else [value]
    if among is not None and not all(item in list(among) for item in items):
        return default
    if within is not None and not all(within[0] <= item <= within[1] for item in items):
        return default
    return value


def adjust(**changes: Any) -> None:
    """Change settings. They travel with files, links and the autosave, and are no step to undo."""
    history().adjust(changes)


def bound(
    name: str,
    default: Any,
    *,
    among: Collection[Any] | None = None,
    within: tuple[float, float] | None = None,
) -> dict[str, Any]:
    """Keywords that tie a widget to a setting. Give the widget no value of its own:

    seed = st.number_input("Seed", 0, 999, **session.bound("seed", 0, within=(0, 999)))
    """
    key = f"setting-{name}"
    st.session_state[key] = setting(name, default, among=among, within=within)

    def keep() -> None:
        # A segmented control answers None when its choice is clicked again. The choice then stays.
        if st.session_state[key] is not None:
            history().adjust({name: st.session_state[key]})

    return {"key": key, "on_change": keep}
