"""The Exercises page, and the switch between its views."""

import streamlit as st

from mpe_core.errors import did_you_mean, quoted
from mpe_core.exercises.question import question_of
from mpe_core.exercises.sheet import SHEET
from mpe_ui.homework import parts, progress
from mpe_ui.homework.authoring import show_authoring
from mpe_ui.homework.handout import show_handout
from mpe_ui.homework.marks import show_grading
from mpe_ui.homework.setting import show_setting
from mpe_ui.homework.sheet import show_sheet
from mpe_ui.homework.student import show_homework
from mpe_ui.state import session

PRACTICE = "Practice"
# By the name in the address. That of an exercise stands for the sheet.
VIEWS = {
    parts.HANDED_OUT: "Handed out",
    parts.HOMEWORK: "Homework",
    parts.OWN: "Write a question",
    parts.SETTING: "Set homework",
    parts.GRADING: "Grade",
}


def show_exercises() -> None:
    parts.dress()
    at = progress.attempt_at(session.current())
    handed_out = question_of(session.current()) is not None and at is None
    attempted = at[1] if at and at[1] in SHEET else next(iter(SHEET))
    on_sheet = st.session_state.get("exercise-last", attempted)
    asked = st.query_params.get("exercise") or (parts.HANDED_OUT if handed_out else on_sheet)
    if asked not in (*SHEET, *VIEWS):
        parts.warn(f"There is no exercise {quoted(asked)}.{did_you_mean(asked, SHEET)}")
        asked = on_sheet
    if session.projector() and asked in SHEET and st.query_params.get("exercise") != asked:
        # The clicker's route knows a slide by its address.
        st.query_params["exercise"] = asked
        st.rerun()
    if asked in SHEET:
        on_sheet = st.session_state["exercise-last"] = asked

    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="exercise-row")
    if not (session.projector() and asked in SHEET):
        offered = {PRACTICE: on_sheet} | {
            label: name
            for name, label in VIEWS.items()
            if name != parts.HANDED_OUT or handed_out or name == asked
        }
        st.session_state["exercise-view"] = VIEWS.get(asked, PRACTICE)
        row.segmented_control(
            "View",
            offered,
            required=True,
            key="exercise-view",
            on_change=lambda: st.query_params.update(exercise=offered[st.session_state["exercise-view"]]),
            label_visibility="collapsed",
            wrap=True,
        )
    match asked:
        case parts.HANDED_OUT:
            show_handout()
        case parts.HOMEWORK:
            show_homework(row)
        case parts.OWN:
            show_authoring()
        case parts.SETTING:
            show_setting()
        case parts.GRADING:
            show_grading()
        case _:
            show_sheet(asked, row)
