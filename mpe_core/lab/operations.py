"""The work of a request, counted before it is run. See `methods.workload` for the unit."""

from math import log, log1p

import numpy as np

from mpe_core.lab.budget import LEAST_PRICE, round_cost
from mpe_core.lab.forecast import expected_rounds
from mpe_core.lab.request import Entry, Request
from mpe_core.methods import METHODS
from mpe_core.methods.race import ROUNDS
from mpe_core.methods.stopping import LEAST_BATCH
from mpe_core.methods.workload import LAYER, Workload
from mpe_core.model.drawing import Drawing
from mpe_core.truth import Truth
from mpe_core.truth.disagreement import FEWEST_SAMPLED_ROUNDS, MOST_SAMPLED_STEPS

PYTHON_OBJECT = 200  # to build and check one outcome of a document, in plain Python


def of_entry(truth: Truth, request: Request, entry: Entry) -> float:
    """All the runs of one method."""
    if request.accuracy is None:
        price = max(round_cost(truth, entry.method, request.unit), LEAST_PRICE)
        rounds, looks = (request.budget or 0) / price, 1.0
    else:
        needed = expected_rounds(truth, entry, request.accuracy, request.delta)
        rounds = float(needed.max())
        looks = 1 if entry.interval.stopping == "planned" else 2 + log1p(rounds)
        if entry.interval.stopping == "anytime":
            # It looks more often as each policy is about to retire.
            retiring = min(truth.drawing.distinct[0].n_policies, log(rounds / needed.min()) / LEAST_BATCH)
            rounds, looks = float(needed.mean()), 2 * looks + retiring
    return request.runs * entry.method.operations(Workload(truth, entry.interval, rounds, looks))


def of_ranking(truth: Truth, accuracy: float, delta: float, method: str) -> float:
    """A policy stays until its distance from the best is resolved. Pairing can only shorten that."""
    kept = np.unique(truth.drawing.twin)
    values, variance = truth.values[kept], truth.return_variance[kept]
    gap = np.maximum(values.max() - values, accuracy)
    span = truth.drawing.high.max() - truth.drawing.low.min()
    stays = (2 * (variance + variance[values.argmax()]) / gap + span) / gap * log(2 * len(kept) ** 2 / delta)
    stays[values.argmax()] = np.delete(stays, values.argmax()).max(initial=0)
    looks = 20 * (1 + log1p(float(stays.max()) / 320))  # Batches of 16 rounds, and later of a twentieth.
    load = Workload(truth, METHODS[method].intervals[0], float(stays.mean()), looks / 2)
    if method not in ROUNDS:  # It does not pair its rounds, and so runs much as it does to an accuracy.
        return METHODS[method].operations(load)
    return load.as_paths(len(kept)) + looks * len(kept) ** 2


def of_setup(drawing: Drawing) -> float:
    """Building a scenario of this size, and finding its exact values and its D."""
    sampled = min(FEWEST_SAMPLED_ROUNDS * drawing.n_policies * drawing.horizon, MOST_SAMPLED_STEPS)
    return (
        len(drawing.successor) * (PYTHON_OBJECT + 4 * drawing.n_policies)
        + 2 * sampled
        + drawing.horizon * 10 * LAYER
    )
