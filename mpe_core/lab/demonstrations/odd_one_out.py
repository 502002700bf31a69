"""Lemma 7 in closed form, and its lower bound as a game: is π1's coin ½ + gap or ½ − gap?

Only samples at s2′ tell. The mixture makes a binomial number of them, and coupling one a round.
"""

from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.examples.figures import lemma_7
from mpe_core.lab.budget import rounds_for
from mpe_core.lab.demonstrations.binomial import law
from mpe_core.lab.demonstrations.running import run_rounds
from mpe_core.methods import METHODS
from mpe_core.truth import Truth, truth_of

CountLaw = tuple[Ints, Floats]
"""How many samples at s2′ there may be, and the probability of each number."""


def sample_counts(truth: Truth, method: str, budget: int) -> CountLaw:
    rounds = rounds_for(truth, METHODS[method], "steps", budget)
    if method == "mixture":
        return law(rounds, 1 / truth.drawing.n_policies)
    return np.array([rounds]), np.ones(1)


def exact_error(samples: CountLaw, gap: float) -> float:
    """π1's root mean squared error. With no sample at all, its estimate is ½."""
    counts, mass = samples
    return float(np.sqrt(mass @ np.where(counts > 0, (0.25 - gap**2) / np.maximum(counts, 1), gap**2)))


def best_chance(samples: CountLaw, gap: float) -> float:
    """How often the best rule, the majority, guesses the sign if both are equally likely."""
    counts, mass = samples
    # From 2j − 1 tosses to 2j + 1, the majority gains |gap|·C(2j, j)·(¼ − gap²)^j. A tie is half right, so
    # an even number of tosses is worth no more than one fewer.
    terms = (counts + 1) // 2
    j = np.arange(1, terms.max() + 1)
    gains = abs(gap) * np.cumprod(np.append(1, (4 - 2 / j) * (0.25 - gap**2)))
    return float(0.5 + mass @ np.append(0, np.cumsum(gains))[terms])


def episodes_to_tell(K: int, gap: float, chance: float) -> int:
    """The fewest episodes of the mixture from which the best rule guesses the sign so often."""
    enough = int(K / gap**2 * np.log(2 / (1 - chance)))
    return bisect_left(range(enough), chance, key=lambda episodes: best_chance(law(episodes, 1 / K), gap))


class Seen(NamedTuple):
    wins: int
    losses: int


class Deal(NamedTuple):
    sign: int
    seen: dict[str, Seen]


@lru_cache(maxsize=256)
def deal(K: int, gap: float, budget: int, seed: int) -> Deal:
    """A hidden sign, and what the mixture and coupling each see at s2′ for the budget."""
    sign = int(np.random.default_rng(seed).choice((-1, 1)))
    truth = truth_of(lemma_7(K, sign * gap))
    pair = truth.drawing.first_pair[truth.drawing.state_names.index("s2′")]
    seen = {}
    for method in ("mixture", "coupled"):
        run = run_rounds(truth, method, rounds_for(truth, METHODS[method], "steps", budget), seed=seed)
        wins = round(run.draws[pair] * run.estimates[0, 0])
        seen[method] = Seen(wins, round(run.draws[pair]) - wins)
    return Deal(sign, seen)
