"""Intervals around a policy's value in the empirical model.

n(s,a) is the number of draws at a pair, d̂_k the occupancy in the empirical model, and c_k(s,a) the range
of reward plus whatever may follow. A pair never drawn ends the evaluation at the middle of its range.
"""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, log2
from statistics import NormalDist

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.intervals import Estimate, Interval
from mpe_core.model import passes
from mpe_core.model.drawing import Drawing


@dataclass(frozen=True)
class EmpiricalModel:
    drawing: Drawing
    batches: Ints | Floats  # (batches, O) how often each outcome was seen
    episodes: float

    @cached_property
    def draws(self) -> Floats:
        """(Z,) n(s,a)."""
        return np.add.reduceat(self.batches.sum(axis=0, dtype=float), self.drawing.first_outcome[:-1])

    @cached_property
    def per_draw(self) -> Floats:
        """(Z,) 1/n(s,a), or 0 for a pair never drawn."""
        return np.divide(1, self.draws, out=np.zeros_like(self.draws), where=self.draws > 0)

    @cached_property
    def probability(self) -> Floats:
        return self.batches.sum(axis=0) * self.per_draw[self.drawing.outcome_pair]

    @cached_property
    def occupancy(self) -> Floats:
        return passes.pair_occupancy(self.drawing, self.probability)

    @cached_property
    def sensitivity(self) -> Floats:
        """(Z, K) d̂_k·c_k: how far the draws at a pair can move the estimate."""
        return self.occupancy * self.drawing.pair_span

    @cached_property
    def _unseen(self) -> tuple[Floats, Floats]:
        """(K,) the least and the greatest return that may follow the pairs never drawn, weighted by d̂_k."""
        unseen = np.flatnonzero(self.draws == 0)
        reached = self.occupancy.take(unseen, 0)
        low, high = (np.einsum("zk,zk->k", reached, b.take(unseen, 0)) for b in self.drawing.pair_bounds)
        return low, high

    @cached_property
    def values(self) -> Floats:
        reward = np.add.reduceat(self.probability * self.drawing.reward, self.drawing.first_outcome[:-1])
        low, high = self._unseen
        return np.einsum("z,zk", reward, self.occupancy) + (low + high) / 2

    def estimate(self, half_width: Floats) -> Estimate:
        low, high = self._unseen
        return Estimate.around(self.values, half_width, (high - low) / 2)


def martingale(model: EmpiricalModel, delta: float) -> Estimate:
    """√((W + ρ)·ln((W + ρ)/(ρα²))), with W = ¼ Σ (c·d̂)²/n and ρ = R²/(4N): a normal-mixture bound."""
    drawing = model.drawing
    span = drawing.span
    scaled = model.sensitivity / np.where(span > 0, span, 1)
    ratio = 1 + model.episodes * np.einsum("z,zk", model.per_draw, scaled**2)  # (W + ρ)/ρ
    log = np.log(ratio) + 2 * np.log(drawing.n_policies / delta)
    return model.estimate(span * np.sqrt(ratio * log / (4 * model.episodes)))


def bonus(model: EmpiricalModel, delta: float) -> Estimate:
    """Σ d̂·c·√(ln(2ZK/δ) / 2n): Hoeffding's bound at every pair, as in Section 3.2."""
    log = np.log(2 * model.drawing.policy.size / delta)
    return model.estimate(np.einsum("z,zk", np.sqrt(log * model.per_draw / 2), model.sensitivity))


def normal(model: EmpiricalModel, delta: float) -> Estimate:
    """z·√(Σ d̂²·Var(s,a)/n), with the variances of the empirical model."""
    drawing = model.drawing
    low, high = drawing.pair_bounds
    values = passes.state_values(drawing, model.probability, (model.draws == 0)[:, None] * (low + high) / 2)
    variance = model.occupancy**2 * passes.pair_variance(drawing, model.probability, values)
    z = -NormalDist().inv_cdf(delta / (2 * drawing.n_policies))
    return model.estimate(z * np.sqrt(np.einsum("z,zk", model.per_draw, variance)))


def batch_count(policies: int, delta: float) -> int:
    """So many that all would fall on one side of their median with probability at most δ/K."""
    return ceil(log2(2 * policies / delta))


def batches(model: EmpiricalModel, delta: float) -> Estimate:
    """Half the spread of the estimates from single batches (Section 3.3). δ has set their number."""
    drawing = model.drawing
    apart = [EmpiricalModel(drawing, counts[None], 1).values for counts in model.batches if counts.any()]
    if len(apart) < len(model.batches):
        return model.estimate(drawing.span)
    return model.estimate(np.ptp(apart, axis=0) / 2)


MARTINGALE = Interval(
    "martingale", "One bound for all the model's errors together.", martingale, "pilot", reads="model"
)
BONUS = Interval("bonus", "A bonus for each state and action, added up.", bonus, "pilot", reads="model")
BATCHES = Interval("batches", "The spread over batches of the data.", batches, "pilot", False, "batches")
NORMAL = Interval("normal", "The normal approximation.", normal, "pilot", proven=False, reads="model")
