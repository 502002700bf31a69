"""One numbered result of the paper, and how it is shown."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import streamlit as st

from mpe_ui import glossary
from mpe_ui.lessons.frame.beats import show_beat
from mpe_ui.lessons.frame.parts import Beat, Result, Slider

CAVEAT = "The caveat, by experiment"


class Entry(NamedTuple):
    """`statement` and `caveat` are Markdown. Each of `more` opens under its label."""

    name: str
    gist: str
    statement: str
    experiment: Beat
    caveat: str = ""
    more: Mapping[str, Beat] = {}

    @property
    def beats(self) -> dict[str, Beat]:
        return {"The experiment": self.experiment, **self.more}

    @property
    def anchor(self) -> str:
        return self.name.lower().replace(" ", "-")


def tried(text: str, experiment: Callable[..., Result], *sliders: Slider, wide: bool = False) -> Beat:
    return Beat("", text, experiment, sliders, ("paper", "reconstruction"), wide=wide)


@st.fragment
def show_entry(entry: Entry) -> None:
    """An experiment runs only once it is opened."""
    with st.container(key=f"words-{entry.anchor}"):
        st.header(f"{entry.name} · {entry.gist}", anchor=entry.anchor)
        st.markdown(glossary.glossed(entry.statement))
        if entry.caveat:
            st.container(key=f"caveat-{entry.anchor}").markdown(
                glossary.glossed(f"**Caveat.** {entry.caveat}")
            )
    for index, (label, beat) in enumerate(entry.beats.items()):
        fold = st.expander(label, key=f"open-{entry.anchor}-{index}", on_change="rerun")
        if fold.open:
            with fold:
                show_beat(f"paper-{entry.anchor}", index, beat)
