"""What a comparison found."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.lab.numerals import percent, unit_name
from mpe_core.lab.request import Entry, Request
from mpe_core.results import Result, Table
from mpe_core.truth import Truth

# Scores this close count as equal. A budget is rounded to whole rounds, so exact ties are rare.
TIE = 1.02
# One run's cost is noisy, so a smaller ratio of costs than this shows nothing.
CLEAR_GAIN = 1.25
_POLICY_COLUMNS = ("policy", "true value", "estimate", "low", "high")


@dataclass(frozen=True, repr=False)
class Runs(Result):
    """One method's runs. The estimates and bounds are (runs, K)."""

    entry: Entry
    truth: Truth
    rounds: int
    """The rounds that a budget bought, or 0 at a fixed accuracy."""
    estimates: Floats
    low: Floats
    high: Floats
    phases: dict[str, Ints]
    """Each run's cost in each phase."""
    draws: Floats
    """(Z,) the mean number of draws at each pair."""

    @property
    def cost(self) -> Ints:
        return sum(self.phases.values(), np.zeros(len(self.low), dtype=np.int64))

    @property
    def half_width(self) -> Floats:
        return (self.high - self.low) / 2

    @property
    def widest(self) -> float:
        """The mean over runs of the greatest half-width."""
        return float(self.half_width.max(axis=1).mean())

    @property
    def coverage(self) -> float:
        """The share of runs in which all K intervals held."""
        return float(self.truth.covered(self.low, self.high).all(axis=1).mean())

    @property
    def coverage_bounds(self) -> tuple[float, float]:
        """Wilson's 95% interval for the probability of which `coverage` is an estimate."""
        share, z2 = self.coverage, 1.959964**2 / len(self.low)
        half = sqrt(z2 * share * (1 - share) + z2 * z2 / 4)
        return max((share + z2 / 2 - half) / (1 + z2), 0), min((share + z2 / 2 + half) / (1 + z2), 1)

    @property
    def error(self) -> Floats:
        """(K,) the root mean squared error."""
        return np.sqrt(np.mean((self.estimates - self.truth.values) ** 2, axis=0))

    def to_dict(self) -> dict[str, Any]:
        names = self.truth.drawing.policy_names
        bounds = np.stack((self.low, self.high), axis=2)
        runs = [
            {
                "cost": cost,
                "phases": {phase: int(costs[run]) for phase, costs in self.phases.items()},
                "estimates": dict(zip(names, self.estimates[run].tolist(), strict=True)),
                "intervals": dict(zip(names, bounds[run].tolist(), strict=True)),
            }
            for run, cost in enumerate(self.cost.tolist())
        ]
        return {"interval": self.entry.interval.name, "proven": self.entry.interval.proven, "runs": runs}

    def table(self) -> Table:
        """A row for each run and policy."""
        known = (self.truth.policies, self.truth.values.tolist())
        found = (self.estimates, self.low, self.high)
        rows = (
            (run + 1, cost, *row)
            for run, cost in enumerate(self.cost.tolist())
            for row in zip(*known, *(array[run].tolist() for array in found), strict=True)
        )
        return Table(("run", "cost", *_POLICY_COLUMNS), rows)

    def summary(self) -> tuple[str, Table]:
        return f"{self.entry.method.name}, with the interval {self.entry.interval.name}", self.table()


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """Each method's runs, under the name by which it was asked for."""

    request: Request
    truth: Truth
    methods: dict[str, Runs]

    @property
    def policies(self) -> list[str]:
        """The policies' names, in the order of the arrays' columns."""
        return self.truth.policies

    def score(self, runs: Runs) -> float:
        """Lower is better: the widest half-width at a budget, and the mean cost at an accuracy."""
        return runs.widest if self.request.accuracy is None else float(runs.cost.mean())

    @property
    def ranked(self) -> list[Runs]:
        """The methods whose intervals are proven, best first. Others may miss too often, so cannot win."""
        return sorted((runs for runs in self.methods.values() if runs.entry.interval.proven), key=self.score)

    @property
    def winners(self) -> list[Runs]:
        """The best method and those that tie with it. Nobody wins if the samples have narrowed nothing."""
        order, span = self.ranked, self.truth.drawing.return_range
        limit = TIE * self.score(order[0]) if order else 0
        if not span or (self.request.accuracy is None and limit >= span / 2):
            return []
        return [runs for runs in order if self.score(runs) <= limit]

    @property
    def winner(self) -> str | None:
        """The name of the best method, or None if there is none or a tie."""
        return winners[0].entry.key if len(winners := self.winners) == 1 else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "unit": self.request.unit,
            "methods": {key: runs.to_dict() for key, runs in self.methods.items()},
        }

    def table(self) -> Table:
        """A row for each method, run and policy."""
        rows = (
            (key, runs.entry.interval.name, "yes" if runs.entry.interval.proven else "no", *row)
            for key, runs in self.methods.items()
            for row in runs.table().rows
        )
        return Table(("method", "interval", "proven", "run", self.request.unit, *_POLICY_COLUMNS), rows)

    def summary(self) -> tuple[str, Table]:
        request, repeated = self.request, self.request.runs > 1
        unit = unit_name(request.unit)
        goal = (
            f"Half-width {request.accuracy:g}" if request.accuracy else f"Budget {request.budget:,.0f} {unit}"
        )
        means = f", means of {request.runs:,} runs" if repeated else ""
        header = ("method", "interval", unit, "widest half-width", "largest error", "all intervals held")
        rows = [
            (
                key,
                runs.entry.interval.name + (not runs.entry.interval.proven) * " (not proven)",
                f"{runs.cost.mean():,.0f}",
                f"{runs.widest:.4g}",
                f"{runs.error.max():.3g}",
                percent(runs.coverage) if repeated else "yes" if runs.coverage else "no",
            )
            for key, runs in self.methods.items()
        ]
        return f"{goal}, δ = {request.delta:g}, seed {request.seed}{means}", Table(header, rows)
