"""What every page has around it."""

from functools import cache

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.examples import build_example
from mpe_core.scenario.document import Scenario
from mpe_ui import glossary, text, web
from mpe_ui.homework.banner import show_banner
from mpe_ui.server import components, navigation
from mpe_ui.shell import notice, opening, toolbar
from mpe_ui.state import autosave, session, stored
from mpe_ui.state.history import History

FIRST_EXAMPLE = "recommender"
EDITORS = ("draw", "policies")


def begin() -> None:
    """The first call of every page. When it returns, `session.current()` is the user's scenario."""
    page = navigation.current_page()
    st.set_page_config(f"{navigation.TITLES[page]} · MPE Lab", _picture("shell/icon.svg"), layout="wide")
    st.logo(_picture("shell/icon.svg"), size="large")
    if hello := autosave.answer():
        _start_session(hello)
    if not session.begun():
        _add_styles()
        autosave.ask()
        st.stop()
    if "example" in st.query_params:
        opening.open_example(st.query_params["example"])
        del st.query_params["example"]
    _add_styles()
    glossary.begin_page()
    st.html(f'<h1 class="page-heading">{navigation.TITLES[page]}</h1>')
    toolbar.show(page)
    with st.container(key="pings"):
        _answer_pings()
    _tell_of_refusal(page)
    notice.show(page)
    show_banner(page)


@cache
def _picture(name: str) -> str:
    return (web.WEB / name).read_text(encoding="utf-8")


@cache
def first_example() -> Scenario:
    return build_example(FIRST_EXAMPLE)


@st.fragment(run_every=24 * 3600)
def _answer_pings() -> None:
    """Answers the pings of web/shell/page.js. A fragment does so without running the page again.

    Streamlit reruns a page on reconnecting only if it has a timer. Without this one, a lost session would be
    restored at the user's next click, and swallow that click.
    """
    data = {"ping": st.session_state.get("page", {}).get("ping", 0)}
    components.mount("shell/page.js", key="page", data=data, on_ping_change=lambda: None)


def _tell_of_refusal(page: str) -> None:
    """The editors have a line for it. An edit can also be refused after the user has left them."""
    latest = session.edit_queue().notice
    if latest["refused"] and latest != st.session_state.get("refusal-told") and page not in EDITORS:
        st.toast(text.markdown(f"An edit was not made. {latest['text']}"))
    st.session_state["refusal-told"] = latest


def _add_styles() -> None:
    sheets = ["shell/shell.css", "shell/streamlit.css"] + ["shell/projector.css"] * session.projector()
    components.add_styles(*sheets)


def _start_session(hello: autosave.Hello) -> None:
    """Start a session from the browser's stored work, then open what its address asks for.

    A run can be interrupted at any line, so the answer is forgotten last and the next run starts over.
    """
    st.session_state["projector"] = st.query_params.get("projector", str(int(hello.projector))) == "1"
    stored.restore(hello.values)
    session.edit_queue().acknowledged = hello.ack
    history, fault = History(first_example()), None
    try:
        if hello.record is not None:
            history = autosave.read(hello.record)
    except InputError as error:
        fault = str(error)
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
