"""Finding one's way among the lessons."""

from html import escape
from typing import Any

import streamlit as st

from mpe_core.exercises.sheet import SHEET
from mpe_ui import glossary
from mpe_ui.lessons import lessons
from mpe_ui.lessons.frame.parts import Lesson
from mpe_ui.server import components, navigation
from mpe_ui.state import session


def link(name: str, label: str | None = None, **options: Any) -> None:
    page = navigation.script("lessons")
    st.page_link(page, label=label or numbered_title(name), query_params={"lesson": name}, **options)


def numbered_title(name: str) -> str:
    lesson = lessons()[name]
    if not isinstance(lesson, Lesson):
        return lesson.title
    place = sum(1 <= other.number <= lesson.number for other in lessons().values())
    return f"{place or 'Primer'} · {lesson.title}"


def start_at_top(name: str) -> None:
    with st.container(key="lesson-top"):
        components.mount("lessons/top.js", key="lesson-shown", data={"lesson": name})


def show_cards() -> None:
    st.title("Lessons")
    st.markdown(
        "The paper of Dann, Ghavamzadeh and Marinov, one question at a time. Make a prediction, try it "
        "against an experiment, and then see why. Every figure is computed as you watch. If confidence "
        "intervals are new to you, begin with the two primers."
        + (" Press **PageDown** or **→** to begin." if session.projector() else "")
    )
    with st.container(key="gallery"):
        for name, lesson in lessons().items():
            with st.container(border=True, key=f"card-lesson-{name}", gap="xsmall"):
                link(name)
                st.markdown(lesson.summary)
    show_legend()


def show_legend() -> None:
    st.markdown(" ".join(f"{glossary.tag(origin)} {meaning}" for origin, meaning in glossary.TAGS.items()))


def show_homework(name: str) -> None:
    fitting = {key: exercise.title for key, exercise in SHEET.items() if exercise.lesson == name}
    if fitting:
        with st.container(key="lesson-homework", horizontal=True, vertical_alignment="center"):
            st.markdown("**Check yourself:**", width="content")
            for key, title in fitting.items():
                address = {"lesson": "exercises", "exercise": key}
                st.page_link(navigation.script("lessons"), label=title, query_params=address)


def show_menu(label: str, current: str) -> None:
    """A menu of all lessons. Its key changes with the lesson, which closes it once one is chosen.

    It is filled only when open, since its links would take a tenth of every view's time.
    """
    menu = st.popover(
        label, type="tertiary", icon=":material/menu_book:", key=f"lesson-menu-{current}", on_change="rerun"
    )
    if not menu.open:
        return
    with menu.container(gap=None, key="lesson-list"):
        for name in lessons():
            if name == current:
                st.html(f'<p aria-current="page">{escape(numbered_title(name))}</p>')
            else:
                link(name)


def show_title(name: str) -> None:
    with st.container(key="lesson-title", horizontal=True, vertical_alignment="center"):
        st.title(numbered_title(name), width="stretch")
        show_menu("All lessons", name)


def show_neighbours(name: str) -> None:
    names = list(lessons())
    place = names.index(name)
    with st.container(key="lesson-neighbours", horizontal=True, horizontal_alignment="distribute"):
        if place:
            link(names[place - 1], icon=":material/arrow_back:")
        else:
            link("", "All lessons", icon=":material/arrow_back:")
        if place + 1 < len(names):
            link(names[place + 1], icon=":material/arrow_forward:", icon_position="right")
