"""About how many seconds of one core a request will take, worked out before it is run.

Each method's time is counted in passes over the drawing and in steps simulated one by one. The seconds
for each are rough, so the same request gets the same answer on every machine.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import log, log1p

import numpy as np

from mpe_core.intervals.betting import BETTING
from mpe_core.intervals.tally import GRID
from mpe_core.lab.budget import LEAST_PRICE, round_cost
from mpe_core.lab.forecast import expected_rounds, remembered
from mpe_core.lab.request import Entry, Request
from mpe_core.lab.spending import played
from mpe_core.methods.lean import LEAN
from mpe_core.methods.mixture_is import MOST_ENTRIES as MOST_WEIGHTS
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.arrangements import MOST_ENTRIES
from mpe_core.sampling.preprocessing import constants
from mpe_core.truth import Truth
from mpe_core.truth.disagreement import MOST_SAMPLED_STEPS

LAYER = 50e-6  # the fixed cost of handling one layer
ENTRY = 6e-9  # one outcome of one policy in a pass
STEP = 20e-9  # one step of one policy


@dataclass(frozen=True)
class _Job:
    """One run of one method."""

    truth: Truth
    entry: Entry
    request: Request
    rounds: float
    """The mean over policies, which may retire at different times."""

    @property
    def policies(self) -> int:
        return self.truth.drawing.n_policies

    @property
    def distinct(self) -> int:
        return self.truth.drawing.distinct[0].n_policies

    @property
    def length(self) -> float:
        """The mean number of steps in an episode."""
        return self.truth.independent_cost / self.policies

    @property
    def detailed(self) -> bool:
        return self.entry.interval.reads == "returns"

    @cached_property
    def looks(self) -> float:
        """How often the data are extended and an interval is fitted."""
        if self.request.budget is not None or self.entry.interval.stopping == "planned":
            return 1
        if self.entry.interval.stopping == "pilot":
            return 2 + log1p(self.rounds)
        return 2 + log1p(self.rounds) * (2 + min(self.distinct, 40) / 10)

    @property
    def paths(self) -> float:
        return _paths(self.truth, False)

    def one_pass(self, policies: float) -> float:
        return self.truth.drawing.horizon * LAYER + len(self.truth.drawing.successor) * policies * ENTRY


def seconds(truth: Truth, request: Request) -> float:
    return sum(entry_seconds(truth, request, entry) for entry in request.entries())


def entry_seconds(truth: Truth, request: Request, entry: Entry) -> float:
    if request.accuracy is None:
        rounds = (request.budget or 0) / max(round_cost(truth, entry.method, request.unit), LEAST_PRICE)
    else:
        needed = expected_rounds(truth, entry, request.accuracy, request.delta)
        rounds = float(needed.mean() if entry.interval.stopping == "anytime" else needed.max())
    job = _Job(truth, entry, request, rounds)
    fit = 2 * LAYER + job.policies * 1e-7
    if entry.interval is BETTING and entry.method is not LEAN:
        returns = min(job.paths, len(np.unique(truth.drawing.reward)) ** 2, len(GRID))
        fit += job.policies * (1e-5 + returns * 7e-7)
    return request.runs * (_SECONDS.get(entry.method.name, _on_tapes)(job) + job.looks * fit)


def ranking_seconds(truth: Truth, accuracy: float, delta: float, method: str) -> float:
    """A policy stays until its distance from the best is resolved. Pairing can only shorten that."""
    kept = np.unique(truth.drawing.twin)
    values, variance = truth.values[kept], truth.return_variance[kept]
    gap = np.maximum(values.max() - values, accuracy)
    span = truth.drawing.high.max() - truth.drawing.low.min()
    stays = (2 * (variance + variance[values.argmax()]) / gap + span) / gap * log(2 * len(kept) ** 2 / delta)
    batches = 20 + 20 * log1p(float(stays.max()) / 320)
    columns = np.minimum(stays, batches * _arrangements(truth)) if method == "coupled" else 3 * stays
    each = truth.independent_cost / truth.drawing.n_policies * STEP + len(kept) * 2e-9
    return float(columns.sum()) * each + batches * (truth.drawing.horizon * LAYER + len(kept) ** 2 * 3e-8)


def setup_seconds(drawing: Drawing) -> float:
    """For building a scenario of this size, and finding its exact values and its D."""
    outcomes, policies = len(drawing.successor), drawing.n_policies
    enumeration = min(outcomes * 5e-5, 0.1)
    sampling = min(4_000 * policies * drawing.horizon, MOST_SAMPLED_STEPS) * STEP + drawing.horizon * 2e-3
    return outcomes * (3e-6 + 12 * policies * ENTRY) + enumeration + sampling * (outcomes > 200)


@remembered
def _arrangements(truth: Truth) -> float:
    """A bound on the different coupled rounds, if they are few enough to be simulated as counts."""
    drawing, _ = truth.drawing.distinct
    used = played(truth)
    bits = 0.0
    for layer in drawing.layers:
        degrees = np.sort(drawing.degree[layer.pairs][used[layer.pairs]])[-drawing.n_policies :]
        bits += float(np.log2(degrees).sum())
        if (
            drawing.policy_sampler.stochastic[layer.depth]
            or 2.0 ** min(bits, 99) * drawing.n_policies > MOST_ENTRIES
        ):
            return np.inf
    return 2**bits


@remembered
def _paths(truth: Truth, mixed: bool) -> float:
    """The most different episodes that one policy has, or that the mixture of all has."""
    drawing = truth.drawing
    chosen = played(truth)[:, None] if mixed else drawing.distinct[0].policy > 0
    count = np.ones((drawing.end + 1, chosen.shape[1]))
    for layer in reversed(drawing.layers):
        onward = layer.per_pair(count[layer.successor]) * chosen[layer.pairs]
        count[layer.states] = np.minimum(layer.per_state(onward), 1e30)
    return float(count[0].max())


def _coupled(job: _Job) -> float:
    columns = min(job.rounds, 4 * job.looks * _arrangements(job.truth))
    horizon = job.truth.drawing.horizon
    column = (job.distinct + 2) * horizon * STEP * 0.6 + job.policies * STEP * (2 if job.detailed else 0.1)
    return columns * column + job.looks * 3 * horizon * LAYER


def _monte_carlo(job: _Job) -> float:
    if not job.detailed:
        return 2 * job.one_pass(job.policies)
    branches = min(job.rounds, job.looks * job.paths) * job.policies
    return branches * job.length * 3 * STEP + job.looks * 2 * job.truth.drawing.horizon * LAYER


def _model_based(job: _Job) -> float:
    batches = 10 if job.entry.interval.reads == "batches" else 1
    return job.looks * batches * (job.one_pass(job.distinct) + job.one_pass(job.policies))


def _pooled(job: _Job) -> float:
    return _on_tapes(job, job.policies) if job.detailed else 2 * job.one_pass(job.policies)


def _on_tapes(job: _Job, policies: int | None = None) -> float:
    steps = job.rounds * (policies or job.distinct) * job.length
    return steps * 2.5 * STEP + max(job.looks, log1p(job.rounds)) * 2 * job.truth.drawing.horizon * LAYER


def _lean(job: _Job) -> float:
    return _on_tapes(job) / 2 + 0.02 + 60 * job.one_pass(job.distinct) + job.distinct * 1e-3


def _mixture_is(job: _Job) -> float:
    paths = _paths(job.truth, True)
    rows = min(job.rounds, job.looks * paths) if paths * job.policies < MOST_WEIGHTS else job.rounds
    return (
        rows * job.length * (10 + job.policies) * STEP / 2 + job.looks * 5 * job.truth.drawing.horizon * LAYER
    )


def _reach(job: _Job) -> float:
    drawing = job.truth.drawing
    eta = min((job.request.accuracy or 0) / (2 * float((drawing.high - drawing.low).max()) or 1), 0.5)
    ell, phases = constants(drawing.end, job.policies, eta, job.request.delta)
    held_out = min(10 * ell / eta, job.paths) * job.policies * job.length * 6 * STEP
    rounds = 2 * job.rounds * (job.distinct + 4) * drawing.horizon * STEP
    return held_out + rounds + 0.6 * phases * job.one_pass(job.policies)


def _reach_explore(job: _Job) -> float:
    return _reach(job) + 2 * log1p(job.rounds) * job.one_pass(job.truth.drawing.end)


def _replay(job: _Job) -> float:
    batches = 18 * min(job.distinct, 16) ** 0.8
    stored = job.rounds * job.length * job.distinct**0.6
    return batches * (5 * job.one_pass(job.distinct) + stored * 2e-9) + stored * 5 * STEP


# Any other method is taken to walk every policy's episodes.
_SECONDS: dict[str, Callable[[_Job], float]] = {
    "coupled": _coupled,
    "monte-carlo": _monte_carlo,
    "round-robin": _model_based,
    "mixture": _model_based,
    "pooled": _pooled,
    "lean": _lean,
    "mixture-is": _mixture_is,
    "reach": _reach,
    "reach-explore": _reach_explore,
    "replay": _replay,
}
