"""What the server adds to Streamlit's: a warm start, and a front end that is compressed once."""

import gc
import gzip
import importlib
import mimetypes
import pkgutil
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Condition, Thread

import streamlit as st
from cachetools import cached
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from mpe_ui.server import internals, serve

# The app imports these when it first needs them, so that commands start quickly.
LIBRARIES = ("networkx", "plotly.graph_objects")
# A file's name holds a hash of its contents, so a browser may keep it for good.
_HEADERS = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    "Cache-Control": "max-age=31536000, immutable",
}


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Runs before the first visitor is let in."""
    internals.never_look_up_addresses()
    _load_everything()
    if not st.get_option("server.headless"):
        address = serve.local_url(st.get_option("server.address"), st.get_option("server.port"))
        Thread(
            target=webbrowser.open, args=(f"{address}/{st.get_option('server.baseUrlPath')}",), daemon=True
        ).start()
    yield


def _load_everything() -> None:
    """Visitors' threads that import parts of one package at once could be handed half-made modules."""
    for library in LIBRARIES:
        importlib.import_module(library)
    for package in map(importlib.import_module, ("mpe_core", "mpe_ui")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    # Each full pass of the garbage collector through all these modules would stall every page.
    gc.freeze()


def _with_compressed_front_end(app: ASGIApp) -> ASGIApp:
    """Streamlit sends its scripts and styles as they are, which is three times as much."""
    files = {file.name: file for file in internals.front_end_files() if file.suffix in (".js", ".css")}

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        folder, _, name = scope.get("path", "").rpartition("/")
        wanted = (
            scope.get("method") == "GET" and folder.endswith(("/static/js", "/static/css")) and name in files
        )
        if wanted and "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            body = await run_in_threadpool(_gzipped, files[name])
            await Response(body, 200, _HEADERS, mimetypes.guess_type(name)[0])(scope, receive, send)
        else:
            await app(scope, receive, send)

    return answer


@cached({}, condition=Condition())
def _gzipped(file: Path) -> bytes:
    return gzip.compress(file.read_bytes())


MIDDLEWARE = [Middleware(_with_compressed_front_end)]
