"""Names a policy within ε of the best, and says which comparisons are settled."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, overload

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.errors import InputError, check_known, quoted
from mpe_core.lab.comparison import MOST_INTERVALS, new_task, reporter
from mpe_core.lab.request import UNITS, Request
from mpe_core.methods.race import RANKING_METHODS, RaceResult, race
from mpe_core.progress import Progress, repeated
from mpe_core.results import Result, Table
from mpe_core.sampling.oracle import Meter
from mpe_core.scenario.document import Scenario
from mpe_core.sources import Source, scenario_from
from mpe_core.truth import Truth, truth_of


@dataclass(frozen=True)
class RankRun:
    cost: int
    best: int
    estimates: Floats  # (K,)
    rounds: Ints  # (K,) how many returns each policy had
    lead: Floats  # (K, 2) the interval for the named policy's value minus each policy's

    @staticmethod
    def of(found: RaceResult, cost: int) -> "RankRun":
        lead = np.stack((found.lower[found.best], 0 - found.lower[:, found.best]), axis=1)
        return RankRun(cost, found.best, found.estimates, found.rounds, lead)

    @property
    def order(self) -> Ints:
        """The policies, the named one first and then by estimate."""
        return np.lexsort((-self.estimates, np.arange(len(self.estimates)) != self.best))


@dataclass(frozen=True, repr=False)
class PolicyOrder(Result):
    """What `rank` found, on any source. All but `runs` and `mean_cost` is about the first run."""

    request: Request
    policies: Sequence[str]
    runs: list[RankRun]
    lower: Floats
    """(K, K) the lower ends for v_i − v_j. The upper ends are −lower.T."""
    stopped: str
    """Why a run on a real system ended early: "budget", "interrupt" or "error". Otherwise it is empty."""

    @property
    def best(self) -> str:
        """The policy that is shown to be within the accuracy of the best. If `stopped`, only the leader."""
        return self.policies[self.runs[0].best]

    @property
    def order(self) -> list[str]:
        """The policies' names, `best` first and then by estimate."""
        return [self.policies[k] for k in self.runs[0].order]

    @property
    def cost(self) -> int:
        return self.runs[0].cost

    @property
    def mean_cost(self) -> float:
        return float(np.mean([run.cost for run in self.runs]))

    @property
    def beats(self) -> Bools:
        """(K, K) whether policy i is shown to be better than policy j."""
        return self.lower > 0

    @property
    def too_close(self) -> Bools:
        """(K, K) whether neither is shown to be better, and they are shown to be within the accuracy."""
        within = (self.lower <= 0) & (self.lower >= -(self.request.accuracy or 0))
        return within & within.T

    @property
    def unsettled(self) -> Bools:
        """(K, K) whether neither is shown to be better, although they may be far apart."""
        return ~(self.beats | self.beats.T | self.too_close)

    @property
    def places(self) -> Ints:
        """(K, 2) the best and the worst place, from 1, that is left open to each policy."""
        return np.stack((1 + self.beats.sum(axis=0), len(self.lower) - self.beats.sum(axis=1)), axis=1)

    def to_dict(self) -> dict[str, Any]:
        runs = [
            {
                "cost": run.cost,
                "best": self.policies[run.best],
                "estimates": dict(zip(self.policies, run.estimates.tolist(), strict=True)),
                "lead": dict(zip(self.policies, run.lead.tolist(), strict=True)),
            }
            for run in self.runs
        ]
        return {"unit": self.request.unit, "runs": runs} | ({"stopped": self.stopped} if self.stopped else {})

    def table(self) -> Table:
        """A row for each policy. The lead is that of the first row's policy."""
        run = self.runs[0]
        return self._table(
            {
                **dict(zip(("best place", "worst place"), self.places.T, strict=True)),
                **self._values(),
                **dict(zip(("lead low", "lead high"), run.lead.T, strict=True)),
                "rounds": run.rounds,
                self.request.unit: np.full(len(self.policies), run.cost, dtype=np.int64),
            }
        )

    def summary(self) -> tuple[str, Table]:
        request, run = self.request, self.runs[0]
        claim = (
            f"Stopped early ({self.stopped}). {quoted(self.best)} leads so far."
            if self.stopped
            else f"{quoted(self.best)} is within {request.accuracy:g} of the best (δ = {request.delta:g})."
        )
        spent = f"{run.cost:,} {'samples' if request.unit == 'steps' else request.unit}"
        kinds = [
            np.arange(len(self.policies)) == run.best,
            self.too_close[run.best],
            self.unsettled[run.best],
        ]
        against = np.select(kinds, ["", "too close to tell", "not settled"], "worse")
        against = np.where(self.beats[:, run.best], "a little better", against)
        table = self._table(self._values() | {"against the first": against})
        return f"{claim} It took {spent} with {request.methods[0]}.", table

    def _values(self) -> dict[str, Any]:
        return {"estimate": self.runs[0].estimates}

    def _table(self, columns: dict[str, Any]) -> Table:
        rows = (
            [self.policies[k], *(column[k].item() for column in columns.values())] for k in self.runs[0].order
        )
        return Table(["policy", *columns], rows)


@dataclass(frozen=True, repr=False)
class Ranking(PolicyOrder):
    """On a scenario, where the true values are known too."""

    truth: Truth

    @property
    def right(self) -> float:
        """The share of runs that named a policy within the accuracy of the best."""
        values = self.truth.values
        return float(np.mean(values.max() - values[[run.best for run in self.runs]] <= self.request.accuracy))

    def _values(self) -> dict[str, Any]:
        return super()._values() | {"true value": self.truth.values}


@overload
def rank(scenario: Source, policies: Sequence[str] | None = None, **options: Any) -> Ranking: ...
@overload
def rank(scenario: object, policies: object, **options: Any) -> PolicyOrder: ...
def rank(  # type: ignore[misc]
    scenario: Any,
    policies: Any = None,
    *,
    accuracy: float,
    delta: float = 0.05,
    method: str | None = None,
    access: str | None = None,
    runs: int = 1,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **system: Any,
) -> PolicyOrder:
    """Name a policy whose value is within `accuracy` of the greatest, except with probability `delta`.

    Parameters
    ----------
    scenario : Scenario, str, path, step function or environment
        A scenario, an example's name or a file. Or a system that can only be sampled, as in `evaluate`.
    policies : sequence of str, or mapping
        For a scenario, the policies to rank; by default, all. For a system, the policies as in `evaluate`.
    accuracy : float
        How far below the best the named policy may be.
    delta : float
        The allowed probability that it is further, or that any interval for a difference misses.
    method : {"coupled", "replay", "monte-carlo"}, optional
        By default "coupled" with a simulator, and "replay" with episodes only.
    access : {"simulator", "episodes"}, optional
        How a scenario may be sampled. By default a simulator, unless the method needs episodes.
    runs : int
        How often to repeat on a scenario, to measure the mean cost.
    seed : int
        The same seed gives the same result.
    executor : concurrent.futures.Executor, optional
        Spreads the runs, or the calls to a step function. It never changes the result.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to stop the work.
    **system
        For a system: `horizon` and `returns`, and optionally `start`, `discount`, `markov`, `budget` and
        `layout`, as in `evaluate`.

    Returns
    -------
    Ranking or PolicyOrder
        `best` names the winner, `order` lists the policies and `cost` is what was spent. `beats`,
        `too_close` and `unsettled` say what is known of each two.

    Examples
    --------
    >>> rank("near-twins", accuracy=0.004).best
    'π4'
    >>> rank("lemma-7", ["π2", "π1"], accuracy=0.02, access="episodes").order
    ['π1', 'π2']
    """
    name = method and str(method).strip().lower()
    if name and not any(name in offered for offered in RANKING_METHODS.values()):
        raise InputError(
            "Ranking needs rounds that can be paired (coupled, monte-carlo) or replayed episodes (replay), "
            f"not {quoted(method)}."
        )
    if system or not isinstance(scenario, Scenario | str | os.PathLike):
        if runs != 1 or access or not {"horizon", "returns"} <= system.keys():
            raise InputError(
                "On a system of your own, rank needs horizon and returns, and takes no runs or access."
            )
        options = {"accuracy": accuracy, "delta": delta, "seed": seed, **system}
        return _rank_system(scenario, policies, method=name, executor=executor, progress=progress, **options)
    access = check_known("access", access or ("episodes" if name == "replay" else "simulator"), UNITS)
    request = Request(
        accuracy=accuracy,
        delta=delta,
        methods=(name or RANKING_METHODS[access][0],),
        access=access,
        runs=runs,
        seed=seed,
    )
    truth = truth_of(scenario_from(scenario, policies))
    limits.require("runs × policies", runs * truth.drawing.n_policies, MOST_INTERVALS)
    results, lowers = zip(
        *repeated(partial(_run_once, truth, request), int(runs), progress, executor), strict=True
    )
    return Ranking(request, truth.drawing.policy_names, list(results), lowers[0], "", truth)


def _run_once(truth: Truth, request: Request, run: int, progress: Progress | None) -> tuple[RankRun, Any]:
    (entry,) = request.entries()
    meter = Meter(truth.drawing.n_pairs, reporter(progress, request, entry))
    found = race(new_task(truth, request, entry, run, meter=meter), entry.method.name)
    return RankRun.of(found, meter.spent(request.unit).total()), None if run else found.lower


def _rank_system(source: Any, policies: Any, **options: Any) -> PolicyOrder:
    from mpe_core.evaluation import open_run  # It loads the importers, which scenarios do not need.

    run = open_run(source, policies, ranking=True, **options)
    problem = run.problem
    access = "episodes" if problem.unit == "episodes" else "simulator"
    request = Request(
        None, problem.accuracy, problem.delta, (problem.method,), access=access, seed=problem.seed
    )
    names = [policy.name for policy in problem.policies]
    return run.rank(
        lambda found, stopped: PolicyOrder(
            request, names, [RankRun.of(found, problem.cost)], found.lower, stopped
        )
    )
