"""Grading on a page: what `mpe-lab grade` does, with a view of the common slips."""

import io
from collections.abc import Iterator
from functools import partial
from html import escape

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.exercises import uploads
from mpe_core.exercises.assignment import Assignment
from mpe_core.exercises.grading import Gradebook, Summary, grade
from mpe_core.exercises.tasks import read_assignment
from mpe_core.lab.numerals import counted, numeral
from mpe_core.progress import Progress
from mpe_ui import text
from mpe_ui.homework import parts, setting
from mpe_ui.server import scheduler
from mpe_ui.shell import sharing
from mpe_ui.state import session

MOST_SLIPS = 4


def show_grading() -> None:
    left, right = st.columns(2, gap="large")
    given = left.file_uploader("The assignment’s file", key="grade-assignment")
    assignment = setting.draft()
    if assignment.questions and not given:
        left.caption(
            f"With no file, the list under **Set homework** is used: {text.markdown(assignment.title)}."
        )
    label = "The students’ files, or the zip from your course system"
    whole = st.session_state.get("grade-folder")
    files = right.file_uploader(label, accept_multiple_files="directory" if whole else True)
    right.toggle("Choose a whole folder", key="grade-folder")
    try:
        if given:
            assignment = read_assignment(given.getvalue())
        if files and not (given or assignment.questions):
            st.info("Now give the assignment’s file.")
        elif files:
            key = assignment.to_json(), tuple(file.file_id for file in files)
            work = partial(scheduler.run, partial(_grade, assignment, files), place=st.empty())
            _show(session.kept("marks", key, work))
    except InputError as error:
        parts.warn(error)


def _grade(assignment: Assignment, files: list[UploadedFile], progress: Progress) -> Gradebook:
    limits.require("files", len(files), uploads.MOST_FILES)

    def each() -> Iterator[uploads.Upload]:
        for place, file in enumerate(file for file in files if not uploads.hidden(file.name)):
            for upload in uploads.unpacked([(file.name, partial(io.BytesIO, file.getvalue()))]):
                progress(place / len(files), f"Marking {text.markdown(upload.name[-60:])}")
                yield upload

    return grade(assignment, each())


def _show(book: Gradebook) -> None:
    told = f"**Marked {counted(len(book.rows), 'student')}.**"
    if book.rows:
        mean = sum(row.total for row in book.rows) / len(book.rows)
        told += f" The mean is {numeral(mean)} of {parts.points(book.out_of)}."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(told, width="content")
        if book.rows:
            name = sharing.file_name(f"{book.assignment.title} marks").removesuffix(".json")
            parts.download_button("Save the marks (CSV)", "\ufeff" + book.to_csv(), f"{name}.csv")
    if book.left_out:
        st.warning(f"Left out: {counted(len(book.left_out), 'file')}.")
        parts.show_table("Files left out", ("file", "cause"), book.left_out, wrap=True)
    if book.rows:
        st.subheader("Questions and common slips")
        st.html(f'<ul class="mpe-summaries">{"".join(map(_summary, book.summaries()))}</ul>')
        st.caption("A slip counts each student who made it in any try, even if they then put it right.")
        st.subheader("Marks")
        parts.show_table("Marks", *book.table())


def _summary(question: Summary) -> str:
    share = 100 * question.right / (question.answered + question.blank)
    bar = f'<span class="mpe-share"><i style="width:{share:.1f}%"></i></span>'
    bar = bar if question.checked else "<span></span>"
    slips = "".join(f"<small>{count} × {escape(slip)}</small>" for slip, count in question.slips[:MOST_SLIPS])
    return f"<li><b>{escape(question.title)}</b>{bar}<span>{question.outcome}{slips}</span></li>"
