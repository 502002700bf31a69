"""The question that the open scenario carries, and whether its goal is met, above every page."""

from html import escape

import streamlit as st

from mpe_core.exercises.assignment import ConstructionGoal, assignment_of, detach
from mpe_core.exercises.sheet import construction_for
from mpe_ui.homework import parts, progress
from mpe_ui.state import session

HANDED_OUT = "handed-out"


def show_banner(page: str) -> None:
    # The slot is there with or without a question, so that what follows is not mounted anew.
    slot = st.empty()
    scenario = session.current()
    assignment = assignment_of(scenario)
    if assignment is None or page == "lessons":
        return
    report = None
    if isinstance(assignment.goal, ConstructionGoal):
        report = progress.check_and_note(scenario, assignment.goal)
    status = escape(assignment.fault) or (report and parts.verdict(report))
    exercise = construction_for(assignment)
    parts.dress()
    with slot.container(key="exercise-banner", horizontal=True, vertical_alignment="center", gap="xsmall"):
        line = f'<p role="status">{status}</p>' if status else ""
        st.html(f'<div class="mpe-banner"><p><b>Exercise.</b> {escape(assignment.question)}</p>{line}</div>')
        with st.popover("Details", type="tertiary", key="exercise-details"), st.container(width=440):
            if report:
                parts.show_report(report)
            hint = "Takes the question off this scenario. Undo brings it back."
            st.button(
                "Put the question away", help=hint, on_click=lambda: session.commit(detach(session.current()))
            )
        label = "Hints and answer" if report else "Go to the question"
        parts.link_to_exercise(exercise.name if exercise else HANDED_OUT, label)
