"""What `evaluate` found, and what it says about it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.errors import quoted
from mpe_core.evaluation.logs import Shortage
from mpe_core.results import Result, Table

# One run's cost is noisy, so a smaller ratio shows nothing.
CLEAR_GAIN = 1.15
SHORTAGES_TOLD = 3
_STOPS = {
    "budget": "The budget ran out before the accuracy was reached. The intervals hold as they are.",
    "interrupt": "The run was interrupted. The intervals so far hold.",
    "error": "The run stopped at an error. These are the intervals so far.",
    "range": "A return was outside the stated range, so these intervals carry no guarantee.",
}


@dataclass(frozen=True, repr=False)
class Evaluation(Result):
    """Intervals that all hold at once, except with probability `delta`. Arrays follow `policies`."""

    policies: Sequence[str]
    estimates: Floats
    low: Floats
    high: Floats
    episodes: Ints
    """How many returns each interval rests on."""
    delta: float
    method: str
    unit: str
    cost: int
    """The calls to the step function, or the episodes that were begun or read."""
    separate_cost: int
    """About what episodes of each policy's own would have cost, for the same intervals."""
    stopped: str = ""
    """Why the run ended early: "budget", "interrupt", "error" or "range". Otherwise it is empty."""
    markov_cost: int | None = None
    """For an environment without `markov=True`: roughly the episodes with that promise."""
    markov_half_width: Floats | None = None
    """For a log without `markov=True`: the half-widths that the promise would have given."""
    ran_out: Mapping[str, list[Shortage]] = field(default_factory=dict)
    """For a log: each policy's (state, action, paths) where the data ran out, worst first."""

    @property
    def half_width(self) -> Floats:
        return (self.high - self.low) / 2

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        return dict(zip(self.policies, zip(self.low.tolist(), self.high.tolist(), strict=True), strict=True))

    @property
    def best(self) -> str:
        """The policy with the greatest lower end. Only `rank` shows that a policy is near the best."""
        return self.policies[int(self.low.argmax())]

    @property
    def notes(self) -> list[str]:
        """What was spent and saved, why the run stopped, and where the data ran out, as sentences."""
        stop = [_STOPS[self.stopped]] if self.stopped else []
        return [*stop, self._spending(), *self._promise(), *self._shortages()]

    def to_dict(self) -> dict[str, Any]:
        return {
            "unit": self.unit,
            "cost": self.cost,
            "estimates": dict(zip(self.policies, self.estimates.tolist(), strict=True)),
            "intervals": {name: list(ends) for name, ends in self.intervals.items()},
            "separate_cost": self.separate_cost,
            "stopped": self.stopped,
            "notes": self.notes,
        }

    def table(self) -> Table:
        columns = (column.tolist() for column in (self.estimates, self.low, self.high, self.episodes))
        return Table(
            ("policy", "estimate", "low", "high", "episodes"), zip(self.policies, *columns, strict=True)
        )

    def summary(self) -> tuple[str, Table]:
        heading = f"Intervals by {self.method}, which all hold except with probability {self.delta:g}."
        return "\n".join([heading] * (self.stopped != "range") + self.notes), self.table()

    def _spending(self) -> str:
        unit = "samples" if self.unit == "steps" else self.unit
        spent = f"{'Read' if self.ran_out else 'Spent'} {self.cost:,} {unit}."
        if self.method == "monte-carlo" or not self.episodes.any():
            return spent
        apart = f"{spent} Separate episodes for each policy would have taken about {self.separate_cost:,}"
        if self.separate_cost >= CLEAR_GAIN * self.cost:
            return f"{apart}, which is {self.separate_cost / self.cost:.1f}× as many."
        return f"{apart}." if self.ran_out else f"{apart}, so sharing gained nothing here."

    def _promise(self) -> Iterator[str]:
        if self.markov_cost is not None:
            helps = self.cost >= CLEAR_GAIN * self.markov_cost
            gain = f"could cut the cost to roughly {self.markov_cost:,} episodes"
        elif self.markov_half_width is not None:
            now, then = self.half_width.mean(), self.markov_half_width.mean()
            helps = now**2 >= CLEAR_GAIN * then**2
            gain = f"would narrow the mean half-width from {now:.3g} to {then:.3g}"
        else:
            return
        yield (
            f"If the observation is the whole state, markov=True {gain}."
            if helps
            else "Promising markov=True would have saved little or nothing."
        )

    def _shortages(self) -> Iterator[str]:
        """For the policies with the widest intervals."""
        widest = np.argsort(-self.half_width, kind="stable")
        poor = [k for k in widest if self.ran_out.get(self.policies[k])]
        for k in poor[:SHORTAGES_TOLD]:
            shortages = self.ran_out[self.policies[k]]
            places = "; ".join(
                f"state {quoted(state)}, action {quoted(action)}"
                for state, action, _ in shortages[:SHORTAGES_TOLD]
            )
            rest = len(shortages) - SHORTAGES_TOLD
            more = f"; and {rest:,} more, which ran_out lists" * (rest > 0)
            yield f"For {quoted(self.policies[k])} the data ran out at {places}{more}."
