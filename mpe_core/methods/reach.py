"""Theorems 11 and 12: Algorithm 1 over an oracle made of episodes.

A path that the oracle cuts short is scored twice: L with the least return that could have followed, and U
with the greatest. Then [mean L − t, mean U + t] holds whatever the preprocessing did.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, log, log2
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats
from mpe_core.intervals import Estimate
from mpe_core.intervals.returns import HOEFFDING, hoeffding_half_width
from mpe_core.methods.method import Method, Task
from mpe_core.methods.workload import TALLIED, Workload
from mpe_core.model.drawing import Drawing
from mpe_core.model.passes import pair_occupancy
from mpe_core.sampling.coupled import Step, chunk_sizes, coupled_steps
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.exploring import learn_routes
from mpe_core.sampling.preprocessing import (
    MOST_HELD,
    TOO_MANY_HELD,
    Preprocessing,
    held_out_episodes,
    preprocess,
)
from mpe_core.sampling.reaching import ReachingOracle, Routes, scores
from mpe_core.truth import Truth


@dataclass(frozen=True)
class Plan:
    """η = ε/(2R) is how often a path may leave G, and n rounds bring the sampling error to t = 3ε/4."""

    eta: float
    rounds: int

    @staticmethod
    def of(drawing: Drawing, accuracy: float, delta: float) -> "Plan":
        ratio = max(drawing.return_range / accuracy, 1)
        rounds = ratio * ratio * log(4 * drawing.n_policies / delta) / (2 * 0.75**2)
        limits.require("rounds", rounds, limits.SAMPLES)
        return Plan(1 / (2 * ratio), ceil(rounds))


def prepare(
    task: Task[Environment], explore: bool = False, most_tries: int | None = None
) -> tuple[Preprocessing, ReachingOracle]:
    """All that comes before the rounds. `most_tries` overrides c_max."""
    drawing = task.drawing
    plan = Plan.of(drawing, task.accuracy, task.delta)
    found = preprocess(drawing, task.world, task.rng, plan.eta, task.delta)
    routes = Routes(drawing.policy, found.phases[-1].guide, found.phases[-1].share)
    if explore:
        routes = learn_routes(drawing, task.world, task.rng, routes, found.seen, plan.rounds // 2, task.delta)
    task.world.meter.phase = "rounds"
    limit = (
        routes.most_tries(drawing.horizon, plan.eta)
        if most_tries is None
        else np.full(drawing.end, most_tries)
    )
    return found, ReachingOracle(drawing, task.world, routes, limit)


def reach(task: Task[Environment], explore: bool = False, most_tries: int | None = None) -> Estimate:
    rounds, (lower, upper) = _mean_over_rounds(task, prepare(task, explore, most_tries)[1], scores)
    t = hoeffding_half_width(task.drawing.span, rounds, task.delta / (2 * task.drawing.n_policies))
    return Estimate((lower + upper) / 2, lower - t, upper + t)


def reach_as_printed(task: Task[Environment], most_tries: int | None = None) -> Estimate:
    """A demonstration, not a method: a path that is cut short just ends, which can bias it by more than ε."""

    def rewards(drawing: Drawing, step: Step) -> Floats:
        return drawing.effects[1].take(step.outcomes)

    _, earned = _mean_over_rounds(task, prepare(task, most_tries=most_tries)[1], rewards)
    return Estimate.around(earned, np.full_like(earned, task.accuracy))


def _mean_over_rounds(
    task: Task[Environment], oracle: ReachingOracle, score: Callable[[Drawing, Step], Floats]
) -> tuple[int, Floats]:
    """n, and the mean over n coupled rounds of the scores of their layers. The last axis is the policies."""
    rounds = Plan.of(task.drawing, task.accuracy, task.delta).rounds
    drawing, column = task.drawing.distinct
    total: Any = sum(
        score(drawing, step).sum(axis=-1)
        for size in chunk_sizes(rounds, drawing.n_policies)
        for step in coupled_steps(drawing, oracle, task.rng, size)
    )
    return rounds, total[..., column] / rounds


def held_out_steps(truth: Truth, accuracy: float, delta: float) -> float:
    """A bound on the mean number of different steps in the hold-out, all of which have to be kept.

    A path of probability p occurs among N episodes with probability at most (Np)^θ, for any θ in [0, 1].
    One pass adds that up over all paths.
    """
    drawing, eta = truth.drawing, Plan.of(truth.drawing, accuracy, delta).eta
    episodes, bound = held_out_episodes(drawing, eta, delta), np.inf
    for theta in np.linspace(0, 1, 5):
        weights = truth.model.probability**theta
        playing = drawing.with_table(drawing.policy**theta * (drawing.policy > 0))
        with np.errstate(over="ignore", invalid="ignore"):
            onward = pair_occupancy(playing, weights) * np.bincount(drawing.outcome_pair, weights)[:, None]
            bound = np.fmin(bound, episodes**theta * drawing.per_layer(onward))
    return float(np.sum(bound))


def _check(truth: Truth, accuracy: float, delta: float) -> None:
    eta = Plan.of(truth.drawing, accuracy, delta).eta
    if held_out_episodes(truth.drawing, eta, delta) * truth.independent_cost > MOST_HELD:
        limits.require(TOO_MANY_HELD, held_out_steps(truth, accuracy, delta), MOST_HELD)


def _operations(load: Workload, explore: bool = False) -> float:
    """The phases double their episodes, and each also goes through the hold-out and may learn routes."""
    phases = replace(load, looks=log2(1 + load.rounds))
    learning = 3 * phases.passes(load.truth.drawing.end) if explore else 0  # Two bounds, and the episodes.
    # A sample also draws how many episodes it took, and is scored twice.
    return 2 * phases.passes(4 * load.policies) + learning + 2 * TALLIED * load.steps(load.distinct)


REACH = Method(
    "reach",
    "paper",
    "Coupling without a simulator: each sample first walks to its state with the best given policy.",
    reach,
    (HOEFFDING,),
    Environment,
    None,
    reason="policies share each sample that an episode has walked to",
    operations=_operations,
    check=_check,
)
REACH_EXPLORE = Method(
    "reach-explore",
    "reconstruction",
    "As reach, after learning better ways to get to each state.",
    partial(reach, explore=True),
    (HOEFFDING,),
    Environment,
    None,
    reason="policies share each sample that an episode has walked to, by routes that it has learnt",
    operations=partial(_operations, explore=True),
    check=_check,
)
