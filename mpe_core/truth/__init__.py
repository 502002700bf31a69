"""What the lab knows and the estimators do not: values, occupancies, Σmax and D."""

from dataclasses import replace
from functools import cached_property
from threading import Condition, Lock
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from mpe_core.arrays import Bools, Floats
from mpe_core.cache import lru_by_size
from mpe_core.model import passes
from mpe_core.model.build import Model, build_model
from mpe_core.results import Result, Table
from mpe_core.scenario.document import Scenario
from mpe_core.truth.disagreement import Disagreement, disagreement


class Truth(Result):
    """Exact quantities of one scenario, each computed when first asked for."""

    def __init__(self, model: Model, digest: str = "") -> None:
        self.digest = digest
        self.model = model
        self.drawing = model.drawing
        self.size = len(model.probability) * (self.drawing.n_policies + 8)
        self._disagreement: Disagreement | None = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """Only the model is pickled, without what it has cached."""
        return _unpickled, (replace(self.model, drawing=replace(self.drawing)), self.digest)

    @property
    def policies(self) -> list[str]:
        """The policies' names, in the order of every array's last axis."""
        return list(self.drawing.policy_names)

    @property
    def best(self) -> str:
        """The name of the policy with the greatest value."""
        return self.drawing.policy_names[int(self.values.argmax())]

    @cached_property
    def state_values(self) -> Floats:
        """(S + 1, K)"""
        return passes.state_values(self.drawing, self.model.probability)

    @cached_property
    def values(self) -> Floats:
        """(K,) v_k. Clipping only undoes rounding, so that a sure return is met exactly."""
        return np.clip(self.state_values[0], self.drawing.low, self.drawing.high)

    @cached_property
    def occupancy(self) -> Floats:
        """(Z, K) d_k(s,a)."""
        return passes.pair_occupancy(self.drawing, self.model.probability)

    @cached_property
    def played(self) -> Bools:
        """(Z,) the pairs that some policy plays."""
        return self.occupancy.max(axis=1) > 0

    @cached_property
    def pair_variance(self) -> Floats:
        """(Z, K) the variance of reward plus next value."""
        return passes.pair_variance(self.drawing, self.model.probability, self.state_values)

    @cached_property
    def return_variance(self) -> Floats:
        """(K,) the variance of one episode's return."""
        return passes.return_variance(self.drawing, self.model.probability)

    @cached_property
    def max_occupancy_sum(self) -> float:
        """Σmax = Σ over pairs of max_k d_k(s,a)."""
        return float(self.occupancy.max(axis=1).sum())

    @cached_property
    def independent_cost(self) -> float:
        """The mean number of steps in one episode of each policy: KH if none ends early."""
        return float(self.occupancy.sum())

    def cost_by_layer(self) -> dict[str, Floats]:
        """(H,) a round's mean samples in each layer: with no sharing, coupled (D), and pooled (Σmax)."""
        return {
            "monte-carlo": self.drawing.per_layer(self.occupancy.sum(axis=1)),
            "coupled": self.disagreement.by_layer,
            "pooled": self.drawing.per_layer(self.occupancy.max(axis=1)),
        }

    @property
    def disagreement(self) -> Disagreement:
        # This can take seconds, and Python 3.11's cached_property would make every other scenario wait.
        with self._lock:
            self._disagreement = self._disagreement or disagreement(self.model, self.occupancy)
            return self._disagreement

    def covered(self, low: Floats, high: Floats) -> Bools:
        """Whether each interval holds its policy's value, up to rounding. The last axis is the policies."""
        slack = 1e-12 * np.maximum(np.abs(self.drawing.low), np.abs(self.drawing.high))
        return (low - slack <= self.values) & (self.values <= high + slack)

    def to_dict(self) -> dict[str, Any]:
        return {
            "values": dict(zip(self.drawing.policy_names, self.values.tolist(), strict=True)),
            "disagreement": self.disagreement.total,
            "disagreement_exact": self.disagreement.exact,
            "disagreement_standard_error": self.disagreement.standard_error,
            "max_occupancy_sum": self.max_occupancy_sum,
        }

    def table(self) -> Table:
        columns = (array.tolist() for array in (self.values, self.drawing.low, self.drawing.high))
        header = ("policy", "true value", "least return", "greatest return")
        return Table(header, zip(self.policies, *columns, strict=True))

    def summary(self) -> tuple[str, Table]:
        return "Exact values", self.table()


_kept: "LRUCache[str, Truth]" = lru_by_size(lambda truth: truth.size, total=2_000_000, fewest=2, most=128)
_building = Condition()


@cached(_kept, key=lambda scenario: scenario.subject_digest, condition=_building)
def truth_of(scenario: Scenario) -> Truth:
    """The exact quantities of a finished scenario. An unfinished one raises `InputError`.

    The latest are kept, and threads that ask for the same one at once wait for the first.
    """
    return Truth(build_model(scenario), scenario.subject_digest)


def _unpickled(model: Model, digest: str) -> Truth:
    """Results that come from other processes share the truth that is kept here, and so its work."""
    with _building:
        return _kept.get(digest) or Truth(model, digest)
