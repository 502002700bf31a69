"""Importance sampling on a road with H junctions, where a policy either drives on or exits.

The behaviour policy drives on with a fixed probability. The target policy always does, so only the episodes
that pass every junction count for it.
"""

from typing import NamedTuple

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.lab.demonstrations.binomial import law
from mpe_core.scenario.document import Layer, Outcome, Policy, Scenario

# The probabilities of a reward of 1, at the end of the road and at an exit.
AT_END, AT_EXIT = 0.8, 0.3
FAIR = 0.5


def road(H: int) -> Scenario:
    def pays(chance: float) -> tuple[Outcome, ...]:
        return Outcome(None, chance, 1), Outcome(None, round(1 - chance, 12))

    names = [f"j{h}" for h in range(1, H + 1)]
    onward = [*((Outcome(name),) for name in names[1:]), pays(AT_END)]
    layers: list[Layer] = [
        {name: {"on": on, "exit": pays(AT_EXIT)}} for name, on in zip(names, onward, strict=True)
    ]
    policies: dict[str, Policy] = {
        "target": dict.fromkeys(names, "on"),
        "behaviour": {name: {"on": FAIR, "exit": FAIR} for name in names},
    }
    return Scenario(tuple(layers), policies, "A road with exits")


class Log(NamedTuple):
    """Episodes of the behaviour policy. Each array is (runs, episodes)."""

    passed: Ints  # junctions
    returns: Floats
    ratios: Floats  # the target's probability of the episode's actions, over the behaviour policy's

    @property
    def ordinary(self) -> Floats:
        """(runs,) Σρ·G / n."""
        return (self.ratios * self.returns).mean(axis=1)

    @property
    def weighted(self) -> Floats:
        """(runs,) Σρ·G / Σρ, or 0 where no episode has any weight. A ratio is either 0 or above 1."""
        return (self.ratios * self.returns).sum(axis=1) / np.maximum(self.ratios.sum(axis=1), 1)


def logged(H: int, episodes: int, runs: int = 1, seed: int = 0) -> Log:
    rng = np.random.default_rng(seed)
    passed = np.minimum(rng.geometric(FAIR, (runs, episodes)) - 1, H)
    returns = rng.random(passed.shape) < np.where(passed == H, AT_END, AT_EXIT)
    return Log(passed, returns.astype(float), (passed == H) / FAIR**H)


def ordinary_error(value: float, agreeing: float, episodes: int) -> float:
    """The root mean squared error, if returns are 0 or 1 and this share of the episodes fit the target."""
    return float(np.sqrt((value / agreeing - value**2) / episodes))


def weighted_error(value: float, agreeing: float, episodes: int) -> float:
    """The same for the weighted estimate, which is the plain mean of the episodes that fit."""
    counts, mass = law(episodes, agreeing)
    return float(np.sqrt(mass @ np.where(counts > 0, value * (1 - value) / np.maximum(counts, 1), value**2)))
