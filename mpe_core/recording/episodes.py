"""Section 5, recorded: finding the states G, and then rounds through the oracle made of episodes."""

from dataclasses import dataclass

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints
from mpe_core.intervals.returns import HOEFFDING
from mpe_core.methods.method import Task
from mpe_core.methods.reach import Plan, held_out_steps, prepare
from mpe_core.model.passes import pair_occupancy
from mpe_core.recording import rounds
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.preprocessing import Preprocessing
from mpe_core.sampling.reaching import Routes
from mpe_core.truth import Truth

MOST_HELD_STEPS = 5_000_000
MOST_LEARNED = 3_000_000


@dataclass(frozen=True, eq=False)
class EpisodesRun:
    found: Preprocessing
    routes: Routes  # Those of the last phase, or better ones if they were learned.
    patience: Ints  # (S,) c_max.
    spent: dict[str, int]  # Episodes before the rounds, by phase.
    recording: rounds.Recording

    def route_occupancy(self, route: int) -> Floats:
        """(Z,) how often a route plays each pair."""
        truth = self.recording.truth
        drawing = truth.drawing.with_table(self.routes.policies[:, [route]])
        return pair_occupancy(drawing, truth.model.probability)[:, 0]


def run_episodes(
    truth: Truth,
    accuracy: float,
    seed: int = 0,
    delta: float = 0.05,
    explore: bool = False,
    patience: int | None = None,
) -> EpisodesRun:
    """Theorem 11's method, or with `explore` Theorem 12's. `patience` overrides c_max."""
    drawing = truth.drawing
    plan = Plan.of(drawing, accuracy, delta)
    numbers = rounds.kept_numbers(drawing, plan.rounds)
    _check_work(truth, accuracy, delta, explore)
    rng = np.random.default_rng(seed)
    environment = Environment(truth.model, rng)
    task = Task(drawing, environment, rng, HOEFFDING, delta, accuracy=accuracy)
    found, oracle = prepare(task, explore, patience)
    spent = dict(environment.meter.episodes)
    recording = rounds.record(truth, seed, delta, numbers, oracle)
    return EpisodesRun(found, oracle.routes, oracle.most_tries, spent, recording)


def _check_work(truth: Truth, accuracy: float, delta: float, explore: bool) -> None:
    drawing, held = truth.drawing, held_out_steps(truth, accuracy, delta)
    limits.require("held-out steps for a page (ask for less accuracy)", held, MOST_HELD_STEPS)
    if explore:
        limits.require(
            "states × outcomes to learn routes on a page", drawing.end * len(drawing.successor), MOST_LEARNED
        )
