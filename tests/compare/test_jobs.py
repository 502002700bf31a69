"""Kept results, the backstop, and taking turns."""

import threading
from unittest.mock import Mock

import pytest

from mpe_ui.server import jobs


@pytest.fixture(autouse=True)
def nothing_kept(monkeypatch):
    monkeypatch.setattr(jobs, "_kept", jobs._new_store())


def run(key, work, place=None, **options):
    return jobs.computed(key, work, place=place or Mock(), **options)


def endless(progress):
    while True:
        progress(0.5, "a **name**")


def test_the_least_recently_used_results_go_first(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_KEPT", 3)
    monkeypatch.setattr(jobs, "_kept", jobs._new_store())
    for key in "abcad":
        run(key, lambda _, key=key: key)
    assert [jobs.is_kept(key) for key in "abcd"] == [True, False, True, True]
    assert run("a", endless) == "a"


def test_large_results_push_others_out_but_one_views_stay():
    for key in range(20):
        run(key, lambda _: 0, numbers=jobs.MOST_KEPT_NUMBERS)
    assert sum(map(jobs.is_kept, range(20))) == jobs.FEWEST_KEPT


def test_work_that_was_mispredicted_is_stopped_and_frees_its_lane(monkeypatch):
    monkeypatch.setattr(jobs, "BACKSTOP", 0.5)
    place = Mock()
    with pytest.raises(jobs.TooMuchWorkError, match="stopped"):
        run("endless", endless, place)
    place.progress.assert_called_with(0.5, r"a \*\*name\*\*")
    assert not jobs.is_kept("endless") and not any(lane.locked() for _, lane in jobs.LANES)


def test_a_long_job_holds_up_only_other_long_jobs_and_is_run_once():
    started, waiting, finish, answers = threading.Event(), threading.Event(), threading.Event(), []

    def long(_):
        started.set()
        assert finish.wait(60)
        return "first"

    place = Mock(progress=lambda share, doing: "Waiting" in doing and waiting.set())
    first = threading.Thread(target=lambda: answers.append(run("long", long, seconds=10)))
    second = threading.Thread(
        target=lambda: answers.append(run("long", lambda _: "again", place, seconds=10))
    )
    first.start()
    assert started.wait(60)
    second.start()
    try:
        assert waiting.wait(60)
        assert (run("quick", lambda _: 1), run("middling", lambda _: 2, seconds=1)) == (1, 2)
        assert not answers
    finally:
        finish.set()
        first.join()
        second.join()
    assert answers == ["first", "first"]
