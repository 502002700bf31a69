"""The error of a fitted model and its bonus, taken apart by state-action pair."""

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.intervals.empirical import EmpiricalModel, bonus
from mpe_core.lab.demonstrations.running import DELTA
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.flows import episode_flow, outcome_counts
from mpe_core.truth import Truth


def parts_of_the_error(truth: Truth, episodes: int, seed: int = 0) -> tuple[Floats, Floats]:
    """(Z,) each: what a pair adds to the one policy's error, with its sign, and what it adds to the bonus."""
    drawing, rng = truth.drawing, np.random.default_rng(seed)
    flow = episode_flow(drawing, Environment(truth.model, rng), rng, np.array([episodes]))
    model = EmpiricalModel(drawing, outcome_counts(flow)[None], episodes)
    onward = drawing.reward + truth.state_values[drawing.successor, 0]
    surprise = np.bincount(drawing.outcome_pair, (model.probability - truth.model.probability) * onward)
    weight = model.sensitivity[:, 0] * np.sqrt(model.per_draw)
    return model.occupancy[:, 0] * surprise, bonus(model, DELTA).half_width[0] * weight / weight.sum()
