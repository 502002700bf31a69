"""What a comparison found."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.lab.request import Entry, Request
from mpe_core.results import Result, Table
from mpe_core.truth import Truth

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
        unit = "samples" if request.access == "simulator" else "episodes"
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
                f"{runs.coverage:.1%}" if repeated else "yes" if runs.coverage else "no",
            )
            for key, runs in self.methods.items()
        ]
        return f"{goal}, δ = {request.delta:g}, seed {request.seed}{means}", Table(header, rows)
