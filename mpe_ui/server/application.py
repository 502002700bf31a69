"""What the server adds to Streamlit's: a warm start, and a front end that is compressed once."""

import gc
import gzip
import importlib
import mimetypes
import pkgutil
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from threading import Condition, Thread

import brotli
import streamlit as st
from cachetools import cached
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from mpe_ui.server import internals, serve, workers

# The app and Streamlit import these when they first need them, so that commands start quickly.
LIBRARIES = ("networkx", "plotly.graph_objects", "pandas", "pyarrow")
# Browsers accept the first only from their own computer or over TLS. Quality 11 would take seconds.
ENCODINGS: dict[str, Callable[[bytes], bytes]] = {
    "br": partial(brotli.compress, quality=9),
    "gzip": gzip.compress,
}
# A file's name holds a hash of its contents, so a browser may keep it for good.
_HEADERS = {"Vary": "Accept-Encoding", "Cache-Control": "max-age=31536000, immutable"}


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """The first half runs before any visitor is let in, and the second when the server stops."""
    internals.never_look_up_addresses()
    internals.skip_console_check()
    workers.start()
    _load_everything()
    if not st.get_option("server.headless"):
        address = serve.local_url(st.get_option("server.address"), st.get_option("server.port"))
        Thread(
            target=webbrowser.open, args=(f"{address}/{st.get_option('server.baseUrlPath')}",), daemon=True
        ).start()
    yield
    workers.stop()


def _load_everything() -> None:
    """Visitors' threads that import parts of one package at once could be handed half-made modules."""
    for library in LIBRARIES:
        importlib.import_module(library)
    for package in map(importlib.import_module, ("mpe_core", "mpe_ui")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    # Each full pass of the garbage collector through all these modules would stall every page.
    gc.freeze()
    # Scenarios and recordings are many small objects in no cycle, so frequent passes would find nothing.
    gc.set_threshold(50_000)


def _with_compressed_front_end(app: ASGIApp) -> ASGIApp:
    """Streamlit sends its scripts and styles as they are, which is three times as much."""
    files = {file.name: file for file in internals.front_end_files() if file.suffix in (".js", ".css")}

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        folder, _, name = scope.get("path", "").rpartition("/")
        if scope.get("method") == "GET" and folder.endswith(("/static/js", "/static/css")) and name in files:
            accepted = Headers(scope=scope).get("accept-encoding", "")
            if encoding := next((known for known in ENCODINGS if known in accepted), None):
                body = await run_in_threadpool(_compressed, files[name], encoding)
                headers = _HEADERS | {"Content-Encoding": encoding}
                return await Response(body, 200, headers, mimetypes.guess_type(name)[0])(scope, receive, send)
        return await app(scope, receive, send)

    return answer


@cached({}, condition=Condition())
def _compressed(file: Path, encoding: str) -> bytes:
    return ENCODINGS[encoding](file.read_bytes())


MIDDLEWARE = [Middleware(_with_compressed_front_end)]
