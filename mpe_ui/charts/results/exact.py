"""Charts of what is known exactly: the policies' values, and what a round costs."""

import numpy as np

from mpe_core.errors import quoted
from mpe_core.lab.numerals import numeral
from mpe_core.truth import Truth
from mpe_ui.charts import Bar, Chart, Line, bars, lines
from mpe_ui.charts.rows import ROWS, row_names, shortened
from mpe_ui.palette import INK, NEUTRAL, Look, method_look

# Each of the paper's three costs of a round has the look of the method that pays it.
ROUND_COSTS = {
    "no sharing": method_look("monte-carlo"),
    "coupled (D)": method_look("coupled"),
    "pooled (Σmax)": method_look("pooled"),
}
_GREYS = (Look(NEUTRAL, "square", "dash"), Look(INK), Look(NEUTRAL, "diamond-open", "dot"))


def disagreement(truth: Truth) -> str:
    """Such as D = 5.5, or D ≈ 5.5 if it was sampled."""
    return f"D {'=' if truth.disagreement.exact else '≈'} {numeral(truth.disagreement.total)}"


def values_chart(truth: Truth) -> Chart:
    """The exact values of the best few policies."""
    drawing, values = truth.drawing, truth.values
    firsts = np.unique(drawing.twin)
    shown = firsts[np.argsort(-values[firsts], kind="stable")[:ROWS]]
    rows = [
        Bar(f"{shortened(name, 40)}: {numeral(value, 4)}", value, Look(NEUTRAL))
        for name, value in zip(row_names(drawing, shown), values[shown].tolist(), strict=True)
    ]
    title = f"No policy has a greater exact value than {quoted(shortened(drawing.policy_names[shown[0]]))}."
    title += f" These are the best {ROWS} of {len(firsts):,} that differ." * (len(firsts) > ROWS)
    return Chart(bars(rows, "expected return"), title, "values")


def round_cost_chart(truth: Truth, *, coloured: bool = True) -> Chart:
    """The samples that a round takes in each layer. Beside coloured policies, it does without colours."""
    costs, layers = truth.cost_by_layer().values(), np.arange(1, truth.drawing.horizon + 1)
    looks = ROUND_COSTS.values() if coloured else _GREYS
    series = [
        Line(name, layers, cost, look, "lines+markers" if len(layers) <= 25 else "lines")
        for name, look, cost in zip(ROUND_COSTS, looks, costs, strict=True)
    ]
    figure = lines(series, "layer", "samples in a round", log_x=False, log_y=False)
    figure["layout"]["yaxis"]["rangemode"] = "tozero"
    figure["layout"]["xaxis"]["dtick"] = 1 if len(layers) <= 12 else None
    title = (
        f"A round costs {numeral(truth.independent_cost)} samples with no sharing, {disagreement(truth)} "
        f"coupled, and Σmax = {numeral(truth.max_occupancy_sum)} pooled."
    )
    return Chart(figure, title, "round-cost")
