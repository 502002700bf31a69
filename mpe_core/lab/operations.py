"""The work of a request, counted before it is run. See `methods.workload` for the unit."""

from dataclasses import replace
from math import log, log1p, log10
from typing import Any

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.intervals import Interval
from mpe_core.intervals.betting import BETTING
from mpe_core.lab.budget import LEAST_PRICE, round_cost
from mpe_core.lab.forecast import expected_rounds
from mpe_core.lab.request import Entry, Request
from mpe_core.methods import METHODS
from mpe_core.methods.race import ROUNDS
from mpe_core.methods.stopping import FIRST_ROUNDS
from mpe_core.methods.workload import LAYER, Workload
from mpe_core.model.drawing import Drawing
from mpe_core.truth import Truth
from mpe_core.truth.disagreement import FEWEST_SAMPLED_ROUNDS, MOST_SAMPLED_STEPS

PYTHON_OBJECT = 200  # to build and check one outcome of a document, in plain Python


def of_entry(truth: Truth, request: Request, entry: Entry) -> float:
    """All the runs of one method."""
    if request.accuracy is None:
        price = max(round_cost(truth, entry.method, request.unit), LEAST_PRICE)
        load = Workload(truth, entry.interval, (request.budget or 0) / price, 1)
    else:
        load = _to_accuracy(
            truth, entry.interval, expected_rounds(truth, entry, request.accuracy, request.delta)
        )
    return request.runs * entry.method.operations(load)


def _to_accuracy(truth: Truth, interval: Interval[Any], needed: Floats) -> Workload:
    most = float(needed.max())
    if interval.stopping != "anytime":
        # A pilot grows tenfold at a time, and is followed by about two checkpoints.
        return Workload(truth, interval, most, 1 if interval.stopping == "planned" else 2 + log10(most))
    # Rounds about treble between looks. Each policy's end takes three more, a tenth apart on average.
    growth = log1p(most / FIRST_ROUNDS)
    ends = min(3 * truth.drawing.distinct[0].n_policies, 10 * growth)
    return Workload(truth, interval, float(needed.mean()), 1 + growth + ends)


def of_ranking(truth: Truth, accuracy: float, delta: float, method: str) -> float:
    """A policy stays until its distance from the best is resolved. Pairing can only shorten that."""
    kept = np.unique(truth.drawing.twin)
    values, variance = truth.values[kept], truth.return_variance[kept]
    gap = np.maximum(values.max() - values, accuracy)
    span = truth.drawing.high.max() - truth.drawing.low.min()
    stays = (2 * (variance + variance[values.argmax()]) / gap + span) / gap * log(2 * len(kept) ** 2 / delta)
    stays[values.argmax()] = np.delete(stays, values.argmax()).max(initial=0)
    load = _to_accuracy(truth, BETTING, stays)
    if method not in ROUNDS:  # It runs as to an accuracy, but finds that by stages, which trebles the looks.
        return METHODS[method].operations(replace(load, looks=3 * load.looks))
    # A look bets on all pairs of policies, which takes about as long as two layers.
    # Steps are tallied, but pairing and luck end most races a third sooner.
    return load.passes() + 2 * load.steps(len(kept)) + load.looks * (2 * LAYER + len(kept) ** 2)


def of_setup(drawing: Drawing) -> float:
    """Building a scenario of this size, and finding its exact values and its D."""
    sampled = min(FEWEST_SAMPLED_ROUNDS * drawing.n_policies * drawing.horizon, MOST_SAMPLED_STEPS)
    building = len(drawing.successor) * (PYTHON_OBJECT + 4 * drawing.n_policies)
    return building + sampled + 10 * drawing.horizon * LAYER  # Bounds, values and the like are ten passes.
