"""Pieces that the views share: the verdict, two charts side by side, pages of rows, and the gloss."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.arrays import Ints
from mpe_core.lab.numerals import unit_name
from mpe_core.lab.request import Entry, best_method
from mpe_core.lab.results import Comparison
from mpe_core.model.drawing import Drawing
from mpe_core.truth import Truth
from mpe_ui import glossary, text
from mpe_ui.charts import Chart
from mpe_ui.charts.results.exact import values_chart
from mpe_ui.charts.rows import ROWS, equal_groups
from mpe_ui.compare.context import ViewContext
from mpe_ui.compare.sentences.verdict import Verdict, variance_is_overlooked, verdict
from mpe_ui.shell.chart_view import show_chart
from mpe_ui.shell.settings import SEED, Setting

# A line is not broken around these.
_SIGN = re.compile(" ([=≈]) ")


def say(context: ViewContext, sentence: Verdict, tip: str = "") -> None:
    """A view's headline. A remark on a first look or on the pin takes the place of `tip`."""
    if context.first_look:
        _headline(replace(sentence, claim=f"So far: {sentence.claim}"), f"This has {context.first_look}.")
    else:
        _headline(sentence, context.pin_note or tip)


def say_who_wins(context: ViewContext, result: Comparison) -> None:
    best = best_method(context.choices.access, context.goal == "budget")
    tip = f"Returns here vary far less than their range, so {best} may do much better."
    say(
        context,
        verdict(result),
        tip * (variance_is_overlooked(result) and best not in context.choices.methods),
    )


def meanwhile(truth: Truth) -> None:
    """In place of a view whose first result is not ready."""
    _headline(Verdict("The methods are running", "meanwhile, here are the values that they have to find"))
    side_by_side(values_chart(truth), None)


def _headline(sentence: Verdict, remark: str = "") -> None:
    claim, detail, remark = (
        text.markdown(_SIGN.sub("\xa0\\1\xa0", part)) for part in (sentence.claim, sentence.detail, remark)
    )
    told = f"**{claim}{sentence.joint}** {detail}." if detail else f"**{claim}.**"
    with st.container(key="verdict"):
        st.markdown(glossary.glossed(told) + (remark and f" :small[{remark}]"))


def pictures(*charts: Chart | None) -> DeltaGenerator:
    """A container whose charts fill the window, or are taller if one of these has many rows."""
    lines = max(chart.lines for chart in charts if chart)
    st.html(f"<style>.st-key-compare-view {{ --mpe-lines: {lines} }}</style>")
    return st.container(key="pictures")


def show(chart: Chart) -> None:
    show_chart(
        chart.figure, chart.title, key=chart.name, file=f"{chart.name}-seed-{SEED.value}", height="stretch"
    )


def side_by_side(left: Chart, right: Chart | None, share: float = 0.55) -> None:
    with pictures(left, right):
        for column, chart in zip(st.columns([share, 1 - share], gap="medium"), (left, right), strict=True):
            if chart:
                with column:
                    show(chart)


def gloss(terms: Iterable[str], entries: Sequence[Entry] = (), *notes: str) -> None:
    """What the words on screen mean. `notes` are Markdown."""
    methods = {entry.method.name: entry.method.summary for entry in entries}
    intervals = {entry.interval.name: entry.interval.summary for entry in entries}
    with st.container(key="gloss", gap="xsmall"):
        st.caption(" ".join(filter(None, notes)))
        st.caption(glossary.explained(map(unit_name, terms)))
        for kind, known in (("Methods", methods), ("Intervals", intervals)) if entries else ():
            st.caption(f"{kind}. " + " ".join(f"**{name}**: {summary}" for name, summary in known.items()))


def equal_note(drawing: Drawing, rows: Ints) -> str:
    """Markdown that names the policies for which these rows stand."""
    groups = "; ".join(equal_groups(drawing, rows))
    return groups and f"**Equal policies** share a row: {text.markdown(groups)}."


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
