"""Hill climbing from random starts on the ratio of a claim's two sides."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from mpe_core.exercises.conditions import Sides
from mpe_core.exercises.measures import ROUNDING
from mpe_core.finder.claims import Claim, ratio
from mpe_core.finder.compact import Compact, SearchBounds, scenario_of
from mpe_core.finder.moves import fresh, neighbour
from mpe_core.finder.shrink import shrinking
from mpe_core.scenario.document import Scenario

BOUNDS = {"tiny": SearchBounds(3, 3, 3), "small": SearchBounds(4, 5, 4), "large": SearchBounds(5, 8, 4)}
STARTS = 12
# A climb is given up after this many tries with no gain.
PATIENCE = 100


class Candidate(NamedTuple):
    mdp: Compact
    sides: Sides

    @property
    def ratio(self) -> float:
        return ratio(self.sides)


@dataclass(frozen=True)
class Finding:
    """`worst` has the greatest ratio of all that were tried. `shrunk` is None if it is no violation.

    No step of `shrink.smaller` from `shrunk` leaves the ratio above `margin`.
    """

    claim: Claim
    worst: Candidate
    shrunk: Candidate | None = None
    margin: float = 1.0

    def scenario(self, candidate: Candidate) -> Scenario:
        """The candidate as a document, with the claim in its title."""
        left, right = candidate.sides.numerals
        condition = self.claim.condition
        return replace(
            scenario_of(candidate.mdp),
            title=f"{'Counterexample' if self.shrunk else 'Closest call'}: {self.claim.statement}",
            description=f"As found: {condition.measures[0].label}, {left}; {condition.bound}, {right}.",
        )


class Search:
    """A search that advances a try at a time. The same seed and number of tries give the same result."""

    def __init__(self, claim: Claim, bounds: SearchBounds, seed: int = 0) -> None:
        self.claim = claim
        self.tried = 0
        self._tries = self._climbs(bounds, Random(seed))
        self.worst = next(self._tries)

    def step(self) -> None:
        candidate = next(self._tries)
        if candidate.ratio > self.worst.ratio + ROUNDING:
            self.worst = candidate

    def _try(self, mdp: Compact) -> Candidate:
        self.tried += 1
        return Candidate(mdp, self.claim.sides(mdp))

    def _climbs(self, bounds: SearchBounds, rng: Random) -> Iterator[Candidate]:
        while True:
            starts = []
            for _ in range(STARTS):
                starts.append(self._try(fresh(bounds, rng)))
                yield starts[-1]
            here, idle = max(starts, key=lambda start: start.ratio), 0
            while idle < PATIENCE:
                there = self._try(neighbour(here.mdp, bounds, rng))
                yield there
                idle = 0 if there.ratio > 1.002 * here.ratio else idle + 1
                # Level steps are taken too: they cross the plateaus where the two sides are equal.
                if there.ratio >= here.ratio - ROUNDING:
                    here = there


def conclusions(claim: Claim, worst: Candidate) -> Iterator[Finding]:
    """The finding as it stands after each try at shrinking. The last is final."""
    if worst.ratio <= 1:
        yield Finding(claim, worst)
        return
    margin, shrunk = claim.margin if worst.ratio > claim.margin else 1.0, worst
    yield Finding(claim, worst, shrunk, margin)
    for mdp in shrinking(worst.mdp, lambda smaller: ratio(claim.sides(smaller)) > margin):
        if mdp != shrunk.mdp:
            shrunk = Candidate(mdp, claim.sides(mdp))
        yield Finding(claim, worst, shrunk, margin)


def find(claim: Claim, seconds: float, bounds: SearchBounds = BOUNDS["large"], seed: int = 0) -> Finding:
    """Search for a counterexample, and shrink the worst one.

    Parameters
    ----------
    claim
        One of `claims.CLAIMS`.
    seconds
        How long to search. Shrinking comes after that.
    bounds
        The most policies, layers and states in a layer that a scenario may have.
    seed
        The same seed and number of tries give the same result.

    Returns
    -------
    Finding
        Its `shrunk` is None if the claim held in every scenario that was tried.

    Examples
    --------
    >>> from mpe_core.finder.claims import CLAIMS
    >>> find(CLAIMS["max-within-d"], seconds=0.01).shrunk is None
    True
    """
    search, end = Search(claim, bounds, seed), time.monotonic() + seconds
    while time.monotonic() < end:
        search.step()
    *_, finding = conclusions(claim, search.worst)
    return finding
