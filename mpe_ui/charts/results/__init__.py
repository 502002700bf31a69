"""The lab's results as charts. Each is a pure function of its result, for pages and notebooks alike."""

from mpe_core.errors import InputError
from mpe_core.evaluation import Evaluation
from mpe_core.lab.ablation import Ablation
from mpe_core.lab.ranking import PolicyOrder
from mpe_core.lab.results import Comparison, Runs
from mpe_core.lab.sweep import Sweep
from mpe_core.truth import Truth
from mpe_ui.charts.chart import Chart
from mpe_ui.charts.results.accuracy import costs_chart
from mpe_ui.charts.results.budget import intervals_chart
from mpe_ui.charts.results.evaluation import evaluation_chart
from mpe_ui.charts.results.exact import values_chart
from mpe_ui.charts.results.ranking import differences_chart
from mpe_ui.charts.results.repeat import coverage_chart
from mpe_ui.charts.results.savings import ablation_chart
from mpe_ui.charts.results.sweep import scores_chart


def chart_of(result: object) -> Chart:
    """The main chart of a result, as the Compare page draws it.

    Parameters
    ----------
    result
        What `exact`, `compare`, `rank`, `evaluate`, `sweep` or `ablation` returned, or one method's runs.

    Returns
    -------
    Chart
        Its `standalone()` is a Plotly figure as a dictionary.

    Examples
    --------
    >>> import mpe_core
    >>> chart_of(mpe_core.compare(mpe_core.load("lemma-7"), accuracy=0.1)).title
    'What it cost to bring every interval within ±0.1.'
    """
    match result:
        case Comparison() if result.request.runs > 1:
            return coverage_chart(result)
        case Comparison():
            return (
                costs_chart(result)
                if result.request.accuracy
                else intervals_chart([*result.methods.values()])
            )
        case Runs():
            return intervals_chart([result])
        case Evaluation():
            return evaluation_chart(result)
        case PolicyOrder():
            return differences_chart(result)
        case Truth():
            return values_chart(result)
        case Sweep():
            return scores_chart(result)
        case Ablation():
            return ablation_chart(result)
    raise InputError(f"There is no chart of a {type(result).__name__}. Give the result of a call of the lab.")
