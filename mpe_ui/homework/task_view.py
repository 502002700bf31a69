"""One task on the page: the question, the way to answer it, its hints and its worked answer."""

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.exercises.marking import Key, check_construction, unchecked
from mpe_core.exercises.question import MOST_CHARACTERS, WORKED, ConstructionGoal, detach
from mpe_core.exercises.tasks import Answer, Task
from mpe_core.scenario.document import Scenario
from mpe_ui import text
from mpe_ui.homework import parts
from mpe_ui.homework.progress import Progress
from mpe_ui.shell import leaving
from mpe_ui.state import origin, session


def show_task(task: Task, progress: Progress, *, hints: bool = True, worked_answer: bool = True) -> None:
    key, answer = progress.key(task), progress.answer(task)
    reply, picture = parts.task_columns(task)
    with reply:
        if isinstance(task.check, ConstructionGoal):
            shown = _ask_drawing(task, task.check, progress)
        else:
            shown = task.scenario
            ask_typed(task, progress, hints=hints)
        show_help(task, key, hints=hints, worked_answer=worked_answer)
    with picture:
        if isinstance(task.check, ConstructionGoal):
            st.markdown("**Where you start**" if answer.drawing is None else "**Your drawing**")
        parts.show_scenario(shown, task.name)
        if not isinstance(task.check, ConstructionGoal) and not session.projector():
            parts.open_button("Open this in the editor", detach(shown), "exercise-open")


def show_solved(task: Task) -> None:
    """The question with its worked answer, for a lecture."""
    reply, picture = parts.task_columns(task)
    reply.container(key="exercise-working").markdown(task.working)
    with picture:
        parts.show_scenario(task.solution or task.scenario, task.name)


def ask_typed(task: Task, progress: Progress, *, hints: bool = True) -> None:
    """A field for a number or for words. What is typed is kept on Enter, and on leaving the field."""
    typed = progress.answer(task).typed

    def keep(words: str) -> None:
        progress.keep(task, progress.answer(task).retyped(words))

    field = parts.tied(f"answer-{progress.key(task)}", typed, keep)
    if not isinstance(task.check, Key):
        st.text_area("Your answer, which your lecturer reads", max_chars=MOST_CHARACTERS, **field)
        st.button("Save", type="primary")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "a whole number" if task.check.whole else "like 0.125 or 1/8"
        st.text_input("Your answer", max_chars=60, placeholder=hint, width=200, autocomplete="off", **field)
        # A press takes the focus from the field, and that is all that it needs to do.
        st.button("Check", type="primary")
    slot = st.empty()
    try:
        mark = task.check.mark(typed) if typed.strip() else None
    except InputError as error:
        slot.warning(text.markdown(str(error)))
        return
    if mark and mark.right:
        slot.success(mark.comment, icon=":material/check_circle:")
    elif mark:
        slot.warning("Not yet." if mark.slip and not hints else mark.comment)


def _ask_drawing(task: Task, goal: ConstructionGoal, progress: Progress) -> Scenario:
    """The buttons that lead to the editor, and how the drawing fares. Returns the drawing."""
    drawing, current = None, session.current()
    try:
        answer = progress.answer(task)
        drawing = None if answer.drawing is None else progress.attempt(task, answer.scenario)
    except InputError as error:
        parts.warn(f"Your drawing cannot be read. {error}")
    start = progress.attempt(task, task.scenario)
    page = "policies" if "mdp" in goal.locked else "draw"
    with st.container(horizontal=True, gap="xsmall"):
        label = "Go on drawing" if drawing else "Start drawing"
        if st.button(label, "exercise-draw", icon=":material/edit:", type="primary"):
            progress.keep(task, Answer.drawn(drawing or start))
            leaving.open_on(page, drawing or start)
        if drawing and st.button("Start afresh", help="Undo brings your drawing back."):
            session.open_scenario(drawing)
            progress.keep(task, Answer.drawn(start))
            leaving.open_on(page, start)
        foreign = origin.example_of(current) or WORKED in current.exercise
        same = current.subject_digest == (drawing or start).subject_digest
        if not (foreign or same or session.projector()):
            hint = "Makes the scenario that is open in the editor your answer."
            st.button("Use the open scenario", help=hint, on_click=_adopt, args=(task, progress, drawing))
    if drawing:
        parts.show_report(check_construction(drawing, goal))
    else:
        parts.show_checks(unchecked(goal))
    return drawing or start


def _adopt(task: Task, progress: Progress, drawing: Scenario | None) -> None:
    adopted = progress.attempt(task, session.current())
    if drawing:
        # So that Undo leads back to the answer that this one replaces.
        session.open_scenario(drawing)
    session.open_scenario(adopted)
    progress.keep(task, Answer.drawn(adopted))


def show_help(task: Task, key: str, *, hints: bool = True, worked_answer: bool = True) -> None:
    with st.container(gap="xsmall", horizontal=session.projector()):
        fold = st.popover if session.projector() else st.expander
        for number, hint in enumerate(task.hints if hints else (), 1):
            with fold(f"Hint {number}" if task.hints[1:] else "Hint", key=f"hint-{key}-{number}"):
                st.markdown(parts.markdown(task, hint))
        working = parts.markdown(task, task.working)
        if task.own and isinstance(task.check, Key):
            working = f"The answer is {task.check.value:,.6g}.  \n{working}"
        if not (worked_answer and working):
            return
        answer = fold("Worked answer", key=f"working-{key}", on_change="rerun")
        if answer.open:
            with answer:
                st.markdown(working)
                if task.solution:
                    parts.show_scenario(task.solution, f"solution-{task.name}")
                    parts.open_button("Open this answer in the editor", task.solution, "exercise-solution")
