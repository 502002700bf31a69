"""Episodes as counts that flow through the layers. The time does not depend on how many there are."""

from collections.abc import Callable, Iterator

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.model.drawing import Drawing, LayerArrays
from mpe_core.sampling.environment import Environment

# From how often each policy plays each of a layer's pairs, to how often it gets each of its outcomes.
Transitions = Callable[[LayerArrays, Ints], Ints]
Flow = Iterator[tuple[LayerArrays, Ints]]


def flow(drawing: Drawing, rng: np.random.Generator, episodes: Ints, transitions: Transitions) -> Flow:
    """For each layer, (outcomes, K) counts of what happens in episodes[k] episodes of each policy k."""
    at_states = np.zeros((drawing.end + 1, drawing.n_policies), dtype=np.int64)
    at_states[0] = episodes
    for layer in drawing.layers:
        counts = transitions(layer, _visits(drawing, layer, rng, at_states))
        yield layer, counts
        layer.deliver(counts, at_states)


def episode_flow(
    drawing: Drawing, environment: Environment, rng: np.random.Generator, episodes: Ints
) -> Flow:
    """The flow of real, independent episodes."""
    environment.reset(int(episodes.sum(dtype=np.int64)))
    return flow(drawing, rng, episodes, environment.step_layer)


def total_returns(layers: Flow) -> Floats:
    """(K,) the sum of each policy's returns."""
    return np.sum([layer.reward[:, 0] @ counts for layer, counts in layers], axis=0)


def outcome_counts(layers: Flow) -> Ints:
    """(O,) how often each outcome was seen, by any policy."""
    return np.concatenate([counts.sum(axis=1) for _, counts in layers])


def _visits(drawing: Drawing, layer: LayerArrays, rng: np.random.Generator, at_states: Ints) -> Ints:
    if not drawing.policy_sampler.stochastic[layer.depth]:
        return at_states.take(layer.pair_state, 0) * (drawing.policy[layer.pairs] > 0)
    states, policies = np.nonzero(at_states[layer.states])
    states += layer.states.start
    rows, pairs, times = drawing.policy_sampler.play_counts(
        rng, policies, states, at_states[states, policies]
    )
    visits = np.zeros((len(layer.pair_state), drawing.n_policies), dtype=np.int64)
    np.add.at(visits, (pairs - layer.pairs.start, policies[rows]), times)
    return visits
