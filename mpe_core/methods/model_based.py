"""Round-robin and the uniform mixture (Section 3.3): fit one model to all episodes and evaluate in it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.intervals import Estimate
from mpe_core.intervals.empirical import BATCHES, BONUS, MARTINGALE, NORMAL, EmpiricalModel, batch_count
from mpe_core.methods.method import Method, Price, Task
from mpe_core.methods.monte_carlo import AN_EPISODE_EACH
from mpe_core.methods.stopping import collect_and_fit
from mpe_core.methods.workload import Workload
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.flows import episode_flow, outcome_counts
from mpe_core.truth import Truth

INTERVALS = (MARTINGALE, BONUS, BATCHES, NORMAL)


class _Transitions:
    """The outcomes seen so far. `assign` says how many episodes each policy gets of so many rounds."""

    def __init__(self, task: Task[Environment], assign: Callable[[int], Ints]) -> None:
        drawing = task.drawing
        batches = batch_count(drawing.n_policies, task.delta) if task.interval.reads == "batches" else 1
        self._task = task
        self._assign = assign
        self._counts = np.zeros((batches, len(drawing.successor)), dtype=np.int64)
        self._rounds = self._episodes = 0

    @property
    def data(self) -> EmpiricalModel:
        return EmpiricalModel(self._task.drawing, self._counts, self._episodes)

    def extend(self, rounds: int, policies: Ints) -> None:
        task, batches = self._task, len(self._counts)
        # An episode does not say whose it was, so equal policies run theirs together.
        distinct, column = task.drawing.distinct
        for turn in range(min(batches, rounds)):
            episodes = np.bincount(column, self._assign(-((turn - rounds) // batches))).astype(np.int64)
            seen = outcome_counts(episode_flow(distinct, task.world, task.rng, episodes))
            self._counts[(self._rounds + turn) % batches] += seen
            self._episodes += int(episodes.sum())
        self._rounds += rounds


def round_robin(task: Task[Environment]) -> Estimate:
    policies = task.drawing.n_policies
    return collect_and_fit(task, lambda: _Transitions(task, lambda rounds: np.full(policies, rounds)))


def mixture(task: Task[Environment]) -> Estimate:
    uniform = np.full(task.drawing.n_policies, 1 / task.drawing.n_policies)
    return collect_and_fit(
        task, lambda: _Transitions(task, lambda rounds: task.rng.multinomial(rounds, uniform))
    )


def mismatch(occupancy: Floats) -> Floats:
    """(Z, K) d_k²/d̄, where d̄ is the policies' mean occupancy."""
    mean = occupancy.mean(axis=1, keepdims=True)
    return occupancy**2 / np.where(mean > 0, mean, 1)


def _variance_per_episode(truth: Truth) -> Floats:
    return (mismatch(truth.occupancy) * truth.pair_variance).sum(axis=0)


def _operations(load: Workload) -> float:
    """Each batch of episodes takes a pass, and fitting the model to it takes about half of one."""
    batches = batch_count(load.policies, 0.05) if load.interval.reads == "batches" else 1
    return batches * 1.5 * load.passes(load.policies)


ONE_EPISODE = Price(lambda truth: truth.independent_cost / truth.drawing.n_policies, lambda _: 1)
_REASON = "every episode informs all the policies, through one fitted model"
ROUND_ROBIN = Method(
    "round-robin",
    "paper",
    "The policies take turns, and all are evaluated in one model fitted to every episode.",
    round_robin,
    INTERVALS,
    Environment,
    replace(AN_EPISODE_EACH, variance=lambda truth: _variance_per_episode(truth) / truth.drawing.n_policies),
    reason=_REASON,
    operations=_operations,
)
MIXTURE = Method(
    "mixture",
    "paper",
    "Each episode follows a policy picked at random, and all are evaluated in one fitted model.",
    mixture,
    INTERVALS,
    Environment,
    replace(ONE_EPISODE, variance=_variance_per_episode),
    reason=_REASON,
    operations=_operations,
)
