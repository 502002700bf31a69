"""Charts of a comparison at a fixed budget. A pinned comparison is drawn in pale beneath it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.lab.curves import WidthCurves
from mpe_core.lab.numerals import listed, times, unit_name
from mpe_core.lab.results import TIE, Comparison, Runs
from mpe_ui.charts import Chart, Intervals, Line, interval_rows, lines
from mpe_ui.charts.rows import ROWS, row_names
from mpe_ui.palette import method_look


def widest_first(*methods: Runs) -> Ints:
    """One policy of each group of equal ones, by the widest interval that any method gave it."""
    firsts = np.unique(methods[0].truth.drawing.twin)
    widths = np.max([runs.half_width[0, firsts] for runs in methods], axis=0)
    # Widths that differ only by rounding are equal.
    return firsts[np.argsort(-np.round(widths / (widths.max() or 1), 9), kind="stable")]


def intervals_chart(
    methods: Sequence[Runs], pinned: Comparison | None = None, first_row: int = 0, *, centred: bool = False
) -> Chart:
    """Each method's interval for a few policies, in its first run. `centred` lines up their true values."""
    truth, keys = methods[0].truth, [runs.entry.key for runs in methods]
    # Within a page the policies keep their own order, so that rows do not trade places with the noise.
    shown = np.sort(widest_first(*methods)[first_row : first_row + ROWS])
    origin = truth.values[shown] * centred
    names = [truth.drawing.policy_names[k] for k in shown.tolist()]
    series = [
        Intervals(
            runs.entry.label,
            # An importance-weighted estimate can lie outside the possible returns, where its interval ends.
            runs.estimates[0, shown].clip(runs.low[0, shown], runs.high[0, shown]) - origin,
            runs.low[0, shown] - origin,
            runs.high[0, shown] - origin,
            method_look(key, keys),
            behind=_pinned_ends(pinned, key, names, centred) if pinned and key in pinned.methods else None,
        )
        for key, runs in zip(keys, methods, strict=True)
    ]
    x_title = "distance from the true value" if centred else "expected return"
    figure = interval_rows(row_names(truth.drawing, shown), series, x_title, truth.values[shown] - origin)
    return Chart(figure, _misses(methods), "intervals")


def _pinned_ends(pinned: Comparison, key: str, names: list[str], centred: bool) -> tuple[Floats, Floats]:
    """Policies are matched by name."""
    number = {name: k for k, name in enumerate(pinned.policies)}
    rows, runs = [number.get(name, -1) for name in names], pinned.methods[key]
    origin = pinned.truth.values * centred
    return np.append(runs.low[0] - origin, np.nan)[rows], np.append(runs.high[0] - origin, np.nan)[rows]


def _misses(methods: Sequence[Runs]) -> str:
    held = {runs.entry.label: runs.truth.covered(runs.low[0], runs.high[0]) for runs in methods}
    missed = [f"{name} missed {np.count_nonzero(~hits):,}" for name, hits in held.items() if not hits.all()]
    if missed:
        return f"In this run, {listed(missed)} of the true values."
    return "In this run, every interval holds its policy's true value."


def widths_chart(
    result: Comparison, smaller: WidthCurves, pinned: tuple[Comparison, WidthCurves] | None = None
) -> Chart:
    """Each method's widest half-width, at the `smaller` budgets and then at that of the result."""
    series = _curves(result, smaller)
    # A pinned method has a place in the legend only if it is no longer among the chosen.
    named = {line.name for line in series}
    earlier = [
        replace(line, name=line.name * (line.name not in named), faint=True)
        for line in (_curves(*pinned) if pinned else ())
    ]
    figure = lines(earlier + series, f"budget, in {unit_name(result.request.unit)}", "widest half-width")
    title = "The widest interval of each method, up to this budget."
    for runs in result.winners[:1] if smaller.budgets else ():
        before = smaller.widths[runs.entry.key][-1]
        if before > TIE * runs.widest > 0:
            factor = times(before / runs.widest)
            title = f"{runs.entry.label} is {factor} narrower than at a quarter of the budget."
    return Chart(figure, title, "widths")


def _curves(result: Comparison, smaller: WidthCurves) -> list[Line]:
    budgets = [*smaller.budgets, result.request.budget or 0]
    return [
        Line(runs.entry.label, budgets, [*smaller.widths[key], runs.widest], method_look(key, result.methods))
        for key, runs in result.methods.items()
    ]
