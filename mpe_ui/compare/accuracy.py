"""Same accuracy: who needs the fewest samples?"""

import streamlit as st

from mpe_core.lab.budget import round_cost
from mpe_core.lab.curves import CostCurves, cost_curves, cost_plan
from mpe_core.lab.forecast import predicted_cost
from mpe_core.lab.numerals import counted, numeral, unit_name
from mpe_core.lab.results import Comparison
from mpe_ui import text
from mpe_ui.charts.results.accuracy import costs_chart, overtaking_chart
from mpe_ui.charts.results.exact import round_cost_chart
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext, comparing
from mpe_ui.compare.reproduce import Call, keywords_of
from mpe_ui.compare.sentences.overtaking import against_monte_carlo
from mpe_ui.server import effort
from mpe_ui.shell.settings import Setting

THOROUGH = Setting("thorough", False)
# For one point of a curve: about 0.025 seconds, or 0.6 if the user asks to be thorough.
MOST_OPERATIONS = {False: 1_000_000, True: 24_000_000}


def show(context: ViewContext) -> None:
    simulator = context.choices.access == "simulator"
    if simulator:
        result = context.compare()
        right, note = round_cost_chart(context.truth), _how_predicted(result)
    else:
        job = _curves(context)
        result, found = context.compare(job), context.extra(job)
        curves = found.including(result) if found else []
        right, note = (
            overtaking_chart(curves, context.choices.accuracy),
            text.markdown(against_monte_carlo(curves)),
        )
        note = note and f"**Against Monte Carlo with Hoeffding's bound.** {note}"
    left = costs_chart(result, context.pinned(comparing))
    parts.say_who_wins(context, result)
    parts.side_by_side(left, right if simulator or found else None)
    if not simulator:
        st.toggle("Follow the slower methods to more accuracies", **THOROUGH.bound())
    phases = dict.fromkeys(phase for runs in result.methods.values() for phase in runs.phases)
    parts.gloss(
        [context.choices.unit, "round", *phases] + ["D", "Σmax"] * simulator,
        result.request.entries(),
        note,
        "A tick marks a prediction, where one can be made. For a method with a pilot, that is what "
        "**would do** in most runs if the right number of rounds were known beforehand.",
    )


def _how_predicted(result: Comparison) -> str:
    request, truth = result.request, result.truth
    for entry in request.entries():
        price = entry.method.price and round_cost(truth, entry.method, request.unit)
        if price and entry.interval.stopping == "planned":
            cost = predicted_cost(truth, request, entry)
            return (
                f"**The prediction for {entry.label}** is {counted(round(cost / price), 'round')} times "
                f"{numeral(price)}, or {numeral(cost)} {unit_name(request.unit)}."
            )
    return ""


def _curves(context: ViewContext) -> Job[CostCurves]:
    most = MOST_OPERATIONS[THOROUGH.value]
    keywords = {name: value for name, value in keywords_of(context.request).items() if name != "accuracy"}

    def predict() -> float:
        plan = cost_plan(context.truth, context.request, most)
        return sum(effort.entry_seconds(context.truth, request, entry) for request, entry in plan)

    return Job("curves", context.scenario, Call(cost_curves, keywords | {"most_operations": most}), predict)
