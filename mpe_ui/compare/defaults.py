"""A first budget, accuracy and methods that suit a scenario: telling, and quick to run."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mpe_core.lab.budget import round_cost
from mpe_core.lab.curves import return_range, round_numbers, rounded
from mpe_core.lab.forecast import expected_cost
from mpe_core.lab.request import DEFAULT_METHODS, UNITS, Request, default_methods
from mpe_core.methods import METHODS
from mpe_core.methods.race import RANKING_METHODS
from mpe_core.truth import Truth
from mpe_ui.server.effort import ablation_seconds, ranking_seconds, seconds

# In seconds. A method for episodes only that is slow at every accuracy waits to be asked for.
QUICK = 0.2
SLOW = 1.5
# Steering takes many small batches at any accuracy that tells policies apart.
ALLOWED = {"simulator": QUICK, "episodes": SLOW}
# Fewer visit Savings and the ranking than the first view, so these may take so many times as long.
RARER = 2.2
DELTA = Request.delta
# Of the range of returns, finest first.
ACCURACY_SHARES = (0.02, 0.05, 0.1, 0.2)
TOLERANCE_SHARES = (0.005, 0.01, *ACCURACY_SHARES)
FINEST_SHARE = 4e-4
FEWEST_ROUNDS = 50


@dataclass(frozen=True)
class Defaults:
    budget: int
    accuracy: float
    tolerance: float
    """The accuracy for a ranking, which must be finer to tell policies apart."""
    methods: tuple[str, ...]


def defaults(truth: Truth, access: str) -> Defaults:
    accuracies = _candidates(truth, ACCURACY_SHARES, telling=1.5)
    methods = tuple(
        name
        for name in default_methods(access, at_budget=False)
        if name in DEFAULT_METHODS
        or seconds(truth, Request(accuracy=accuracies[-1], methods=(name,), access=access)) <= SLOW
    )

    def comparing(accuracy: float) -> float:
        first = seconds(truth, Request(accuracy=accuracy, methods=methods, access=access))
        if access == "episodes":
            return first
        # The first view also runs smaller budgets, which add up to a third of its own.
        return max(4 / 3 * first, ablation_seconds(truth, accuracy, DELTA) / RARER)

    def ranking(tolerance: float) -> float:
        return sum(ranking_seconds(truth, tolerance, DELTA, key) for key in RANKING_METHODS[access]) / RARER

    accuracy = _finest(accuracies, comparing, ALLOWED[access])
    tolerance = _finest(_candidates(truth, TOLERANCE_SHARES, telling=0.15), ranking, ALLOWED[access])
    # Enough for the paper's method to reach that accuracy, and for the dearest to have some rounds.
    yardstick = "coupled" if access == "simulator" else "monte-carlo"
    enough = expected_cost(truth, yardstick, accuracy, DELTA, access)
    least = FEWEST_ROUNDS * round_cost(truth, METHODS["monte-carlo"], UNITS[access])
    return Defaults(int(rounded(max(enough, least))), accuracy, tolerance, methods)


def _candidates(truth: Truth, shares: tuple[float, ...], telling: float) -> list[float]:
    """Finest first. They go on past `shares` until one is within `telling` times the spread of the values.

    A rare prize makes the range vast, so that even a small share of it tells no policy from another.
    """
    span, spread = return_range(truth), float(np.ptp(truth.values))
    usual = [rounded(share * span) for share in shares]
    if spread < FINEST_SHARE * span:
        return usual
    finer = pairwise(sorted({*round_numbers(FINEST_SHARE * span, usual[0]), usual[0]}))
    return [fine for fine, coarse in finer if coarse > telling * spread] + usual


def _finest(accuracies: list[float], work: Callable[[float], float], quick: float) -> float:
    """The finest that is quick, or that takes little longer than the coarsest."""
    allowed = max(quick, 1.3 * work(accuracies[-1]))
    return next(accuracy for accuracy in accuracies if work(accuracy) <= allowed)
