"""Independent episodes as a tree: those that have gone alike so far are one branch with a count."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from mpe_core.arrays import Floats, Ints, opens
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.environment import Environment

MOST_BRANCHES = 2**17


class Branches(NamedTuple):
    policies: Ints
    states: Ints
    returns: Floats
    counts: Ints

    def pick(self, rows: Ints) -> "Branches":
        return Branches(self.policies[rows], self.states[rows], self.returns[rows], self.counts[rows])


def roots(environment: Environment, episodes: Ints) -> Branches:
    """Start episodes[k] episodes of each policy k."""
    episodes = episodes.astype(np.int64)
    environment.reset(int(episodes.sum()))
    policies = np.flatnonzero(episodes)
    return Branches(policies, np.zeros_like(policies), np.zeros(len(policies)), episodes[policies])


def grow(
    drawing: Drawing, environment: Environment, rng: np.random.Generator, branches: Branches
) -> tuple[Branches, Ints]:
    """One step of every branch whose episodes go on: the new branches, and the row that each came from."""
    going = np.flatnonzero(branches.states != drawing.end)
    policies, states, _, counts = branches.pick(going)
    acting, pairs, counts = drawing.policy_sampler.play_counts(rng, policies, states, counts)
    rows, outcomes, counts = environment.step(pairs, counts)
    parents = going[acting[rows]]
    returns = branches.returns[parents] + drawing.reward[outcomes]
    return Branches(branches.policies[parents], drawing.successor[outcomes], returns, counts), parents


def finished_episodes(
    drawing: Drawing, environment: Environment, rng: np.random.Generator, episodes: Ints
) -> Iterator[tuple[Branches, int]]:
    """For each layer, the branches that end there, and how many branches there were."""
    branches = roots(environment, episodes)
    while len(branches.counts):
        branches, _ = grow(drawing, environment, rng, branches)
        ended = branches.states == drawing.end
        yield branches.pick(np.flatnonzero(ended)), len(ended)
        branches = _merge(branches.pick(np.flatnonzero(~ended)))


def independent_returns(
    drawing: Drawing, environment: Environment, rng: np.random.Generator, rounds: int
) -> Iterator[tuple[Floats, Ints]]:
    """Rounds of one episode per policy, in the blocks that `coupled_returns` gives."""
    most = max(2 * MOST_BRANCHES // drawing.n_policies, 1)
    for size in (min(most, rounds - done) for done in range(0, rounds, most)):
        layers = finished_episodes(drawing, environment, rng, np.full(drawing.n_policies, size))
        policies, _, returns, counts = map(np.concatenate, zip(*(ended for ended, _ in layers), strict=True))
        order = np.argsort(policies, kind="stable")
        # Branches say how often a return occurred. In which rounds is drawn here.
        ordered = np.repeat(returns[order], counts[order]).reshape(-1, size)
        yield rng.permuted(ordered, axis=1), np.ones(size, dtype=np.int64)


def in_chunks(rounds: int, first_chunk: int, play: Callable[[int], float]) -> None:
    """Calls `play(size)` until the rounds are done. It returns the share of its memory limit that it used."""
    size = max(first_chunk, 1)
    while rounds:
        size = min(size, rounds)
        rounds -= size
        size = max(int(size / max(play(size), 1 / 1024)), 1)


def _merge(branches: Branches) -> Branches:
    """Branches with the same future and return so far become one, unless most are single episodes anyway."""
    if len(branches.counts) < 64 or branches.counts.mean() < 2:
        return branches
    ordered = branches.pick(np.lexsort(branches[:3]))
    starts = np.flatnonzero(opens(ordered.policies) | opens(ordered.states) | opens(ordered.returns))
    return ordered.pick(starts)._replace(counts=np.add.reduceat(ordered.counts, starts))
