"""Importance sampling on the uniform mixture (Section 3.4).

An episode counts for policy k with the weight w_k = p_k / mean_j p_j ≤ K, where p_k is the product of k's
probabilities for the actions taken. Then lo_k + w_k·(return − lo_k) has the mean v_k.
"""

from functools import partial

import numpy as np

from mpe_core.arrays import Floats, Ints, offsets, spans
from mpe_core.intervals import Estimate
from mpe_core.intervals.tally import Tally
from mpe_core.methods.mean_return import INDEPENDENT_INTERVALS, mean_returns
from mpe_core.methods.method import Method, Task
from mpe_core.methods.model_based import ONE_EPISODE
from mpe_core.methods.workload import Workload, different_episodes
from mpe_core.model.categorical import Categoricals
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.paths import in_chunks

MOST_ENTRIES = 2**19


def mixture_is(task: Task[Environment]) -> Estimate:
    return mean_returns(task, lambda: partial(_collect, task), stretch=task.drawing.n_policies)


def _collect(task: Task[Environment], tally: Tally, rounds: int, _: Ints) -> None:
    widest = task.drawing.n_policies + int(np.diff(task.drawing.first_pair).max())
    in_chunks(rounds, MOST_ENTRIES // widest, lambda size: _play(task, tally, size) * widest / MOST_ENTRIES)


def _play(task: Task[Environment], tally: Tally, episodes: int) -> int:
    """Episodes that have gone alike so far are one row with a count. Returns the most rows held."""
    drawing = task.drawing
    task.world.reset(episodes)
    states, returns, counts = np.zeros(1, dtype=np.intp), np.zeros(1), np.array([episodes], dtype=np.int64)
    weights, most = np.ones((1, drawing.n_policies)), 1
    while len(counts):
        acting, pairs, counts = _act(task, states, weights, counts)
        rows, outcomes, counts = task.world.step(pairs, counts)
        weights = weights[acting[rows]] * drawing.policy[pairs[rows]]
        weights /= weights.mean(axis=1, keepdims=True)
        states, returns = drawing.successor[outcomes], returns[acting[rows]] + drawing.reward[outcomes]
        most, ended = max(most, len(counts)), states == drawing.end
        if ended.any():
            weighted = drawing.low + weights[ended] * (returns[ended, None] - drawing.low)
            tally.add_rounds(np.arange(drawing.n_policies), weighted.T, counts[ended])
            states, returns, counts, weights = (rows[~ended] for rows in (states, returns, counts, weights))
    return most


def _act(task: Task[Environment], states: Ints, weights: Floats, counts: Ints) -> tuple[Ints, Ints, Ints]:
    """Given its past, an episode follows policy k with probability w_k/K, so no policy need be picked."""
    drawing = task.drawing
    choices = drawing.first_pair[states + 1] - drawing.first_pair[states]
    row, pairs = np.repeat(np.arange(len(states)), choices), spans(drawing.first_pair[states], choices)
    size = MOST_ENTRIES // drawing.n_policies
    parts = (slice(start, start + size) for start in range(0, len(pairs), size))
    chances = np.concatenate(
        [np.einsum("ik,ik->i", weights[row[p]], drawing.policy[pairs[p]]) for p in parts]
    )
    row, pairs, chances = row[chances > 0], pairs[chances > 0], chances[chances > 0]
    actions = Categoricals(offsets(np.bincount(row)), chances / np.bincount(row, chances)[row], guided=False)
    acting, chosen, counts = actions.sample_counts(task.rng, np.arange(len(states)), counts)
    return acting, pairs[chosen], counts


def _operations(load: Workload) -> float:
    """A step draws an action and an outcome, and uses and updates a weight for each policy.

    Equal episodes are one row while all rows fit.
    """
    different = different_episodes(load.truth, True)
    rows = load.steps(1, different if different * load.policies < MOST_ENTRIES else np.inf)
    return 2 * (load.passes() + rows * (2 + load.policies)) + load.fitting()


MIXTURE_IS = Method(
    "mixture-is",
    "paper",
    "The mixture's episodes, each weighted by how likely the policy was to act that way.",
    mixture_is,
    INDEPENDENT_INTERVALS,
    Environment,
    ONE_EPISODE,
    reason="each episode counts for every policy that might have played it",
    operations=_operations,
    weighted=True,
)
