"""Monte Carlo (Section 3.1): each policy has episodes of its own."""

from functools import partial
from operator import attrgetter

import numpy as np

from mpe_core.arrays import Ints
from mpe_core.intervals import Estimate
from mpe_core.intervals.tally import Tally
from mpe_core.methods.mean_return import INDEPENDENT_INTERVALS, mean_returns
from mpe_core.methods.method import Method, Price, Task
from mpe_core.methods.workload import TALLIED, Workload, different_episodes
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.flows import episode_flow, total_returns
from mpe_core.sampling.paths import MOST_BRANCHES, finished_episodes, in_chunks

AN_EPISODE_EACH = Price(
    attrgetter("independent_cost"), attrgetter("drawing.n_policies"), variance=attrgetter("return_variance")
)


def monte_carlo(task: Task[Environment]) -> Estimate:
    return mean_returns(task, lambda: partial(_collect, task))


def _collect(task: Task[Environment], tally: Tally, rounds: int, policies: Ints) -> None:
    chosen = np.bincount(policies, minlength=task.drawing.n_policies).astype(np.int64)
    if not tally.detailed:
        tally.add_totals(
            rounds, total_returns(episode_flow(task.drawing, task.world, task.rng, rounds * chosen))
        )
        return

    def play(size: int) -> float:
        most = 0
        for ended, branches in finished_episodes(task.drawing, task.world, task.rng, size * chosen):
            tally.add(ended.policies, ended.returns, ended.counts)
            most = max(most, branches)
        return most / MOST_BRANCHES

    in_chunks(rounds, MOST_BRANCHES // len(policies), play)


def _operations(load: Workload) -> float:
    if load.interval.reads == "totals":
        return load.passes(load.policies)
    # A branch's step is a multinomial, which takes twice as long as a single sample.
    branches = load.steps(load.policies, different_episodes(load.truth))
    return load.passes() + 2 * TALLIED * branches + load.fitting()


MONTE_CARLO = Method(
    "monte-carlo",
    "paper",
    "Each policy runs its own episodes and averages its own returns.",
    monte_carlo,
    INDEPENDENT_INTERVALS,
    Environment,
    AN_EPISODE_EACH,
    operations=_operations,
)
