"""Kept results, the backstop, fair turns, and equal work done once."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier, Event, get_ident
from time import sleep
from unittest.mock import Mock

import pytest

from mpe_core import InputError
from mpe_core.finder.claims import CLAIMS
from mpe_core.finder.search import BOUNDS
from mpe_ui.homework.searching import TimedSearch
from mpe_ui.server import scheduler, turns


@pytest.fixture(autouse=True)
def fresh():
    scheduler._kept.clear()


@pytest.fixture
def visitors():
    with ThreadPoolExecutor(8) as pool:
        yield pool


def computed(key, work, place=None, **options):
    return scheduler.computed(key, work, place=place or Mock(), **options)


def endless(progress):
    while True:
        progress(0.5, "a **name**")


def test_large_results_push_out_the_least_recently_used_but_one_views_stay():
    for key in "abcdeafg":
        computed(key, lambda _, key=key: key, numbers=10**9)
    assert "".join(filter(scheduler.is_kept, "abcdefg")) == "adefg"
    assert computed("a", endless) == "a"


def test_work_that_was_mispredicted_is_stopped(monkeypatch):
    monkeypatch.setattr(scheduler, "BACKSTOP", 0.5)
    place = Mock()
    with pytest.raises(scheduler.TooMuchWorkError, match="stopped"):
        computed("endless", endless, place)
    place.progress.assert_called_with(0.5, r"a \*\*name\*\*")
    assert not scheduler.is_kept("endless") and not scheduler.is_busy()


class Left(BaseException):
    """As Streamlit ends a script."""


@pytest.mark.parametrize(
    ("ending", "expected"), [(None, "first"), (Left, "second"), (InputError, InputError)]
)
def test_equal_work_is_done_once_while_it_runs_and_taken_over_if_its_visitor_leaves(
    visitors, ending, expected
):
    started, waiting = Event(), Event()

    def first(_):
        started.set()
        assert waiting.wait(60)
        if ending:
            raise ending
        return "first"

    visitors.submit(computed, "key", first)
    assert started.wait(60)
    assert (
        scheduler.is_near("key", 0.5)
        and not scheduler.is_near("key", 5)
        and not scheduler.is_near("other", 0)
    )
    second = visitors.submit(computed, "key", lambda _: "second", Mock(progress=lambda *_: waiting.set()))
    assert (type(second.exception()) if second.exception() else second.result()) == expected


def test_long_jobs_advance_evenly_and_a_newcomer_goes_first(visitors, monkeypatch):
    monkeypatch.setattr(scheduler, "SLICE", 0.0)
    monkeypatch.setattr(turns, "LAPSE", 60.0)
    monkeypatch.setattr(turns, "PATIENCE", 60.0)
    together, order, ticks = Barrier(4), [], {}
    # Each reading of a thread's clock is one tick, so that the test does not depend on the machine's load.
    monkeypatch.setattr(
        scheduler, "_own_time", lambda: next(ticks.setdefault(get_ident(), itertools.count())) / 1e4
    )

    def await_queue(length):
        while len(turns._line) < length:
            sleep(0.001)

    def steps(name, count, progress):
        if name != "newcomer":
            together.wait(60)
        for step in range(count):
            progress(0, "")
            order.append(name)
            if (name, step) == (0, 100):
                visitors.submit(scheduler.run, partial(steps, "newcomer", 20), place=Mock())
                await_queue(4)
            if len(order) == 1:
                await_queue(3)

    for job in [visitors.submit(scheduler.run, partial(steps, name, 200), place=Mock()) for name in range(4)]:
        job.result()
    visitors.shutdown()
    assert [order[:200].count(name) for name in range(4)] == pytest.approx([50] * 4, abs=2)
    first = order.index("newcomer")
    assert order[first : first + 20] == ["newcomer"] * 20


def test_pages_run_one_at_a_time_in_their_order_and_one_that_awaits_a_result_stands_aside(
    visitors, monkeypatch
):
    monkeypatch.setattr(turns, "LAPSE", 60.0)
    monkeypatch.setattr(turns, "PATIENCE", 60.0)
    order, started, over = [], Event(), Event()

    def job(progress):
        started.set()
        while not over.is_set():
            progress(0, "")

    def page(name, action):
        with turns.page():
            action()
            order.append(name)

    visitors.submit(computed, "key", job)
    assert started.wait(60)
    with turns.page():
        for name in ("awaiting", "second", "third"):
            ahead = len(turns._line)
            visitors.submit(page, name, partial(computed, "key", endless) if name == "awaiting" else Mock())
            while len(turns._line) == ahead:
                sleep(0.001)
        order.append("first")
    page("fourth", over.set)
    visitors.shutdown()
    assert order == ["first", "second", "third", "fourth", "awaiting"]


def test_a_job_that_a_page_awaits_goes_before_later_pages(visitors, monkeypatch):
    monkeypatch.setattr(scheduler, "SLICE", 0.0)
    monkeypatch.setattr(turns, "LAPSE", 60.0)
    monkeypatch.setattr(turns, "PATIENCE", 60.0)
    order = []

    def job():
        computed("key", lambda progress: (progress(0, ""), order.append("job")))

    with turns.page():
        for visit in (job, turns.page()(job), turns.page()(lambda: order.append("later page"))):
            ahead = len(turns._line)
            visitors.submit(visit)
            while len(turns._line) == ahead:
                sleep(0.001)
    visitors.shutdown()
    assert order == ["job", "later page"]


def test_a_job_ends_although_pages_never_stop_coming(visitors, monkeypatch):
    monkeypatch.setattr(scheduler, "SLICE", 0.0)
    monkeypatch.setattr(turns, "PATIENCE", 0.05)
    over = Event()

    def pages():
        while not over.is_set():
            with turns.page():
                sleep(0.005)

    for _ in range(4):
        visitors.submit(pages)
    while len(turns._line) < 3:
        sleep(0.001)
    try:
        assert visitors.submit(scheduler.run, lambda progress: progress(0, "") or "done").result(30) == "done"
    finally:
        over.set()


def test_a_job_that_falls_silent_does_not_hold_the_others_up(visitors, monkeypatch):
    monkeypatch.setattr(scheduler, "SLICE", 0.0)
    holding, over = Event(), Event()

    def silent(progress):
        progress(0, "")
        holding.set()
        return over.wait(60)

    held = visitors.submit(scheduler.run, silent, place=Mock())
    assert holding.wait(60)
    scheduler.run(lambda progress: (progress(0, ""), over.set()), place=Mock())
    assert held.result()


def test_visitors_share_a_search_and_a_stopped_one_still_shrinks():
    first, second, other = (TimedSearch(CLAIMS["d-is-max"], BOUNDS["tiny"], seed, 3600) for seed in (3, 3, 2))
    first.explore(lambda *_: first.search.worst.ratio > 1 and first.stop())
    assert second.search is first.search and other.search.tried == 1
    assert second.shrink(lambda *_: None).shrunk.ratio > 1
