"""Projector mode: one beat on the screen, and a clicker that goes through all the lessons."""

import secrets
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import streamlit as st

from mpe_ui.lessons import lessons
from mpe_ui.lessons.frame import beats, contents
from mpe_ui.lessons.frame.parts import CustomPage, Lesson
from mpe_ui.server import components

CLICKER = "lesson-clicker"


class Place(NamedTuple):
    lesson: str
    beat: int
    stop: int


@cache
def taught() -> dict[str, Lesson]:
    return {name: lesson for name, lesson in lessons().items() if isinstance(lesson, Lesson)}


@cache
def route() -> list[Place]:
    """Every place that a clicker stops at."""
    return [
        Place(name, index, stop)
        for name in lessons()
        for index, stops in enumerate(_slides(name))
        for stop in range(len(stops))
    ]


def _slides(name: str) -> Sequence[Sequence[object]]:
    lesson = lessons()[name]
    return [beat.stops() for beat in lesson.beats] if isinstance(lesson, Lesson) else lesson.slides


def on_route() -> bool:
    return _position() >= 0


def show() -> None:
    position = _position()
    name, index, _ = route()[position]
    lesson = lessons()[name]
    with beats.fresh_container("slide", (name, index)):
        if isinstance(lesson, Lesson):
            beats.show_beat(name, index, lesson.beats[index])
        else:
            lesson.show()
    with st.container(key="slide-bar", horizontal=True, vertical_alignment="center"):
        contents.show_menu(contents.numbered_title(name), name)
        st.space("stretch")
        _button("Back", position - 1)
        st.markdown(f"{index + 1} / {len(_slides(name))}", width="content")
        _button("Next", position + 1)
    take_keys()


def take_keys() -> None:
    """The browser asks for a position and not for a step, so that no press is lost however fast they come.

    A request names its session. After a restart of the server, the browser sends its last one again.
    """
    taken = st.session_state.setdefault("lesson-presses", {"session": secrets.token_hex(4), "count": 0})

    def pressed() -> None:
        match st.session_state.get(CLICKER, {}).get("presses"):
            case {"session": session, "count": int(count), "position": int(position)}:
                if session == taken["session"] and position in range(len(route())):
                    _go_to(position)
                    taken["count"] = count

    data = taken | {"position": _position(), "last": len(route()) - 1}
    with st.container(key="clicker"):
        components.mount("lessons/clicker.js", key=CLICKER, data=data, on_presses_change=pressed)


def _button(label: str, position: int) -> None:
    key, possible = f"slide-{label.lower()}", position in range(len(route()))
    st.button(label, key, on_click=_go_to, args=(position,), type="tertiary", disabled=not possible)


def _position() -> int:
    """The address names the lesson and the beat, and the session remembers the stop. −1 off the route."""
    name = st.query_params.get("lesson", "")
    if (page := lessons().get(name)) is None:
        return -1
    if isinstance(page, CustomPage):
        asked = st.query_params.to_dict().items()
        stops = {place: page.slides[place.beat][place.stop] for place in route() if place.lesson == name}
        matching = [place for place, query in stops.items() if query.items() <= asked]
        return route().index(matching[-1]) if matching else -1
    numbers = [str(index + 1) for index in range(len(page.beats))]
    index = numbers.index(beat) if (beat := st.query_params.get("beat")) in numbers else beats.in_use(name)
    return route().index(Place(name, index, st.session_state.get(f"stop-{name}-{index}", 0)))


def _go_to(position: int) -> None:
    name, index, stop = route()[position]
    if isinstance(page := lessons()[name], CustomPage):
        st.query_params.from_dict({"lesson": name, **page.slides[index][stop]})
        return
    st.session_state[f"stop-{name}-{index}"] = stop
    for number, value in enumerate(page.beats[index].stops()[stop]):
        st.session_state[beats.slider_key(name, index, number)] = value
    st.query_params.from_dict({"lesson": name, "beat": str(index + 1)})
