"""Algorithm 4: find the states G that the policies visit often enough, and a policy that reaches each."""

from dataclasses import dataclass
from itertools import count
from math import ceil, log
from typing import NamedTuple

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.model.drawing import Drawing
from mpe_core.sampling import paths
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.flows import episode_flow

MOST_HELD = 20_000_000
TOO_MANY_HELD = "held-out steps to keep (ask for less accuracy)"


@dataclass(frozen=True)
class Phase:
    episodes: int  # of each policy
    guide: Ints  # (S,) g(s), the policy that visited s most, or −1 outside G
    share: Floats  # (S,) the share of g(s)'s episodes that reached s
    escapes: int  # the most held-out episodes of one policy that leave G


@dataclass(frozen=True)
class Preprocessing:
    held_out: int  # episodes of each policy
    allowed_escapes: float
    phases: list[Phase]  # The last one is the result.
    occupancy: Floats  # (S, K) d̂_k(s) of the last phase, 0 where visits were too few
    seen: Ints  # (O,) how often each outcome occurred in the phases


class _Steps(NamedTuple):
    """One layer of the held-out episodes. `parents` are rows of the layer before."""

    parents: Ints
    policies: Ints
    states: Ints
    counts: Ints


def constants(states: int, policies: int, eta: float, delta: float) -> tuple[float, int]:
    """ℓ, and the number of phases I: the least with 2^(I − 1) ≥ 80·S·ℓ/η."""
    for phases in count(1):
        ell = log(4 * (states + 1) * policies * phases / delta)
        if 2 ** (phases - 1) >= 80 * states * ell / eta:
            break
    return ell, phases


def held_out_episodes(drawing: Drawing, eta: float, delta: float) -> int:
    """⌈10ℓ/η⌉ of each policy."""
    return ceil(10 * constants(drawing.end, drawing.n_policies, eta, delta)[0] / eta)


def preprocess(
    drawing: Drawing, environment: Environment, rng: np.random.Generator, eta: float, delta: float
) -> Preprocessing:
    """With probability 1 − δ, each policy leaves G with probability at most η (Lemma 9)."""
    ell, most_phases = constants(drawing.end, drawing.n_policies, eta, delta)
    environment.meter.phase = "hold-out"
    held_out = held_out_episodes(drawing, eta, delta)
    tree = _hold_out(drawing, environment, rng, held_out)

    environment.meter.phase = "finding states"
    phases, seen = [], np.zeros(len(drawing.successor), dtype=np.int64)
    for episodes in (2**i for i in range(most_phases)):
        visits = np.zeros((drawing.end + 1, drawing.n_policies), dtype=np.int64)
        visits[0] = episodes
        for layer, counts in episode_flow(drawing, environment, rng, visits[0]):
            layer.deliver(counts, visits)
            seen[layer.outcomes] += counts.sum(axis=1)
        occupancy = np.where(visits >= 2 * ell, visits / episodes, 0)[:-1]
        kept = occupancy.max(axis=1) > 0
        escapes = _most_escapes(tree, np.append(kept, True)) if kept[0] else held_out
        phases.append(
            Phase(episodes, np.where(kept, occupancy.argmax(axis=1), -1), occupancy.max(axis=1), escapes)
        )
        if escapes <= 10 * ell / 3:
            break
    return Preprocessing(held_out, 10 * ell / 3, phases, occupancy, seen)


def _hold_out(
    drawing: Drawing, environment: Environment, rng: np.random.Generator, episodes: int
) -> list[_Steps]:
    limits.require("held-out episodes", episodes * drawing.n_policies, limits.SAMPLES)
    branches = paths.roots(environment, np.full(drawing.n_policies, episodes))
    tree, held = [], 0
    while (branches.states != drawing.end).any():
        branches, parents = paths.grow(drawing, environment, rng, branches)
        columns = parents, branches.policies, branches.states, branches.counts
        tree.append(_Steps(*(column.astype(np.min_scalar_type(column.max())) for column in columns)))
        held += len(parents)
        limits.require(TOO_MANY_HELD, held, MOST_HELD)
    return tree


def _most_escapes(tree: list[_Steps], kept: Bools) -> int:
    size = int(tree[0].policies.max()) + 1
    inside, escapes = np.ones(size, dtype=bool), np.zeros(size)
    for parents, policies, states, counts in tree:
        leaving = inside[parents] & ~kept[states]
        escapes += np.bincount(policies[leaving], counts[leaving], size)
        inside = inside[parents] & ~leaving
    return int(escapes.max())
