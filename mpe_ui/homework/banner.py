"""The question that the open scenario carries, and whether its goal is met, above every page."""

from html import escape

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.exercises.marking import check_construction
from mpe_core.exercises.question import ConstructionGoal, question_of
from mpe_ui.homework import parts, progress, student
from mpe_ui.server import navigation
from mpe_ui.shell import notice, opening
from mpe_ui.state import session


def show_banner(page: str) -> None:
    _take_opened_file()
    if progress.follow_edits():
        st.rerun()
    # The slot is there with or without a question, so that what follows is not mounted anew.
    slot = st.empty()
    scenario = session.current()
    question = question_of(scenario)
    if question is None or page == "lessons":
        return
    goal = question.goal
    report = check_construction(scenario, goal) if isinstance(goal, ConstructionGoal) else None
    status = escape(question.fault) or (report and parts.verdict(report))
    parts.dress()
    with slot.container(key="exercise-banner", horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(key="exercise-asked", gap=None):
            st.markdown(f"**Exercise.** {parts.lecturers_text(question.text, question.formulas)}")
            if status:
                st.html(f'<div class="mpe-banner"><p role="status">{status}</p></div>')
        with st.popover("Details", type="tertiary", key="exercise-details"), st.container(width=440):
            if report:
                parts.show_report(report)
            hint = "Takes the question off this scenario. Undo brings it back."
            st.button("Put the question away", help=hint, on_click=parts.take_question_off)
        match progress.attempt_at(scenario):
            case (progress.PRACTICE, task):
                parts.link("Hints and answer", parts.address(task))
            case (_, task):
                parts.link("Back to the homework", parts.address(parts.HOMEWORK, question=task))
            case _:
                parts.link("Go to the question", parts.address(parts.HANDED_OUT))


def _take_opened_file() -> None:
    """An assignment or a submission opens on the homework, wherever its link or file was given."""
    data = st.session_state.get(opening.HOMEWORK_FILE)
    if data is None:
        return
    try:
        student.take_file(data)
    except InputError as error:
        notice.post("Could not open the homework. Your work is unchanged.", str(error))
        del st.session_state[opening.HOMEWORK_FILE]
        st.rerun()
    del st.session_state[opening.HOMEWORK_FILE]
    st.switch_page(navigation.script("lessons"), query_params=parts.address(parts.HOMEWORK))
