"""Sharing with episodes only: every policy has paths that wait at pairs, and real episodes move them on.

When a real episode plays a pair, its outcome goes to one waiting path of each policy. The path is chosen
before the outcome is drawn, and an outcome that finds no path is never used later. So each path gets fresh
draws, and a policy's paths are independent episodes of its own law, uncovered bit by bit. That holds however
the real episodes are steered. A path that still waits is scored with the least (L) and the greatest (U)
return that could follow. Both ends of an interval rise with every return, so L gives a lower end and U an
upper end, whenever the run stops.
"""

from copy import deepcopy
from dataclasses import replace
from functools import partial
from math import ceil, log

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.intervals import Estimate, Interval
from mpe_core.intervals.betting import BETTING, aimed_stakes, betting
from mpe_core.intervals.returns import HOEFFDING
from mpe_core.intervals.tally import Tally
from mpe_core.methods.mean_return import planned_rounds
from mpe_core.methods.method import Method, Task
from mpe_core.methods.stopping import FIRST_ROUNDS
from mpe_core.methods.workload import TALLIED, Workload, different_episodes
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.flows import episode_flow, outcome_counts
from mpe_core.sampling.steering import FittedModel, Steering
from mpe_core.sampling.waiting import WaitingPaths

# These bear on the cost alone.
SAMPLING_SHARE = 0.97  # of ε; the rest is for paths that wait
PLANNED_SHARE = 0.9  # The same for Hoeffding, which cannot add paths later and so leaves more.
# Once the paths that wait add less than this share of ε, the interval itself says how many are missing.
NEARLY_ENDED = 0.15
# What averaging over stakes adds to ln(2/α), with and without a favourite.
AIMED_PRICE, UNAIMED_PRICE = 0.15, 2.4
PILOT_SHARE = 0.02  # of the episodes that seem to be needed
REFIT_AT = 1.3  # times the episodes of the last fit
# A batch is the first share of the episodes that seem to be left, and at least the second of those spent.
BATCH_OF_NEED, BATCH_OF_SPENT = 0.4, 0.03


def replay(task: Task[Environment]) -> Estimate:
    drawing, column = task.drawing.distinct
    run, goals = Replay(task), np.full(drawing.n_policies, task.accuracy)
    if task.interval.stopping == "anytime" and run.estimate.half_width.max() > task.accuracy:
        run.aim_stakes(goals)
    while run.estimate.half_width.max() > task.accuracy:
        run.advance(goals)
    return run.estimate.pick(column)


class Replay:
    """A run over the distinct policies, which goes on one batch of episodes at a time."""

    def __init__(self, task: Task[Environment]) -> None:
        drawing, _ = task.drawing.distinct
        self._task, self._drawing, self._interval = task, drawing, task.interval
        self._paths = WaitingPaths(drawing, task.world, task.rng)
        self.ended = Tally(drawing, detailed=task.interval.reads == "returns")
        self._log_term = log(2 * drawing.n_policies / task.delta)
        self._stakes_price = UNAIMED_PRICE
        self._episodes = self._refit_at = 0
        # The last fit's half-widths, in the parts that are due to sampling and to the paths that wait.
        self._sampling, self._unknown = np.zeros((2, drawing.n_policies))
        self._started = np.zeros(drawing.n_policies, dtype=np.int64)
        self.estimate = Estimate((drawing.low + drawing.high) / 2, drawing.low, drawing.high)

    def aim_stakes(self, goals: Floats) -> None:
        """Before the first path, a small pilot picks the stakes that suit these half-widths."""
        drawing, task = self._drawing, self._task
        task.world.meter.phase, self._stakes_price, wanted = "pilot", AIMED_PRICE, FIRST_ROUNDS
        while wanted > REFIT_AT * self._episodes:
            each, extra = divmod(wanted - self._episodes, drawing.n_policies)
            episodes = np.int64(each) + (task.rng.permutation(drawing.n_policies) < extra)
            self._paths.seen += outcome_counts(episode_flow(drawing, task.world, task.rng, episodes))
            self._model, self._episodes = FittedModel(drawing, self._paths.seen), wanted
            draws = (self._model.occupancy * self._forecast(goals)).max(axis=1)
            wanted = ceil(min(PILOT_SHARE * drawing.per_layer(draws).max(), 8 * wanted))
        task.world.meter.phase, self._refit_at = "rounds", ceil(REFIT_AT * self._episodes)
        mean, deviation = self._model.returns
        span = np.maximum(drawing.span, goals)
        stakes = aimed_stakes((mean - drawing.low) / span, (deviation / span) ** 2, goals / span)
        self._interval = replace(BETTING, fit=partial(betting, favourites=stakes))

    def advance(self, goals: Floats) -> Estimate:
        """Starts the paths that these half-widths seem to need, and steers a batch of episodes to them."""
        paths, active = self._paths, self.estimate.half_width > goals
        if self._episodes >= self._refit_at:
            self._model, self._refit_at = (
                FittedModel(self._drawing, paths.seen),
                ceil(REFIT_AT * self._episodes),
            )
        starts = np.maximum(self._paths_wanted(goals, active) - self._started, 0)
        self._started += starts
        steering = Steering(
            self._model, paths.queue_lengths(starts) * active, self._started * active, paths.needs_draw
        )
        cautious = min(BATCH_OF_NEED * steering.episodes_needed, self._episodes + FIRST_ROUNDS)
        episodes = ceil(max(cautious, min(BATCH_OF_SPENT * self._episodes, steering.episodes_enough), 1))
        self._episodes += episodes
        policies, _, returns, counts = paths.run(starts, episodes, steering.plan(episodes))
        self.ended.add(policies, returns, counts)
        self.estimate = self.estimate.meet(self._fit())
        return self.estimate

    def _fit(self) -> Estimate:
        drawing, task = self._drawing, self._task
        pairs, policies, returns, counts = self._paths.waiting
        least, greatest = (returns + bound[pairs, policies] for bound in drawing.pair_bounds)
        latest = enclosed(self._interval, self.ended, task.delta, policies, least, greatest, counts).clipped(
            drawing
        )
        unknown = np.bincount(policies, (greatest - least) * counts, drawing.n_policies)
        self._unknown = unknown / (2 * np.maximum(self._started, 1))
        self._sampling = np.maximum(latest.half_width - self._unknown, 0)
        return latest

    def _paths_wanted(self, goals: Floats, active: Bools) -> Ints:
        """Paths cannot be taken back, so a forecast is trusted only as far as the episodes bear it out."""
        drawing, task = self._drawing, self._task
        if task.interval.stopping == "planned":
            rounds = planned_rounds(drawing, task.interval, task.delta, PLANNED_SHARE * task.accuracy)
            return np.full(drawing.n_policies, rounds, dtype=np.int64)
        # A width falls as 1/√n, but possibly as 1/n, so a large excess is not squared.
        excess = np.minimum(self._sampling / (SAMPLING_SHARE * goals), 2)
        measured = self._started * excess * np.minimum(excess, 1.1)
        nearly_ended = (self._started > 0) & (self._unknown < NEARLY_ENDED * goals)
        wanted = np.where(nearly_ended, measured, self._forecast(goals, 4 * self._episodes)) * active
        limits.require("rounds", wanted.max(), limits.SAMPLES)
        return np.ceil(np.maximum(wanted, 1)).astype(np.int64)

    def _forecast(self, goals: Floats, most_added: float = np.inf) -> Floats:
        """(K,) the paths that betting needs: some even for constant returns, and more as they vary."""
        aim, bets = SAMPLING_SHARE * goals, self._log_term + self._stakes_price
        if_constant = bets * self._drawing.span / (2 * aim)
        return np.clip(2 * bets * (self._model.returns[1] / aim) ** 2, if_constant, if_constant + most_added)


def enclosed(
    interval: Interval[Tally],
    ended: Tally,
    delta: float,
    policies: Ints,
    least: Floats,
    greatest: Floats,
    counts: Ints,
) -> Estimate:
    """The intervals from the paths that have ended, and counts[i] more of policies[i] between two scores."""
    fits = []
    for scores in (least, greatest):
        tally = deepcopy(ended, {id(ended.ranges): ended.ranges})
        tally.add(policies, scores, counts)
        fits.append(interval.fit(tally, delta))
    lower, upper = fits
    return Estimate((lower.values + upper.values) / 2, lower.low, upper.high)


def _operations(load: Workload) -> float:
    """Planning and moving the queues take five times as long as the episodes. Paths are scored twice."""
    paths = load.steps(load.distinct, different_episodes(load.truth))
    return 6 * load.passes(load.distinct) + 2 * load.fitting() + TALLIED * paths


REPLAY = Method(
    "replay",
    "addition",
    "Episodes are steered to where policies wait, and each step serves all that wait for it.",
    replay,
    (BETTING, HOEFFDING),
    Environment,
    None,
    reason="each step of an episode serves every policy that waits for it",
    operations=_operations,
)
