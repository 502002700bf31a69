"""What every page has around it."""

from functools import cache

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.examples import build_example
from mpe_core.scenario.document import Scenario
from mpe_ui import web
from mpe_ui.editor import edit_queue
from mpe_ui.homework.banner import show_banner
from mpe_ui.server import navigation
from mpe_ui.shell import notice, opening, toolbar
from mpe_ui.state import autosave, session, stored
from mpe_ui.state.history import History

FIRST_EXAMPLE = "recommender"


def begin() -> None:
    """The first call of every page. When it returns, `session.current()` is the user's scenario."""
    page = navigation.current_page()
    st.set_page_config(f"{navigation.TITLES[page]} · MPE Lab", _picture("shell/icon.svg"), layout="wide")
    st.logo(_picture("shell/icon.svg"), size="large")
    if hello := autosave.answer():
        _arrive(hello)
    if "history" not in st.session_state:
        _dress()
        autosave.ask()
        st.stop()
    edit_queue.deliver()
    if "example" in st.query_params:
        opening.open_example(st.query_params["example"])
        del st.query_params["example"]
    _dress()
    toolbar.show(page)
    with st.container(key="heartbeat"):
        _heartbeat()
    notice.show(page)
    show_banner(page)


@cache
def _picture(name: str) -> str:
    return (web.WEB / name).read_text(encoding="utf-8")


@cache
def first_example() -> Scenario:
    return build_example(FIRST_EXAMPLE)


@st.fragment(run_every=24 * 3600)
def _heartbeat() -> None:
    """Streamlit reruns a page on reconnecting only if it has a timer.

    Without one, a lost session would be restored at the user's next click, and swallow that click.
    """


def _dress() -> None:
    sheets = ("shell/shell.css", "shell/projector.css") if session.projector() else ("shell/shell.css",)
    st.html(f"<style>{web.styles(*sheets)}</style>")


def _arrive(hello: autosave.Hello) -> None:
    """Start a session from the browser's stored work, then open what its address asks for.

    A run can be interrupted at any line, so the answer is forgotten last and the next run starts over.
    """
    st.session_state["projector"] = st.query_params.get("projector", str(int(hello.projector))) == "1"
    history, fault = History(first_example()), None
    try:
        if hello.record is not None:
            version = autosave.read(hello.record)
            history = History(version.scenario, version.drawing)
    except InputError as error:
        fault = str(error)
    stored.restore(hello.values)
    st.session_state["history"] = history
    if hello.link:
        opening.open_link(hello.link)
    elif hello.example is not None:
        opening.open_example(hello.example)
    if fault:
        notice.post("Could not restore your last scenario. It is still listed under Open.", fault)
    if "example" in st.query_params:
        del st.query_params["example"]
    autosave.forget_answer()
