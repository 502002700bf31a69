"""The promises that every method makes, as experiments that anyone can run on a method of their own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from mpe_core.errors import check_whole
from mpe_core.intervals import Estimate, Interval
from mpe_core.lab.comparison import compare
from mpe_core.lab.demonstrations.binomial import law
from mpe_core.lab.results import Runs
from mpe_core.methods.method import Method, Task
from mpe_core.results import Result, Table
from mpe_core.scenario.document import Outcome, Scenario
from mpe_core.sources import load

# With a large δ, few runs can tell a fault from bad luck.
DELTA = 0.2
# How often a method that keeps its promise exactly may fail one check of coverage.
FALSE_ALARM = 1e-4
BUDGET = 10_000

Run = Callable[..., Runs]


class Check(NamedTuple):
    interval: str
    promise: str
    passed: bool
    found: str


@dataclass(frozen=True, repr=False)
class MethodCheck(Result):
    method: str
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def __bool__(self) -> bool:
        return self.passed

    def table(self) -> Table:
        return Table(Check._fields, self.checks)

    def summary(self) -> tuple[str, Table]:
        failed = [check for check in self.checks if not check.passed]
        verdict = f"fails {len(failed)} of" if failed else "passes all"
        return f"{self.method} {verdict} {len(self.checks)} checks.", Table(
            Check._fields, failed or self.checks
        )


def check_method(method: Method, *, runs: int = 100, seed: int = 0) -> MethodCheck:
    """Test that a method keeps the promises of the lab's own, with each of its intervals.

    It must take its randomness from the task, learn from paid samples alone, spend a budget on average and
    reach an accuracy. An interval that is marked as proven must hold all values in 80% of runs at δ = 0.2.
    Passing is evidence, and not a proof.

    Parameters
    ----------
    method : Method
        The estimator. An exception that it raises reaches the caller.
    runs : int
        How often each check of coverage is repeated. More runs find smaller faults.
    seed : int
        The same seed gives the same result.

    Returns
    -------
    MethodCheck
        It is true if every check passed, and prints those that failed. `checks` lists them all.

    Examples
    --------
    >>> from mpe_core.methods import METHODS
    >>> check_method(METHODS["round-robin"], runs=20).passed
    True
    """
    check_whole("runs", runs, 20, 100_000)
    checks = []
    for interval in method.intervals:
        run = partial(_run, method, interval, seed=seed)
        found = [*_contract(run, has_price=method.price is not None), _paid_samples_only(method, interval)]
        if interval.proven:
            found += _coverage(run, int(runs), has_price=method.price is not None)
        checks += [Check(interval.name, promise, bool(passed), words) for promise, passed, words in found]
    return MethodCheck(method.name, checks)


def _run(method: Method, interval: Interval[Any], scenario: Scenario, **options: Any) -> Runs:
    access = "simulator" if method.fits("simulator") else "episodes"
    result = compare(scenario, methods=method, interval=interval.name, access=access, delta=DELTA, **options)
    return result.methods[method.name]


def _contract(run: Run, has_price: bool) -> Iterator[tuple[str, Any, str]]:
    scenario, accuracy = load("figure-4:K=4"), 0.15
    first, again = (run(scenario, accuracy=accuracy, runs=3) for _ in range(2))
    same = first.to_dict() == again.to_dict()
    yield "the seed decides the result", same, "two runs agree" if same else "two runs differ: use task.rng"
    widest = first.half_width.max()
    yield "an accuracy is reached", widest <= accuracy, f"half-width {widest:.3g} for {accuracy}"
    if has_price:
        cost = run(scenario, budget=BUDGET, runs=10).cost.mean()
        yield "a budget is met on average", abs(cost / BUDGET - 1) <= 0.05, f"spent {cost:,.0f} of {BUDGET:,}"


def _paid_samples_only(method: Method, interval: Interval[Any]) -> tuple[str, Any, str]:
    """The method runs behind a screen that shows only the public calls of its world."""
    promise = "it learns from paid samples alone"

    def screened(task: Task[Any]) -> Estimate:
        public = {name: getattr(task.world, name) for name in dir(task.world) if not name.startswith("_")}
        return method.run(replace(task, world=SimpleNamespace(**public)))

    try:
        cost = _run(replace(method, run=screened), interval, load("figure-4:K=4"), accuracy=0.3).cost[0]
    except AttributeError as error:
        return promise, False, f"it reads the world's {error.name}"
    return promise, cost > 0, f"it paid for {cost:,}"


def _coverage(run: Run, runs: int, has_price: bool) -> Iterator[tuple[str, Any, str]]:
    """Fair coins leave a bound least slack, and a rare prize misleads an estimate of the variance."""
    covered, chances = law(runs, 1 - DELTA)
    fewest = covered[np.searchsorted(chances.cumsum(), FALSE_ALARM)]
    for name, scenario in {"16 fair coins": _coins(0.5, 16), "a rare prize": _coins(0.005, 2)}.items():
        goals: dict[str, float] = {"accuracy": 0.15} | (
            {"budget": 100 * len(scenario.policies)} if has_price else {}
        )
        for goal, value in goals.items():
            held = round(runs * run(scenario, runs=runs, **{goal: value}).coverage)
            yield (
                f"it covers {name}, at a fixed {goal}",
                held >= fewest,
                f"{held} of {runs} runs, and {fewest} must",
            )


def _coins(chance: float, count: int) -> Scenario:
    """Each policy tosses a coin of its own for a prize of 1."""
    coins = {f"coin {k}": (Outcome(None, chance, 1), Outcome(None, 1 - chance)) for k in range(count)}
    return Scenario(({"start": coins},), {name: {"start": name} for name in coins})
