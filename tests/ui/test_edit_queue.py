from mpe_core.examples import build_example
from mpe_core.scenario.edits import blank
from mpe_ui.editor.edit_queue import Inbox
from mpe_ui.state.history import History


def adding(number):
    return [number, {"kind": "AddState", "layer": 1, "name": f"n{number}"}]


def test_each_edit_counts_once_and_a_refusal_stops_no_other():
    inbox, history = Inbox(), History(blank())
    edits = [
        adding(1),
        [2, {"kind": "DeleteState", "state": "ghost"}],
        adding(3),
        [4, {"kind": "Undo"}],
        adding(5),
    ]
    refusals = [
        inbox.receive(history, {"token": inbox.token, "edits": edits[:sent]}) for sent in (2, 5, 5, 3)
    ]
    assert refusals == [["There is no state “ghost”."], [], [], []]
    assert list(history.scenario.layers[1]) == ["n1", "n5"]
    assert inbox.acknowledged == 5


def test_batches_for_another_session_or_of_another_shape_are_ignored():
    inbox, history = Inbox(), History(blank())
    for raw in ({"token": "earlier", "edits": [adding(1)]}, {"token": inbox.token, "edits": [7]}, None):
        inbox.receive(history, raw)
    assert (history.scenario, inbox.acknowledged) == (blank(), 0)


def test_finding_a_state_moves_the_window_until_another_drawing_is_opened():
    inbox, history = Inbox(), History(build_example("random:H=5,width=30"))
    edits = [[1, {"kind": "Find", "text": "1@4"}], [2, {"kind": "Find", "text": "nowhere"}]]
    assert inbox.receive(history, {"token": inbox.token, "edits": edits}) == [
        "No state is named like “nowhere”."
    ]
    focus = inbox.focus_on(history)
    assert (focus.window, focus.sought["state"]) == ((2, 1), "1@4")
    for typed, found in [("9", "9@2"), ("9@", "9@2"), ("STA", "start")]:
        focus.seek(history.scenario, typed)
        assert focus.sought["state"] == found
    history.open(blank())
    assert inbox.focus_on(history).sought is None


def test_every_answer_repeats_the_earlier_receipts():
    inbox, history = Inbox(), History(blank())
    for number in (1, 1, 2):
        inbox.receipts_for(history)
        inbox.receive(history, {"token": inbox.token, "edits": [adding(number)]})
    receipts = inbox.receipts_for(history)
    assert [receipt["ack"] for receipt in receipts] == [0, 1, 2]
    assert len({receipt["digest"] for receipt in receipts}) == 3
