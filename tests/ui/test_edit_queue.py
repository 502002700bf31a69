import re
from typing import get_args

import msgspec

from mpe_core.examples import build_example
from mpe_core.scenario.edits import AnyEdit, blank
from mpe_ui import web
from mpe_ui.state.edit_queue import EditQueue
from mpe_ui.state.history import History


def adding(number):
    return {"kind": "AddState", "layer": 1, "name": f"n{number}"}


def batch(history, *edits):
    return {"edits": [[number, history.now.drawing, edit] for number, edit in enumerate(edits, 1)]}


def test_each_edit_counts_once_and_a_refusal_stops_no_other():
    queue, history = EditQueue(), History(blank())
    edits = [adding(1), {"kind": "DeleteState", "state": "ghost"}, adding(3), {"kind": "Undo"}, adding(5)]
    for sent in (2, 5, 5, 3):
        queue.receive(history, batch(history, *edits[:sent]))
    assert queue.refusals == [(2, "There is no state “ghost”.")]
    assert list(history.scenario.layers[1]) == ["n1", "n5"]
    assert queue.acknowledged == 5


def test_batches_of_another_shape_or_from_before_the_session_are_ignored():
    queue, history = EditQueue(acknowledged=1), History(blank())
    for raw in (batch(history, adding(1)), {"edits": [7]}, None):
        queue.receive(history, raw)
    assert (history.scenario, queue.acknowledged) == (blank(), 1)


def test_an_edit_never_lands_in_another_drawing():
    queue, history = EditQueue(), History(build_example("lottery"))
    late = batch(history, adding(1))
    history.open(blank())
    queue.receive(history, late)
    assert history.scenario == blank()
    assert "open before" in queue.notice["text"]


def test_finding_a_state_moves_the_window_until_another_drawing_is_opened():
    queue, history = EditQueue(), History(build_example("random:H=5,width=30"))
    queue.receive(
        history, batch(history, {"kind": "Find", "text": "1@4"}, {"kind": "Find", "text": "nowhere"})
    )
    assert queue.refusals == [(2, "No state is named like “nowhere”.")]
    focus = queue.focus_on(history)
    assert (focus.window, focus.sought["state"]) == ((2, 1), "1@4")
    for typed, found in [("9", "9@2"), ("9@", "9@2"), ("STA", "start")]:
        focus.seek(history.scenario, typed)
        assert focus.sought["state"] == found
    history.open(blank())
    assert queue.focus_on(history).sought is None


def test_the_browsers_types_of_edits_have_the_fields_of_pythons():
    source = (web.WEB / "editor" / "edits.js").read_text(encoding="utf-8").partition("DocumentEdit")[0]
    declared = {
        kind: re.findall(r", (\w+\??):", rest) for kind, rest in re.findall(r'\{kind: "(\w+)"(.*)\}', source)
    }
    assert declared == {
        kind.__name__: [field.name + "?" * (not field.required) for field in msgspec.structs.fields(kind)]
        for kind in get_args(AnyEdit)
    }
