"""A chart of intervals from a real system, where no true value is known."""

import numpy as np

from mpe_core.evaluation import Evaluation
from mpe_core.lab.numerals import confidence, numeral, unit_name
from mpe_ui.charts import Chart, Intervals, interval_rows
from mpe_ui.palette import method_look

MOST_ROWS = 40


def evaluation_chart(result: Evaluation) -> Chart:
    """A row for each policy, in their own order. Of very many, those with the highest estimates."""
    shown = np.sort(np.argsort(-result.estimates, kind="stable")[:MOST_ROWS])
    low, high = result.low[shown], result.high[shown]
    series = Intervals(
        result.method, result.estimates[shown].clip(low, high), low, high, method_look(result.method)
    )
    figure = interval_rows([result.policies[k] for k in shown.tolist()], [series], "expected return")
    spent = f"{numeral(result.cost)} {unit_name(result.unit)}"
    title = f"After {spent}, all the intervals hold at once with {confidence(result.delta)} confidence."
    if result.stopped:
        title = f"The intervals when the run stopped early ({result.stopped}), after {spent}."
    hidden = len(result.policies) - len(shown)
    return Chart(figure, title + f" The {hidden:,} lowest are left out." * bool(hidden), "evaluation")
