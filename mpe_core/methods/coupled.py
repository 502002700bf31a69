"""The paper's method: Algorithm 1 on rounds from Algorithm 2."""

from functools import partial
from operator import attrgetter

import numpy as np

from mpe_core.arrays import Ints
from mpe_core.intervals import Estimate
from mpe_core.intervals.tally import Tally
from mpe_core.methods.mean_return import SHARED_INTERVALS, mean_returns
from mpe_core.methods.method import Method, Price, Task
from mpe_core.methods.workload import TALLIED, Workload, remembered
from mpe_core.sampling.arrangements import MOST_ENTRIES, coupled_returns
from mpe_core.sampling.oracle import Simulator
from mpe_core.truth import Truth


def coupled(task: Task[Simulator]) -> Estimate:
    return mean_returns(task, lambda: partial(_collect, task))


def _collect(task: Task[Simulator], tally: Tally, rounds: int, policies: Ints) -> None:
    # Equal policies never part, so one of them is simulated for all.
    distinct, column = task.drawing.distinct
    needed, row = np.unique(column[policies], return_inverse=True)
    drawing = distinct.with_policies(needed)
    for returns, counts in coupled_returns(drawing, task.world, task.rng, rounds, not tally.detailed):
        tally.add_rounds(policies, returns[row], counts)


def _operations(load: Workload) -> float:
    """A layer is first weighed for counting, and then played."""
    step = 1 if load.interval.reads == "totals" else TALLIED
    return (
        2 * load.passes() + step * load.steps(load.distinct, _different_rounds(load.truth)) + load.fitting()
    )


@remembered
def _different_rounds(truth: Truth) -> float:
    """A bound on the ways that a round can go, if they are few enough to be simulated as counts."""
    drawing, _ = truth.drawing.distinct
    bits, most = 0.0, np.log2(MOST_ENTRIES / drawing.n_policies)
    for layer in drawing.layers:
        degrees = np.sort(drawing.degree[layer.pairs][truth.played[layer.pairs]])
        bits += float(np.log2(degrees[-drawing.n_policies :]).sum())
        if drawing.policy_sampler.stochastic[layer.depth] or bits > most:
            return np.inf
    return 2**bits


COUPLED = Method(
    "coupled",
    "paper",
    "Policies that play the same action in the same state share one sample.",
    coupled,
    SHARED_INTERVALS,
    Simulator,
    Price(attrgetter("disagreement.total"), variance=attrgetter("return_variance")),
    reason="policies that act alike in a round share their samples",
    operations=_operations,
)
