"""Visitors' threads take turns at the interpreter.

Python runs one thread at a time anyway. Left to itself it advances all pages at once, so that each of 60
takes as long as all 60, and the thread that sends their results is one among them. Here pages run in the
order of their arrival. Long work goes on between them, the job that has had the least time first.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, RLock, get_ident

# A turn that lasts longer than this many seconds is no longer waited for.
LAPSE = 0.1
# A job that has waited so many seconds goes next, or an overloaded server would never end it.
PATIENCE = 1.0

_lock = RLock()
# Each thread in the line, with its rank and its signal to go on.
_line: dict[int, tuple[tuple[float, float], Event]] = {}
_holder: int | None = None
_since = 0.0
_arrival: ContextVar[float | None] = ContextVar("arrival", default=None)


@contextmanager
def page() -> Iterator[None]:
    """One run of a page."""
    token = _arrival.set(time.monotonic())
    try:
        wait()
        yield
    finally:
        _arrival.reset(token)
        leave()


def wait(used: float = 0, meanwhile: Callable[[], None] = lambda: None) -> None:
    """Give way to all who have `used` fewer seconds, or as few and came first."""
    granted, began = Event(), time.monotonic()
    arrival = _arrival.get() or began
    with _lock:
        _line[get_ident()] = (used, arrival), granted
        _pass_on()
    # Each waking interrupts the holder, so the members of a long line look less often.
    while not granted.wait(min(LAPSE * (1 + len(_line) / 2), PATIENCE)):
        meanwhile()
        with _lock:
            if not granted.is_set():
                _line[get_ident()] = (used * (time.monotonic() < began + PATIENCE), arrival), granted
                _pass_on()


def leave(awaited: int | None = None) -> None:
    """Let the others go on, until the next `wait`.

    A thread whose result is `awaited` goes first. When 60 open one link, this halves their wait.
    """
    with _lock:
        _line.pop(get_ident(), None)
    _pass_on(awaited)


def resume() -> None:
    """After a job: a page takes its old place in the line, and a callback or a fragment has none."""
    (leave if _arrival.get() is None else wait)()


def _pass_on(to: int | None = None) -> None:
    global _holder, _since
    with _lock:
        if _holder in (None, get_ident()) or time.monotonic() > _since + LAPSE:
            _holder = to or min(_line, key=lambda thread: _line[thread][0], default=None)
            _since = time.monotonic()
            if _holder in _line:
                _line.pop(_holder)[1].set()
