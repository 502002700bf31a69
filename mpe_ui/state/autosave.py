"""The server's half of the autosave. The work is stored in the browser, by web/shell/autosave.js.

A new session has nothing to save. It first asks the browser for the stored work, and the page waits for
the answer. From then on each run carries the open scenario and the number of the last edit in it. The
browser stores the scenario together with the edits made since, so that it loses none if the server stops.
"""

from collections.abc import Callable
from threading import Condition
from typing import Any

import msgspec
import streamlit as st
from cachetools import cached

from mpe_core.cache import lru_by_size
from mpe_core.errors import InputError
from mpe_core.lab.numerals import counted
from mpe_core.scenario import link
from mpe_core.scenario.document import Scenario
from mpe_ui.server import components
from mpe_ui.state import origin, session, stored
from mpe_ui.state.history import History, Version, new_name

RECORD_VERSION = 1


class Record(msgspec.Struct):
    """A stored drawing: the scenario packed as in a link, and the edits that never reached the server."""

    version: int
    drawing: str
    code: str
    edits: list[Any] = []


class Hello(msgspec.Struct):
    """The browser's answer: the work that it holds, and what its address asks to open."""

    question: str
    record: Any = None
    # The number of the last edit in the record.
    ack: int = 0
    values: dict[str, str] = {}
    link: str | None = None
    example: str | None = None
    projector: bool = False


def ask() -> None:
    """Ask the browser for its work. The answer comes in a later run."""
    _mount({"question": st.session_state.setdefault("question", new_name())}, on_link=lambda _: None)


def answer() -> Hello | None:
    """What the browser answered, if it has and the session has not dealt with it yet."""
    return st.session_state.get("hello")


def forget_answer() -> None:
    st.session_state.pop("question", None)
    st.session_state.pop("hello", None)


def read(raw: Any) -> History:
    """The drawing in a stored record, with its edits made."""
    version = raw.get("version") if isinstance(raw, dict) else None
    if isinstance(version, int) and version > RECORD_VERSION:
        raise InputError("It was saved by a newer MPE Lab, which is needed to open it.")
    try:
        record = msgspec.convert(raw, Record)
        history = History(link.unpack(record.code), record.drawing)
    except (msgspec.ValidationError, InputError):
        raise InputError("The browser's copy is damaged, or was saved by a newer MPE Lab.") from None
    # With 49,000 states, packing it again would hold up the first chart by 0.4 s.
    st.session_state["code-read"] = {history.scenario.digest: record.code}
    session.edit_queue().make(history, [(0, record.drawing, edit) for edit in record.edits])
    return history


def save(on_link: Callable[[str], None]) -> None:
    """Send the open scenario to the browser. `on_link` hears of a link put in this tab's address bar.

    An unchanged scenario makes the same message, which Streamlit does not send a second time.
    """
    queue = session.edit_queue()
    with queue.lock:
        data = {**_packed(), "ack": queue.acknowledged, "values": list(stored.changes().items())}
    _mount({**data, "projector": session.projector()}, on_link)


def code() -> str:
    """The open scenario, packed as in a link."""
    message = _packed()
    if "refusal" in message:
        raise InputError(message["refusal"])
    return message["records"][-1]["code"]


def summary(scenario: Scenario) -> str:
    states, policies = len(scenario.layer_of), len(scenario.policies)
    return f"{counted(states, 'state')}, {counted(policies, 'policy', 'policies')}"


def _mount(data: dict[str, Any], on_link: Callable[[str], None]) -> None:
    key = session.AUTOSAVE
    components.mount(
        "shell/autosave.js",
        "shell/autosave.css",
        key=key,
        data=data,
        width="content",
        on_batch_change=lambda: None,
        on_hello_change=components.on_trigger(key, "hello", _hear),
        on_link_change=components.on_trigger(key, "link", on_link),
    )


def _hear(value: Any) -> None:
    hello = msgspec.convert(value, Hello)
    # The browser repeats its answer, and after a restart one may be meant for an earlier session.
    if hello.question == st.session_state.get("question"):
        st.session_state["hello"] = hello


def _packed() -> dict[str, Any]:
    history = session.history()
    packed, message = st.session_state.get("packed", (None, {}))
    if packed is not history.now:
        versions = [history.now]
        # A drawing can be edited and left within one run. Its last edits are saved all the same.
        if packed and history.left and history.left is not packed and history.left.drawing == packed.drawing:
            versions.insert(0, history.left)
        try:
            message = {"records": [_record(version) for version in versions]}
        except InputError as error:
            message = {"refusal": str(error)}
        st.session_state["packed"] = (history.now, message)
    return message


def _record(version: Version) -> dict[str, Any]:
    scenario = version.scenario
    known = st.session_state.get("code-read", {}).get(scenario.digest)
    return {
        "version": RECORD_VERSION,
        "drawing": version.drawing,
        "code": known or _packer(scenario)(scenario.json_ending()),
        "title": scenario.title[:200],
        "summary": summary(scenario),
        "digest": scenario.digest,
        "example": origin.untouched(scenario),
    }


@cached(
    lru_by_size(lambda packer: len(packer("")), total=20_000_000, fewest=1, most=64),
    lambda scenario: (scenario.subject_digest, scenario.title, scenario.description),
    condition=Condition(),
)
def _packer(scenario: Scenario) -> Callable[[str], str]:
    """Every control changes the settings. With 49,000 states, packing it all again would take 0.4 s."""
    return link.packer(scenario.json_beginning())
