"""The Draw page's JSON view."""

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.reader import parse
from mpe_ui import text
from mpe_ui.state import session

MOST_CHARACTERS = 500_000


def show_source(scenario: Scenario) -> None:
    source = scenario.to_json()
    if len(source) > MOST_CHARACTERS:
        st.info(
            f"This scenario has {len(source):,} characters, and this view holds {MOST_CHARACTERS:,}. "
            "Use the table, or save the file under Share, edit it and open it again."
        )
        return
    # Text that could not be read stays, so that it can be mended.
    digest, typed, fault = st.session_state.get("source-refused", (None, "", ""))
    refused = digest == scenario.digest
    st.session_state["source"] = typed if refused else source
    label = "The scenario file. Press Ctrl+Enter, or click outside, to apply your changes."
    st.text_area(label, key="source", on_change=_take)
    st.html("<style>.st-key-source textarea { font: 0.85rem/1.5 monospace; height: 62vh }</style>")
    if refused:
        st.error(text.markdown(f"The text is not applied yet. {fault}"))
        st.button("Discard my changes", on_click=st.session_state.pop, args=("source-refused", None))


def _take() -> None:
    typed = st.session_state["source"]
    st.session_state.pop("source-refused", None)
    try:
        after = parse(typed)
    except InputError as error:
        st.session_state["source-refused"] = (session.current().digest, typed, str(error))
    else:
        session.commit(after)
