"""Computations give the same results in a worker as at home, and come home when a worker cannot do them."""

import os
from contextlib import contextmanager
from threading import Event, Thread

import pytest

import mpe_core
from mpe_core.errors import InputError
from mpe_core.lab.ablation import ablation
from mpe_core.lab.curves import width_curves
from mpe_core.lab.sweep import ExampleParameter, sweep
from mpe_core.methods import METHODS
from mpe_core.recording import rounds
from mpe_ui.compare.reproduce import Call
from mpe_ui.server import workers

SCENARIO = mpe_core.load("recommender")


@pytest.fixture(autouse=True)
def no_crowd_yet(monkeypatch):
    monkeypatch.setattr(workers, "_crowded_until", 0)


@contextmanager
def computing(user):
    began, over = Event(), Event()

    def work(*_):
        began.set()
        over.wait()

    thread = Thread(target=workers.run, args=(work, SCENARIO, user))
    thread.start()
    began.wait()
    try:
        yield
    finally:
        over.set()
        thread.join()


def in_a_crowd(work, scenario=SCENARIO):
    workers._crowded_until = 0
    with computing("another"):
        return workers.run(work, scenario, "me")


def at_home(scenario=SCENARIO):
    return workers.run(lambda *_: os.getpid(), scenario, "me") == os.getpid()


def test_only_a_crowd_sends_work_away():
    assert at_home()
    with computing("me"):
        assert at_home()
    with computing("another"):
        assert not at_home()
        assert at_home(mpe_core.load("figure-1:S=10000"))


@pytest.mark.parametrize(
    "call",
    [
        Call(
            mpe_core.compare, {"accuracy": 0.1, "methods": ("lean", "coupled:betting", "mixture"), "runs": 2}
        ),
        Call(mpe_core.compare, {"accuracy": 0.2, "access": "episodes"}),
        Call(mpe_core.rank, {"accuracy": 0.1, "seed": 4}),
        Call(ablation, {"accuracy": 0.1}),
        Call(width_curves, {"budget": 2000}),
        Call(sweep, {"knob": ExampleParameter("K"), "values": (2, 3), "budget": 2000}),
    ],
    ids=lambda call: call.function.__name__,
)
def test_a_worker_gives_the_same_result(call):
    scenario = mpe_core.load("lemma-7:K=4")
    assert in_a_crowd(call.run, scenario).to_csv() == call.run(scenario).to_csv()


def test_a_result_shares_the_truth_and_the_methods_of_its_receiver():
    result = in_a_crowd(Call(mpe_core.compare, {"budget": 2000}).run)
    assert result.truth is mpe_core.exact(SCENARIO)
    assert result.methods["coupled"].entry.method is METHODS["coupled"]
    recording = in_a_crowd(lambda scenario, _: rounds.record(mpe_core.exact(scenario), 3))
    assert recording.truth is result.truth
    assert recording.stops[-1].coupled == rounds.record(result.truth, 3).stops[-1].coupled


def test_a_refusal_keeps_its_words():
    with pytest.raises(InputError, match="The least that would do is 16"):
        in_a_crowd(Call(mpe_core.compare, {"budget": 1}).run)


def test_work_that_a_worker_cannot_finish_is_done_at_home():
    home = os.getpid()

    def endless(_, progress):
        while os.getpid() != home:
            progress(0, "")
        return "done"

    assert in_a_crowd(endless) == "done"
    assert in_a_crowd(lambda *_: "done" if os.getpid() == home else os._exit(1)) == "done"
    assert not at_home()
