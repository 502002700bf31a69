from mpe_core.examples import build_example
from mpe_core.scenario.edits import blank
from mpe_ui.editor.edit_queue import Inbox
from mpe_ui.state.work import Work


def adding(number):
    return [number, {"kind": "AddState", "layer": 1, "name": f"n{number}"}]


def test_each_edit_counts_once_and_a_refusal_stops_no_other():
    inbox, work = Inbox(), Work(blank())
    edits = [
        adding(1),
        [2, {"kind": "DeleteState", "state": "ghost"}],
        adding(3),
        [4, {"kind": "Undo"}],
        adding(5),
    ]
    refusals = [inbox.receive(work, {"token": inbox.token, "edits": edits[:sent]}) for sent in (2, 5, 5, 3)]
    assert refusals == [["There is no state “ghost”."], [], [], []]
    assert list(work.scenario.layers[1]) == ["n1", "n5"]
    assert inbox.acknowledged == 5


def test_batches_for_another_session_or_of_another_shape_are_ignored():
    inbox, work = Inbox(), Work(blank())
    for raw in ({"token": "earlier", "edits": [adding(1)]}, {"token": inbox.token, "edits": [7]}, None):
        inbox.receive(work, raw)
    assert (work.scenario, inbox.acknowledged) == (blank(), 0)


def test_finding_a_state_moves_the_window_until_another_drawing_is_opened():
    inbox, work = Inbox(), Work(build_example("random:H=5,width=30"))
    edits = [[1, {"kind": "Find", "text": "1@4"}], [2, {"kind": "Find", "text": "nowhere"}]]
    assert inbox.receive(work, {"token": inbox.token, "edits": edits}) == [
        "No state is named like “nowhere”."
    ]
    focus = inbox.focus_on(work)
    assert (focus.window, focus.sought["state"]) == ((2, 1), "1@4")
    for typed, found in [("9", "9@2"), ("9@", "9@2"), ("STA", "start")]:
        focus.seek(work.scenario, typed)
        assert focus.sought["state"] == found
    work.open(blank())
    assert inbox.focus_on(work).sought is None


def test_every_answer_repeats_the_earlier_receipts():
    inbox, work = Inbox(), Work(blank())
    for number in (1, 1, 2):
        inbox.receipts_for(work)
        inbox.receive(work, {"token": inbox.token, "edits": [adding(number)]})
    receipts = inbox.receipts_for(work)
    assert [receipt["ack"] for receipt in receipts] == [0, 1, 2]
    assert len({receipt["digest"] for receipt in receipts}) == 3
