"""One visitor's search on a server that a class shares.

Visitors who ask for the same search while one of them still holds it work on it together, and only one
thread searches at any moment. So thirty searches weigh on the other pages no more than one does.
"""

import time
from collections.abc import Callable, Hashable, Iterator
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from mpe_core.finder.claims import Claim
from mpe_core.finder.search import Candidate, Finding, Search, conclusions
from mpe_core.finder.sketch import SearchBounds

T = TypeVar("T")

TURN_SECONDS = 0.02
# After a turn the search rests for this many times the processor time that other threads took during it.
YIELDING = 6
LONGEST_REST = 0.1
# A visitor gets back to the page this often, to show progress and to hear of a new request.
BETWEEN_REPORTS = 0.25

_turn = Lock()
_registry = Lock()
_shared: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


def _share(key: Hashable, make: Callable[[], T]) -> T:
    with _registry:
        return _shared.get(key) or _shared.setdefault(key, make())


class _Shrinking:
    def __init__(self, claim: Claim, worst: Candidate) -> None:
        self._findings: Iterator[Finding] = conclusions(claim, worst)
        self.latest = next(self._findings)
        self.done = self.latest.shrunk is None

    def step(self) -> None:
        finding = next(self._findings, None)
        self.latest, self.done = finding or self.latest, finding is None


class Hunt:
    """Searches until its time is up, then shrinks. Call `advance` until there is a `finding`."""

    def __init__(self, claim: Claim, room: SearchBounds, seed: int, seconds: float) -> None:
        self.search = _share((claim.name, room, seed), lambda: Search(claim, room, seed))
        self.seconds = seconds
        self.tried = self.search.tried
        self.shrinking: _Shrinking | None = None
        self._end = time.monotonic() + seconds

    @property
    def share_done(self) -> float:
        return 1 - max(self._end - time.monotonic(), 0) / self.seconds

    @property
    def finding(self) -> Finding | None:
        return self.shrinking.latest if self.shrinking and self.shrinking.done else None

    def stop_searching(self) -> None:
        self._end = time.monotonic()

    def advance(self) -> None:
        """Work, or wait for others who do, for a moment."""
        until = time.monotonic() + BETWEEN_REPORTS
        if shrinking := self.shrinking:
            while time.monotonic() < until and not shrinking.done:
                _take_turn(shrinking.step, until)
            return
        while time.monotonic() < min(until, self._end):
            _take_turn(self.search.step, until)
        self.tried = self.search.tried
        if time.monotonic() >= self._end:
            claim, worst = self.search.claim, self.search.worst
            self.shrinking = _share((claim.name, worst.sketch), lambda: _Shrinking(claim, worst))


def _take_turn(step: Callable[[], None], until: float) -> None:
    if not _turn.acquire(timeout=max(until - time.monotonic(), 0)):
        return
    try:
        end, before = time.monotonic() + TURN_SECONDS, _used_by_others()
        while time.monotonic() < end:
            step()
        # Threads share one interpreter. If others ran meanwhile then pages are waiting, so stand aside.
        time.sleep(min(max(YIELDING * (_used_by_others() - before), 0), LONGEST_REST))
    finally:
        _turn.release()


def _used_by_others() -> float:
    return time.process_time() - time.thread_time()
