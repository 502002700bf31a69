"""Streamlit's ASGI app under Pyodide. web/site/worker.js runs this file, and hands it the page's requests.

docs/static-site.md lists the patches, and says when each can go.
"""

import asyncio
import gc
import sys
import threading
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import anyio.to_thread
import streamlit as st
from pyodide.ffi import can_run_sync, run_sync, to_js  # type: ignore[import-not-found]
from streamlit.runtime.scriptrunner import ScriptRunner
from streamlit.web.server.starlette import starlette_app

# In seconds: a script computes for a SLICE, and then pauses until no message has gone out for a QUIET spell.
SLICE, QUIET = 0.2, 0.004
OUT_OF_MEMORY = (
    "This needs more memory than the browser gives a page. Your work is kept. "
    "Ask for less, or run it in an MPE Lab that is installed on your computer."
)
_pause_at = 0.0
_sent = asyncio.Event()
_enqueue = ScriptRunner._enqueue_forward_msg


def _start_on_this_thread(runner: ScriptRunner) -> None:
    global _pause_at
    _pause_at = time.monotonic() + SLICE
    runner._script_thread = threading.current_thread()
    asyncio.get_running_loop().call_soon(runner._run_script_thread)


def _enqueue_and_pause(runner: ScriptRunner, message: Any) -> None:
    """While a script pauses, what it has shown goes out, and a request that ends it can come in."""
    global _pause_at
    _enqueue(runner, message)
    if time.monotonic() > _pause_at and can_run_sync():
        run_sync(_pause())
        _pause_at = time.monotonic() + SLICE


async def _pause() -> None:
    await asyncio.sleep(0)
    _sent.set()
    while _sent.is_set():
        _sent.clear()
        await asyncio.sleep(QUIET)


async def _call_on_this_thread(function: Callable[..., Any], *arguments: Any, **_: Any) -> Any:
    return function(*arguments)


def _refuse_if_out_of_memory(error: Exception) -> bool:
    # NumPy raises ValueError for an array of 2 GB or more, which 32 bits cannot index.
    refused = isinstance(error, MemoryError) or str(error).startswith("array is too big")
    if refused:
        st.error(OUT_OF_MEMORY)
    return refused


for owner, name, patch in (
    (ScriptRunner, "start", _start_on_this_thread),
    (ScriptRunner, "_enqueue_forward_msg", _enqueue_and_pause),
    (starlette_app, "_set_anyio_thread_limiter", lambda: None),
    (anyio.to_thread, "run_sync", _call_on_this_thread),
):
    setattr(owner, name, patch)
# Missing modules that are imported and not used: by st.image and st.logo for an SVG, and by Gymnasium.
stand_ins: dict[str, Any] = {
    "PIL": SimpleNamespace(Image=None, ImageFile=None),
    "_multiprocessing": SimpleNamespace(SemLock=SimpleNamespace(SEM_VALUE_MAX=0), sem_unlink=None),
}
sys.modules.update(stand_ins)

app = st.App("/lab/app.py", on_script_error=_refuse_if_out_of_memory)
gc.freeze()  # As on a server, the garbage collector need not go through the libraries again.


async def call(request: Any, receive: Callable[[], Any], send: Callable[[Any], None]) -> None:
    """One HTTP request or one socket. ASGI's scope and events are JavaScript objects on the other side."""
    scope = request.to_py()
    headers = [(name.encode(), value.encode()) for name, value in scope["headers"]]

    async def receive_event() -> dict[str, Any]:
        event = (await receive()).to_py()
        return {key: bytes(value) if isinstance(value, memoryview) else value for key, value in event.items()}

    async def send_event(event: Any) -> None:
        send(to_js(event))
        _sent.set()

    await app(scope | {"headers": headers, "query_string": b""}, receive_event, send_event)
