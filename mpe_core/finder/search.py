"""Hill climbing from random starts on the ratio of a claim's two sides."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from mpe_core.exercises.conditions import Sides
from mpe_core.exercises.measures import ROUNDING
from mpe_core.finder.claims import Claim, ratio
from mpe_core.finder.moves import fresh, neighbour
from mpe_core.finder.shrink import shrinking
from mpe_core.finder.sketch import SearchBounds, Sketch, scenario_of
from mpe_core.scenario.document import Scenario

ROOMS = {"tiny": SearchBounds(3, 3, 3), "small": SearchBounds(4, 5, 4), "large": SearchBounds(5, 8, 4)}
STARTS = 12
# A climb is given up after this many tries with no gain.
PATIENCE = 100


class Candidate(NamedTuple):
    sketch: Sketch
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

    def scenario(self, specimen: Candidate) -> Scenario:
        left, right = specimen.sides.numerals
        condition = self.claim.condition
        return replace(
            scenario_of(specimen.sketch),
            title=f"{'Counterexample' if self.shrunk else 'Closest call'}: {self.claim.statement}",
            description=f"As found: {condition.measures[0].label}, {left}; {condition.bound}, {right}.",
        )


class Search:
    """A search that advances a try at a time. The same seed and number of tries give the same result."""

    def __init__(self, claim: Claim, room: SearchBounds, seed: int = 0) -> None:
        self.claim = claim
        self.tried = 0
        self._tries = self._climbs(room, Random(seed))
        self.worst = next(self._tries)

    def step(self) -> None:
        specimen = next(self._tries)
        if specimen.ratio > self.worst.ratio + ROUNDING:
            self.worst = specimen

    def _try(self, sketch: Sketch) -> Candidate:
        self.tried += 1
        return Candidate(sketch, self.claim.sides(sketch))

    def _climbs(self, room: SearchBounds, rng: Random) -> Iterator[Candidate]:
        while True:
            starts = []
            for _ in range(STARTS):
                starts.append(self._try(fresh(room, rng)))
                yield starts[-1]
            here, idle = max(starts, key=lambda start: start.ratio), 0
            while idle < PATIENCE:
                there = self._try(neighbour(here.sketch, room, rng))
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
    for sketch in shrinking(worst.sketch, lambda smaller: ratio(claim.sides(smaller)) > margin):
        if sketch != shrunk.sketch:
            shrunk = Candidate(sketch, claim.sides(sketch))
        yield Finding(claim, worst, shrunk, margin)


def find(claim: Claim, seconds: float, room: SearchBounds = ROOMS["large"], seed: int = 0) -> Finding:
    """Search for so long, then shrink the worst violation."""
    search, end = Search(claim, room, seed), time.monotonic() + seconds
    while time.monotonic() < end:
        search.step()
    *_, finding = conclusions(claim, search.worst)
    return finding
