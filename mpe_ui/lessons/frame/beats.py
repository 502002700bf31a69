"""One beat on the page: its words and sliders beside its picture."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.scenario.document import Scenario
from mpe_ui import glossary
from mpe_ui.lessons.frame.parts import Beat, Prediction
from mpe_ui.server import scheduler
from mpe_ui.shell import leaving
from mpe_ui.state import session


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


def in_use(name: str) -> int:
    """The beat of a lesson whose control was moved last."""
    return st.session_state.get(f"in-use-{name}", 0)


def show_beat(name: str, index: int, beat: Beat) -> None:
    """A slider reruns its own beat alone. A prediction reruns the page, since a later beat quotes it.

    A fragment costs every view about as much as five elements, so a beat with nothing to move is none.
    """
    alone = (beat.sliders or beat.wide) and not beat.prediction
    (st.fragment(_show) if alone else _show)(name, index, beat)


def _show(name: str, index: int, beat: Beat) -> None:
    key = f"{name}-{index}"
    with st.container(key=f"beat-{'wide-' * beat.wide}{key}"):
        words, figure = st.container(key=f"words-{key}"), st.container(key=f"figure-{key}", gap="xsmall")
    with words:
        if beat.heading:
            st.header(beat.heading, anchor=f"beat-{index + 1}")
        if beat.settles:
            _settle(beat.settles)
        st.markdown(glossary.glossed(beat.text))
        if beat.prediction:
            _ask(beat.prediction)
        values = _ask_values(name, index, beat)
    result = _computed(beat.experiment, *values)
    with figure:
        result.picture(f"{name}-{index + 1}", result.finding)
        with st.container(key=f"credits-{key}", horizontal=True, vertical_alignment="center"):
            st.markdown(" ".join(map(glossary.tag, beat.origins)), width="stretch")
            if result.scenario:
                _offer(result.scenario, key)


# Everybody asks for the same few results, which a class's own comparisons would push out of the scheduler.
@lru_cache(maxsize=512)
def _computed(work: Callable[..., Any], *values: Any) -> Any:
    return scheduler.computed((work, values), lambda _: work(*values))


def _ask_values(name: str, index: int, beat: Beat) -> tuple[Any, ...]:
    values, note = [], partial(st.session_state.update, {f"in-use-{name}": index})
    for number, slider in enumerate(beat.sliders):
        key = slider_key(name, index, number)
        st.session_state.setdefault(key, slider.start)
        ask = (
            partial(st.segmented_control, required=True)
            if isinstance(slider.start, str)
            else st.select_slider
        )
        values.append(
            ask(
                slider.label,
                slider.values,
                format_func=slider.shown,
                key=key,
                on_change=note,
                persist_state="session",
            )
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
    """A reader sees the answer after choosing or asking. In a lecture, coming to this screen is asking."""
    chosen, asked = st.session_state.get(prediction.key), f"asked-{prediction.key}"
    box = st.container(key=f"settled-{prediction.key}", gap="xsmall")
    if chosen is None and not (session.projector() or st.session_state.get(asked)):
        box.markdown(prediction.question)
        box.button(
            "Show the answer",
            f"reveal-{prediction.key}",
            on_click=st.session_state.update,
            args=({asked: True},),
        )
        return
    right = prediction.nearest(_computed(prediction.measure))
    yours = {None: "", right: " As you predicted."}.get(chosen, f" You predicted: {chosen}.")
    box.markdown(f"{prediction.question} **{right}.**{yours}")


def _offer(scenario: Scenario, key: str) -> None:
    if st.button("Open this in the editor", f"edit-{key}", icon=":material/edit:", type="tertiary"):
        leaving.open_on("draw", scenario)
