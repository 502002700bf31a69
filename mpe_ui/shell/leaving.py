"""Leaving a page for another with a scenario, so that the browser's Back button finds the place again."""

import streamlit as st

from mpe_core.scenario.document import Scenario
from mpe_ui.server import navigation
from mpe_ui.state import session


def open_on(page: str, scenario: Scenario) -> None:
    """Open a scenario on another page. Undo brings back the one before."""
    session.open_scenario(scenario)
    st.session_state["left-at"] = st.query_params.to_dict()
    st.switch_page(navigation.script(page))


def restore_address() -> None:
    """Streamlit clears the address before it switches pages, so Back arrives with an empty one."""
    left_at = st.session_state.pop("left-at", None)
    if left_at and not st.query_params.keys() & left_at.keys():
        st.query_params.from_dict(left_at)
