"""How `lean` shares out δ and its draws, chosen from a small pilot that is paid for and then set aside.

The choice is fixed before the first bet, so a poor one can cost samples but never coverage.
"""

from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints
from mpe_core.intervals.predictable import MOST_AT_RISK
from mpe_core.methods.lean.control_variate import ControlVariate, corrected_bounds
from mpe_core.methods.method import Task
from mpe_core.model import passes
from mpe_core.sampling.oracle import Simulator
from mpe_core.sampling.pooled import pooled_flow

# Of the range. A coarser accuracy takes too few rounds to repay a pilot.
COARSEST = 0.04
# Outcomes × policies. Past this, comparing the options takes longer than the samples that it saves.
MOST_ENTRIES = 4_000_000
# Rounds: enough for a first guess at how many the run needs, and too few to matter in its cost.
FIRST_PILOT = 8
# Of the run's rounds. The small pilot tells whether a control variate would pay, and the large one fits it.
SMALL_PILOT, LARGE_PILOT = 0.007, 0.035
# An early guess may be far too high, so the pilot grows by at most this factor, or to this many rounds.
MOST_GROWTH, CHEAP_ROUNDS = 8, 200
# The pilot is not extended by less than this factor, which would hardly change the choice.
LEAST_GROWTH = 1.3
# Added to each outcome's count (Jeffreys' prior), so that an unseen outcome is not taken to be impossible.
PRIOR = 0.5
# A control variate widens the range and rests on a guess, so it must promise to save this factor.
WORTHWHILE = 1.1
# Draws per visit, on average, in the options that are compared. The cost is flat near its least.
MEAN_DRAWS = (1.5, 2, 3, 4.5)
# At one visit. So many remove 96% of a draw's variance, and a pair that only seems crucial costs no more.
MOST_DRAWS = 24
# A policy is charged for a tape by this power of how far it reads: half as much at 90% of the longest read.
SHARPNESS = 6


class Allocation(NamedTuple):
    shares: Floats  # (K,) of δ
    variate: ControlVariate | None = None


def allocate(task: Task[Simulator]) -> Allocation:
    drawing, free = task.drawing, task.drawing.pair_span == 0
    even = np.full(drawing.n_policies, 1 / max(int(np.count_nonzero(drawing.span)), 1))
    if (
        not 0 < task.accuracy <= COARSEST * drawing.return_range
        or np.count_nonzero(~free.all(axis=1)) < 2
        or len(drawing.successor) * drawing.n_policies > MOST_ENTRIES
    ):
        return Allocation(even)
    task.world.meter.phase = "pilot"
    seen, rounds, wanted = np.zeros(len(drawing.successor)), 0, FIRST_PILOT
    while wanted > LEAST_GROWTH * rounds:
        flow = pooled_flow(drawing, task.world, task.rng, wanted - rounds, free)
        seen += np.concatenate([counts.max(axis=1) for _, counts in flow])
        rounds = wanted
        model = _CostModel(task, seen, even)
        variate: ControlVariate | None = min(model.options(), key=model.cost)
        if WORTHWHILE * model.cost(variate) > model.cost(None):
            variate = None
        needed = float(model.rounds(None).max())
        wanted = ceil((LARGE_PILOT if variate else SMALL_PILOT) * needed)
        wanted = min(wanted, max(MOST_GROWTH * rounds, CHEAP_ROUNDS), limits.SAMPLES)
    limits.require("rounds", needed, limits.SAMPLES)
    task.world.meter.phase = "rounds"
    # Half of δ stays even, in case the pilot has misjudged a policy.
    return Allocation((even + _cost_shares(model.reads(variate))) / 2, variate)


def _cost_shares(reads: Floats) -> Floats:
    """(K,) about what share of the cost is each policy's. Rounds grow as ln(1/α), so δ is best shared so."""
    longest = reads.max(axis=1, keepdims=True)
    near = np.divide(reads, longest, out=np.ones_like(reads), where=longest > 0) ** SHARPNESS
    costs = (longest * near / near.sum(axis=1, keepdims=True)).sum(axis=0)
    return costs / (costs.sum() or 1)


class _CostModel:
    """Options are made in the pilot's likeliest model, and judged in another that its data allow as well.

    Variances are in units of ε².
    """

    def __init__(self, task: Task[Simulator], seen: Floats, shares: Floats) -> None:
        self._drawing, self._accuracy = task.drawing, task.accuracy
        self._log = np.log(2 / (task.delta * shares))
        self._paid = task.drawing.pair_span > 0
        self._uncertain = np.less(*task.drawing.return_bounds)
        drawing = self._scaled = replace(task.drawing, reward=task.drawing.reward / task.accuracy)
        weights = seen + PRIOR
        self._likeliest, other = (passes.normalised(drawing, w) for w in (weights, task.rng.gamma(weights)))
        self._guess, values = (passes.state_values(drawing, p) for p in (self._likeliest, other))
        self._occupancy = passes.pair_occupancy(drawing, other) * self._paid
        self._variance = passes.return_variance(drawing, other, self._uncertain)
        unexplained = passes.pair_variance(
            replace(drawing, reward=0 * drawing.reward), other, values - self._guess
        )
        self._removable = self._occupancy * (passes.pair_variance(drawing, other, values) - unexplained)

    def options(self) -> list[ControlVariate]:
        """A tape's best length is in proportion to √(Σ_k d_k²·Var_k), and each policy reads most of it."""
        drawing, likeliest = self._scaled, self._likeliest
        occupancy = passes.pair_occupancy(drawing, likeliest) * self._paid
        visits = occupancy * (passes.return_variance(drawing, likeliest, self._uncertain) + 1)
        length = np.sqrt((visits**2 * passes.pair_variance(drawing, likeliest, self._guess)).sum(axis=1))
        draws = length[:, None] / np.maximum(visits, visits.max(axis=1, keepdims=True) / 2 + 1e-300)
        draws *= (occupancy > 0) * occupancy.sum() / ((draws * occupancy).sum() + 1e-300)
        guess = self._guess * self._accuracy
        bounds = corrected_bounds(self._drawing, guess)
        counts = (np.rint(mean * draws).clip(1, MOST_DRAWS).astype(np.intp) for mean in MEAN_DRAWS)
        return [self._option(each, guess, *bounds) for each in counts]

    def rounds(self, variate: ControlVariate | None) -> Floats:
        """(K,) what a steady bet needs: ln(2/α) over the growth per round, at the best stake allowed."""
        span = variate.ceiling - variate.floor if variate else self._drawing.span
        variance = self._variance_left(variate.draws if variate else 1)
        stake = 1 / np.maximum(variance, span / (2 * MOST_AT_RISK * self._accuracy))
        return (span > 2 * self._accuracy) * self._log / (stake - stake**2 * variance / 2)

    def reads(self, variate: ControlVariate | None) -> Floats:
        """(Z, K) how far each policy reads each tape. The longest reader is usually ahead of its mean."""
        visits = self._occupancy * self.rounds(variate)
        ahead = np.sqrt(visits * (1 - self._occupancy).clip(0)) / 2
        return (visits + ahead) * (variate.draws if variate else 1)

    def cost(self, variate: ControlVariate | None) -> float:
        return float(self.reads(variate).max(axis=1).sum())

    def _option(self, draws: Ints, guess: Floats, worst: Floats, best: Floats) -> ControlVariate:
        """The range is so wide that a return within two standard deviations of its course is corrected."""
        drawing = self._drawing
        so_far = guess[0] - guess[drawing.pair_state]
        margin = 2 * self._accuracy * np.sqrt(self._variance_left(draws))
        floor = (so_far + worst).min(axis=0, where=draws > 1, initial=np.inf) - margin
        ceiling = (so_far + best).max(axis=0, where=draws > 1, initial=-np.inf) + margin
        return ControlVariate(
            draws, guess, worst, best, np.minimum(floor, drawing.low), np.maximum(ceiling, drawing.high)
        )

    def _variance_left(self, draws: Ints | int) -> Floats:
        return np.maximum(self._variance - (self._removable * (1 - 1 / draws)).sum(axis=0), 1e-9)
