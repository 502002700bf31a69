"""Names a policy within ε of the best, and says which comparisons are settled."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.errors import InputError, quoted
from mpe_core.lab.comparison import MOST_INTERVALS, new_task, reporter
from mpe_core.lab.request import Request
from mpe_core.methods.race import ROUNDS, race
from mpe_core.progress import Progress, part_of
from mpe_core.results import Result, Table
from mpe_core.sampling.oracle import Meter
from mpe_core.scenario.document import Scenario
from mpe_core.truth import Truth, truth_of


@dataclass(frozen=True)
class RankRun:
    cost: int
    best: int
    estimates: Floats  # (K,)
    rounds: Ints  # (K,) how many rounds each policy stayed in the race
    lead: Floats  # (K, 2) the interval for the named policy's value minus each policy's

    @property
    def order(self) -> Ints:
        """The policies, the named one first and then by estimate."""
        return np.lexsort((-self.estimates, np.arange(len(self.estimates)) != self.best))


@dataclass(frozen=True, repr=False)
class Ranking(Result):
    request: Request
    truth: Truth
    runs: list[RankRun]
    lower: Floats
    """(K, K) the first run's lower ends for v_i − v_j. The upper ends are −lower.T."""

    @property
    def beats(self) -> Bools:
        """(K, K) whether the first run has shown that policy i is better than policy j."""
        return self.lower > 0

    @property
    def places(self) -> Ints:
        """(K, 2) the best and the worst place, from 1, that the first run leaves open to each policy."""
        return np.stack((1 + self.beats.sum(axis=0), len(self.lower) - self.beats.sum(axis=1)), axis=1)

    @property
    def mean_cost(self) -> float:
        return float(np.mean([run.cost for run in self.runs]))

    @property
    def right(self) -> float:
        """The share of runs that named a policy within the accuracy of the best."""
        values = self.truth.values
        return float(np.mean(values.max() - values[[run.best for run in self.runs]] <= self.request.accuracy))

    def to_dict(self) -> dict[str, Any]:
        names = self.truth.drawing.policy_names
        runs = [
            {
                "cost": run.cost,
                "best": names[run.best],
                "estimates": dict(zip(names, run.estimates.tolist(), strict=True)),
                "lead": dict(zip(names, run.lead.tolist(), strict=True)),
            }
            for run in self.runs
        ]
        return {"unit": self.request.unit, "runs": runs}

    def table(self) -> Table:
        """The first run, with a row for each policy. The lead is that of the first row's policy."""
        run, names = self.runs[0], self.truth.drawing.policy_names
        header = [
            "policy",
            "best place",
            "worst place",
            "estimate",
            "true value",
            "lead low",
            "lead high",
            "rounds",
        ]
        columns = (*self.places.T, run.estimates, self.truth.values, *run.lead.T, run.rounds)
        rows = ([names[k], *(column[k].item() for column in columns), run.cost] for k in run.order)
        return Table([*header, self.request.unit], rows)

    def summary(self) -> tuple[str, Table]:
        best = self.truth.policies[self.runs[0].best]
        return f"{best} is within {self.request.accuracy:g} of the best", self.table()


def rank(
    scenario: Scenario,
    *,
    accuracy: float,
    delta: float = 0.05,
    method: str = "coupled",
    runs: int = 1,
    seed: int = 0,
    progress: Progress | None = None,
) -> Ranking:
    """A policy whose value is within `accuracy` of the greatest, except with probability `delta`."""
    name = str(method).strip().lower()
    if name not in ROUNDS:
        raise InputError(
            f"Ranking needs rounds that can be paired: use {' or '.join(ROUNDS)}, not {quoted(method)}."
        )
    request = Request(accuracy=accuracy, delta=delta, methods=(name,), runs=runs, seed=seed)
    truth, (entry,), count = truth_of(scenario), request.entries(), int(runs)
    limits.require("runs × policies", count * truth.drawing.n_policies, MOST_INTERVALS)
    results = []
    for run in range(count):
        meter = Meter(truth.drawing.n_pairs, reporter(part_of(progress, run, count), request, entry))
        standing = race(new_task(truth, request, entry, run, meter=meter), ROUNDS[name])
        lead = np.stack((standing.lower[standing.best], 0 - standing.lower[:, standing.best]), axis=1)
        results.append(RankRun(meter.steps.total(), standing.best, standing.estimates, standing.rounds, lead))
        if run == 0:
            lower = standing.lower
    return Ranking(request, truth, results, lower)
