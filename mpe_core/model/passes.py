"""Values and occupancies under given transition probabilities, true or estimated."""

import numpy as np

from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.model.drawing import Drawing, LayerArrays


def state_values(drawing: Drawing, probability: Floats, at_pairs: Floats | None = None) -> Floats:
    """(S + 1, K) V_k(s) = Σ_a π_k(a|s) · (at_pairs(s,a) + Σ_o p(o) · (reward + V_k(successor)))."""
    values = np.zeros((drawing.end + 1, drawing.n_policies))
    for layer in reversed(drawing.layers):
        q = layer.per_pair(
            probability[layer.outcomes, None] * (layer.reward + values.take(layer.successor, 0))
        )
        if at_pairs is not None:
            q += at_pairs[layer.pairs]
        values[layer.states] = layer.per_state(drawing.policy[layer.pairs] * q)
    return values


def normalised(drawing: Drawing, weights: Floats) -> Floats:
    """(O,) probabilities in proportion to each pair's weights."""
    return weights / np.bincount(drawing.outcome_pair, weights)[drawing.outcome_pair]


def pair_occupancy(drawing: Drawing, probability: Floats, waiting: Floats | None = None) -> Floats:
    """(Z, K) d_k(s,a), the probability that policy k plays the pair.

    Given `waiting` (Z, K), the mean visits of so many episodes that begin at each pair.
    """
    at_states = np.zeros((drawing.end + 1, drawing.n_policies))
    at_states[0] = waiting is None
    occupancy = np.zeros_like(drawing.policy) if waiting is None else waiting.copy()
    for layer in drawing.layers:
        occupancy[layer.pairs] += at_states.take(layer.pair_state, 0) * drawing.policy[layer.pairs]
        layer.deliver(occupancy.take(layer.outcome_pair, 0) * probability[layer.outcomes, None], at_states)
    return occupancy


def pair_variance(drawing: Drawing, probability: Floats, values: Floats) -> Floats:
    """(Z, K) Var(s,a): the variance of reward plus the successor's value."""
    variance = np.empty_like(drawing.policy)
    for layer in drawing.layers:
        chance, onward = probability[layer.outcomes, None], layer.reward + values[layer.successor]
        mean = layer.per_pair(chance * onward)
        variance[layer.pairs] = layer.per_pair(chance * (onward - mean[layer.local_pair]) ** 2)
    return variance


def return_variance(drawing: Drawing, probability: Floats, counted: Bools | None = None) -> Floats:
    """(K,) the variance of an episode's return: the sum of its steps' squared surprises.

    `counted` (S + 1, K) limits the sum to the steps from some states.
    """
    values, occupancy = state_values(drawing, probability), pair_occupancy(drawing, probability)
    if counted is not None:
        occupancy *= counted[drawing.pair_state]
    variance = np.zeros(drawing.n_policies)
    for layer in drawing.layers:
        surprise = layer.reward + values[layer.successor] - values[drawing.pair_state[layer.outcome_pair]]
        variance += probability[layer.outcomes] @ (occupancy[layer.outcome_pair] * surprise**2)
    return variance


def greedy_pairs(layer: LayerArrays, q: Floats) -> Ints:
    """For each state of the layer and column of `q` (a row per pair), the first pair of greatest q."""
    best = layer.per_state(q, np.maximum)[layer.pair_state - layer.states.start]
    pairs = np.arange(layer.pairs.start, layer.pairs.stop)[:, None]
    return layer.per_state(np.where(q >= best, pairs, layer.pairs.stop), np.minimum)
