"""How `lean` spends δ and its draws, planned from a small pilot that is paid for and then set aside.

The plan is fixed before the first bet, so a poor one can cost samples but never coverage.
"""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools, Floats
from mpe_core.intervals.predictable import MOST_AT_RISK
from mpe_core.methods.method import Task
from mpe_core.model import passes
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.control_variate import ControlVariate, corrected_bounds
from mpe_core.sampling.oracle import Simulator
from mpe_core.sampling.pooled import pooled_flow

FIRST_PILOT = 8
PILOT_SHARES = (
    0.007,
    0.035,
)  # of the rounds: the first to see if a correction would pay, the second if so
WORTHWHILE = 1.1
MEAN_DRAWS = (1.5, 2, 3, 4.5)  # per visit, in the plans that are tried
MOST_DRAWS = 24
COARSEST = 0.04  # of the range. A coarser accuracy takes too few rounds to repay a pilot.
MOST_ENTRIES = 4_000_000  # outcomes × policies


@dataclass(frozen=True)
class Plan:
    shares: Floats  # (K,) of δ
    control_variate: ControlVariate | None = None


def plan_for(task: Task[Simulator], free: Bools) -> Plan:
    drawing = task.drawing
    span = drawing.high - drawing.low
    even = np.full(len(span), 1 / max(int(np.count_nonzero(span)), 1))
    if (
        not 0 < task.accuracy <= COARSEST * span.max()
        or np.count_nonzero(~free.all(axis=1)) < 2
        or len(drawing.successor) * len(span) > MOST_ENTRIES
    ):
        return Plan(even)
    task.world.meter.phase = "pilot"
    seen, rounds, wanted = np.zeros(len(drawing.successor)), 0, FIRST_PILOT
    while wanted > 1.3 * rounds:
        flow = pooled_flow(drawing, task.world, task.rng, wanted - rounds, free)
        seen += np.concatenate([counts.max(axis=1) for _, counts in flow])
        rounds = wanted
        outlook = _Outlook(task, free, seen, even)
        plain = outlook.loads(None)
        control_variate: ControlVariate | None
        options = [(outlook.loads(option), option) for option in outlook.options()]
        loads, control_variate = min(options, key=lambda option: _cost(option[0]))
        if WORTHWHILE * _cost(loads) > _cost(plain):
            loads, control_variate = plain, None
        needed = float(outlook.rounds(None).max())
        limits.require("rounds", needed, limits.SAMPLES)
        wanted = min(ceil(PILOT_SHARES[control_variate is not None] * needed), max(8 * rounds, 200))
    task.world.meter.phase = "rounds"
    return Plan((even + _responsibility(loads)) / 2, control_variate)


def _cost(loads: Floats) -> float:
    return float(loads.max(axis=1).sum())


def _responsibility(loads: Floats) -> Floats:
    """(K,) about what share of the cost is each policy's. Rounds grow as ln(1/α), so δ is best shared so."""
    longest = loads.max(axis=1, keepdims=True)
    near = np.divide(loads, longest, out=np.ones_like(loads), where=longest > 0) ** 6
    costs = (longest * near / near.sum(axis=1, keepdims=True)).sum(axis=0)
    return costs / (costs.sum() or 1)


class _Outlook:
    """Plans are made in the pilot's likeliest model, and judged in another that its data allow as well.

    Variances are in units of ε².
    """

    def __init__(self, task: Task[Simulator], free: Bools, seen: Floats, shares: Floats) -> None:
        self._drawing, self._accuracy = task.drawing, task.accuracy
        self._log = np.log(2 / (task.delta * shares))
        drawing = self._scaled = replace(task.drawing, reward=task.drawing.reward / task.accuracy)
        self._likeliest, other = (_normalised(drawing, w) for w in (seen + 0.5, task.rng.gamma(seen + 0.5)))
        self._paid = ~free
        self._guess, values = (passes.state_values(drawing, p) for p in (self._likeliest, other))
        self._occupancy = passes.pair_occupancy(drawing, other) * self._paid
        self._variance = passes.return_variance(drawing, other)
        unexplained = passes.pair_variance(
            replace(drawing, reward=0 * drawing.reward), other, values - self._guess
        )
        self._removable = self._occupancy * (passes.pair_variance(drawing, other, values) - unexplained)

    def options(self) -> list[ControlVariate]:
        """A tape's best length is in proportion to √(Σ_k d_k²·Var_k), and each policy reads most of it."""
        drawing, likeliest = self._scaled, self._likeliest
        occupancy = passes.pair_occupancy(drawing, likeliest) * self._paid
        visits = occupancy * (passes.return_variance(drawing, likeliest) + 1)
        length = np.sqrt((visits**2 * passes.pair_variance(drawing, likeliest, self._guess)).sum(axis=1))
        draws = length[:, None] / np.maximum(visits, visits.max(axis=1, keepdims=True) / 2 + 1e-300)
        draws *= (occupancy > 0) * occupancy.sum() / ((draws * occupancy).sum() + 1e-300)
        guess = self._guess * self._accuracy
        bounds = corrected_bounds(self._drawing, guess)
        return [
            self._option(np.rint(mean * draws).clip(1, MOST_DRAWS), guess, *bounds) for mean in MEAN_DRAWS
        ]

    def _option(self, draws: Floats, guess: Floats, worst: Floats, best: Floats) -> ControlVariate:
        """The range is wide enough that a return within two standard deviations of its course is steadied."""
        drawing = self._drawing
        on_course, room = (
            guess[0] - guess[drawing.pair_state],
            2 * self._accuracy * np.sqrt(self._left(draws)),
        )
        floor = np.minimum(
            (on_course + worst).min(axis=0, where=draws > 1, initial=np.inf) - room, drawing.low
        )
        top = np.maximum(
            (on_course + best).max(axis=0, where=draws > 1, initial=-np.inf) + room, drawing.high
        )
        return ControlVariate(draws.astype(np.int64), guess, worst, best, floor, top)

    def _left(self, draws: Floats | np.typing.NDArray[np.int64]) -> Floats:
        return np.maximum(self._variance - (self._removable * (1 - 1 / draws)).sum(axis=0), 1e-9)

    def rounds(self, control_variate: ControlVariate | None) -> Floats:
        """(K,) what a steady bet needs: ln(2/α) over the growth per round, at the best stake allowed."""
        span = (
            control_variate.ceiling - control_variate.floor
            if control_variate
            else self._drawing.high - self._drawing.low
        )
        variance = self._left(control_variate.draws if control_variate else np.ones(1))
        stake = 1 / np.maximum(variance, span / (2 * MOST_AT_RISK * self._accuracy))
        return (span > 2 * self._accuracy) * self._log / (stake - stake**2 * variance / 2)

    def loads(self, control_variate: ControlVariate | None) -> Floats:
        """(Z, K) how far each policy reads each tape. The longest reader is usually ahead of its mean."""
        visits = self._occupancy * self.rounds(control_variate)
        return (visits + np.sqrt(visits * (1 - self._occupancy).clip(0)) / 2) * (
            control_variate.draws if control_variate else 1
        )


def _normalised(drawing: Drawing, weights: Floats) -> Floats:
    return weights / np.bincount(drawing.outcome_pair, weights)[drawing.outcome_pair]
