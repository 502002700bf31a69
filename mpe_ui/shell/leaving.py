"""Leaving a page for another with a scenario. web/shell/back.js lets Back find the place again."""

import streamlit as st

from mpe_core.scenario.document import Scenario
from mpe_ui.server import navigation
from mpe_ui.state import session


def open_on(page: str, scenario: Scenario) -> None:
    """Open a scenario on another page. Undo brings back the one before."""
    session.open_scenario(scenario)
    st.switch_page(navigation.script(page))
