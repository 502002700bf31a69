"""Short computations in other processes, so that a class can use more than one core.

Python runs one thread at a time. Workers start when two users compute at once, and end when they are idle.
They import this module, so it does without Streamlit.
"""

import io
import logging
import os
import pickle
import signal
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import BrokenExecutor, Executor, wait
from contextlib import contextmanager
from copy import copy
from functools import cache
from threading import Thread
from typing import Any, TypeVar

import loky

from mpe_core.lab.comparison import Progress
from mpe_core.methods import METHODS
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of

T = TypeVar("T")
Work = Callable[[Scenario, Progress], T]

MOST_WORKERS = 4
# A larger scenario takes longer to hand over than a short computation does. In `Truth.size`.
LARGEST = 100_000
# In seconds. A worker hands back what takes longer than `LONGEST`, since it shows no progress.
LONGEST = 2.0
CROWD_LASTS = 30
IDLE = 60

_computing: list[Hashable] = []
_crowded_until = 0.0


class _TooLongError(Exception):
    pass


def run(work: Work[T], scenario: Scenario, user: Hashable, progress: Progress = lambda *_: None) -> T:
    """`work(scenario, progress)`, with the same result wherever it runs. `work` must pickle."""
    with _attending(user) as crowded:
        if crowded and truth_of(scenario).size <= LARGEST:
            try:
                return _in_a_worker(work, scenario, progress)
            except BrokenExecutor:
                logging.getLogger(__name__).exception("A worker ended. Its computation is done here.")
                _pool.cache_clear()
            except _TooLongError:
                pass
        return work(scenario, progress)


@cache
def _pool() -> Executor:
    """The standard library's workers would import the main module, which Streamlit makes a page."""
    return loky.ProcessPoolExecutor(
        min(loky.cpu_count(), MOST_WORKERS),
        timeout=IDLE,
        initializer=_end_with_the_server,
        env={"OPENBLAS_NUM_THREADS": "1"},
    )


def _end_with_the_server() -> None:
    """Ctrl+C is for the server to handle, and a server that is killed leaves no worker behind."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, args=(os.getppid(),), daemon=True).start()


def _in_a_worker(work: Work[T], scenario: Scenario, progress: Progress) -> T:
    # Another thread may add a cached property to a shared scenario while it is being pickled.
    future = _pool().submit(_pickled_result, work, copy(scenario))
    try:
        while not wait([future], timeout=0.1).done:
            progress(0, "")
    finally:
        future.cancel()
    known = _known_to_both(scenario)

    class Receiver(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return known[place]

    return Receiver(io.BytesIO(future.result())).load()


@contextmanager
def _attending(user: Hashable) -> Iterator[bool]:
    """Whether different users have lately been computing at once."""
    global _crowded_until
    _computing.append(user)
    if len(set(_computing)) > 1:
        _crowded_until = time.monotonic() + CROWD_LASTS
    try:
        yield time.monotonic() < _crowded_until
    finally:
        _computing.remove(user)


def _pickled_result(work: Work[Any], scenario: Scenario) -> bytes:
    deadline = time.process_time() + LONGEST

    def watch(*_: object) -> None:
        if time.process_time() > deadline:
            raise _TooLongError

    places = {id(thing): place for place, thing in enumerate(_known_to_both(scenario))}

    class Sender(pickle.Pickler):
        def persistent_id(self, thing: object) -> int | None:
            return places.get(id(thing))

    Sender(written := io.BytesIO()).dump(work(scenario, watch))
    return written.getvalue()


def _known_to_both(scenario: Scenario) -> list[object]:
    """A result names these by their place here, and so comes to share them with the receiver's others."""
    methods = METHODS.values()
    return [truth_of(scenario), *methods, *(interval for method in methods for interval in method.intervals)]
