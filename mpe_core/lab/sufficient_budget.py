"""The budget that would have given an accuracy, had it been known beforehand."""

from dataclasses import replace
from math import ceil

from mpe_core import limits
from mpe_core.lab import operations
from mpe_core.lab.budget import rounds_for
from mpe_core.lab.comparison import run_entry
from mpe_core.lab.forecast import predicted_cost
from mpe_core.lab.request import Entry, Request
from mpe_core.methods.workload import remembered
from mpe_core.truth import Truth

RUNS = 5  # The widest of so many runs exceeds the median run's width 31 times in 32.
TRIES = 3
MOST_OPERATIONS = 10_000_000  # in one try
NARROWEST, WIDEST = 0.9, 1.02  # of the accuracy
FAR = 2  # So far from the formula, the width does not fall as 1/√n, and a correction would miss too.
_SEED = 0x5FF1CE


def sufficient_budget(truth: Truth, request: Request, entry: Entry) -> int | None:
    """About the least budget at which most runs of `entry` meet the request's accuracy, or None.

    It is for an interval with a pilot, whose runs cost more than that.
    The formula for large samples knows nothing of pairs that go unvisited, or of noise in the width. So its
    answer is tried on a seed of the lab's own, corrected, and given only if the runs bear it out.
    """
    return _search(truth, replace(request, methods=(entry.key,), runs=RUNS, seed=_SEED), entry)


@remembered
def _search(truth: Truth, request: Request, entry: Entry) -> int | None:
    if not (entry.method.price and request.accuracy and entry.interval.stopping == "pilot"):
        return None
    cost = predicted_cost(truth, request, entry)
    for _ in range(TRIES):
        if not 0 < cost < limits.SAMPLES:
            break
        trial = replace(request, budget=ceil(cost), accuracy=None)
        if operations.of_entry(truth, trial, entry) > MOST_OPERATIONS:
            break
        if not (rounds := rounds_for(truth, entry.method, trial.unit, ceil(cost))):
            break
        excess = float(run_entry(truth, trial, entry, rounds).half_width.max()) / request.accuracy
        if NARROWEST <= excess <= WIDEST:
            return trial.budget
        if excess > FAR:
            break
        cost *= excess**2
    return None
