"""Savings: what each change gains, from the paper's baseline to `lean`."""

from itertools import accumulate
from math import inf

import streamlit as st

from mpe_core.lab.ablation import Ablation, ablation, measured_request
from mpe_core.lab.effort import ablation_seconds
from mpe_core.lab.numerals import counted, numeral, times
from mpe_core.lab.winners import TIE
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui.charts import Bar, Figure, bars
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext
from mpe_ui.compare.defaults import QUICK
from mpe_ui.compare.reproduce import Call, keywords_of
from mpe_ui.compare.sentences.savings import advice
from mpe_ui.palette import method_look
from mpe_ui.shell.chart_view import show_chart

MOST_RUNS = 5


def ablation_job(scenario: Scenario, accuracy: float, delta: float = 0.05, seed: int = 0) -> Job[Ablation]:
    """The measured stages are means of a few runs, if these are quick."""
    each = ablation_seconds(truth_of(scenario), accuracy, delta)
    runs = min(max(int(QUICK / 2 / each), 1), MOST_RUNS)
    call = Call(ablation, {"accuracy": accuracy, "delta": delta, "runs": runs, "seed": seed})
    return Job("savings", scenario, call, lambda: runs * each)


def ablation_chart(result: Ablation) -> tuple[Figure, str]:
    """The figure and its title. On a logarithmic axis, a bar's length is the factor that its change gains."""
    steps = [max(stage.steps, 1) for stage in result.stages]
    first, *later = result.stages
    told = f"{first.change.cause}: {numeral(first.steps, 2)} steps"
    rows = [Bar(told, steps[0], method_look(first.change.method), start=min(steps) / 1.5, faint=True)]
    for stage, gain, before, after in zip(
        later, result.gains, accumulate(steps, min), steps[1:], strict=False
    ):
        told = f"{stage.change.cause}: {numeral(stage.steps, 2)}, {_gain(gain)}"
        rows.append(Bar(told, after, method_look(stage.change.method), start=before, faint=gain < 1))
    figure = bars(rows, "steps, on a logarithmic axis", log=True)
    ends = {
        "type": "scatter",
        "x": steps,
        "y": list(range(len(steps))),
        "mode": "markers",
        "marker": {
            "color": [row.look.colour for row in rows],
            "symbol": [
                "line-ns",
                *("triangle-left" if gain >= 1 else "triangle-right" for gain in result.gains),
            ],
            "size": 20,
        },
        "showlegend": False,
        "hoverinfo": "skip",
    }
    figure["data"].append(ends)
    return (
        figure,
        f"One change at a time, {numeral(first.steps, 2)} steps become {numeral(later[-1].steps, 2)}.",
    )


def changes_text(result: Ablation) -> str:
    """Markdown that says what each change is."""
    changes = (stage.change for stage in result.stages)
    return "\n".join(f"1. **{c.cause.capitalize()}** (`{c.method}`). {c.meaning}" for c in changes)


def show(context: ViewContext) -> None:
    choices = context.choices
    job = ablation_job(context.scenario, choices.accuracy, choices.delta, choices.seed)
    runs = job.call.keywords["runs"]
    context.command = (
        "compare",
        keywords_of(measured_request(choices.accuracy, choices.delta, runs, choices.seed)),
    )
    context.plan(job)
    result = context.run(job)
    parts.say(advice(result))
    figure, title = ablation_chart(result)
    with parts.pictures(figure):
        left, right = st.columns([0.62, 0.38], gap="medium", vertical_alignment="center")
        with left:
            show_chart(figure, title, key="savings", height="stretch")
        right.markdown(changes_text(result))
    parts.gloss(
        ["steps", "round", "half-width"],
        (),
        "Every row gives the same guarantee. The first three are calculated, and the last three are measured "
        f"in {counted(runs, 'run')}. Betting pays for not knowing the variance, so it can lose where "
        "returns are like fair coins.",
    )


def _gain(gain: float) -> str:
    if gain == inf:
        return "none needed"
    return (
        f"{times(gain)} fewer" if gain > TIE else f"{times(1 / gain)} more" if TIE * gain < 1 else "no change"
    )
