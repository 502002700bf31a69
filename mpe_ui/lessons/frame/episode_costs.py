"""What methods spend for an accuracy when they have episodes only."""

from functools import lru_cache

from mpe_core.lab.comparison import compare
from mpe_core.lab.numerals import numeral
from mpe_core.lab.results import Runs
from mpe_core.scenario.document import Scenario
from mpe_ui.charts import Bar, Figure, bars
from mpe_ui.charts.results.accuracy import phases_of
from mpe_ui.palette import method_look


@lru_cache(maxsize=128)
def episode_run(scenario: Scenario, method: str, accuracy: float) -> Runs:
    return compare(scenario, accuracy=accuracy, methods=method, access="episodes").methods[method]


def episode_cost(scenario: Scenario, method: str, accuracy: float) -> int:
    return int(episode_run(scenario, method, accuracy).cost[0])


def cost_bars(scenario: Scenario, labels: dict[str, str], accuracy: float) -> Figure:
    """A bar for each method in `labels`, split by phase."""
    runs = {method: episode_run(scenario, method, accuracy) for method in labels}
    rows = [
        Bar(f"{labels[key]}: {numeral(own.cost[0])}", int(own.cost[0]), method_look(key), phases_of(own))
        for key, own in runs.items()
    ]
    return bars(rows, "episodes")
