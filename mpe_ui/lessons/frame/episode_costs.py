"""What methods spend for an accuracy when they have episodes only."""

from functools import lru_cache

from mpe_core.lab.comparison import compare
from mpe_core.lab.numerals import numeral
from mpe_core.lab.results import Runs
from mpe_core.scenario.document import Scenario
from mpe_ui.charts import Bar, Figure, bars
from mpe_ui.palette import method_look


@lru_cache(maxsize=128)
def episode_run(scenario: Scenario, method: str, accuracy: float) -> Runs:
    return compare(scenario, accuracy=accuracy, methods=method, access="episodes").methods[method]


def episode_cost(scenario: Scenario, method: str, accuracy: float) -> int:
    return int(episode_run(scenario, method, accuracy).cost[0])


def cost_bars(scenario: Scenario, labels: dict[str, str], accuracy: float) -> Figure:
    """A bar for each method in `labels`, split by phase."""
    rows = []
    for method, label in labels.items():
        phases = episode_run(scenario, method, accuracy).phases
        # The rounds come first, so that they are the plain part of every bar.
        parts = [
            (phase, int(phases[phase][0])) for phase in sorted(phases, key=lambda phase: phase != "rounds")
        ]
        total = episode_cost(scenario, method, accuracy)
        rows.append(Bar(f"{label}: {numeral(total)}", total, method_look(method), parts))
    return bars(rows, "episodes")
