"""Pieces that the views share: the verdict, two charts side by side, pages of rows, and the gloss."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.arrays import Ints
from mpe_core.lab.request import Entry
from mpe_core.lab.results import Comparison
from mpe_core.model.drawing import Drawing
from mpe_ui import text
from mpe_ui.charts import Figure
from mpe_ui.charts.rows import shortened
from mpe_ui.compare.sentences.verdict import Verdict, overlooked, verdict
from mpe_ui.shell.chart_view import show_chart
from mpe_ui.shell.settings import Setting

ROWS = 8
# A line is not broken around these.
_SIGN = re.compile(" ([=≈]) ")
_TERMS = {
    "steps": "A **step** is one draw from a state and action.",
    "episodes": "An **episode** is one run from the start state to the end.",
    "round": "A **round** gives each policy one return.",
    "half-width": "The **half-width** is how far an interval reaches on either side of its middle.",
    "D": "**D**, the expected disagreement, is the mean number of steps in a round with shared draws.",
    "Σmax": "**Σmax** is what a round comes to cost when draws are shared across rounds too.",
    "pilot": "A **pilot** is a first sample that plans the rest. It is paid for, and then set aside.",
    "error": "The **error** is the root mean squared distance of an estimate from the true value.",
    "coverage": "**Coverage** is the share of runs in which all intervals held their true values at once.",
}


def say(sentence: Verdict, remark: str = "") -> None:
    """`remark` is Markdown."""
    aside = remark and f" :small[{remark}]"
    claim, reason = (
        text.markdown(_SIGN.sub("\xa0\\1\xa0", part)) for part in (sentence.claim, sentence.reason)
    )
    with st.container(key="verdict"):
        st.markdown(f"**{claim}{sentence.joint}** {reason}.{aside}")


def say_who_wins(result: Comparison, pin_note: str) -> None:
    tip = ""
    if method := overlooked(result):
        tip = (
            f"Returns here vary far less than their range, so `{method}` may do much better. "
            "Add it under **Methods**."
        )
    say(verdict(result), pin_note or tip)


def pictures(*figures: Figure) -> DeltaGenerator:
    """A container whose charts fill the window, or are taller if one of these has many rows."""
    lines = max(figure["layout"].get("meta", {}).get("lines", 0) for figure in figures)
    st.html(f"<style>.st-key-compare-view {{ --mpe-lines: {lines} }}</style>")
    return st.container(key="pictures")


def side_by_side(left: tuple[Figure, str, str], right: tuple[Figure, str, str], share: float = 0.55) -> None:
    """Each is a figure, its title and its key."""
    with pictures(left[0], right[0]):
        for column, (figure, title, key) in zip(
            st.columns([share, 1 - share], gap="medium"), (left, right), strict=True
        ):
            with column:
                show_chart(figure, title, key=key, height="stretch")


def gloss(terms: Iterable[str], entries: Iterable[Entry] = (), *notes: str) -> None:
    """What the words on screen mean. `notes` are Markdown."""
    methods = {entry.method.name: entry.method.summary for entry in entries}
    with st.container(key="gloss", gap="xsmall"):
        st.caption(" ".join(filter(None, notes)))
        st.caption(" ".join(_TERMS[term] for term in terms))
        if methods:
            st.caption(" ".join(f"**{name}**: {summary}" for name, summary in methods.items()))


def row_names(drawing: Drawing, policies: Ints) -> list[str]:
    """Each of `policies` stands for all that are equal to it."""
    sizes = np.bincount(drawing.twin)[drawing.twin]
    return [
        f"{shortened(drawing.policy_names[k], 10)} +{sizes[k] - 1:,} equal"
        if sizes[k] > 1
        else drawing.policy_names[k]
        for k in policies.tolist()
    ]


def page_setting(name: str, rows: int) -> Setting:
    """Which rows are shown, by the number of the first."""
    return Setting(name, 0, range(0, max(rows, 1), ROWS))


def ask_page(page: Setting, rows: int, order: str) -> None:
    starts: Sequence[int] = page.among
    if len(starts) > 1:
        st.selectbox(
            "Rows",
            starts,
            format_func=lambda first: (
                f"Rows {first + 1:,} to {min(first + ROWS, rows):,} of {rows:,}, {order}"
            ),
            label_visibility="collapsed",
            width=320,
            **page.bound(),
        )
