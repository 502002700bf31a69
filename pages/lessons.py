"""The lessons: all of one to read, or a beat at a time for a lecture hall."""

import streamlit as st

from mpe_core.errors import did_you_mean, quoted
from mpe_ui import frame, text
from mpe_ui.lessons import lessons
from mpe_ui.lessons.frame import beats, contents, lecture
from mpe_ui.lessons.frame.parts import CustomPage
from mpe_ui.server import components
from mpe_ui.state import session

frame.begin()
components.add_styles("lessons/lesson.css")
name = st.query_params.get("lesson", "")
lesson = lessons().get(name)
contents.start_at_top(name)

if lesson is None:
    if name:
        st.warning(text.markdown(f"There is no lesson {quoted(name)}.{did_you_mean(name, lessons())}"))
    contents.show_cards()
    if session.projector():
        lecture.take_keys()
elif session.projector() and lecture.on_route():
    lecture.show()
elif isinstance(lesson, CustomPage):
    contents.show_title(name)
    lesson.show()
    contents.show_neighbours(name)
else:
    with beats.fresh_container("essay", name):
        contents.show_title(name)
        for index, beat in enumerate(lesson.beats):
            beats.show_beat(name, index, beat)
        contents.show_homework(name)
        contents.show_neighbours(name)
        contents.show_legend()
