"""A homework sheet, a question that was handed out, and the form for setting one."""

import streamlit as st

from mpe_core.errors import did_you_mean, quoted
from mpe_core.exercises.assignment import assignment_of
from mpe_core.exercises.sheet import SHEET, construction_for
from mpe_ui import text
from mpe_ui.homework import parts
from mpe_ui.homework.authoring import show_authoring
from mpe_ui.homework.banner import HANDED_OUT
from mpe_ui.homework.handout import show_handout
from mpe_ui.homework.sheet import show_homework
from mpe_ui.lessons.frame.parts import Workshop
from mpe_ui.state import session

OWN = "set-your-own"


def show() -> None:
    parts.dress()
    assignment = assignment_of(session.current())
    begun = construction_for(assignment)
    handed_out = assignment is not None and begun is None
    on_sheet = st.session_state.get("exercise-last") or (begun.name if begun else next(iter(SHEET)))
    asked = st.query_params.get("exercise") or (HANDED_OUT if handed_out else on_sheet)
    if asked not in (*SHEET, HANDED_OUT, OWN):
        st.warning(text.markdown(f"There is no exercise {quoted(asked)}.{did_you_mean(asked, SHEET)}"))
        asked = on_sheet
    if asked in SHEET:
        on_sheet = st.session_state["exercise-last"] = asked

    views = {"Homework sheet": on_sheet, "Handed out": HANDED_OUT, "Set your own": OWN}
    st.session_state["exercise-view"] = next(view for view, name in views.items() if name == asked)
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    row.segmented_control(
        "View",
        [view for view, name in views.items() if name != HANDED_OUT or handed_out or asked == HANDED_OUT],
        required=True,
        key="exercise-view",
        on_change=lambda: st.query_params.update(exercise=views[st.session_state["exercise-view"]]),
        label_visibility="collapsed",
    )
    if asked == OWN:
        show_authoring()
    elif asked == HANDED_OUT:
        show_handout()
    else:
        show_homework(asked, row)


LESSON = Workshop(
    10, "Exercises", "A homework sheet that checks itself, and a way to hand out your own.", show
)
