"""Learned routes for Theorem 12: a reconstruction in the manner of ORLC (Dann, Li, Wei and Brunskill 2019).

For each state of G, keep an optimistic and a pessimistic probability of reaching it, over the actions that
some target policy plays. Run the optimistic policy until its pessimistic value is half the optimistic one.
All targets learn from the same data. Arrays have a column for each target state.
"""

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.intervals.empirical import EmpiricalModel
from mpe_core.model.drawing import Drawing
from mpe_core.model.passes import greedy_pairs, pair_occupancy
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.flows import episode_flow, outcome_counts
from mpe_core.sampling.reaching import Routes

FIRST_BATCH = 16


def learn_routes(
    drawing: Drawing,
    environment: Environment,
    rng: np.random.Generator,
    known: Routes,
    seen: Ints,
    cap: int,
    delta: float,
) -> Routes:
    """A state keeps its known route if `cap` episodes do not settle it, or the new one looks no better."""
    environment.meter.phase = "learning to reach them"
    targets = np.flatnonzero(known.guide >= 0)
    limits.require("states to reach × outcomes", len(targets) * len(drawing.successor), limits.POLICY_PAIRS)
    allowed = pair_occupancy(drawing, 1 / drawing.degree[drawing.outcome_pair]).max(axis=1) > 0
    learned, assured = np.zeros((drawing.n_pairs, len(targets))), np.zeros(len(targets))
    open_, spent, batch = np.arange(len(targets)), 0, FIRST_BATCH
    while True:
        model = EmpiricalModel(drawing, seen[None], 1)
        policies, lower, upper = _plan(model, targets[open_], allowed, delta)
        settled = lower >= upper / 2
        learned[:, open_], assured[open_[settled]] = policies, lower[settled]
        open_ = open_[~settled]
        if not len(open_) or spent + batch > cap:
            break
        explorers = drawing.with_table(learned[:, open_])
        seen = seen + outcome_counts(episode_flow(explorers, environment, rng, np.full(len(open_), batch)))
        spent, batch = spent + batch, batch * 3 // 2

    table = np.hstack((known.policies, learned))
    reached = drawing.per_state(pair_occupancy(drawing.with_table(table), model.probability))
    columns = known.policies.shape[1] + np.arange(len(targets))
    better = (assured > 0) & (reached[targets, columns] > reached[targets, known.guide[targets]])
    guide, share = known.guide.copy(), known.share.copy()
    guide[targets[better]], share[targets[better]] = columns[better], assured[better]
    return Routes(table, guide, share)


def _plan(
    model: EmpiricalModel, targets: Ints, allowed: Bools, delta: float
) -> tuple[Floats, Floats, Floats]:
    """Each target's optimistic policy (Z, targets), and its pessimistic and optimistic value at the start."""
    drawing, draws, columns = model.drawing, np.maximum(model.draws, 1), np.arange(len(targets))
    log = drawing.degree * np.log(2) + np.log(drawing.n_pairs * draws * (draws + 1) / delta)
    bonus = np.where(model.draws > 0, np.sqrt(2 * log / draws) / 2, 1e9)[:, None]
    policies = np.zeros((drawing.n_pairs, len(targets)))
    lower, upper = np.zeros((2, drawing.end + 1, len(targets)))
    for layer in reversed(drawing.layers):
        q = []
        for sign, values in ((-1, lower), (1, upper)):
            onward = values[layer.successor]
            least, greatest = layer.per_pair(onward, np.minimum), layer.per_pair(onward, np.maximum)
            mean = layer.per_pair(model.probability[layer.outcomes, None] * onward)
            q.append((mean + sign * bonus[layer.pairs] * (greatest - least)).clip(least, greatest))
        # Among equally hopeful actions, take the one that is surest.
        best = greedy_pairs(layer, np.where(allowed[layer.pairs, None], q[1] + 1e-9 * q[0], -1))
        policies[best, columns] = 1
        for values, by_pair in zip((lower, upper), q, strict=True):
            values[layer.states] = by_pair[best - layer.pairs.start, columns]
            values[targets, columns] = 1
    return policies, lower[0], upper[0]
