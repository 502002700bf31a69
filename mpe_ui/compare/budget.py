"""Same budget: whose intervals are narrowest?"""

from dataclasses import replace

import streamlit as st

from mpe_core.lab.curves import WidthCurves, smaller_budgets, width_curves
from mpe_core.lab.numerals import confidence
from mpe_core.lab.request import Request
from mpe_core.lab.results import Comparison
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui.charts.results.budget import intervals_chart, widest_first, widths_chart
from mpe_ui.charts.rows import ROWS
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext, comparing
from mpe_ui.compare.reproduce import Call, keywords_of
from mpe_ui.server import effort
from mpe_ui.shell.settings import Setting

CENTRED = Setting("centred", False)


def show(context: ViewContext) -> None:
    choices, widths = context.choices, _widths(context.scenario, context.request)
    result, smaller = context.compare(widths), context.extra(widths)
    pinned, pinned_smaller = context.pinned(comparing), context.pinned(_widths)
    earlier = (pinned, pinned_smaller) if pinned and pinned_smaller else None
    rows = widest_first(*result.methods.values())
    page = parts.page_setting("interval_rows", len(rows))
    parts.say_who_wins(context, result)
    parts.side_by_side(
        intervals_chart([*result.methods.values()], pinned, page.value, centred=CENTRED.value),
        widths_chart(result, smaller, earlier) if smaller else None,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.ask_page(page, len(rows), "widest first")
        st.toggle("Line up the true values", **CENTRED.bound())
    spent = ", ".join(f"{runs.entry.label} {runs.cost[0]:,}" for runs in result.methods.values())
    skipped = [key for key in choices.methods if key not in choices.methods_for("budget")]
    parts.gloss(
        [choices.unit, "round", "half-width"] + ["D"] * (choices.access == "simulator"),
        result.request.entries(),
        f"Each method promises that all its intervals hold at once with probability "
        f"{confidence(choices.delta)}.",
        "One that is **not proven** may break that promise." * (len(result.ranked) < len(result.methods)),
        f"A budget is met on average; this run spent: {spent}.",
        "**Some intervals are cut off** at the least or greatest possible return. They are then lopsided "
        "around their estimates, and narrow more slowly as the budget grows." * _any_cut_off(result),
        f"**Not shown:** {', '.join(skipped)}, which can run only at a fixed accuracy." * bool(skipped),
        parts.equal_note(result.truth.drawing, rows[page.value :][:ROWS]),
    )


def _any_cut_off(result: Comparison) -> bool:
    drawing = result.truth.drawing
    return any(
        (((runs.low <= drawing.low) | (runs.high >= drawing.high)) & (runs.low < runs.high)).any()
        for runs in result.methods.values()
    )


def _widths(scenario: Scenario, request: Request) -> Job[WidthCurves]:
    def predict() -> float:
        smaller = (replace(request, budget=budget) for budget in smaller_budgets(request))
        return sum(effort.seconds(truth_of(scenario), each) for each in smaller)

    return Job("widths", scenario, Call(width_curves, keywords_of(request)), predict)
