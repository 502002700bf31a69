"""Same accuracy: who needs the fewest samples?"""

from math import inf

import numpy as np
import streamlit as st

from mpe_core.lab import effort
from mpe_core.lab.curves import CostCurves, Point, cost_curves, cost_plan, overtaking
from mpe_core.lab.forecast import predicted_cost
from mpe_core.lab.numerals import counted, listed, numeral
from mpe_core.lab.results import Comparison, Runs
from mpe_core.lab.sufficient_budget import sufficient_budget
from mpe_core.lab.winners import TIE
from mpe_core.truth import Truth
from mpe_ui.charts import Bar, Figure, Line, bars, lines, mark_rows
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext, comparing
from mpe_ui.compare.reproduce import Call, keywords_of
from mpe_ui.compare.sentences.reasons import disagreement
from mpe_ui.palette import method_look
from mpe_ui.shell.settings import Setting

THOROUGH = Setting("thorough", False)
# The most seconds for one point of a curve.
PATIENCE = {False: 0.025, True: 0.6}


def show(context: ViewContext) -> None:
    if context.choices.access == "simulator":
        result = context.compare()
        right = (_by_layer(context.truth), _by_layer_title(context.truth), "round-cost")
        note = _how_predicted(result)
    else:
        curves = _curves(context)
        result = context.compare(curves)
        points = _points(context.run(curves), result)
        right = (_overtaking(result, points), _overtaking_title(result, points), "overtaking")
        note = _overtaking_note(result, points)
    title = f"What it cost to bring every interval within ±{numeral(context.choices.accuracy)}."
    left = (_costs(result, context.pinned(comparing)), title, "costs")
    parts.say_who_wins(result, context.pin_note)
    parts.side_by_side(left, right)
    if context.choices.access == "episodes":
        st.toggle("Follow the slower methods to more accuracies", **THOROUGH.bound())
    phases = {phase for runs in result.methods.values() for phase in runs.phases}
    terms = [context.choices.unit, "round", *({"pilot"} & phases)]
    parts.gloss(
        terms + ["D", "Σmax"] * (context.choices.access == "simulator"),
        result.request.entries(),
        note,
        "A tick marks the prediction. For a method with a pilot, that is what **would do** if the right "
        "number of rounds were known beforehand.",
        "**Hold-out** episodes test whether enough states have been found." * ("hold-out" in phases),
    )


def _predicted(result: Comparison, runs: Runs) -> float | None:
    if runs.entry.interval.stopping == "planned" and runs.entry.method.price:
        return predicted_cost(result.truth, result.request, runs.entry)
    return sufficient_budget(result.truth, result.request, runs.entry)


def _costs(result: Comparison, pinned: Comparison | None) -> Figure:
    predicted = {key: cost for key, runs in result.methods.items() if (cost := _predicted(result, runs))}
    before = {key: float(runs.cost[0]) for key, runs in pinned.methods.items()} if pinned else {}
    rows = [
        Bar(
            _bar_label(runs, predicted.get(key), before.get(key)),
            float(runs.cost[0]),
            method_look(key),
            _phases(runs),
            behind=before.get(key),
        )
        for key, runs in result.methods.items()
    ]
    if pinned:
        rows += [
            Bar(
                f"{runs.entry.label}, pinned: {numeral(before[key])}",
                before[key],
                method_look(key),
                faint=True,
            )
            for key, runs in pinned.methods.items()
            if key not in result.methods
        ]
    ticks = [predicted.get(key, np.nan) for key in result.methods]
    return mark_rows(bars(rows, result.request.unit), ticks, "predicted")


def _phases(runs: Runs) -> list[tuple[str, float]]:
    """The rounds come first, so that they can be read against the prediction."""
    phases = sorted(runs.phases, key=lambda phase: phase != "rounds")
    return [(phase, float(runs.phases[phase][0])) for phase in phases]


def _bar_label(runs: Runs, predicted: float | None, pinned: float | None) -> str:
    spent = f"{runs.entry.label}: {numeral(runs.cost[0])}"
    if pinned is not None:
        return f"{spent} (pinned: {numeral(pinned)})"
    if predicted is None:
        return spent
    return f"{spent} ({numeral(predicted)} {'would do' if 'pilot' in runs.phases else 'predicted'})"


def _how_predicted(result: Comparison) -> str:
    request, truth = result.request, result.truth
    for runs in result.methods.values():
        if runs.entry.method.name == "coupled" and runs.entry.interval.stopping == "planned":
            cost = predicted_cost(truth, request, runs.entry)
            rounds = round(cost / truth.disagreement.total)
            return (
                f"**The prediction for {runs.entry.label}** is {counted(rounds, 'round')} times "
                f"{disagreement(truth)}, or {numeral(cost)} steps."
            )
    return ""


def _by_layer(truth: Truth) -> Figure:
    layers = truth.drawing.layers
    x = np.arange(1, len(layers) + 1)
    steps = {
        "monte-carlo": ("no sharing", [truth.occupancy[layer.pairs].sum() for layer in layers]),
        "coupled": ("coupled (D)", truth.disagreement.by_layer.tolist()),
        "pooled": ("pooled (Σmax)", [truth.occupancy[layer.pairs].max(axis=1).sum() for layer in layers]),
    }
    series = [
        Line(name, x, y, method_look(key), "lines+markers" if len(x) <= 25 else "lines")
        for key, (name, y) in steps.items()
    ]
    figure = lines(series, "layer", "steps in a round", log_x=False, log_y=False)
    figure["layout"]["yaxis"]["rangemode"] = "tozero"
    figure["layout"]["xaxis"]["dtick"] = 1 if len(layers) <= 12 else None
    return figure


def _by_layer_title(truth: Truth) -> str:
    return (
        f"A round costs {numeral(truth.independent_cost)} steps with no sharing, {disagreement(truth)} "
        f"coupled, and Σmax = {numeral(truth.max_occupancy_sum)} pooled."
    )


def _curves(context: ViewContext) -> Job[CostCurves]:
    patience = PATIENCE[THOROUGH.value]
    keywords = {name: value for name, value in keywords_of(context.request).items() if name != "accuracy"}

    def predict() -> float:
        plan = cost_plan(context.truth, context.request, patience)
        return sum(effort.entry_seconds(context.truth, request, entry) for request, entry in plan)

    return Job("curves", context.scenario, Call(cost_curves, keywords | {"patience": patience}), predict)


def _points(curves: CostCurves, result: Comparison) -> dict[str, list[Point]]:
    """With the result on the left among them. Plain Monte Carlo is the yardstick, so it has no curve."""
    return {
        key: sorted({*curves.points[key], Point.of(result.request, runs)}, key=lambda point: point.accuracy)
        for key, runs in result.methods.items()
        if runs.entry.label != "monte-carlo"
    }


def _overtaking(result: Comparison, points: dict[str, list[Point]]) -> Figure:
    series = []
    for key, curve in points.items():
        x, look = [point.accuracy for point in curve], method_look(key)
        series.append(Line(result.methods[key].entry.label, x, [point.ratio for point in curve], look))
        if not (found := overtaking(curve)).measured:
            finest, beyond = curve[0], np.geomspace(found.accuracy, x[0], 12)
            ratios = finest.ratio - finest.fading * (1 - beyond / finest.accuracy)
            series.append(Line("", beyond, ratios, look.but(dash="dot"), "lines"))
    reached = [x for line in series for x in line.x] or [result.request.accuracy or 1]
    ends = [min(reached), max(reached)]
    series.append(Line("monte-carlo", ends, [1, 1], method_look("monte-carlo"), "lines"))
    figure = lines(series, "half-width ε, finer to the right", "episodes ÷ monte-carlo's")
    figure["layout"]["xaxis"]["autorange"] = "reversed"
    return figure


def _overtaking_title(result: Comparison, points: dict[str, list[Point]]) -> str:
    found = {
        result.methods[key].entry.label: overtaking(curve).accuracy
        for key, curve in points.items()
        if result.methods[key].entry.interval.proven
    }
    later = {name: accuracy for name, accuracy in found.items() if 0 < accuracy < inf}
    if later:
        name = max(later, key=later.__getitem__)
        return f"{name} overtakes Monte Carlo once ε is finer than about {numeral(later[name], 2)}."
    if ahead := [name for name, accuracy in found.items() if accuracy]:
        return f"Monte Carlo is behind {listed(ahead)}, as far as measured."
    return "No proven method is ahead of Monte Carlo at the finest ε that it ran at."


def _overtaking_note(result: Comparison, points: dict[str, list[Point]]) -> str:
    found = {result.methods[key].entry.label: overtaking(curve) for key, curve in points.items()}
    told = [
        f"{name} overtakes it at ε ≈ {numeral(at.accuracy, 2)}{'' if at.measured else ' (extrapolated)'}."
        for name, at in found.items()
        if 0 < at.accuracy < inf
    ]
    least = dict(zip(found, (min(point.ratio for point in curve) for curve in points.values()), strict=True))
    lone = [name for name, curve in zip(found, points.values(), strict=True) if len(curve) == 1]
    followed = {name: at.accuracy for name, at in found.items() if name not in lone}
    never = [name for name, accuracy in followed.items() if not accuracy]
    groups = {
        "Run at one accuracy only, which shows no trend": [name for name in lone if found[name].measured],
        "Ahead at every accuracy tried": [name for name, accuracy in followed.items() if accuracy == inf],
        "Ahead or level at times, with no lasting lead": [name for name in never if least[name] <= TIE],
        "Not on course to overtake it": [name for name in never if least[name] > TIE],
    }
    told += [f"{what}: {listed(names)}." for what, names in groups.items() if names]
    return f"**Against Monte Carlo with Hoeffding's bound.** {' '.join(told)}" * bool(told)
