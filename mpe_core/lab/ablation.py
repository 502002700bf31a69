"""From the paper's baseline to `lean`, one change at a time, so that each saving is credited to its cause."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from mpe_core.lab.comparison import Progress, part_of, run_entry
from mpe_core.lab.effort import seconds
from mpe_core.lab.forecast import expected_cost
from mpe_core.lab.numerals import numeral, times
from mpe_core.lab.reasons import TIE
from mpe_core.lab.request import Request
from mpe_core.lab.verdict import Verdict
from mpe_core.scenario.document import Scenario
from mpe_core.spreadsheet import to_csv
from mpe_core.truth import Truth, truth_of


@dataclass(frozen=True)
class Change:
    cause: str
    method: str
    meaning: str


# The mean cost of these is known, and running them could take minutes.
CALCULATED = (
    Change("printed constants", "monte-carlo:paper", "Each policy runs alone, as often as the paper says."),
    Change("sharp constants", "monte-carlo", "Hoeffding's bound, on the returns that can really occur."),
    Change("coupling", "coupled", "Policies that act alike in a round share one draw."),
)
MEASURED = (
    Change("pooling", "pooled", "Draws are kept, and shared across rounds too."),
    Change("betting", "pooled:betting", "Intervals adapt to the returns, and stop when done."),
    Change("lean sampling", "lean", "Sharper bets, and draws only where they count."),
)


@dataclass(frozen=True)
class Rung:
    change: Change
    steps: float


@dataclass(frozen=True)
class Ladder:
    accuracy: float
    rungs: list[Rung]

    @property
    def gains(self) -> list[float]:
        """By what factor each rung after the first cuts the cost. Below 1, it is a loss."""
        steps = [max(rung.steps, 1) for rung in self.rungs]
        return [before / after for before, after in pairwise(steps)]

    @property
    def advice(self) -> Verdict:
        """The simplest method that is as cheap as any, and the change that it owes most to."""
        least = min(rung.steps for rung in self.rungs)
        index, taken = next((i, rung) for i, rung in enumerate(self.rungs) if rung.steps <= TIE * least)
        if not taken.steps:
            claim = f"No samples are needed for ±{numeral(self.accuracy)}"
            return Verdict(claim, "the drawing alone is enough", (taken.change.method,))
        claim = f"Take {taken.change.method}, and expect about {numeral(taken.steps, 2)} steps"
        claim += f" for ±{numeral(self.accuracy)}"
        # A change gets no credit for winning back what the one before it lost.
        cheapest = accumulate((rung.steps for rung in self.rungs[1 : index + 1]), min)
        plain, gains = self.rungs[1], [before / after for before, after in pairwise(cheapest)]
        if not gains:
            return Verdict(claim, "nothing here improves on plain Monte Carlo", (taken.change.method,))
        most = self.rungs[2 + gains.index(max(gains))].change.cause
        reason = (
            f"that is {times(plain.steps / taken.steps)} fewer than Monte Carlo with sharp constants, "
            f"and the largest part of that gain comes from {most}"
        )
        return Verdict(claim, reason, (taken.change.method,))

    def to_csv(self) -> str:
        rows = ((rung.change.cause, rung.change.method, rung.steps) for rung in self.rungs)
        return to_csv(["change", "method", "steps"], rows)


def ladder(
    scenario: Scenario,
    *,
    accuracy: float,
    delta: float = 0.05,
    runs: int = 1,
    seed: int = 0,
    progress: Progress | None = None,
) -> Ladder:
    """The mean steps for the half-width `accuracy` after each change. The last three are run `runs` times."""
    truth, request = truth_of(scenario), measured_request(accuracy, delta, runs, seed)
    rungs = [Rung(change, expected_cost(truth, change.method, accuracy, delta)) for change in CALCULATED]
    for index, (change, entry) in enumerate(zip(MEASURED, request.entries(), strict=True)):
        result = run_entry(truth, request, entry, progress=part_of(progress, index, len(MEASURED)))
        rungs.append(Rung(change, float(result.cost.mean())))
    return Ladder(accuracy, rungs)


def measured_request(accuracy: float, delta: float, runs: int = 1, seed: int = 0) -> Request:
    methods = tuple(change.method for change in MEASURED)
    return Request(accuracy=accuracy, delta=delta, methods=methods, runs=runs, seed=seed)


def ladder_seconds(truth: Truth, accuracy: float, delta: float) -> float:
    return seconds(truth, measured_request(accuracy, delta))
