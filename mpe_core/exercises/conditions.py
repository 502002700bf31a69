"""A comparison of a measure with a number, or with a multiple of another measure.

A goal is a list of conditions to meet, and a claim of the finder is one condition to break.
"""

from dataclasses import dataclass
from math import hypot
from typing import Annotated, Literal

import msgspec

from mpe_core.exercises.measures import ROUNDING, Measure, Reading, measure_named
from mpe_core.lab.numerals import numeral
from mpe_core.truth import Truth

Relation = Literal["<", "<=", "=", ">=", ">"]
RELATIONS: dict[Relation, str] = {
    "<": "below",
    "<=": "at most",
    "=": "exactly",
    ">=": "at least",
    ">": "above",
}
# A sampled D decides a condition only if it is this many standard errors from the line.
SURE = 5


class Condition(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`measure` stands in `relation` to `number`, or to `number` × the measure `times`."""

    measure: str
    relation: Relation = msgspec.field(name="is")
    number: Annotated[float, msgspec.Meta(ge=-1e100, le=1e100)]
    times: str | None = None

    @property
    def measures(self) -> list[Measure]:
        return [measure_named(name) for name in (self.measure, self.times) if name is not None]

    @property
    def bound(self) -> str:
        """The right side, in words."""
        number = numeral(self.number, 12)
        if self.times is None:
            return number
        label = measure_named(self.times).label
        return label if self.number == 1 else f"{number} × {label}"

    @property
    def sentence(self) -> str:
        relation = "equal to" if self.relation == "=" and self.times else RELATIONS[self.relation]
        return capitalised(f"{self.measures[0].label}: {relation} {self.bound}")

    @property
    def gloss(self) -> str:
        """What the measures mean. Two of a kind are explained once."""
        glossed = {measure.gloss: measure.label for measure in self.measures if measure.gloss}
        if len(glossed) == 1 and (self.times is None or all(measure.gloss for measure in self.measures)):
            return next(iter(glossed))
        return " ".join(f"{capitalised(label)}: {g[0].lower()}{g[1:]}" for g, label in glossed.items())

    def sides(self, truth: Truth) -> "Sides":
        left, *other = (measure.read(truth) for measure in self.measures)
        unit = other[0] if other else Reading(1)
        error = hypot(left.standard_error, self.number * unit.standard_error)
        return Sides(self, left.value, self.number * unit.value, error)


@dataclass(frozen=True)
class Sides:
    """A condition's two sides in one scenario."""

    condition: Condition
    left: float
    right: float
    standard_error: float

    @property
    def level(self) -> bool:
        """Whether the sides are equal up to rounding. Against a plain 0 there is no scale to go by."""
        scale = 1e-3 if self.condition.times is None and self.right == 0 else abs(self.right)
        return abs(self.left - self.right) <= ROUNDING * scale

    @property
    def decided(self) -> bool:
        return abs(self.left - self.right) >= SURE * self.standard_error

    @property
    def holds(self) -> bool:
        sign = "=" if self.level else "<" if self.left < self.right else ">"
        return self.decided and sign in self.condition.relation

    @property
    def numerals(self) -> tuple[str, str]:
        """Both sides, with enough digits to tell them apart."""
        digits = 4
        while not self.level and digits < 12 and numeral(self.left, digits) == numeral(self.right, digits):
            digits += 1
        return numeral(self.left, digits), numeral(self.right, digits)

    @property
    def state(self) -> str:
        left, right = self.numerals
        said = f"{'about ' if self.standard_error else ''}{left}"
        said += f" against {right}" if self.condition.times else ""
        return said if self.decided else f"{said}, too close to call because D is sampled at this size"


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


# These rule out equal policies and sure returns, and nothing else.
NO_SHORTCUTS = (Condition("distinct-policies", "=", 1, "policies"), Condition("return-spread", ">", 0))
