"""Long work on a server that a class shares: kept results, a cap, progress, and taking turns.

Quick work runs at once. Longer work runs in one of two lanes, each of which holds one job, so a very
long job never keeps a middling one waiting. A job in a lane rests whenever other pages need the
interpreter. Showing progress lets Streamlit end a job when its user has asked for something else.
"""

import time
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.lab.comparison import Progress
from mpe_core.lab.numerals import numeral
from mpe_core.recent import Recent
from mpe_ui import text

T = TypeVar("T")

# In seconds of one core: the most that a request may be predicted to take, and may really take.
CAP = 15.0
BACKSTOP = 30.0
QUICK = 0.4
LANES = ((QUICK, Lock()), (3.0, Lock()))
SLICE = 0.02
SHOW_AFTER = 0.3
SHOW_EVERY = 0.15

MOST_KEPT = 256
MOST_KEPT_NUMBERS = 4_000_000
# However large they are, one view's results stay, so that opening a menu does not run them again.
FEWEST_KEPT = 5


def _new_store() -> Recent[tuple[Any, int]]:
    return Recent(lambda found: found[1], most=MOST_KEPT, most_size=MOST_KEPT_NUMBERS, fewest=FEWEST_KEPT)


_kept = _new_store()


class TooMuchWorkError(Exception):
    """The message is plain text."""


def admit(seconds: float) -> None:
    """Refuse a page request that is predicted to take this long."""
    if seconds > CAP:
        raise TooMuchWorkError(
            f"This would take about {_duration(seconds)} of computing, and a page may use {CAP:g} seconds."
        )


def is_kept(key: Hashable) -> bool:
    return _kept.get(key) is not None


def computed(
    key: Hashable,
    work: Callable[[Progress], T],
    *,
    seconds: float = 0,
    numbers: int = 0,
    place: DeltaGenerator | None = None,
) -> T:
    """`work(progress)`, or the result that is kept under `key` for all users. Nobody may change it.

    `seconds` is the predicted time, and `numbers` about how many the result holds. A progress bar
    appears in `place`, an `st.empty()`, if the work takes a while.
    """
    found = _kept.get(key)
    if found is None:
        turn = _Turn(seconds, place or st.empty())
        try:
            turn.report(0, "")
            # Whoever had the lane before may have been asked the same thing.
            found = _kept.get(key) or (work(turn.report), numbers)
        finally:
            turn.leave()
        _kept.keep(key, found)
        turn.hide()
    else:
        _kept.keep(key, found)
    return found[0]


class _Turn:
    """One job's use of the processor. Time is the thread's own, so a busy server refuses no more."""

    def __init__(self, predicted: float, place: DeltaGenerator) -> None:
        self._predicted = predicted
        self._place = place
        self._lane: Lock | None = None
        self._began = self._own = time.thread_time()
        self._all = time.process_time()
        self._show_at = time.monotonic() + SHOW_AFTER
        self._check_at = 0.0
        self._shown = False

    def report(self, share: float, doing: str) -> None:
        # Samplers report thousands of times a second, and reading a thread's time is a system call.
        if time.monotonic() < self._check_at:
            return
        self._check_at = time.monotonic() + SLICE / 2
        used = time.thread_time() - self._began
        if used > BACKSTOP:
            raise TooMuchWorkError(f"This was stopped after {BACKSTOP:g} seconds of computing.")
        due = [lane for least, lane in LANES if max(used, self._predicted) >= least]
        if due and due[-1] is not self._lane:
            self.leave()
            while not due[-1].acquire(timeout=SHOW_EVERY):
                self._show(share, "Waiting for someone else's long request to finish")
            self._lane = due[-1]
        if self._lane:
            self._give_way()
        self._show(share, doing)

    def leave(self) -> None:
        if self._lane:
            self._lane.release()
            self._lane = None

    def hide(self) -> None:
        if self._shown:
            self._place.empty()

    def _give_way(self) -> None:
        """Python runs one thread at a time, so after a slice in which others ran too, stand aside."""
        own = time.thread_time() - self._own
        if own >= SLICE:
            if time.process_time() - self._all > 1.1 * own:
                time.sleep(min(2 * own, 0.5))
            self._own, self._all = time.thread_time(), time.process_time()

    def _show(self, share: float, doing: str) -> None:
        if time.monotonic() >= self._show_at:
            self._show_at, self._shown = time.monotonic() + SHOW_EVERY, True
            self._place.progress(min(max(float(share), 0), 1), text.markdown(doing or "Working"))


def _duration(seconds: float) -> str:
    for length, name in ((365 * 86_400, "years"), (86_400, "days"), (3_600, "hours"), (60, "minutes")):
        if seconds >= 2 * length:
            return f"{numeral(seconds / length, 2)} {name}"
    return f"{numeral(seconds, 2)} seconds"
