"""Savings: what each change gains, from the paper's baseline to the cheapest method."""

import streamlit as st

from mpe_core.lab.ablation import ablation, measured_request
from mpe_core.lab.numerals import counted
from mpe_ui.charts.results.savings import ablation_chart
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext
from mpe_ui.compare.defaults import QUICK
from mpe_ui.compare.reproduce import Call, keywords_of
from mpe_ui.compare.sentences.savings import advice
from mpe_ui.server.effort import ablation_seconds

MOST_RUNS = 5


def show(context: ViewContext) -> None:
    accuracy, delta, seed = context.choices.accuracy, context.choices.delta, context.choices.seed
    each = ablation_seconds(context.truth, accuracy, delta)
    runs = min(max(int(QUICK / 2 / each), 1), MOST_RUNS)
    call = Call(ablation, {"accuracy": accuracy, "delta": delta, "runs": runs, "seed": seed})
    job = Job("savings", context.scenario, call, lambda: runs * each)
    context.command = "compare", keywords_of(measured_request(accuracy, delta, runs, seed))
    context.plan(job)
    result = context.main(job)
    parts.say(context, advice(result))
    chart, changes = ablation_chart(result), [stage.change for stage in result.stages]
    with parts.pictures(chart):
        left, right = st.columns([0.62, 0.38], gap="medium", vertical_alignment="center")
        with left:
            parts.show(chart)
        right.markdown(
            "\n".join(f"1. **{c.cause.capitalize()}** (`{c.method}`). {c.meaning}" for c in changes)
        )
    parts.gloss(
        ["steps", "round", "half-width"],
        (),
        "Every row gives the same guarantee, and is measured against the cheapest row above it. The first "
        f"three are calculated, and the last three are measured in {counted(runs, 'run')}. Betting pays for "
        "not knowing the variance, so it can lose where returns are like fair coins.",
    )
