"""Charts of a ranking."""

import numpy as np

from mpe_core.arrays import Ints
from mpe_core.errors import quoted
from mpe_core.lab.numerals import numeral, times, unit_name
from mpe_core.lab.ranking import PolicyOrder, Ranking
from mpe_core.lab.results import CLEAR_GAIN
from mpe_ui.charts import Bar, Chart, Intervals, bars, interval_rows, mark_level
from mpe_ui.charts.rows import ROWS, row_names, shortened
from mpe_ui.palette import INK, NEUTRAL, Look, method_look


def ranked_rows(result: PolicyOrder) -> Ints:
    """The named policy first, and then by estimate. Of policies that are known to be equal, only one."""
    order = result.runs[0].order
    return order[result.truth.drawing.twin[order] == order] if isinstance(result, Ranking) else order


def differences_chart(result: PolicyOrder, first_row: int = 0, against: int | None = None) -> Chart:
    """An interval for each value minus that of the policy `against`, by default the named one."""
    run, rows = result.runs[0], ranked_rows(result)[first_row : first_row + ROWS]
    other = run.best if against is None else against
    low, high = result.lower[rows, other], -result.lower[other, rows]
    middle = (run.estimates[rows] - run.estimates[other]).clip(low, high)
    # Colours stand for methods, in the chart beside this one.
    kinds = (
        ("settled", (low > 0) | (high < 0), Look(INK)),
        ("too close to tell", result.too_close[other, rows] & (rows != other), Look(NEUTRAL, "diamond")),
        ("not settled", result.unsettled[other, rows], Look(NEUTRAL, "circle-open")),
    )
    series = [
        Intervals(name, np.where(own, middle, np.nan), low, high, look)
        for name, own, look in kinds
        if own.any()
    ]
    names, truths = [result.policies[k] for k in rows.tolist()], None
    if isinstance(result, Ranking):
        names = row_names(result.truth.drawing, rows)
        truths = result.truth.values[rows] - result.truth.values[other]
    places = [f"#{a}" + f"–{b}" * (b > a) for a, b in result.places[rows].tolist()]
    names = [f"{place} {name}" for place, name in zip(places, names, strict=True)]
    name = quoted(shortened(result.policies[other]))
    figure = interval_rows(names, series, f"value minus that of {name}", truths, one_lane=True, longest=30)
    title = f"An interval clear of zero settles the comparison with {name}."
    return Chart(mark_level(figure, "x", 0), title, "differences")


def pairing_chart(shared: Ranking, apart: Ranking | None) -> Chart:
    """What the answer costs when the policies share their samples, and when each has its own."""
    unit = unit_name(shared.request.unit)
    rows = [
        Bar(f"{how} ({entry.key}): {numeral(result.mean_cost)}", result.mean_cost, method_look(entry.key))
        for how, result in (("shared", shared), ("separate", apart))
        if result
        for entry in result.request.entries()
    ]
    if not shared.mean_cost:
        title = "The drawing alone gives the answer, with no samples."
    elif apart is None:
        title = f"It took {numeral(shared.mean_cost)} {unit} until the answer was known."
    elif (gain := apart.mean_cost / shared.mean_cost) >= CLEAR_GAIN:
        title = f"With sharing, the answer took {times(gain)} fewer {unit}."
    elif CLEAR_GAIN * gain <= 1:
        title = "Here, separate episodes found the answer sooner."
    else:
        title = "Here, sharing gains little or nothing."
    return Chart(bars(rows, f"{unit} until the answer was known"), title, "pairing")
