"""One beat on the page: its words and sliders beside its picture."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.scenario.document import Scenario
from mpe_ui.lessons.frame.contents import badge
from mpe_ui.lessons.frame.parts import Beat, Lesson, Prediction, Result
from mpe_ui.shell import leaving

RESULTS_KEPT = 160


def fresh_container(key: str, showing: object) -> DeltaGenerator:
    """A container that starts empty whenever it is `showing` something else.

    Streamlit hands a container's old elements to the next one in its place, so two places take turns.
    """
    before, turn = st.session_state.get("lesson-turn", (showing, False))
    turn ^= showing != before
    st.session_state["lesson-turn"] = showing, turn
    return [st.container(key=key) if place == turn else st.empty() for place in (False, True)][turn]


def slider_key(name: str, index: int, slider: int) -> str:
    return f"slider-{name}-{index}-{slider}"


def show_beat(name: str, lesson: Lesson, index: int) -> None:
    """A slider reruns its own beat alone. A prediction reruns the page, since a later beat quotes it."""
    beat = lesson.beats[index]
    (_show if beat.prediction else st.fragment(_show))(name, index, beat)


def _show(name: str, index: int, beat: Beat) -> None:
    key = f"{name}-{index}"
    with st.container(key=f"beat-{'wide-' * beat.wide}{key}"):
        words, figure = st.container(key=f"words-{key}"), st.container(key=f"figure-{key}", gap="xsmall")
    with words:
        st.header(beat.heading, anchor=f"beat-{index + 1}")
        if beat.settles:
            _settle(beat.settles)
        st.markdown(beat.text)
        if beat.prediction:
            _ask(beat.prediction)
        values = _ask_values(name, index, beat)
    result = _result(name, index, values, beat)
    with figure:
        with st.container(key=f"picture-{key}", gap="xsmall"):
            result.picture(f"{name}-{index + 1}", result.finding)
        with st.container(key=f"credits-{key}", horizontal=True, vertical_alignment="center"):
            st.markdown(" ".join(map(badge, beat.origins)), width="stretch")
            if result.scenario:
                _offer(result.scenario, key)


@st.cache_resource(max_entries=RESULTS_KEPT, show_spinner=False)
def _result(name: str, index: int, values: tuple[Any, ...], _beat: Beat) -> Result:
    """Shared by a whole class. Those who ask for the same result at once wait for one computation."""
    return _beat.experiment(*values)


def _ask_values(name: str, index: int, beat: Beat) -> tuple[Any, ...]:
    values = []
    for number, slider in enumerate(beat.sliders):
        key = slider_key(name, index, number)
        st.session_state.setdefault(key, slider.start)
        ask = (
            partial(st.segmented_control, required=True)
            if isinstance(slider.start, str)
            else st.select_slider
        )
        values.append(
            ask(slider.label, slider.values, format_func=slider.shown, key=key, persist_state="session")
        )
    return tuple(values)


def _ask(prediction: Prediction) -> None:
    st.radio(
        f"**Your prediction.** {prediction.question}",
        list(prediction.options),
        index=None,
        key=prediction.key,
        persist_state="session",
    )


def _settle(prediction: Prediction) -> None:
    chosen, right = st.session_state.get(prediction.key), prediction.answer
    yours = (
        "" if chosen is None else " As you predicted." if chosen == right else f" You predicted: {chosen}."
    )
    with st.container(key=f"settled-{prediction.key}"):
        st.markdown(f"{prediction.question} **{right}.**{yours}")


def _offer(scenario: Scenario, key: str) -> None:
    if st.button("Open this in the editor", f"edit-{key}", icon=":material/edit:", type="tertiary"):
        leaving.open_on("draw", scenario)
