"""Browser components and style sheets on a Streamlit page."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from mpe_ui.web import bundle, styles


def mount(entry: str, *sheets: str, key: str, **options: Any) -> Any:
    """Show the component whose default export is in `entry`, styled by `sheets`.

    `options` are Streamlit's for a v2 component: `data`, `height`, `on_<name>_change` and so on.
    """
    name = "mpe_" + re.sub(r"\W", "_", entry.removesuffix(".js"))
    component = st.components.v2.component(name, js=bundle(entry), css=styles(*sheets) or None)
    return component(key=key, **options)


def add_styles(*sheets: str) -> None:
    """Style the page itself. Streamlit dedents the text at every run, which is quick for one line."""
    st.html(f"<style>{styles(*sheets)}</style>".replace("\n", " "))


def on_trigger(key: str, event: str, take: Callable[[Any], None]) -> Callable[[], None]:
    """A callback that hands `take` the value of a component's trigger.

    Streamlit forgets the value if the page changes in the same moment. Nothing is taken then.
    """

    def callback() -> None:
        value = st.session_state.get(key, {}).get(event)
        if value is not None:
            take(value)

    return callback
