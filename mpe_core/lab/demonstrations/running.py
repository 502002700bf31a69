"""One method, for a set number of rounds."""

from mpe_core.lab.comparison import run_entry
from mpe_core.lab.request import Request
from mpe_core.lab.results import Runs
from mpe_core.truth import Truth

DELTA = Request.delta


def run_rounds(truth: Truth, method: str, rounds: int, runs: int = 1, seed: int = 0) -> Runs:
    """`method` may name its interval, as in `round-robin:bonus`. Cost is counted in samples."""
    request = Request(budget=0, methods=(method,), runs=runs, seed=seed)
    return run_entry(truth, request, request.entries()[0], rounds)
