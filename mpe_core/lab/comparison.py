"""Runs methods side by side, each in a world of its own that hides the probabilities."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Ints
from mpe_core.intervals import Estimate
from mpe_core.lab.budget import refuse_small_budget, rounds_for
from mpe_core.lab.numerals import unit_name
from mpe_core.lab.request import Entry, Request
from mpe_core.lab.results import Comparison, Runs
from mpe_core.methods.method import Method, Task
from mpe_core.progress import Progress, part_of, repeated
from mpe_core.sampling.oracle import Meter
from mpe_core.sources import Source, scenario_from
from mpe_core.truth import Truth, truth_of

MOST_INTERVALS = 10_000_000


def compare(
    scenario: Source,
    *,
    budget: int | None = None,
    accuracy: float | None = None,
    delta: float = 0.05,
    methods: Sequence[str | Method] | str | Method = (),
    interval: str | None = None,
    access: str = "simulator",
    runs: int = 1,
    seed: int = 0,
    policies: Sequence[str] | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Run estimators side by side, at the same budget or to the same accuracy.

    Parameters
    ----------
    scenario : Scenario, str or path
        The MDP and its policies: a scenario, an example's name or a file.
    budget : int, optional
        What each method spends, on average. Give this or `accuracy`.
    accuracy : float, optional
        The half-width that every interval must reach.
    delta : float
        The allowed probability that any of a method's intervals misses.
    methods : sequence of str or Method
        Names such as "coupled" or "round-robin:bonus", or methods of your own. By default, the paper's.
    interval : str, optional
        The interval for the methods that it fits. The others keep their own.
    access : {"simulator", "episodes"}
        A simulator samples any state and action, and counts samples. Episodes all begin at the start.
    runs : int
        How often to repeat, to measure coverage and error.
    seed : int
        The same seed gives the same result, whichever other methods run.
    policies : sequence of str, optional
        The policies to evaluate. By default, all.
    executor : concurrent.futures.Executor, optional
        Spreads the runs over processes or a cluster. It never changes the result.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to stop the work.

    Returns
    -------
    Comparison
        `methods[name]` has a method's `estimates`, `low`, `high` and `cost`, with a row for each run.

    Examples
    --------
    >>> result = compare("lemma-7", budget=10_000, methods=["coupled", "monte-carlo"])
    >>> {name: round(runs.widest, 2) for name, runs in result.methods.items()}
    {'coupled': 0.04, 'monte-carlo': 0.12}
    """
    asked = (methods,) if isinstance(methods, str | Method) else tuple(methods or ())
    request = Request(budget, accuracy, delta, asked, interval, access, runs, seed)
    request.require_use_of_interval()
    return run_request(truth_of(scenario_from(scenario, policies)), request, progress, executor)


def run_request(
    truth: Truth, request: Request, progress: Progress | None = None, executor: Executor | None = None
) -> Comparison:
    entries = request.entries()
    limits.require("runs × policies", request.runs * truth.drawing.n_policies, MOST_INTERVALS)
    for entry in entries:
        if entry.method.check and request.accuracy:
            entry.method.check(truth, request.accuracy, request.delta)
    rounds = [0] * len(entries)
    if request.budget is not None:
        rounds = [rounds_for(truth, entry.method, request.unit, int(request.budget)) for entry in entries]
        if not all(rounds):
            raise refuse_small_budget(
                truth, [entry.method for entry in entries], request.unit, int(request.budget)
            )
    return Comparison(
        request,
        truth,
        {
            entry.key: run_entry(
                truth, request, entry, rounds[index], part_of(progress, index, len(entries)), executor
            )
            for index, entry in enumerate(entries)
        },
    )


def new_task(
    truth: Truth, request: Request, entry: Entry, run: int, rounds: int = 0, meter: Meter | None = None
) -> Task[Any]:
    """The randomness depends on the seed, the method and the run alone, whatever else is run beside it."""
    rng = np.random.default_rng([zlib.crc32(entry.method.name.encode()), run, int(request.seed)])
    world = entry.method.world(truth.model, rng, meter)
    return Task(truth.drawing, world, rng, entry.interval, request.delta, rounds, request.accuracy or 0.0)


def run_entry(
    truth: Truth,
    request: Request,
    entry: Entry,
    rounds: int = 0,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Runs:
    count = int(request.runs)
    estimates, low, high = np.empty((3, count, truth.drawing.n_policies))
    phases: dict[str, Any] = defaultdict(lambda: np.zeros(count, dtype=np.int64))
    draws = np.zeros(truth.drawing.n_pairs)
    runs = repeated(partial(_run_once, truth, request, entry, rounds), count, progress, executor)
    for run, (estimate, spent, drawn) in enumerate(runs):
        estimates[run], low[run], high[run] = estimate.values, estimate.low, estimate.high
        for phase, cost in spent.items():
            phases[phase][run] = cost
        draws += drawn
    return Runs(entry, truth, rounds, estimates, low, high, dict(phases), draws / count)


def _run_once(
    truth: Truth, request: Request, entry: Entry, rounds: int, run: int, progress: Progress | None
) -> tuple[Estimate, Counter[str], Ints]:
    meter = Meter(truth.drawing.n_pairs, reporter(progress, request, entry))
    estimate = entry.method.run(new_task(truth, request, entry, run, rounds, meter))
    return estimate.clipped(truth.drawing), meter.spent(request.unit), meter.draws


def reporter(progress: Progress | None, request: Request, entry: Entry) -> Callable[[Meter], None] | None:
    """Passes on what a run has spent, each time that its meter is charged."""

    def report(meter: Meter) -> None:
        assert progress
        spent = meter.spent(request.unit).total()
        progress(
            min(spent / request.budget, 1) if request.budget else 0,
            f"{entry.key}: {spent:,} {unit_name(request.unit)}",
        )

    return progress and report
