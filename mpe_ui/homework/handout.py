"""The question that came with the open scenario. A drawing's answer is the open scenario itself."""

from dataclasses import replace

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.exercises.assignment import Item
from mpe_core.exercises.marking import Key, check_construction
from mpe_core.exercises.question import ConstructionGoal, question_of
from mpe_core.exercises.tasks import own_task
from mpe_ui.homework import parts, task_view
from mpe_ui.homework.progress import Progress
from mpe_ui.server import navigation
from mpe_ui.state import session


def show_handout() -> None:
    scenario = session.current()
    question = question_of(scenario)
    if question is None:
        st.info("The open scenario has no question. Open the link or file that you were given.")
        return
    name, fault = Item.name_of(scenario), question.fault
    try:
        task = own_task(name, scenario, question)
    except InputError as error:
        task, fault = own_task(name, scenario, replace(question, goal=None)), str(error)
    reply, picture = parts.task_columns(task)
    with reply:
        if fault:
            parts.warn(fault)
        if isinstance(task.check, Key):
            task_view.ask_typed(task, Progress("handout"))
        else:
            locked = question.goal.locked if question.goal else {}
            with st.container(horizontal=True):
                if "mdp" not in locked:
                    st.page_link(navigation.script("draw"), label="Change the MDP", icon=":material/edit:")
                if not locked.keys() - {"mdp"}:
                    page = navigation.script("policies")
                    st.page_link(page, label="Change the policies", icon=":material/route:")
        if isinstance(task.check, ConstructionGoal):
            parts.show_report(check_construction(scenario, task.check))
        # The number is given away only by a lecturer who wrote a worked answer.
        task_view.show_help(task, "handout", worked_answer=bool(question.answer))
    with picture:
        parts.show_scenario(scenario, "handout")
