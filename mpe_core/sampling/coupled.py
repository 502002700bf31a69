"""Algorithm 2, the coupled trajectory sampler, for many rounds at once.

    every policy starts in s1
    for each layer h:
        each policy k plays a = π_k(s), and so joins the active set of (s, a)
        for each non-empty active set: draw s′ from the oracle, once
        every member of the set moves to s′

Each policy's path has exactly its own law. Rounds are independent; policies within a round are not.
Arrays are (K, rounds).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mpe_core.arrays import Floats, Ints, distinct
from mpe_core.model.drawing import Drawing, LayerArrays
from mpe_core.model.policy_sampler import ENDED
from mpe_core.sampling.oracle import Oracle

# Policies × rounds in one chunk: small enough for the processor's cache, and for memory to stay flat.
CHUNK = 2**15


class Step(NamedTuple):
    """One layer of every round. A policy whose episode is over has ENDED as its pair and its outcome."""

    layer: LayerArrays
    states: Ints
    pairs: Ints
    outcomes: Ints
    sets: Ints  # A key for each draw, in the oracle's order. Modulo the rounds, it is the draw's round.


def coupled_steps(
    drawing: Drawing,
    oracle: Oracle,
    rng: np.random.Generator,
    rounds: int,
    resume: tuple[int, Ints] | None = None,
) -> Iterator[Step]:
    """The steps of `rounds` rounds, until every episode is over. `resume` is a layer and the states in it."""
    depth, states = resume or (0, np.zeros((drawing.n_policies, rounds), dtype=np.intp))
    successor, _ = drawing.effects
    for layer in drawing.layers[depth:]:
        pairs = choose_pairs(drawing, layer, states, rng)
        set_pairs, sets, membership = active_sets(layer, pairs)
        ended = int(np.searchsorted(set_pairs, 0))
        if ended == len(set_pairs):
            return
        draws = np.concatenate((set_pairs[:ended], oracle.draw(set_pairs[ended:])))
        outcomes = draws.take(membership)
        yield Step(layer, states, pairs, outcomes, sets[ended:])
        states = successor.take(outcomes)


def choose_pairs(drawing: Drawing, layer: LayerArrays, states: Ints, rng: np.random.Generator) -> Ints:
    """Stochastic policies in one state and round share a random number, so equal ones stay together."""
    policies = np.arange(drawing.n_policies)[:, None]
    if not drawing.policy_sampler.stochastic[layer.depth]:
        return drawing.policy_sampler.play(policies, states)
    rounds = states.shape[1]
    width = layer.states.stop - layer.states.start
    places = np.minimum(states - layer.states.start, width) * rounds + np.arange(rounds)
    occupied, place = distinct(places, (width + 1) * rounds)
    return drawing.policy_sampler.play(policies, states, rng.random(len(occupied)).take(place))


def active_sets(layer: LayerArrays, pairs: Ints) -> tuple[Ints, Ints, Ints]:
    """Each non-empty set's pair and key (its round, modulo the rounds), and each policy's set.

    The sets are sorted by pair. The policies whose episodes are over form sets too, with the pair ENDED.
    """
    rounds = pairs.shape[1]
    below = layer.pairs.start - 1
    keys = np.maximum(pairs, below, dtype=np.int64)
    keys *= rounds
    keys += np.arange(-below * rounds, (1 - below) * rounds)
    sets, membership = distinct(keys, (layer.pairs.stop - below) * rounds)
    set_pairs = sets // rounds
    set_pairs += below
    set_pairs[: np.searchsorted(sets, rounds)] = ENDED
    return set_pairs, sets, membership


def chunk_sizes(rounds: int, policies: int) -> Iterator[int]:
    size = max(CHUNK // policies, 1)
    return (min(size, rounds - done) for done in range(0, rounds, size))


def add_rewards(drawing: Drawing, steps: Iterator[Step], returns: Floats) -> Floats:
    """Adds to `returns` what each policy earns in each round."""
    _, reward = drawing.effects
    for step in steps:
        if step.layer.pays:
            returns += reward.take(step.outcomes)
    return returns
