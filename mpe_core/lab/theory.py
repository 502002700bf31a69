"""The paper's bounds, and the exact quantities that they are about.

N counts episodes, d̄ is the policies' mean occupancy, and Var(s,a) the variance of reward plus next value.
"""

from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.intervals.empirical import EmpiricalModel
from mpe_core.lab.budget import round_cost
from mpe_core.methods import METHODS
from mpe_core.methods.model_based import MIXTURE, mismatch
from mpe_core.model.drawing import Drawing
from mpe_core.model.passes import pair_occupancy
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.preprocessing import Preprocessing, preprocess
from mpe_core.truth import Truth


def calls_bound(truth: Truth, rounds: int, delta: float) -> float:
    """Theorem 5 with constants: with probability 1 − δ/3, calls ≤ 1.5·nD + (5/3)·KH·ln(3/δ)."""
    most = truth.drawing.n_policies * truth.drawing.horizon
    return 1.5 * rounds * truth.disagreement.total + 5 / 3 * most * log(3 / delta)


def leading_term(truth: Truth) -> Floats:
    """(K,) N × the squared error of round-robin or the mixture, for large N: Σ d_k²·Var(s,a)/d̄."""
    return squared_error_rate(truth, MIXTURE.name, "episodes")


def printed_term(drawing: Drawing, occupancy: Floats) -> Floats:
    """(K,) what Section 3.3 and Theorem 19 print in its place: H·Σ d_k²/d̄, for rewards in [0, 1]."""
    return drawing.horizon * mismatch(occupancy).sum(axis=0)


def squared_error_rate(truth: Truth, method: str, unit: str = "steps") -> Floats:
    """Compute what cost × squared error settles to as the cost grows.

    Parameters
    ----------
    truth : Truth
        From `mpe_core.exact`.
    method : str
        A method whose `Price` has a `variance`.
    unit : {"steps", "episodes"}
        Whether the cost is in samples or in episodes.

    Returns
    -------
    ndarray of shape (K,)

    Examples
    --------
    >>> from mpe_core import exact
    >>> squared_error_rate(exact("lemma-7"), "coupled")[:2].round(3).tolist()  # D times a coin's variance
    [1.32, 1.375]
    """
    price = METHODS[method].price
    if not (price and price.variance):
        raise ValueError(f"No formula for the squared error of {method}.")
    return round_cost(truth, METHODS[method], unit) * price.variance(truth)


@dataclass(frozen=True)
class EstimatedBound:
    """Theorem 19's right-hand side, times N, with its hidden constant taken as 1."""

    leading: Floats  # (K,)
    whole: Floats  # (K,) with the terms of lower order
    episodes: int  # spent on estimating it


def estimated_bound(
    drawing: Drawing, environment: Environment, rng: np.random.Generator, episodes: int, delta: float
) -> EstimatedBound:
    """From the occupancies that Algorithm 4 finds at accuracy 1/√N. It sees no probability."""
    found = preprocess(drawing, environment, rng, 1 / sqrt(episodes), delta)
    leading = printed_term(drawing, occupancy_with_sink(drawing, found))
    policies, horizon, states = drawing.n_policies, drawing.horizon, drawing.end
    whole = leading * (1 + sqrt(policies * states / episodes)) + policies**4 * horizon**3 * states / episodes
    return EstimatedBound(leading, whole, environment.meter.episodes.total())


def occupancy_with_sink(drawing: Drawing, found: Preprocessing) -> Floats:
    """(Z + H, K) d̂_k(s,a), and then a sink for each layer: the episodes that have left G.

    Algorithm 4 has no estimate where a policy came seldom. The model fitted to its episodes supplies one.
    """
    kept = np.append(found.phases[-1].guide >= 0, True)
    chance = EmpiricalModel(drawing, found.seen[None], 1).probability
    inside = pair_occupancy(drawing, chance * kept[drawing.successor])
    leaving = np.bincount(drawing.outcome_pair, chance * ~kept[drawing.successor])
    left = [leaving[layer.pairs] @ inside[layer.pairs] for layer in drawing.layers]
    counted = found.occupancy[drawing.pair_state] * drawing.policy
    return np.vstack((np.where(counted > 0, counted, inside), np.cumsum(left, axis=0) - left))
