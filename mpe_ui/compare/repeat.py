"""Repeat many times: do the intervals keep their promise, and how far off are the estimates?"""

import streamlit as st

from mpe_ui.charts.results.repeat import coverage_chart, errors_chart
from mpe_ui.compare import controls, parts
from mpe_ui.compare.context import ViewContext, comparing
from mpe_ui.compare.defaults import QUICK
from mpe_ui.compare.sentences.verdict import repeat_verdict
from mpe_ui.server import effort, scheduler
from mpe_ui.shell.settings import Setting

RUNS = (10, 20, 50, 100, 200, 500, 1000, 2000)
# Offered too where the fewest of those would take long.
FEW_RUNS = 3
# Every run's intervals are kept, for the CSV.
MOST_INTERVALS = 110_000


def show(context: ViewContext) -> None:
    policies = max(len(setup.scenario.policies) for setup in (context, context.pin) if setup)
    each = effort.seconds(context.truth, context.request)
    offered = [runs for runs in RUNS if runs * policies <= MOST_INTERVALS]
    if RUNS[0] * each > scheduler.CAP / 2:
        offered = [FEW_RUNS, *offered]
    runs = Setting(
        "runs", max((n for n in offered if n <= min(QUICK / each, 200)), default=offered[0]), offered
    )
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
    parts.say(context, repeat_verdict(result))
    parts.side_by_side(coverage_chart(result, pinned), errors_chart(result, pinned), share=0.5)
    parts.gloss(
        ["coverage", "error", "half-width"],
        result.request.entries(),
        "Coverage is itself measured from a limited number of runs, so it has a 95% error bar (Wilson's). "
        "Error and half-width are those of the policy for which they are largest.",
    )
