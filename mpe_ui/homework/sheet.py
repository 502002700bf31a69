"""The sheet of exercises, for practice."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.exercises.marking import Key
from mpe_core.exercises.sheet import SHEET
from mpe_core.exercises.tasks import VARIANTS, sheet_task
from mpe_ui.homework import parts, task_view
from mpe_ui.homework.progress import PRACTICE, Progress
from mpe_ui.state import session, stored

# In a lecture each exercise is shown, and then solved.
SLIDES = tuple(({"exercise": name}, {"exercise": name, "show": "answer"}) for name in SHEET)


def show_sheet(name: str, row: DeltaGenerator) -> None:
    progress = Progress(PRACTICE, _variant())
    task = sheet_task(name, progress.variant)
    with row:
        solved = [one for one in SHEET if progress.ever_solved(one)]
        titles = {one: exercise.title + " ✓" * (one in solved) for one, exercise in SHEET.items()}
        parts.chooser(f"Exercise ({len(solved)} of {len(SHEET)} solved)", titles, "exercise", name)
        if isinstance(task.check, Key) and not session.projector():
            _ask_variant(progress.variant)
    if session.projector() and st.query_params.get("show") == "answer":
        task_view.show_solved(task)
        return
    task_view.show_task(task, progress)
    if not session.projector():
        lesson = {"lesson": SHEET[name].lesson}
        parts.link("Read the lesson behind this exercise", lesson, ":material/menu_book:")


def _variant() -> int:
    asked = st.query_params.get("variant", "")
    if asked.isdecimal() and len(asked) < len(str(VARIANTS)):
        return int(asked)
    return (stored.get("sheet/variant", int) or 0) % VARIANTS


def _ask_variant(variant: int) -> None:
    def choose(chosen: int) -> None:
        stored.put("sheet/variant", chosen)
        st.query_params["variant"] = str(chosen)

    hint = "The seed of the exercise’s numbers. The same variant is the same for everybody."
    field = parts.tied("exercise-variant", variant, choose)
    st.number_input("Variant", 0, VARIANTS - 1, help=hint, width=140, **field)
