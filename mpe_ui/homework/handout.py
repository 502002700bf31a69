"""The question that came with the open scenario."""

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.exercises.assignment import ConstructionGoal, NumberGoal, assignment_of
from mpe_core.exercises.marking import key_of
from mpe_core.lab.numerals import numeral
from mpe_ui import text
from mpe_ui.homework import parts, progress
from mpe_ui.server import navigation
from mpe_ui.state import session


def show_handout() -> None:
    scenario = session.current()
    assignment = assignment_of(scenario)
    if assignment is None:
        st.info("The open scenario has no question. Open the link or file that you were given.")
        return
    goal, answer = assignment.goal, assignment.answer
    words, picture = st.columns((5, 6), gap="large")
    with words:
        parts.show_plain(assignment.question)
        if assignment.fault:
            st.warning(text.markdown(assignment.fault))
        if isinstance(goal, NumberGoal):
            try:
                key = key_of(scenario, goal)
            except InputError as error:
                st.warning(text.markdown(str(error)))
            else:
                parts.ask_number(key, f"handout-{hash((scenario.subject_digest, goal.measure))}")
                answer = f"The answer is {numeral(key.value, 4)}.\n{answer}"
        else:
            with st.container(horizontal=True):
                locked = goal.locked if goal else {}
                if "mdp" not in locked:
                    st.page_link(navigation.script("draw"), label="Change the MDP", icon=":material/edit:")
                if "policies" not in locked:
                    st.page_link(
                        navigation.script("policies"), label="Change the policies", icon=":material/route:"
                    )
        if isinstance(goal, ConstructionGoal):
            parts.show_report(progress.check_and_note(scenario, goal))
        for label, told in (("Hint", assignment.hint), ("Worked answer", answer)):
            if told:
                with st.expander(label):
                    parts.show_plain(told.strip())
    with picture:
        parts.show_scenario(scenario, "handout")
