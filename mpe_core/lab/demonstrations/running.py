"""One method, for a set number of rounds."""

from mpe_core.lab.comparison import run_entry
from mpe_core.lab.request import Request
from mpe_core.lab.results import Runs
from mpe_core.truth import Truth

DELTA = Request.delta


def run_rounds(truth: Truth, method: str, rounds: int, runs: int = 1, seed: int = 0) -> Runs:
    """Run one method for a set number of rounds, with a simulator.

    Parameters
    ----------
    truth : Truth
        From `mpe_core.exact`.
    method : str
        It may name its interval, as in `round-robin:bonus`.
    rounds : int
        The rounds in each run.
    runs, seed : int
        How many independent runs to make, and their seed.

    Returns
    -------
    Runs
        `estimates`, `low` and `high` of shape (runs, K), and each run's `cost` in samples.

    Examples
    --------
    >>> from mpe_core import exact
    >>> run_rounds(exact("lemma-7"), "monte-carlo", 10, runs=2).cost.tolist()  # 16 policies, 3 layers
    [480, 480]
    """
    request = Request(budget=0, methods=(method,), runs=runs, seed=seed)
    return run_entry(truth, request, request.entries()[0], rounds)
