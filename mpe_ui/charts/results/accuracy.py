"""Charts of a comparison at a fixed accuracy."""

from math import inf, nan

import numpy as np

from mpe_core.lab.curves import BASELINE, Point, overtaking
from mpe_core.lab.forecast import predicted_cost
from mpe_core.lab.numerals import listed, numeral, unit_name
from mpe_core.lab.request import Entry
from mpe_core.lab.results import Comparison, Runs
from mpe_core.lab.sufficient_budget import sufficient_budget
from mpe_ui.charts import Bar, Chart, Line, bars, lines, mark_rows
from mpe_ui.palette import method_look


def costs_chart(result: Comparison, pinned: Comparison | None = None) -> Chart:
    """What each method spent, by phase, with a tick at its prediction."""
    predicted = {key: cost for key, runs in result.methods.items() if (cost := _predicted(result, runs))}
    earlier = pinned.methods if pinned else {}
    before = {key: float(runs.cost[0]) for key, runs in earlier.items()}
    rows = [
        Bar(
            _bar_label(runs, predicted.get(key), before.get(key)),
            float(runs.cost[0]),
            method_look(key, result.methods),
            phases_of(runs),
            behind=before.get(key),
        )
        for key, runs in result.methods.items()
    ]
    rows += [
        Bar(f"{runs.entry.label}, pinned: {numeral(before[key])}", before[key], method_look(key), faint=True)
        for key, runs in earlier.items()
        if key not in result.methods
    ]
    ticks = [predicted.get(key, nan) for key in result.methods]
    figure = mark_rows(bars(rows, unit_name(result.request.unit)), ticks, "predicted")
    title = f"What it cost to bring every interval within ±{numeral(result.request.accuracy or 0, 6)}."
    return Chart(figure, title, "costs")


def _predicted(result: Comparison, runs: Runs) -> float | None:
    if runs.entry.interval.stopping == "planned" and runs.entry.method.price:
        return predicted_cost(result.truth, result.request, runs.entry)
    return sufficient_budget(result.truth, result.request, runs.entry)


def phases_of(runs: Runs) -> list[tuple[str, float]]:
    """The rounds come first, as the plain part of a bar, and so can be read against a prediction."""
    phases = sorted(runs.phases, key=lambda phase: phase != "rounds")
    return [(phase, float(runs.phases[phase][0])) for phase in phases]


def _bar_label(runs: Runs, predicted: float | None, pinned: float | None) -> str:
    spent = f"{runs.entry.label}: {numeral(runs.cost[0])}"
    if pinned is not None:
        return f"{spent} (pinned: {numeral(pinned)})"
    if predicted is None:
        return spent
    return f"{spent} ({numeral(predicted)} {'would do' if 'pilot' in runs.phases else 'predicted'})"


def overtaking_chart(curves: list[tuple[Entry, list[Point]]], accuracy: float) -> Chart:
    """Each method's cost over Monte Carlo's, as the accuracy gets finer. Extrapolations are dotted."""
    series = []
    for entry, curve in curves:
        x, look = [point.accuracy for point in curve], method_look(entry.key)
        series.append(Line(entry.label, x, [point.ratio for point in curve], look))
        if not (found := overtaking(curve)).measured:
            finest, beyond = curve[0], np.geomspace(found.accuracy, x[0], 12)
            ratios = finest.ratio - finest.overhead * (1 - beyond / finest.accuracy)
            series.append(Line("", beyond, ratios, look.but(dash="dot"), "lines"))
    reached = [x for line in series for x in line.x] or [accuracy]
    series.append(Line(BASELINE, [min(reached), max(reached)], [1, 1], method_look(BASELINE), "lines"))
    figure = lines(series, "half-width ε, finer to the right", f"episodes ÷ {BASELINE}'s")
    figure["layout"]["xaxis"]["autorange"] = "reversed"
    return Chart(figure, _who_overtakes(curves), "overtaking")


def _who_overtakes(curves: list[tuple[Entry, list[Point]]]) -> str:
    found = {entry.label: overtaking(curve) for entry, curve in curves if entry.interval.proven}
    measured = {name: at.accuracy for name, at in found.items() if at.measured and at.accuracy}
    if always := [name for name, accuracy in measured.items() if accuracy == inf]:
        return f"Monte Carlo is behind {listed(always)}, as far as measured."
    if measured:
        name = max(measured, key=measured.__getitem__)
        return f"{name} overtakes Monte Carlo once ε is finer than about {numeral(measured[name], 2)}."
    return "No proven method is ahead of Monte Carlo at the finest ε that it ran at."
