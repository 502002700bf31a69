"""Repeat many times: do the intervals keep their promise, and how far off are the estimates?"""

import streamlit as st

from mpe_core.lab import effort
from mpe_core.lab.numerals import numeral, percent
from mpe_core.lab.results import Comparison
from mpe_ui.charts import Bar, Figure, Span, bars, mark_level, mark_rows, spans
from mpe_ui.compare import controls, parts
from mpe_ui.compare.context import ViewContext, comparing
from mpe_ui.compare.defaults import QUICK
from mpe_ui.compare.sentences.verdict import coverage_bounds, repeat_verdict
from mpe_ui.palette import method_look
from mpe_ui.shell.settings import Setting

RUNS = (10, 20, 50, 100, 200, 500, 1000, 2000)
# Every run's intervals are kept, for the CSV.
MOST_INTERVALS = 110_000


def show(context: ViewContext) -> None:
    policies = max(len(setup.scenario.policies) for setup in (context, context.pin) if setup)
    offered = [runs for runs in RUNS if runs * policies <= MOST_INTERVALS]
    quick = QUICK / effort.seconds(context.truth, context.request)
    runs = Setting("runs", max((n for n in offered if n <= min(quick, 200)), default=RUNS[0]), offered)
    with st.container(horizontal=True, vertical_alignment="center", key="view-controls"):
        controls.ask_goal()
        st.segmented_control(
            "Runs",
            offered,
            format_func="{:,} runs".format,
            required=True,
            wrap=True,
            label_visibility="collapsed",
            **runs.bound(),
        )
    result, pinned = context.compare(runs=runs.value), context.pinned(comparing, runs.value)
    promise = percent(1 - context.choices.delta, 12)
    parts.say(repeat_verdict(result), context.pin_note)
    parts.side_by_side(
        (
            _coverage(result, pinned),
            f"How often all the intervals held at once. The promise is {promise}.",
            "coverage",
        ),
        (
            _errors(result, pinned),
            "Width is what a method can prove. Error is how far off it really is.",
            "errors",
        ),
        share=0.5,
    )
    parts.gloss(
        ["coverage", "error", "half-width"],
        result.request.entries(),
        "Coverage is itself measured from a limited number of runs, so it has a 95% error bar (Wilson's). "
        "Error and half-width are those of the policy for which they are largest.",
    )


def _coverage(result: Comparison, pinned: Comparison | None) -> Figure:
    def bounds(comparison: Comparison, key: str) -> tuple[float, float]:
        low, high = coverage_bounds(comparison.methods[key].coverage, comparison.request.runs)
        return 100 * low, 100 * high

    count = result.request.runs
    rows = [
        Span(
            f"{runs.entry.label}: {round(runs.coverage * count):,} of {count:,} runs",
            100 * runs.coverage,
            *bounds(result, key),
            method_look(key),
            bounds(pinned, key) if pinned and key in pinned.methods else None,
        )
        for key, runs in result.methods.items()
    ]
    promise = 100 * (1 - result.request.delta)
    figure = mark_level(spans(rows, "coverage, in % of the runs"), "x", promise, "promised")
    least = min(promise, *(end for row in rows for end in (row.low, *(row.behind or ()))))
    room = max(100 - least, 1)
    figure["layout"]["xaxis"]["range"] = [max(least - min(1.5 * room, 8), -2), 100 + 0.08 * room]
    return figure


def _errors(result: Comparison, pinned: Comparison | None) -> Figure:
    before = {key: float(runs.error.max()) for key, runs in pinned.methods.items()} if pinned else {}
    rows = [
        Bar(
            f"{runs.entry.label}: error {numeral(runs.error.max(), 2)}, "
            + (
                f"pinned {numeral(before[key], 2)}"
                if key in before
                else f"half-width {numeral(runs.widest, 2)}"
            ),
            float(runs.error.max()),
            method_look(key),
            behind=before.get(key),
        )
        for key, runs in result.methods.items()
    ]
    widths = [runs.widest for runs in result.methods.values()]
    return mark_rows(bars(rows, "error, in units of return"), widths, "half-width")
