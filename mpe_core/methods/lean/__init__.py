"""`lean`: pooling with every other saving that we can prove. docs/fewer-samples.md has the arguments.

estimator.py        the run, from top to bottom
certain.py          what the drawing settles without a sample
allocation.py       a pilot's choice of how to share δ, and of where to draw more
control_variate.py  what the extra draws are used for
readers.py          episodes from the tapes, with both of these
bets.py             from returns to intervals

No constant in this package bears on the guarantee. They set only how many samples it takes.
"""

from itertools import islice
from math import log, log1p

import numpy as np

from mpe_core.intervals.betting import BETTING
from mpe_core.methods.lean.bets import OFFSETS
from mpe_core.methods.lean.certain import reduced
from mpe_core.methods.lean.estimator import BATCHES, EPOCH_GROWTH, lean
from mpe_core.methods.method import Method, Price
from mpe_core.methods.stopping import FIRST_ROUNDS
from mpe_core.methods.workload import LAYER, TALLIED, Workload, remembered
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.flows import total_returns
from mpe_core.sampling.oracle import Simulator
from mpe_core.sampling.pooled import pooled_flow
from mpe_core.truth import Truth


@remembered
def _round_cost(truth: Truth) -> float:
    occupancy = truth.occupancy[:, np.unique(truth.drawing.twin)]
    return float((occupancy * (reduced(truth.drawing).pair_span > 0)).max(axis=1).sum())


@remembered
def _steps_walked(truth: Truth) -> float:
    """In one round, by all distinct policies. An episode is left once its return is certain."""
    drawing = reduced(truth.drawing)
    low, high = drawing.return_bounds
    return float(truth.occupancy[:, np.unique(truth.drawing.twin)][(low < high)[drawing.pair_state]].sum())


def _simulate(drawing: Drawing, simulator: Simulator, rng: np.random.Generator, rounds: int) -> None:
    drawing = reduced(drawing)
    free = drawing.pair_span == 0
    paid_layers = max((layer.depth + 1 for layer in drawing.layers if not free[layer.pairs].all()), default=0)
    total_returns(islice(pooled_flow(drawing, simulator, rng, rounds, free), paid_layers))


def _operations(load: Workload) -> float:
    """It looks twice as often as `betting`, so as to stop on time. In an epoch, new stakes take about as
    long as four layers, and half of the batches are bet on a grid of candidates for each end.
    """
    epochs = log1p(load.rounds / FIRST_ROUNDS) / log(EPOCH_GROWTH)
    bets = epochs * (4 * LAYER + load.distinct * BATCHES * len(OFFSETS))
    return 2 * load.passes(load.distinct) + TALLIED * load.rounds * _steps_walked(load.truth) + bets


LEAN = Method(
    "lean",
    "addition",
    "Pooling and betting, without any sample that cannot narrow an interval.",
    lean,
    (BETTING,),
    Simulator,
    Price(_round_cost, simulate=_simulate),
    reason="it shares samples across rounds, skips those that cannot change a return, "
    "and fits its intervals to how much the returns vary",
    operations=_operations,
)
