"""Same budget: whose intervals are narrowest?"""

from dataclasses import replace

import numpy as np
import streamlit as st

from mpe_core.arrays import Floats, Ints
from mpe_core.lab import effort
from mpe_core.lab.curves import WidthCurves, smaller_budgets, width_curves
from mpe_core.lab.numerals import numeral, percent
from mpe_core.lab.request import Request
from mpe_core.lab.results import Comparison
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui.charts import Figure, Intervals, Line, interval_rows, lines
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext, comparing
from mpe_ui.compare.reproduce import Call, keywords_of
from mpe_ui.compare.sentences.verdict import verdict
from mpe_ui.palette import method_look
from mpe_ui.shell.settings import Setting

CENTRED = Setting("centred", False)


def show(context: ViewContext) -> None:
    widths = _widths(context.scenario, context.request)
    result, smaller = context.compare(widths), context.run(widths)
    pinned, pinned_smaller = context.pinned(comparing), context.pinned(_widths)
    curves = _curves(smaller, result)
    if pinned and pinned_smaller:
        # A pinned method has a place in the legend only if it is no longer among the chosen.
        named = {line.name for line in curves}
        earlier = _curves(pinned_smaller, pinned)
        curves[:0] = [
            replace(line, name=line.name * (line.name not in named), faint=True) for line in earlier
        ]
    figure = lines(curves, f"budget, in {context.choices.unit}", "widest half-width")

    ordered = widest_first(result)
    page = parts.page_setting("interval_rows", len(ordered))
    # Within a page the policies keep their own order, so that rows do not trade places with the noise.
    shown = np.sort(ordered[page.value : page.value + parts.ROWS])
    parts.say_who_wins(result, context.pin_note)
    parts.side_by_side(
        (_intervals(result, pinned, shown), _intervals_title(result), "intervals"),
        (figure, _curves_title(smaller, result), "widths"),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.ask_page(page, len(ordered), "widest first")
        st.toggle("Line up the true values", **CENTRED.bound())
    spent = ", ".join(f"{runs.entry.label} {runs.cost[0]:,}" for runs in result.methods.values())
    skipped = [key for key in context.choices.methods if key not in result.methods]
    parts.gloss(
        [context.choices.unit, "round", "half-width"] + ["D"] * (context.choices.access == "simulator"),
        result.request.entries(),
        f"Each method promises that all its intervals hold at once with probability "
        f"{percent(1 - context.choices.delta, 12)}. A budget is met on average; this run spent: {spent}.",
        "**Some intervals are cut off** at the least or greatest possible return. They are then lopsided "
        "around their estimates, and narrow more slowly as the budget grows." * _any_cut_off(result),
        f"**Not shown:** {', '.join(skipped)}, which can run only at a fixed accuracy." * bool(skipped),
    )


def _any_cut_off(result: Comparison) -> bool:
    drawing = result.truth.drawing
    return any(
        (((runs.low <= drawing.low) | (runs.high >= drawing.high)) & (runs.low < runs.high)).any()
        for runs in result.methods.values()
    )


def widest_first(result: Comparison) -> Ints:
    """One policy of each group of equal ones, by the widest interval that any method gave it."""
    firsts = np.unique(result.truth.drawing.twin)
    widths = np.max([runs.half_width[0, firsts] for runs in result.methods.values()], axis=0)
    # Widths that differ only by rounding are equal.
    return firsts[np.argsort(-np.round(widths / (widths.max() or 1), 9), kind="stable")]


def _widths(scenario: Scenario, request: Request) -> Job[WidthCurves]:
    def predict() -> float:
        smaller = (replace(request, budget=budget) for budget in smaller_budgets(request))
        return sum(effort.seconds(truth_of(scenario), each) for each in smaller)

    return Job("widths", scenario, Call(width_curves, keywords_of(request)), predict)


def _intervals(result: Comparison, pinned: Comparison | None, shown: Ints) -> Figure:
    truth = result.truth
    origin = truth.values[shown] * CENTRED.value
    names = [truth.drawing.policy_names[k] for k in shown.tolist()]
    series = [
        Intervals(
            runs.entry.label,
            # An importance-weighted estimate can lie outside the possible returns, where its interval ends.
            runs.estimates[0, shown].clip(runs.low[0, shown], runs.high[0, shown]) - origin,
            runs.low[0, shown] - origin,
            runs.high[0, shown] - origin,
            method_look(key),
            behind=_pinned_intervals(pinned, key, names) if pinned and key in pinned.methods else None,
        )
        for key, runs in result.methods.items()
    ]
    x_title = "distance from the true value" if CENTRED.value else "expected return"
    return interval_rows(parts.row_names(truth.drawing, shown), series, x_title, truth.values[shown] - origin)


def _pinned_intervals(pinned: Comparison, key: str, names: list[str]) -> tuple[Floats, Floats]:
    """Policies are matched by name."""
    number = {name: k for k, name in enumerate(pinned.truth.drawing.policy_names)}
    rows, runs = [number.get(name, -1) for name in names], pinned.methods[key]
    origin = pinned.truth.values * CENTRED.value
    return np.append(runs.low[0] - origin, np.nan)[rows], np.append(runs.high[0] - origin, np.nan)[rows]


def _intervals_title(result: Comparison) -> str:
    held = {runs.entry.label: result.truth.covered(runs.low, runs.high) for runs in result.methods.values()}
    missed = [f"{name} missed {np.count_nonzero(~hits):,}" for name, hits in held.items() if not hits.all()]
    if missed:
        return f"In this run, {', '.join(missed)} of the true values."
    return "In this run, every interval holds its policy's true value."


def _curves(smaller: WidthCurves, result: Comparison) -> list[Line]:
    budgets = [*smaller.budgets, result.request.budget or 0]
    return [
        Line(runs.entry.label, budgets, [*smaller.widths[key].tolist(), runs.widest], method_look(key))
        for key, runs in result.methods.items()
    ]


def _curves_title(smaller: WidthCurves, result: Comparison) -> str:
    winners = verdict(result).winners
    if winners and smaller.budgets:
        runs = result.methods[winners[0]]
        before = smaller.widths[winners[0]][-1]
        if runs.widest and before > runs.widest:
            factor = numeral(before / runs.widest, 2)
            return f"With 4× the budget, {runs.entry.label} gets {factor}× narrower."
    return "The widest interval of each method, up to this budget."
