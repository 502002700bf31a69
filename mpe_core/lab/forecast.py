"""What a fixed accuracy will cost, from the true probabilities and with no sampling."""

from contextlib import suppress
from dataclasses import replace
from math import log

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.intervals import Estimate
from mpe_core.intervals.empirical import BATCHES, NORMAL, EmpiricalModel
from mpe_core.intervals.returns import BERNSTEIN
from mpe_core.intervals.tally import Tally
from mpe_core.lab.budget import round_cost
from mpe_core.lab.request import Entry, Request
from mpe_core.methods.mean_return import planned_rounds, rounds_from_one
from mpe_core.methods.method import Task
from mpe_core.methods.workload import remembered
from mpe_core.sampling.oracle import Meter
from mpe_core.truth import Truth

# Intervals are fitted to the counts that this many rounds give on average, and scaled from there.
_ROUNDS = 1e12


def expected_cost(
    truth: Truth, method: str, accuracy: float, delta: float = 0.05, access: str = "simulator"
) -> float:
    """Predict what a method spends to reach an accuracy.

    Parameters
    ----------
    truth : Truth
        From `mpe_core.exact`.
    method : str
        A method that can run to a budget, such as "coupled" or "round-robin:bonus".
    accuracy, delta, access
        As for `compare`.

    Returns
    -------
    float
        Samples or episodes. With `hoeffding` or `paper` it is the exact mean, and for `pooled` its limit.
        With other intervals it is the formula for large samples, which can be far too low while some pairs
        go unvisited. `sufficient_budget` gives a budget that has been tried.

    Examples
    --------
    >>> from mpe_core import exact
    >>> expected_cost(exact("lemma-7"), "coupled", accuracy=0.05)
    7111.5
    """
    request = Request(accuracy=accuracy, delta=delta, methods=(method,), access=access)
    return predicted_cost(truth, request, *request.entries())


def predicted_cost(truth: Truth, request: Request, entry: Entry) -> float:
    """`expected_cost` for one entry of a request with an accuracy."""
    assert request.accuracy
    rounds = float(expected_rounds(truth, entry, request.accuracy, request.delta).max())
    return rounds * round_cost(truth, entry.method, request.unit)


def expected_rounds(truth: Truth, entry: Entry, accuracy: float, delta: float) -> Floats:
    """(K,) the rounds that each policy needs."""
    drawing = truth.drawing
    if entry.interval.stopping == "planned":
        if width := _width_of_one_round(truth, entry, delta):
            rounds = rounds_from_one(width, accuracy)
        else:
            rounds = planned_rounds(drawing, entry.interval, delta, accuracy, _stretch(truth, entry))
        return np.full(drawing.n_policies, float(rounds))
    estimate = _expected_intervals(truth, entry, delta)
    # An interval is cut where it leaves the possible returns, so near an end it may be wider before the cut.
    to_edge = np.minimum(truth.values - drawing.low, drawing.high - truth.values)
    allowed = np.maximum(accuracy, 2 * accuracy - to_edge)
    root_term, linear_term = (
        (estimate.half_width - estimate.linear_term) / allowed,
        estimate.linear_term / allowed,
    )
    root = np.minimum((root_term + np.hypot(root_term, 2 * np.sqrt(linear_term))) / 2, 1e50)
    return np.maximum(_ROUNDS * root**2 * (drawing.span > 2 * accuracy), 1)


class _StopError(Exception):
    pass


@remembered
def _width_of_one_round(truth: Truth, entry: Entry, delta: float) -> float:
    """A method may merge policies or share δ in its own way, so it is run until it has planned.

    It is 0 for one that takes a sample before it asks its interval anything.
    """
    width, drawing, rng = 0.0, truth.drawing, np.random.default_rng(0)

    def fit(tally: Tally, delta: float) -> Estimate:
        nonlocal width
        width = float((entry.interval.fit(tally, delta).half_width * np.sqrt(tally.count)).max())
        raise _StopError

    def charged(_: Meter) -> None:
        raise _StopError

    world = entry.method.world(truth.model, rng, Meter(drawing.n_pairs, charged))
    with suppress(_StopError):
        entry.method.run(
            Task(drawing, world, rng, replace(entry.interval, fit=fit), delta, 0, drawing.return_range or 1)
        )
    return width


@remembered
def _expected_intervals(truth: Truth, entry: Entry, delta: float) -> Estimate:
    return (_from_model if entry.interval.from_model else _from_returns)(truth, entry, delta)


def _from_model(truth: Truth, entry: Entry, delta: float) -> Estimate:
    episodes = _ROUNDS * round_cost(truth, entry.method, "episodes")
    counts = episodes * truth.occupancy.mean(axis=1)[truth.drawing.outcome_pair] * truth.model.probability
    model = EmpiricalModel(truth.drawing, np.where(counts > 1e-9, counts, 0)[None], episodes)
    return (NORMAL if entry.interval is BATCHES else entry.interval).fit(model, delta)


def _from_returns(truth: Truth, entry: Entry, delta: float) -> Estimate:
    tally = Tally(truth.drawing, stretch=_stretch(truth, entry))
    tally.add_totals(int(_ROUNDS), _ROUNDS * truth.values)
    root = np.hypot(np.sqrt(truth.return_variance), truth.values - tally.low)
    # With weights of up to K, K times the plain second moment is a bound.
    tally.squares = _ROUNDS * tally.stretch * (root / np.where(tally.range > 0, tally.range, 1)) ** 2
    if entry.interval is BERNSTEIN:
        return BERNSTEIN.fit(tally, delta)
    # A well-chosen bet gains ε²/(2·variance) a return, and never much more than ε/R.
    wanted = log(8 * truth.drawing.n_policies / delta) / _ROUNDS
    return Estimate.around(truth.values, tally.deviation * np.sqrt(2 * wanted), tally.range * wanted / 2)


def _stretch(truth: Truth, entry: Entry) -> int:
    return truth.drawing.n_policies if entry.method.weighted else 1
