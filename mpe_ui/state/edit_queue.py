"""Receives the browser's edits. They are numbered, and sent again until they are acknowledged.

They come through the autosave's component, which every page has. So edits that are still on their way when
the user leaves Draw arrive anyway, and the browser knows which of them a saved version holds.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from threading import RLock
from typing import Any

import msgspec

from mpe_core.errors import InputError
from mpe_core.scenario.edits import apply, read_edit
from mpe_core.scenario.edits.base import Edit
from mpe_ui.state import draft
from mpe_ui.state.focus import Focus
from mpe_ui.state.history import History

# The browser sends at most as many at a time.
MOST_IN_BATCH = 200


class Batch(msgspec.Struct):
    """Each edit with its number, and the drawing that was on screen when it was made."""

    edits: list[tuple[int, str, Any]]


@dataclass
class EditQueue:
    """What one session has received. Streamlit may overlap two runs of a session, hence the lock."""

    acknowledged: int = 0
    focus: Focus = field(default_factory=Focus)
    # The drawing that the focus belongs to.
    drawing: str = ""
    notice: dict[str, Any] = field(default_factory=lambda: {"number": 0, "text": "", "refused": False})
    # The numbers of the latest edits that were refused, each with the reason.
    refusals: list[tuple[int, str]] = field(default_factory=list)
    lock: RLock = field(default_factory=RLock)

    def receive(self, history: History, raw: Any) -> None:
        """Make the edits of a batch that are new, in order."""
        try:
            edits = msgspec.convert(raw, Batch).edits[:MOST_IN_BATCH]
        except msgspec.ValidationError:
            return
        with self.lock:
            self.make(history, (edit for edit in edits if edit[0] > self.acknowledged))

    def make(self, history: History, edits: Iterable[tuple[int, str, Any]]) -> None:
        """Make these edits. A refusal stops no other, and is what the notice tells first."""
        notes, refusals = [], []
        for number, drawing, message in edits:
            try:
                notes.append(self._make(history, drawing, message))
            except InputError as error:
                refusals.append((number, str(error)))
            self.acknowledged = max(self.acknowledged, number)
        self.refusals = [*self.refusals, *refusals][-MOST_IN_BATCH:]
        if said := [reason for _, reason in refusals[-3:]] or [note for note in notes if note][-1:]:
            self.say(" ".join(said), refused=bool(refusals))

    def focus_on(self, history: History) -> Focus:
        """Another drawing is looked at from its beginning."""
        if self.drawing != history.now.drawing:
            self.drawing, self.focus = history.now.drawing, Focus()
        return self.focus

    def say(self, words: str, *, refused: bool = False) -> None:
        self.notice = {"number": self.notice["number"] + 1, "text": words, "refused": refused}

    def _make(self, history: History, drawing: str, message: Any) -> str:
        match message:
            case {"kind": "Undo"}:
                history.undo()
            case {"kind": "Redo"}:
                history.redo()
            case {"kind": "ApplyText", "text": str(typed)}:
                return draft.apply(history, typed)
            case {"kind": "DiscardText"}:
                draft.discard()
            case _ if drawing != history.now.drawing:
                raise InputError("An edit was meant for the scenario that was open before, and was not made.")
            case {"kind": "Pick", "policy": str(policy)}:
                self.focus_on(history).policy = policy
            case {"kind": "Look", "layer": int(layer), "row": int(row)}:
                self.focus_on(history).window = layer, row
            case {"kind": "Find", "text": str(typed)}:
                self.focus_on(history).seek(history.scenario, typed)
            case _:
                change = apply(history.scenario, message if isinstance(message, Edit) else read_edit(message))
                history.commit(change.scenario)
                return change.note
        return ""
