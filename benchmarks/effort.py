"""Processor time against the counts of operations. Run with `python -m benchmarks.effort`.

Each cell is the measured time over the predicted one. The last line is the constant that would centre them.
"""

from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

import numpy as np

import mpe_core
from benchmarks.timing import print_table, seconds
from mpe_core.lab.comparison import run_request
from mpe_core.lab.request import Request
from mpe_core.methods import METHODS
from mpe_ui.server import effort

SPECS = (
    "lemma-7",
    "recommender",
    "lemma-8:K=256",
    "frozen-lake",
    "cliff",
    "frozen-lake:K=32,H=60",
    "random:K=64,H=10,width=20,actions=3,branching=4",
)
KEYS = (*METHODS, "coupled:betting", "monte-carlo:betting", "pooled:betting", "mixture:batches")
RANKINGS = {"coupled": "simulator", "monte-carlo": "simulator", "replay": "episodes"}
SHARES = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2)  # of the range of returns. The finest that is quick is timed.
QUICK = 0.6


def ratio(spec: str, key: str, ranking: bool) -> float:
    scenario = mpe_core.load(spec)
    truth = mpe_core.exact(scenario)
    work: Callable[[], object]
    for accuracy in np.array(SHARES) * truth.drawing.return_range:
        if ranking:
            predicted = effort.ranking_seconds(truth, accuracy, Request.delta, key)
            work = partial(mpe_core.rank, scenario, accuracy=accuracy, method=key, access=RANKINGS[key])
        else:
            access = "simulator" if METHODS[key.partition(":")[0]].fits("simulator") else "episodes"
            request = Request(accuracy=accuracy, methods=(key,), access=access)
            predicted, work = effort.seconds(truth, request), partial(run_request, truth, request)
        if predicted <= QUICK:
            return seconds(work, 2 if predicted < QUICK / 10 else 1) / predicted
    return np.nan


def main() -> None:
    rows = {f"`{key}`": [ratio(spec, key, False) for spec in SPECS] for key in KEYS}
    rows |= {f"rank by `{key}`": [ratio(spec, key, True) for spec in SPECS] for key in RANKINGS}
    cells = ([name, *(f"{cell:.2f}" for cell in row)] for name, row in rows.items())
    print_table(["", *(f"`{spec}`" for spec in SPECS)], cells)
    ratios = [cell for row in rows.values() for cell in row if cell > 0]
    print(f"One operation takes {1e9 * effort.OPERATION * geometric_mean(ratios):.0f} ns.")


if __name__ == "__main__":
    main()
