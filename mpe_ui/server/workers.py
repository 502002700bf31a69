"""The scheduler's worker processes, with which a class uses more than one core.

They import this module, so it does without Streamlit.
"""

import atexit
import gc
import importlib
import logging
import os
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, wait
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from mpe_core.progress import Progress

T = TypeVar("T")

# Work that is predicted to take fewer seconds than this has workers of its own, so that it waits little.
BRIEF = 0.15
MOST_OF_A_KIND = 2
# A worker cannot be interrupted, so it hands back work that takes more seconds than this.
LONGEST = 3.0

# By whether they are for brief work.
_pools: dict[bool, Executor] = {}


class _TooLongError(Exception):
    pass


def start() -> None:
    """Start the workers in the background, with the server, so that a class finds them ready."""
    _starter.start()


def stop() -> None:
    """Waits for a start that is under way, since a half-started pool would hold the server up."""
    if _starter.is_alive():
        _starter.join()
    while _pools:
        _pools.popitem()[1].shutdown()


def run(
    work: Callable[["Progress"], T], seconds: float, waiting: "Progress", otherwise: Callable[[], T]
) -> T:
    """`work(progress)` in a worker, or `otherwise()` if none is ready or it cannot finish there."""
    if pool := _pools.get(seconds < BRIEF):
        try:
            future = pool.submit(_with_deadline, work)
            try:
                while not future.done():
                    waiting(0, "")
                    wait([future], timeout=0.1)
            finally:
                future.cancel()
            return future.result()
        except BrokenExecutor:
            logging.getLogger(__name__).exception("A worker ended. The server does its work from now on.")
            _pools.pop(seconds < BRIEF, None)
        except _TooLongError:
            pass
    return otherwise()


def _start() -> None:
    # The standard library's workers would import the main module, which Streamlit makes a page.
    import loky
    from loky.backend import get_context

    # However the server ends, its end of this pipe closes, and the workers notice.
    watched, held = get_context().Pipe(duplex=False)
    atexit.register(held.close)
    count = min(max(loky.cpu_count() // 2, 1), MOST_OF_A_KIND)
    options = {"initializer": _begin, "initargs": (watched,), "env": {"OPENBLAS_NUM_THREADS": "1"}}
    pools = {brief: loky.ProcessPoolExecutor(count, **options) for brief in (True, False)}
    if sys.platform != "win32":
        # Ctrl+C is for the server to handle. The workers inherit this before they can say so themselves.
        importlib.import_module("multiprocessing.resource_tracker").ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    for brief, pool in pools.items():
        pool.submit(os.getpid).result()
        _pools[brief] = pool


_starter = Thread(target=_start, daemon=True)


def _begin(watched: "Connection") -> None:
    def end_with_the_server() -> None:
        with suppress(EOFError, OSError):
            watched.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_the_server, daemon=True).start()
    for work in ("lab.ablation", "lab.curves", "lab.ranking", "lab.sweep", "recording.rounds"):
        importlib.import_module(f"mpe_core.{work}")
    gc.freeze()
    if sys.platform != "win32":
        os.nice(5)  # Every visitor needs the server's own process, so it goes first.


def _with_deadline(work: Callable[["Progress"], T]) -> T:
    deadline = time.process_time() + LONGEST

    def check(*_: object) -> None:
        if time.process_time() > deadline:
            raise _TooLongError

    return work(check)
