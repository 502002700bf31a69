"""The Draw page's JSON view. web/editor/source.js draws it."""

import streamlit as st

from mpe_core.scenario.document import Scenario
from mpe_ui.editor.component import show_editor
from mpe_ui.state import draft, session

MOST_CHARACTERS = 500_000


def show_source(scenario: Scenario) -> None:
    unread = draft.current()
    source = unread.text if unread else scenario.to_json()
    if len(source) > MOST_CHARACTERS and not unread:
        st.info(
            f"This scenario has {len(source):,} characters, and this view holds {MOST_CHARACTERS:,}. "
            "Use the table, or save the file under Share, edit it and open it again."
        )
        return
    if not unread:
        show_editor("source", "source", text=source, fault="", line=None)
        return
    older = unread.base != scenario.subject_digest
    warning = " It was typed for an earlier scenario: discard it to see the open one." if older else ""
    fault = f"This text is not applied yet. {unread.fault}{warning}"
    # The fault has a line of its own, which stays.
    notice = session.edit_queue().notice | {"text": ""}
    show_editor("source", "source", text=source, fault=fault, line=unread.line, notice=notice)
