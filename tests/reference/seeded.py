"""Seeded runs of every method on the gallery, to be compared between platforms."""

import mpe_core
from mpe_core.examples import EXAMPLES
from mpe_core.methods import METHODS

# Their time does not grow with the budget.
ON_COUNTS = ("pooled", "monte-carlo", "mixture", "round-robin")


def seeded_runs():
    """Each run's cost, estimates and lower limits, or nothing if it is refused."""
    found = {}
    for example in EXAMPLES:
        scenario = mpe_core.load(example)
        drawing = mpe_core.exact(scenario).drawing
        for name, method in METHODS.items():
            goals = [{"budget": 20_000}, {"accuracy": 0.2 * float((drawing.high - drawing.low).max())}]
            for goal in goals + [{"budget": 10**12}] * (name in ON_COUNTS):
                access = "simulator" if method.fits("simulator") else "episodes"
                try:
                    runs = mpe_core.compare(scenario, methods=name, access=access, seed=3, **goal).methods[
                        name
                    ]
                    result = [float(runs.cost[0]), *runs.estimates[0].tolist(), *runs.low[0].tolist()]
                except mpe_core.InputError:
                    result = []
                found[f"{example} {name} {goal.get('budget', 'accuracy')}"] = result
    return found
