"""One comparison repeated along an axis: width against budget, and cost against accuracy."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, floor, log10, nan
from typing import Any

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.errors import InputError
from mpe_core.lab import operations
from mpe_core.lab.budget import rounds_for
from mpe_core.lab.comparison import run_entry
from mpe_core.lab.forecast import expected_cost
from mpe_core.lab.request import Entry, Request
from mpe_core.lab.results import TIE, Comparison, Runs
from mpe_core.progress import Progress, part_of
from mpe_core.results import Result, Table
from mpe_core.scenario.document import Scenario
from mpe_core.truth import Truth, truth_of

BASELINE = "monte-carlo"
"""The method that costs are measured against, with its default interval."""
BUDGET_SHARES = (1 / 256, 1 / 64, 1 / 16, 1 / 4)
ACCURACY_SHARES = (0.2, 0.1, 0.05, 0.02, 0.01, 0.005)


def round_numbers(least: float, greatest: float) -> list[float]:
    """The numbers 1, 2, 5, 10, 20 and so on between two positive bounds."""
    powers = range(floor(log10(least)), ceil(log10(greatest)) + 1)
    numbers = (float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5))
    return [number for number in numbers if least <= number <= greatest]


def rounded(number: float) -> float:
    """The nearest of 1, 2, 5, 10, 20 and so on."""
    return min(round_numbers(number / 2, number * 2), key=lambda near: abs(log10(near / number)))


def return_range(truth: Truth) -> float:
    """The greatest R_k, or 1 if every return is certain. Accuracies are offered as shares of it."""
    return max(truth.drawing.return_range or 1.0, 1e-90)


@dataclass(frozen=True, repr=False)
class WidthCurves(Result):
    """Each method's widest half-width at some smaller budgets. It is NaN where no round is paid for."""

    request: Request
    budgets: list[int]
    widths: dict[str, Floats]

    def table(self) -> Table:
        rows = (
            (entry.label, budget, width)
            for entry in self.request.entries()
            for budget, width in zip(self.budgets, self.widths[entry.key].tolist(), strict=True)
            if not np.isnan(width)
        )
        return Table(("method", self.request.unit, "widest half-width"), rows)

    def summary(self) -> tuple[str, Table]:
        return "Widest half-width at each budget", self.table()


def width_curves(scenario: Scenario, *, progress: Progress | None = None, **keywords: Any) -> WidthCurves:
    """For the budgets that lead up to that of `compare(scenario, **keywords)`."""
    truth, request = truth_of(scenario), Request(**keywords)
    budgets = smaller_budgets(request)
    widths = {entry.key: np.full(len(budgets), nan) for entry in request.entries()}
    for index, budget in enumerate(budgets):
        for entry in request.entries():
            if rounds := rounds_for(truth, entry.method, request.unit, budget):
                told = part_of(progress, index, len(budgets))
                runs = run_entry(truth, replace(request, budget=budget), entry, rounds, told)
                widths[entry.key][index] = runs.widest
    return WidthCurves(request, budgets, widths)


def smaller_budgets(request: Request) -> list[int]:
    return sorted({int((request.budget or 0) * share) for share in BUDGET_SHARES} - {0})


@dataclass(frozen=True)
class Point:
    """A method's cost at one accuracy, in units of what the baseline needs."""

    accuracy: float
    ratio: float
    overhead: float
    """The part of the ratio that comes before the rounds. It shrinks in step with the accuracy."""

    @staticmethod
    def of(request: Request, runs: Runs) -> "Point":
        assert request.accuracy
        baseline = expected_cost(runs.truth, BASELINE, request.accuracy, request.delta, request.access)
        before = sum(costs.mean() for phase, costs in runs.phases.items() if phase not in ("rounds", "pilot"))
        return Point(request.accuracy, float(runs.cost.mean()) / baseline, float(before) / baseline)


@dataclass(frozen=True, repr=False)
class CostCurves(Result):
    """Each method's cost at several accuracies."""

    entries: list[Entry]
    points: dict[str, list[Point]]

    def table(self) -> Table:
        rows = ((e.label, p.accuracy, p.ratio) for e in self.entries for p in self.points[e.key])
        return Table(("method", "half-width", f"cost over {BASELINE}'s"), rows)

    def summary(self) -> tuple[str, Table]:
        return "Cost at each accuracy", self.table()

    def including(self, result: Comparison) -> list[tuple[Entry, list[Point]]]:
        """The curve of each of the result's methods but the baseline, finest first, with its point added."""
        return [
            (
                runs.entry,
                sorted({*self.points[key], Point.of(result.request, runs)}, key=lambda p: p.accuracy),
            )
            for key, runs in result.methods.items()
            if runs.entry.label != BASELINE
        ]


def cost_curves(
    scenario: Scenario, *, most_operations: float, progress: Progress | None = None, **keywords: Any
) -> CostCurves:
    """The keywords are those of `compare`, with no budget and no accuracy. See also `cost_plan`."""
    truth, request = truth_of(scenario), Request(accuracy=1.0, **keywords)
    points: dict[str, list[Point]] = {entry.key: [] for entry in request.entries()}
    plan = cost_plan(truth, request, most_operations)
    for index, (finer, entry) in enumerate(plan):
        runs = run_entry(truth, finer, entry, progress=part_of(progress, index, len(plan)))
        points[entry.key].append(Point.of(finer, runs))
    return CostCurves(request.entries(), points)


def cost_plan(truth: Truth, request: Request, most_operations: float) -> list[tuple[Request, Entry]]:
    """Each method at ever finer accuracies, while a run is predicted to take at most so many operations."""
    plan = []
    for entry in request.entries():
        with suppress(InputError):
            for share in ACCURACY_SHARES:
                finer = replace(request, accuracy=rounded(share * return_range(truth)))
                if operations.of_entry(truth, finer, entry) > most_operations:
                    break
                plan.append((finer, entry))
    return plan


@dataclass(frozen=True)
class Overtaking:
    """A method is cheaper than Monte Carlo at half-widths below `accuracy`: 0 for never, inf for always."""

    accuracy: float
    measured: bool = True


def overtaking(points: Iterable[Point]) -> Overtaking:
    """Between the points it is interpolated on log axes. Past them, each phase is scaled by its own law."""
    ordered = sorted(points, key=lambda point: point.accuracy)
    finest = ordered[0]
    if TIE * finest.ratio >= 1:
        rounds = finest.ratio - finest.overhead
        if finest.overhead and TIE * rounds < 1:
            return Overtaking(finest.accuracy * min((1 - rounds) / finest.overhead, 1), measured=False)
        return Overtaking(0)
    for fine, coarse in pairwise(ordered):
        if coarse.ratio >= 1:
            share = np.log(fine.ratio) / np.log(fine.ratio / coarse.ratio) if fine.ratio else 1
            return Overtaking(float(fine.accuracy * (coarse.accuracy / fine.accuracy) ** share))
    return Overtaking(np.inf)
