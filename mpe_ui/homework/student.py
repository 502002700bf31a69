"""Homework as a student meets it: a name, the questions, and the file to hand in."""

import re
from datetime import UTC, datetime

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.errors import InputError, quoted
from mpe_core.exercises.assignment import LONGEST_NAME, Assignment, read_file
from mpe_core.exercises.submission import Submission, variant_of
from mpe_core.exercises.tasks import Answer, Task, tasks_of
from mpe_core.lab.numerals import counted
from mpe_ui import text
from mpe_ui.homework import parts, task_view
from mpe_ui.homework.progress import Progress
from mpe_ui.shell import opening
from mpe_ui.state import stored

ASSIGNMENT, STUDENT = "homework/assignment", "homework/student"
RIGHT, ANSWERED = "✓ right", "answered"
NOT_AN_EXAM = "The lab itself can compute any of these answers, so this is homework and not an exam."


def take_file(data: bytes) -> None:
    """Open an assignment, or restore the work in a submission. Answers that were given since then stay."""
    kinds: tuple[type[Assignment | Submission], ...] = Assignment, Submission
    file = read_file(data, *kinds)
    assignment = file if isinstance(file, Assignment) else file.assignment
    tasks_of(assignment)
    stored.put(ASSIGNMENT, assignment)
    if isinstance(file, Submission):
        stored.put(STUDENT, file.student)
        progress, when = _progress(assignment, file.student), file.handed_in.timestamp()
        tasks = [task for task in tasks_of(assignment, progress.variant) if task.name in file.answers]
        kept = sum(progress.keep(task, file.answers[task.name], when) for task in tasks)
        told = f"Restored {counted(kept, 'answer')} of {quoted(file.student)}."
        if kept < len(tasks):
            told += (
                f" This browser has later answers to {counted(len(tasks) - kept, 'question')}, which stay."
            )
        st.session_state["homework-restored"] = told


def show_homework(row: DeltaGenerator) -> None:
    assignment, student = stored.get(ASSIGNMENT, Assignment), stored.get(STUDENT, str)
    if assignment is None:
        st.markdown(
            "Open the link that your lecturer gave you, or drop their file here. "
            "A file that you handed in earlier brings your answers back."
        )
        opening.file_picker("homework", "An assignment or your own hand-in (.json)")
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader(text.markdown(assignment.title), width="content")
        st.caption(parts.extent(assignment), width="stretch")
        if student:
            hint = "Change the name. The answers under this one are kept."
            st.button(
                text.markdown(student), help=hint, icon=":material/person:", type="tertiary", on_click=_name
            )
    if not student:
        _ask_name()
        return
    restored = st.empty()
    if told := st.session_state.pop("homework-restored", None):
        restored.success(text.markdown(told))
    progress = _progress(assignment, student)
    tasks = tasks_of(assignment, progress.variant)
    states = [_state(task, progress.answer(task)) for task in tasks]
    ticks = {RIGHT: " ✓", ANSWERED: " (answered)"}
    titles = {task.name: task.title + ticks.get(state, "") for task, state in zip(tasks, states, strict=True)}
    asked = st.query_params.get("question", "")
    name = asked if asked in titles else tasks[0].name
    place = list(titles).index(name)
    with row:
        worth = parts.points(assignment.questions[place].points)
        parts.chooser(f"Question {place + 1} of {len(tasks)}, for {worth}", titles, "question", name)
        if st.button("Hand in", icon=":material/upload_file:", type="primary"):
            _hand_in(assignment, student, tasks, states)
    task_view.show_task(
        tasks[place], progress, hints=assignment.hints, worked_answer=assignment.worked_answers
    )


def _state(task: Task, answer: Answer) -> str:
    mark = task.mark(answer)
    if mark is None:
        return "not answered"
    return ANSWERED if task.check is None else RIGHT if mark.right else "not right yet"


def _progress(assignment: Assignment, student: str) -> Progress:
    """Students who share a computer each have their own."""
    variant = variant_of(student)
    return Progress(f"{assignment.identity}-{variant}", variant)


def _name(student: str = "") -> None:
    stored.put(STUDENT, " ".join(student.split()) or None)


def _ask_name() -> None:
    with st.form("homework-name", border=False, width=560):
        st.text_input("Your name or student number", max_chars=LONGEST_NAME, key="homework-student")
        st.caption(
            "Write it as your lecturer asked, since it names your row in the marks and chooses the "
            "numbers in your questions. Your answers are kept in this browser until you hand them in. "
            + NOT_AN_EXAM
        )
        st.form_submit_button(
            "Begin", type="primary", on_click=lambda: _name(st.session_state["homework-student"])
        )
    with st.container(width=560):
        opening.file_picker("homework", "Begun on another computer? Drop the file from Hand in here.")


@st.dialog("Hand in")
def _hand_in(assignment: Assignment, student: str, tasks: list[Task], states: list[str]) -> None:
    """A dialog covers the fields, so the file cannot lag behind what is typed."""
    rows = [
        (f"{number}. {task.title}", f"{item.points:g}", state)
        for number, (task, item, state) in enumerate(zip(tasks, assignment.questions, states, strict=True), 1)
    ]
    parts.show_table("Your answers", ("question", "points", "your answer"), rows)
    progress = _progress(assignment, student)
    answers = {task.name: answer for task in tasks if (answer := progress.answer(task)) != Answer()}
    try:
        file = Submission(student, datetime.now(UTC), answers, assignment).to_json()
    except InputError as error:
        parts.warn(f"{error} Make your largest drawing smaller.")
        return
    name = "-".join(re.findall(r"\w+", f"{assignment.title[:40]} {student}".lower()))
    parts.download_button("Save the file to hand in", file, f"{name}.json")
    st.caption(
        "Nothing is sent from here: upload this file where your lecturer asked. You can go on working and "
        "hand in again: the later file counts. On another computer, **Open** brings your work back from it."
    )
