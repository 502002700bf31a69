"""The pages and their addresses."""

from contextvars import ContextVar

import streamlit as st

from mpe_core.scenario.checks import mdp_problems
from mpe_core.scenario.document import Scenario
from mpe_ui.server import turns

TITLES = {
    "start": "Start",
    "draw": "Draw",
    "policies": "Policies",
    "rollouts": "Rollouts",
    "compare": "Compare",
    "lessons": "Lessons",
}
_page: ContextVar[str | None] = ContextVar("page", default=None)


def script(name: str) -> str:
    """What `st.page_link` and `st.switch_page` take for the page of this name."""
    return f"pages/{name}.py"


def repair_link(scenario: Scenario) -> None:
    """A link to where an unfinished scenario's first problem is mended, unless that is here."""
    name, what = ("draw", "drawing") if any(mdp_problems(scenario)) else ("policies", "policies")
    if name != _page.get():
        st.page_link(script(name), label=f"Finish the {what}", icon=":material/edit:")


def run() -> None:
    """Show the menu and run the page that the address names."""
    with turns.page():
        page = _menu()
        _page.set(page.url_path or "start")
        page.run()


def current_page() -> str:
    """The running page's name.

    Until a server has seen `st.navigation`, Streamlit runs a script in pages/ without app.py.
    Such a run declares the menu and starts again.
    """
    name = _page.get()
    if name is None:
        _menu()
        st.rerun()
    return name


def _menu() -> st.Page:
    pages = [st.Page(script(name), title=title, default=name == "start") for name, title in TITLES.items()]
    return st.navigation(pages, position="top")
