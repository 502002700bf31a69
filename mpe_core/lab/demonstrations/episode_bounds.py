"""The quantities in Lemma 9 and in the bounds of Theorems 11 and 12, from the true probabilities."""

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.lab.demonstrations.running import DELTA
from mpe_core.lab.reach_cost import best_reach, episodes_per_round, given_reach
from mpe_core.model.passes import pair_occupancy
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.preprocessing import preprocess
from mpe_core.truth import Truth


def bound_factors(truth: Truth, theorem: int) -> tuple[float, float]:
    """What multiplies 1/ε² and 1/ε in Theorem 11 or 12, with the hidden factors taken as 1."""
    K, H, S = truth.drawing.n_policies, truth.drawing.horizon, truth.drawing.end
    reach, lower_order = (given_reach, S * H**2 * K) if theorem == 11 else (best_reach, K * H**4 * S**4)
    return H**2 * episodes_per_round(truth, reach(truth)), lower_order


def preprocessing_quality(truth: Truth, accuracy: float, seed: int = 0) -> tuple[Floats, float]:
    """Run Algorithm 4. Gives each policy's chance to leave G, and the least d^g(s)(s) / d^max(s) in G."""
    drawing, rng = truth.drawing, np.random.default_rng(seed)
    guide = preprocess(drawing, Environment(truth.model, rng), rng, accuracy, DELTA).phases[-1].guide
    stays, chance = np.append(guide >= 0, True)[drawing.successor], truth.model.probability
    escapes = np.bincount(drawing.outcome_pair, chance * ~stays) @ pair_occupancy(drawing, chance * stays)
    good = np.flatnonzero(guide >= 0)
    reached = drawing.per_state(truth.occupancy)[good, guide[good]]
    return escapes, float((reached / given_reach(truth)[good]).min())
