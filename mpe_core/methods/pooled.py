"""Pooling: draws are shared across rounds too, through a tape for each pair."""

from operator import attrgetter

import numpy as np

from mpe_core.arrays import Ints
from mpe_core.intervals import Estimate
from mpe_core.intervals.tally import Tally
from mpe_core.methods.mean_return import SHARED_INTERVALS, Collect, mean_returns
from mpe_core.methods.method import Method, Price, Task
from mpe_core.methods.workload import TALLIED, Workload
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.flows import total_returns
from mpe_core.sampling.oracle import Simulator
from mpe_core.sampling.pooled import TapeReaders, pooled_flow


def pooled(task: Task[Simulator]) -> Estimate:
    def as_counts(tally: Tally, rounds: int, _: Ints) -> None:
        tally.add_totals(rounds, total_returns(pooled_flow(task.drawing, task.world, task.rng, rounds)))

    def new_collector() -> Collect:
        if task.interval.reads == "totals":
            return as_counts
        readers = TapeReaders(task.drawing, task.world, task.rng)

        def as_paths(tally: Tally, rounds: int, policies: Ints) -> None:
            for group, _, returns in readers.returns(policies, rounds):
                tally.add_rounds(group, returns, np.ones(returns.shape[1], dtype=np.int64))

        return as_paths

    return mean_returns(task, new_collector)


def _simulate(drawing: Drawing, simulator: Simulator, rng: np.random.Generator, rounds: int) -> None:
    total_returns(pooled_flow(drawing, simulator, rng, rounds))


def _operations(load: Workload) -> float:
    if load.interval.reads == "totals":
        return load.passes(load.policies)
    return load.passes() + TALLIED * load.steps(load.policies) + load.fitting()


POOLED = Method(
    "pooled",
    "addition",
    "Every sample is kept, and each policy may use it once, in any round.",
    pooled,
    SHARED_INTERVALS,
    Simulator,
    Price(attrgetter("max_occupancy_sum"), simulate=_simulate, variance=attrgetter("return_variance")),
    reason="policies share their samples across rounds as well as within them",
    operations=_operations,
)
