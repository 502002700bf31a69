"""The Draw page's table view: a row for each outcome, a page at a time. web/editor/table.js draws it."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import streamlit as st

from mpe_core.scenario.checks import Problem
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.edits.chances import sharing
from mpe_core.scenario.edits.states import ends
from mpe_ui.editor.component import show_editor
from mpe_ui.state import session

ROWS_A_PAGE = 150


def show_table(scenario: Scenario, found: Sequence[Problem]) -> None:
    def label(page: int) -> str:
        first = firsts[page]
        return f"Page {page + 1:,}, from {first[:30]} in layer {scenario.layer_of[first] + 1}"

    def first_states() -> list[str]:
        return [state for state, _, _ in islice(_rows(scenario), 0, None, ROWS_A_PAGE)]

    firsts = session.kept("table-pages", scenario.subject_digest, first_states)
    page = 0
    # The container is there with or without pages, so that the table is not mounted anew.
    with st.container():
        if len(firsts) > 1:
            key = f"table-page-{session.history().now.drawing}"
            pages = range(len(firsts))
            # An edit can change a page's label, and the browser knows the choice only by its label.
            st.session_state[key] = min(st.session_state.get(key, 0), pages[-1])
            page = st.selectbox("Page", pages, 0, label, key, label_visibility="collapsed", width=420)
    show_editor(
        "table", "table", found, scene=page_of(scenario, page), refusals=session.edit_queue().refusals
    )


def page_of(scenario: Scenario, page: int) -> dict[str, Any]:
    """A page of rows as a scene without positions, on which the browser previews edits as on the canvas."""
    rows = list(islice(_rows(scenario), page * ROWS_A_PAGE, (page + 1) * ROWS_A_PAGE + 1))
    states = [
        {
            "name": state,
            "layer": scenario.layer_of[state],
            "ends": ends(scenario.actions_of(state)),
            "actions": [
                _action(scenario, state, action, [index for _, _, index in shown if index is not None])
                for action, shown in groupby(own, itemgetter(1))
            ],
        }
        for state, own in groupby(rows[:ROWS_A_PAGE], itemgetter(0))
    ]
    window = {"whole": page == 0 and len(rows) <= ROWS_A_PAGE, "lastLayer": len(scenario.layers) - 1}
    return {"layers": len(scenario.layers), "window": window, "states": states}


def _rows(scenario: Scenario) -> Iterator[tuple[str, str, int | None]]:
    """An action that has no outcome yet has a row too."""
    for _, state, actions in scenario.states():
        for action, outcomes in actions.items():
            for index in range(len(outcomes)) or [None]:
                yield state, action, index


def _action(scenario: Scenario, state: str, action: str, shown: list[int]) -> dict[str, Any]:
    outcomes, shares = scenario.actions_of(state)[action], sharing(scenario, state, action)
    listed = [
        {"index": i, "to": o.to, "p": str(o.p), "reward": float(o.reward), "shares": shares[i]}
        for i in shown
        for o in [outcomes[i]]
    ]
    return {"name": action, "outcomes": listed, "more": len(outcomes) - len(shown)}
