"""Charts of a sweep: the methods' scores, the policies' values and the cost of a round along it."""

import numpy as np

from mpe_core.lab.best_policy import best_policies
from mpe_core.lab.numerals import numeral, unit_name
from mpe_core.lab.sweep import Sweep
from mpe_ui.charts import Chart, Figure, Line, lines, mark_level
from mpe_ui.charts.results.exact import ROUND_COSTS
from mpe_ui.charts.rows import ROWS, shortened
from mpe_ui.palette import INK, NEUTRAL, Look, method_look, policy_look


def scores_chart(result: Sweep, *, coloured: bool = True) -> Chart:
    """Each method's score. Beside a chart whose colours mean policies, markers alone tell methods apart."""
    entries, series = result.request.entries(), []
    for index, entry in enumerate(entries):
        look = method_look(entry.key, result.points[0].scores)
        look = look if coloured else look.but(colour=(INK, NEUTRAL)[index % 2])
        series.append(
            Line(entry.label, result.values, [point.scores[entry.key] for point in result.points], look)
        )
    at_budget = result.request.accuracy is None
    y_title = "widest half-width" if at_budget else unit_name(result.request.unit)
    figure = _along(result, series, y_title, log_y=all(min(line.y) > 0 for line in series))
    return Chart(
        figure, f"Each method's {'widest interval' if at_budget else 'cost'}. Lower is better.", "sweep"
    )


def true_values_chart(result: Sweep) -> Chart:
    """The values of the best few policies, with a ring where the best changes."""
    values, best = np.array([point.true_values for point in result.points]).T, best_policies(result)
    distinct = np.sort(np.unique(values, axis=0, return_index=True)[1])
    highest = distinct[np.argsort(-values[distinct].max(axis=1), kind="stable")].tolist()
    shown = sorted(list(dict.fromkeys([*(one.policy for one in best), *highest]))[:ROWS])
    # Colours repeat among many policies, so those are coloured by their place in the chart.
    series = [
        Line(
            shortened(result.policy_names[k]),
            result.values,
            values[k],
            policy_look(k if len(values) <= ROWS else row),
        )
        for row, k in enumerate(shown)
    ]
    crossings = [one for one in best[1:] if one.since[0] == one.since[1]]
    ends = [np.argmin(result.values), np.argmax(result.values)]
    x = [one.since[0] for one in crossings]
    y = [np.interp(one.since[0], np.take(result.values, ends), values[one.policy, ends]) for one in crossings]
    figure = _along(
        result, [*series, Line("", x, y, Look(INK, "circle-open"), "markers")], "true value", log_y=False
    )
    figure["data"][-1]["marker"] |= {"size": 20, "line": {"width": 2}}
    title = (
        "Each policy's true value."
        if len(distinct) <= ROWS
        else f"The true values of {ROWS} of the best policies."
    )
    return Chart(figure, title + " Rings mark where the best changes." * bool(x), "true-values")


def round_costs_chart(result: Sweep) -> Chart:
    costs = np.array([point.round_costs for point in result.points]).T
    series = [
        Line(name, result.values, y, look) for (name, look), y in zip(ROUND_COSTS.items(), costs, strict=True)
    ]
    low, high = numeral(costs[1].min()), numeral(costs[1].max())
    moves = f"a steady D = {low}" if low == high else f"from D = {low} to {high}"
    title = f"A coupled round costs {moves} samples."
    return Chart(_along(result, series, "samples in a round", log_y=True), title, "round-cost")


def _along(result: Sweep, series: list[Line], y_title: str, *, log_y: bool) -> Figure:
    parameter, least, greatest = result.parameter, min(result.values), max(result.values)
    log_x = parameter.whole and 0 < 4 * least <= greatest
    figure = lines(series, parameter.name, y_title, log_x=log_x, log_y=log_y)
    if least <= parameter.default <= greatest:
        mark_level(figure, "x", parameter.default, "now")
    return figure
