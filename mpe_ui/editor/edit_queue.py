"""Receives the browser's edits. They are numbered, and sent again until they are acknowledged.

Every page mounts the sender, so edits still on their way when the user leaves Draw arrive anyway.
"""

import secrets
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

import msgspec
import streamlit as st

from mpe_core.errors import InputError
from mpe_core.scenario.edits import apply, read_edit
from mpe_core.scenario.edits.base import Edit
from mpe_ui import text
from mpe_ui.editor.focus import Focus
from mpe_ui.server import components, navigation
from mpe_ui.state import session
from mpe_ui.state.history import History

KEY = "edit-queue"
# The browser sends at most as many at a time.
MOST_IN_BATCH = 200
# The autosave may lag behind the acknowledgements by this many versions.
RECEIPTS_KEPT = 40


class Batch(msgspec.Struct):
    token: str
    edits: list[tuple[int, Any]]


@dataclass
class Inbox:
    """What one session has received. Streamlit may overlap two runs of a session, hence the lock."""

    token: str = field(default_factory=lambda: secrets.token_hex(8))
    acknowledged: int = 0
    focus: Focus = field(default_factory=Focus)
    # The drawing that the focus belongs to.
    drawing: str = ""
    notice: dict[str, Any] = field(default_factory=lambda: {"number": 0, "text": "", "refused": False})
    receipts: list[dict[str, Any]] = field(default_factory=list)
    lock: Lock = field(default_factory=Lock)

    def receive(self, history: History, raw: Any) -> list[str]:
        """Apply the edits that are new, in order. Returns the reasons for any that were refused."""
        try:
            batch = msgspec.convert(raw, Batch)
        except msgspec.ValidationError:
            return []
        notes, refusals = [], []
        with self.lock:
            for number, message in batch.edits[:MOST_IN_BATCH] if batch.token == self.token else ():
                if number > self.acknowledged:
                    self.acknowledged = number
                    try:
                        notes.append(self._obey(history, message))
                    except InputError as error:
                        refusals.append(str(error))
            if said := refusals or [note for note in notes if note][-1:]:
                self.say(" ".join(said[-3:]), refused=bool(refusals))
        return refusals

    def receipts_for(self, history: History) -> list[dict[str, Any]]:
        """The latest versions, each with the last edit in it. All are sent each time: the browser may never
        see one run's receipt, and still save that run's version."""
        with self.lock:
            receipt = {
                "ack": self.acknowledged,
                "drawing": history.now.drawing,
                "digest": history.scenario.digest[:16],
            }
            if receipt not in self.receipts[-1:]:
                self.receipts = [*self.receipts[1 - RECEIPTS_KEPT :], receipt]
            return self.receipts

    def focus_on(self, history: History) -> Focus:
        """Another drawing is looked at from its beginning."""
        if self.drawing != history.now.drawing:
            self.drawing, self.focus = history.now.drawing, Focus()
        return self.focus

    def say(self, words: str, *, refused: bool = False) -> None:
        self.notice = {"number": self.notice["number"] + 1, "text": words, "refused": refused}

    def _obey(self, history: History, message: Any) -> str:
        match message:
            case {"kind": "Undo"}:
                history.undo()
            case {"kind": "Redo"}:
                history.redo()
            case {"kind": "Pick", "policy": str(policy)}:
                self.focus_on(history).policy = policy
            case {"kind": "Look", "layer": int(layer), "row": int(row)}:
                self.focus_on(history).window = layer, row
            case {"kind": "Find", "text": str(typed)}:
                self.focus_on(history).seek(history.scenario, typed)
            case _:
                change = apply(history.scenario, read_edit(message))
                history.commit(change.scenario)
                return change.note
        return ""


def inbox() -> Inbox:
    return st.session_state.setdefault("inbox", Inbox())


def focus() -> Focus:
    return inbox().focus_on(session.history())


def deliver() -> None:
    """Apply what the browser has sent, and acknowledge it."""
    refusals, box = _collect(), inbox()
    data = {"token": box.token, "receipts": box.receipts_for(session.history())}
    components.mount("editor/edit_sender.js", key=KEY, data=data, on_batch_change=lambda: None)
    if refusals and navigation.current_page() not in ("draw", "policies"):
        st.toast(text.markdown(f"An edit was not made. {refusals[-1]}"))


def submit(edit: Edit) -> None:
    """Make an edit from a widget's callback, after those that the browser sent before it."""
    _collect()
    box, history = inbox(), session.history()
    try:
        change = apply(history.scenario, edit)
    except InputError as error:
        box.say(str(error), refused=True)
    else:
        history.commit(change.scenario)
        box.say(change.note)


def _collect() -> list[str]:
    return inbox().receive(session.history(), st.session_state.get(KEY, {}).get("batch"))
