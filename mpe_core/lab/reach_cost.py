"""What Theorems 11 and 12 cost in episodes, from the true probabilities."""

from bisect import bisect_left

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.lab.forecast import expected_cost
from mpe_core.methods.reach import Plan
from mpe_core.sampling.preprocessing import held_out_episodes
from mpe_core.truth import Truth

# Of the range of the returns. The break-even point is sought between these.
FINEST, COARSEST = 1e-6, 0.4


def given_reach(truth: Truth) -> Floats:
    """(S,) Theorem 11's d^max(s): how often the best of the given policies gets to each state."""
    return truth.drawing.per_state(truth.occupancy).max(axis=1)


def best_reach(truth: Truth) -> Floats:
    """(S,) Theorem 12's 𝔡(s): the same for the best policy made of actions that some given policy plays."""
    drawing, played = truth.drawing, truth.played[:, None]
    reach = np.eye(drawing.end + 1, drawing.end)
    for layer in reversed(drawing.layers):
        onward = layer.per_pair(truth.model.probability[layer.outcomes, None] * reach[layer.successor])
        reach[layer.states] += layer.per_state(onward * played[layer.pairs], np.maximum)
    return reach[0]


def episodes_per_round(truth: Truth, reach: Floats) -> float:
    """The mean episodes that a coupled round takes, if a draw in state s takes 1/reach(s) of them."""
    drawn = np.flatnonzero(truth.disagreement.by_pair)
    return float((truth.disagreement.by_pair[drawn] / reach[truth.drawing.pair_state[drawn]]).sum())


def reach_cost(truth: Truth, accuracy: float, delta: float) -> float:
    """The hold-out and the rounds of `reach`, with the best guides. Finding the states adds a little."""
    drawing = truth.drawing
    plan = Plan.of(drawing, accuracy, delta)
    held_out = drawing.n_policies * held_out_episodes(drawing, plan.eta, delta)
    return held_out + plan.rounds * episodes_per_round(truth, given_reach(truth))


def over_monte_carlo(truth: Truth, accuracy: float, delta: float) -> float:
    return reach_cost(truth, accuracy, delta) / expected_cost(
        truth, "monte-carlo", accuracy, delta, "episodes"
    )


def break_even(truth: Truth, delta: float) -> float | None:
    """The accuracy below which `reach` needs fewer episodes than Monte Carlo, if there is one."""
    accuracies = np.geomspace(FINEST, COARSEST, 2**16) * truth.drawing.return_range
    first_loss = bisect_left(accuracies, True, key=lambda eps: over_monte_carlo(truth, eps, delta) >= 1)
    return float(accuracies[first_loss - 1]) if first_loss else None
