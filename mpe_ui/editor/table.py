"""The Draw page's table view."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from mpe_core.errors import InputError
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.tables import Row, pages_of, rows_of, with_rows
from mpe_ui import text
from mpe_ui.state import session

ROWS_A_PAGE = 500
MOST_ROWS = 5_000
_TEXTS = {
    "state": "State",
    "action": "Action",
    "to": "Next state (empty: the episode ends)",
    "p": "Probability",
    "reward": "Reward",
}


@dataclass
class _Sitting:
    """Streamlit's table drops edits if its input changes. So it keeps showing `start`, with the user's
    changes laid over it, for as long as nothing else changes the document."""

    start: Scenario
    latest: Scenario
    states: list[str]
    page: int
    key: str
    note: str = ""
    fault: str = ""


def show_table(scenario: Scenario) -> None:
    pages = pages_of(scenario, ROWS_A_PAGE)
    page = _choose_page(scenario, pages)
    sitting = st.session_state.get("table-sitting")
    if (
        not sitting
        or sitting.key not in st.session_state
        or (sitting.latest, sitting.page) != (scenario, page)
    ):
        number = st.session_state["tables-shown"] = st.session_state.get("tables-shown", 0) + 1
        sitting = _Sitting(scenario, scenario, pages[page], page, f"table-{number}")
        st.session_state["table-sitting"] = sitting
    rows = rows_of(sitting.start, sitting.states)
    if len(rows) > MOST_ROWS:
        st.info(
            f"This state has {len(rows):,} outcomes, and the table holds {MOST_ROWS:,}. Edit the saved file."
        )
        return
    st.caption(
        "A row for each outcome. Type in the last row to add one, or tick rows and press Delete. "
        "An empty probability shares what the others leave."
    )
    columns = {name: st.column_config.TextColumn(label) for name, label in _TEXTS.items()}
    st.data_editor(
        pd.DataFrame([asdict(row) for row in rows], columns=["layer", *_TEXTS]),
        key=sitting.key,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={"layer": st.column_config.NumberColumn("Layer", step=1, width="small"), **columns},
        on_change=_take,
        args=(sitting,),
    )
    if sitting.fault:
        st.error(text.markdown(f"The table is not applied yet. {sitting.fault}"))
    elif sitting.note:
        st.info(text.markdown(sitting.note))


def _choose_page(scenario: Scenario, pages: list[list[str]]) -> int:
    def label(page: int) -> str:
        first, last = pages[page][0], pages[page][-1]
        return f"{first[:30]} (layer {scenario.layer_of[first] + 1}) to {last[:30]}"

    return st.selectbox("States", range(len(pages)), format_func=label, width=420) if len(pages) > 1 else 0


def _take(sitting: _Sitting) -> None:
    changes, history = st.session_state[sitting.key], session.history()
    edited = {int(place): cells for place, cells in changes["edited_rows"].items()}
    deleted = set(changes["deleted_rows"])
    first = enumerate(rows_of(sitting.start, sitting.states))
    rows = [_revised(row, edited.get(place, {})) for place, row in first if place not in deleted]
    rows += [_revised(Row(None, "", "", "", "", ""), cells) for cells in changes["added_rows"]]
    try:
        change = with_rows(sitting.start, sitting.states, rows)
    except InputError as error:
        sitting.fault = str(error)
        return
    new = change.scenario
    history.commit(replace(history.scenario, layers=new.layers, policies=new.policies, view=new.view))
    sitting.latest, sitting.note, sitting.fault = history.scenario, change.note, ""


def _revised(row: Row, cells: dict[str, Any]) -> Row:
    typed: dict[str, Any] = {name: cells[name] or "" for name in _TEXTS if name in cells}
    if "layer" in cells:
        typed["layer"] = None if cells["layer"] is None else int(cells["layer"])
    return replace(row, **typed)
