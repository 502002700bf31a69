"""One exercise of the sheet, with the way to the others."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.exercises.assignment import assignment_of, attach
from mpe_core.exercises.calculations import Calculation
from mpe_core.exercises.constructions import Construction
from mpe_core.exercises.marking import unchecked
from mpe_core.exercises.sheet import SHEET
from mpe_ui.homework import parts, progress
from mpe_ui.lessons.frame import contents
from mpe_ui.state import origin, session

LAST_VARIANT = 999_999


def show_homework(name: str, row: DeltaGenerator) -> None:
    """The controls go in `row`, and last, since they show the tick that this run may earn."""
    exercise = SHEET[name]
    if isinstance(exercise, Calculation):
        _calculation(exercise)
    else:
        _construction(exercise)
    with row:
        _chooser(name)


def _go(name: str) -> None:
    st.query_params["exercise"] = name


def _chooser(name: str) -> None:
    names, solved = list(SHEET), progress.solved()
    place = names.index(name)
    labels = {
        f"{n}. {one.title}{' ✓' * (one.name in solved)}": one.name for n, one in enumerate(SHEET.values(), 1)
    }
    st.session_state["exercise-chosen"] = list(labels)[place]
    st.selectbox(
        f"Exercise ({len(solved)} of {len(names)} solved)",
        labels,
        key="exercise-chosen",
        on_change=lambda: _go(labels[st.session_state["exercise-chosen"]]),
        width=380 if session.projector() else 320,
    )
    for label, icon, to in (("Previous", "arrow_back", place - 1), ("Next", "arrow_forward", place + 1)):
        there = names[to % len(names)]
        st.button(
            label,
            icon=f":material/{icon}:",
            on_click=_go,
            args=(there,),
            disabled=to not in range(len(names)),
        )
    if isinstance(SHEET[name], Calculation):
        st.session_state["exercise-variant"] = _variant()
        st.number_input(
            "Variant",
            0,
            LAST_VARIANT,
            key="exercise-variant",
            help="The seed of the exercise’s numbers. The same variant is the same for everybody.",
            on_change=lambda: st.query_params.update(variant=str(st.session_state["exercise-variant"])),
            width=140,
        )


def _variant() -> int:
    asked = st.query_params.get("variant", "")
    return int(asked) if asked.isdecimal() and len(asked) <= len(str(LAST_VARIANT)) else 0


def _calculation(exercise: Calculation) -> None:
    variant, place = exercise.variant(_variant()), f"{exercise.name}-{_variant()}"
    words, picture = st.container(key="exercise-calculation").columns((5, 6), gap="large")
    words.markdown(variant.question)
    with words.container(key="exercise-reply"):
        if parts.ask_number(variant.key, place):
            progress.solved().add(exercise.name)
        _hints(variant.hints, place)
        with st.expander("Worked answer", key=f"working-{place}"):
            st.markdown(variant.working)
        _lesson_link(exercise.lesson)
    with picture:
        parts.show_scenario(variant.scenario, place)
        parts.open_button("Open this in the editor", variant.scenario, "exercise-open")


def _construction(exercise: Construction) -> None:
    scenario = session.current()
    begun = assignment_of(scenario) == exercise.assignment
    attempt = scenario if begun else progress.attempts().get(exercise.name)
    page = "policies" if "mdp" in exercise.locked else "draw"
    words, picture = st.columns((5, 6), gap="large")
    with words:
        parts.show_plain(exercise.question)
        with st.container(horizontal=True, gap="xsmall"):
            first = "Go on drawing" if attempt else "Start drawing"
            parts.open_button(first, attempt or exercise.start, "exercise-draw", primary=True, page=page)
            if attempt:
                parts.open_button("Start afresh", exercise.start, "exercise-afresh", page=page)
            if not (begun or exercise.locked or origin.example_of(scenario)):
                st.button("Check the open scenario", on_click=_adopt, args=(exercise,))
        if attempt:
            parts.show_report(progress.check_and_note(attempt, exercise.goal))
        else:
            st.caption("Begun on an earlier visit? Your drawing is under **Open**, at the top of the page.")
            parts.show_checks(unchecked(exercise.goal))
        _hints(exercise.hints, exercise.name)
        _lesson_link(exercise.lesson)
    with picture:
        st.markdown("**Your drawing**" if attempt else "**Where you start**")
        parts.show_scenario(attempt or exercise.start, exercise.name)
        answer = st.expander("Worked answer", key=f"working-{exercise.name}", on_change="rerun")
        if answer.open:
            with answer:
                st.markdown(exercise.working)
                parts.show_scenario(exercise.solution, f"solution-{exercise.name}")
                parts.open_button("Open this answer in the editor", exercise.solution, "exercise-solution")


def _adopt(exercise: Construction) -> None:
    session.commit(attach(session.current(), exercise.assignment))


def _hints(hints: Sequence[str], place: str) -> None:
    with st.container(gap="xsmall"):
        for number, hint in enumerate(hints, 1):
            with st.expander(f"Hint {number}", key=f"hint-{place}-{number}"):
                st.markdown(hint)


def _lesson_link(name: str) -> None:
    contents.link(name, "Read the lesson behind this exercise", icon=":material/menu_book:")
