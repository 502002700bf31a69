"""All long work of the pages goes through here: a cap, progress, fair turns, and results kept for everybody.

Work is a function that reports its progress often. At a report it may have to wait for its turn, and
Streamlit may end it if its visitor has moved on. Short jobs go to a server's worker processes. With one
thread, as in the browser, no job ever meets another, so nothing waits.
"""

import sys
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from functools import partial
from threading import Lock, get_ident
from typing import Any, TypeVar

from cachetools import LRUCache
from streamlit.delta_generator import DeltaGenerator

from mpe_core.cache import lru_by_size
from mpe_core.lab.numerals import numeral
from mpe_core.progress import Progress
from mpe_ui import text
from mpe_ui.server import turns, workers

T = TypeVar("T")

# In seconds of one core: the most that a request may be predicted to take, and may really take.
CAP = 15.0
BACKSTOP = 30.0
# Predictions between these go to a worker. Shorter work is not worth sending, and longer needs its progress.
SHORT = (0.004, 1.0)
# A scenario of a greater `Truth.size` takes longer to hand over than short work does.
PORTABLE_SIZE = 400_000
# A job's turn lasts until its first report after this many seconds.
SLICE = 0.03
# A progress bar appears after this many seconds, and is redrawn as often.
SHOW_EVERY = 0.3
_own_time = time.monotonic if sys.platform == "emscripten" else time.thread_time

_lock = Lock()
# Each result is kept with the count of its numbers. One view's five stay, however large they are.
_kept: "LRUCache[Hashable, tuple[Any, int]]" = lru_by_size(
    lambda found: found[1], total=4_000_000, fewest=5, most=512
)
_under_way: dict[Hashable, tuple["_Job", Future[Any]]] = {}
_jobs: set["_Job"] = set()


class TooMuchWorkError(Exception):
    """The message is plain text."""


def admit(seconds: float) -> None:
    """Refuse a page request that is predicted to take this long."""
    if seconds > CAP:
        raise TooMuchWorkError(
            f"This would take about {_duration(seconds)} of computing, and a page may use {CAP:g} seconds."
        )


def is_kept(key: Hashable) -> bool:
    return key in _kept


def is_near(key: Hashable, seconds: float) -> bool:
    """Whether this result is kept, or is short work that somebody has begun.

    A page then waits for it. If each of a class drew a first look, that would take longer than the work.
    """
    return key in _kept or (key in _under_way and seconds < SHORT[1])


def is_busy() -> bool:
    """Whether anybody's work is running or waiting."""
    return bool(_jobs)


def run(
    work: Callable[[Progress], T],
    *,
    seconds: float = 0,
    portable: bool = False,
    place: DeltaGenerator | None = None,
) -> T:
    """`work(progress)`, for this visitor alone.

    `seconds` is the predicted time. `portable` work and its result are quick to pickle, so it may run in a
    worker. A progress bar appears in `place`, an `st.empty()`, if the work takes a while.
    """
    return _Job(place).run(work, seconds, portable)


def computed(
    key: Hashable,
    work: Callable[[Progress], T],
    *,
    seconds: float = 0,
    portable: bool = False,
    numbers: int = 0,
    place: DeltaGenerator | None = None,
) -> T:
    """As `run`, but done once for all who ask with this `key`, also while it is still running.

    Nobody may change the result. `numbers` is about how many it holds.
    """
    job, own = _Job(place), Future[Any]()
    while True:
        with _lock:
            if found := _kept.get(key):
                job.hide()
                return found[0]
            first, outcome = _under_way.setdefault(key, (job, own))
        if first is job:
            break
        turns.leave(first.thread)
        while not wait([outcome], SHOW_EVERY).done:
            job.show(*first.latest)
        turns.resume()
        # If the first visitor left midway there is neither a result nor an error, and one of us takes over.
        outcome.result()
    try:
        result = job.run(work, seconds, portable)
        with _lock:
            _kept[key] = result, numbers
        return result
    except Exception as error:
        own.set_exception(error)
        raise
    finally:
        with _lock:
            del _under_way[key]
        if not own.done():
            own.set_result(None)


class _Job:
    """One visitor's use of the processor. Time is the thread's own, so a busy server refuses no more."""

    def __init__(self, place: DeltaGenerator | None) -> None:
        self.used = 0.0
        self.thread: int | None = None  # None if a worker has the job.
        self.latest = (0.0, "")
        self._place = place
        self._show_at = time.monotonic() + SHOW_EVERY
        self._shown = False

    def run(self, work: Callable[[Progress], T], seconds: float, portable: bool) -> T:
        _jobs.add(self)
        try:
            here = partial(self._run_here, work)
            short = portable and SHORT[0] <= seconds < SHORT[1]
            result = workers.run(work, seconds, self._await_worker, here) if short else here()
        finally:
            _jobs.discard(self)
            turns.resume()
        self.hide()
        return result

    def show(self, share: float, doing: str) -> None:
        if self._place and time.monotonic() >= self._show_at:
            self._show_at, self._shown = time.monotonic() + SHOW_EVERY, True
            self._place.progress(min(max(float(share), 0), 1), text.markdown(doing or "Working"))

    def hide(self) -> None:
        if self._place and self._shown:
            self._place.empty()

    def _await_worker(self, share: float, doing: str) -> None:
        turns.leave()
        self.show(share, doing)

    def _run_here(self, work: Callable[[Progress], T]) -> T:
        self.thread = get_ident()
        self._begin_slice()
        return work(self._report)

    def _begin_slice(self) -> None:
        self._slice_ends = time.monotonic() + SLICE
        self._own = _own_time()

    def _report(self, share: float, doing: str) -> None:
        # Samplers report thousands of times a second, and reading a thread's time is a system call.
        if time.monotonic() < self._slice_ends:
            return
        self.used, self.latest = self.used + _own_time() - self._own, (share, doing)
        if self.used > BACKSTOP:
            raise TooMuchWorkError(f"This was stopped after {BACKSTOP:g} seconds of computing.")
        self.show(share, doing)
        turns.wait(self.used, lambda: self.show(share, doing))
        self._begin_slice()


def _duration(seconds: float) -> str:
    for length, name in ((365 * 86_400, "years"), (86_400, "days"), (3_600, "hours"), (60, "minutes")):
        if seconds >= 2 * length:
            return f"{numeral(seconds / length, 2)} {name}"
    return f"{numeral(seconds, 2)} seconds"
