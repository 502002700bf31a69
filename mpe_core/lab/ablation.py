"""From the paper's baseline to `lean`, one change at a time, so that each saving is credited to its cause."""

from dataclasses import dataclass
from itertools import accumulate
from math import inf

from mpe_core.lab.comparison import run_entry
from mpe_core.lab.forecast import expected_cost
from mpe_core.lab.request import Request
from mpe_core.progress import Progress, part_of
from mpe_core.results import Result, Table
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of


@dataclass(frozen=True)
class Change:
    cause: str
    method: str
    meaning: str


# The mean cost of these is known, and running them could take minutes.
CALCULATED = (
    Change("printed constants", "monte-carlo:paper", "Each policy runs alone, as often as the paper says."),
    Change("sharp constants", "monte-carlo", "Hoeffding's bound, on the returns that can really occur."),
    Change("coupling", "coupled", "Policies that act alike in a round share one sample."),
)
MEASURED = (
    Change("pooling", "pooled", "Samples are kept, and shared across rounds too."),
    Change("betting", "pooled:betting", "Intervals adapt to the returns, and stop when done."),
    Change("lean sampling", "lean", "Sharper bets, and samples only where they count."),
)


@dataclass(frozen=True)
class Stage:
    change: Change
    steps: float


@dataclass(frozen=True, repr=False)
class Ablation(Result):
    accuracy: float
    stages: list[Stage]

    @property
    def gains(self) -> list[float]:
        """By what factor each stage after the first undercuts the cheapest before it.

        So a change gets no credit for winning back what another lost. Below 1 it is a loss, and it is
        infinite if the stage is the first to need no samples.
        """
        steps = [stage.steps for stage in self.stages]
        pairs = zip(accumulate(steps, min), steps[1:], strict=False)
        return [before / after if after else inf if before else 1 for before, after in pairs]

    def table(self) -> Table:
        rows = ((stage.change.cause, stage.change.method, stage.steps) for stage in self.stages)
        return Table(("change", "method", "steps"), rows)

    def summary(self) -> tuple[str, Table]:
        return f"Samples for the half-width {self.accuracy:g}, one change at a time", self.table()


def ablation(
    scenario: Scenario,
    *,
    accuracy: float,
    delta: float = 0.05,
    runs: int = 1,
    seed: int = 0,
    progress: Progress | None = None,
) -> Ablation:
    """Find what each change saves, from the paper's Monte Carlo to `lean`.

    Parameters
    ----------
    scenario : Scenario
        The MDP and its policies.
    accuracy, delta, seed, progress
        As for `compare`.
    runs : int
        How often to run each of the last three methods. The cost of the first three is calculated.

    Returns
    -------
    Ablation
        `stages` has the mean samples after each change, and `gains` the factor that each one saves.

    Examples
    --------
    >>> from mpe_core import load
    >>> [round(gain, 1) for gain in ablation(load("lemma-7"), accuracy=0.05).gains[:2]]
    [36.0, 8.7]
    """
    truth, request = truth_of(scenario), measured_request(accuracy, delta, runs, seed)
    stages = [Stage(change, expected_cost(truth, change.method, accuracy, delta)) for change in CALCULATED]
    for index, (change, entry) in enumerate(zip(MEASURED, request.entries(), strict=True)):
        result = run_entry(truth, request, entry, progress=part_of(progress, index, len(MEASURED)))
        stages.append(Stage(change, float(result.cost.mean())))
    return Ablation(accuracy, stages)


def measured_request(accuracy: float, delta: float, runs: int = 1, seed: int = 0) -> Request:
    methods = tuple(change.method for change in MEASURED)
    return Request(accuracy=accuracy, delta=delta, methods=methods, runs=runs, seed=seed)
