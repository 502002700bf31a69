"""The work of a request, counted before it is run. See `methods.workload` for the unit."""

from dataclasses import replace
from math import log, log1p

import numpy as np

from mpe_core.intervals.returns import HOEFFDING
from mpe_core.lab.budget import LEAST_PRICE, round_cost
from mpe_core.lab.forecast import expected_rounds
from mpe_core.lab.request import Entry, Request
from mpe_core.methods.workload import LAYER, Workload
from mpe_core.model.drawing import Drawing
from mpe_core.truth import Truth
from mpe_core.truth.disagreement import FEWEST_SAMPLED_ROUNDS, MOST_SAMPLED_STEPS

PYTHON_OBJECT = 200  # to build and check one outcome of a document, in plain Python


def of_entry(truth: Truth, request: Request, entry: Entry) -> float:
    """All the runs of one method."""
    stopping = entry.interval.stopping
    if request.accuracy is None:
        rounds = (request.budget or 0) / max(round_cost(truth, entry.method, request.unit), LEAST_PRICE)
    else:
        needed = expected_rounds(truth, entry, request.accuracy, request.delta)
        rounds = float(needed.mean() if stopping == "anytime" else needed.max())
    load = Workload(truth, entry.interval, rounds, looks=1)
    if request.accuracy is not None and stopping != "planned":
        # The data grow by a factor at each look, and by a small one while policies are about to retire.
        retiring = log1p(rounds) + min(load.distinct, 100) if stopping == "anytime" else 0
        load = replace(load, looks=2 + log1p(rounds) + retiring)
    return request.runs * entry.method.operations(load)


def of_ranking(truth: Truth, accuracy: float, delta: float) -> float:
    """A policy stays until its distance from the best is resolved. Pairing can only shorten that."""
    kept = np.unique(truth.drawing.twin)
    values, variance = truth.values[kept], truth.return_variance[kept]
    gap = np.maximum(values.max() - values, accuracy)
    span = truth.drawing.high.max() - truth.drawing.low.min()
    stays = (2 * (variance + variance[values.argmax()]) / gap + span) / gap * log(2 * len(kept) ** 2 / delta)
    stays[values.argmax()] = np.delete(stays, values.argmax()).max(initial=0)
    looks = 20 * (1 + log1p(float(stays.max()) / 320))  # Batches of 16 rounds, and later of a twentieth.
    load = Workload(truth, HOEFFDING, float(stays.mean()), looks / 2)  # A batch takes few calls a layer.
    return load.as_paths(len(kept)) + looks * len(kept) ** 2


def of_setup(drawing: Drawing) -> float:
    """Building a scenario of this size, and finding its exact values and its D."""
    sampled = min(FEWEST_SAMPLED_ROUNDS * drawing.n_policies * drawing.horizon, MOST_SAMPLED_STEPS)
    return (
        len(drawing.successor) * (PYTHON_OBJECT + 4 * drawing.n_policies)
        + 2 * sampled
        + drawing.horizon * 10 * LAYER
    )
