"""One source of policies on its way to being read: its name, its cells, and the model that it must fit."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.errors import InputError, located, quoted
from mpe_core.importers.names import some
from mpe_core.importers.policy import Place, PolicyTable, checked_policy, state_and_step
from mpe_core.importers.sheet import is_number, number_reader
from mpe_core.importers.space import Space

MOST_CELLS = 2_000_000
# How programs write "this action is not available".
NO_NUMBER = {"", "nan", "na", "n/a", "#n/a", "none", "null", "-", "inf", "-inf"}


@dataclass(frozen=True)
class Grid:
    """It is blank until its states are found. They are then its `places`, and are none of its `columns`."""

    space: Space
    horizon: int
    layout: str | None
    remarks: dict[str, list[str]]
    """Each remark with the names that it concerns. All the grids of an import share these."""
    name: str = ""
    headings: Sequence[str] = ()
    places: Sequence[Place] = ()
    columns: Sequence[Sequence[str]] = ()

    @property
    def width(self) -> int:
        return len(self.columns)

    @cached_property
    def cells(self) -> list[set[str]]:
        """The distinct filled cells of each column."""
        return [set(column) - {""} for column in self.columns]

    def named(self, name: str) -> "Grid":
        return replace(self, name=name)

    def filled(
        self, headings: Sequence[str], places: Sequence[Place], rows: Iterable[Sequence[str]]
    ) -> "Grid":
        return replace(self, headings=headings, places=places, columns=list(zip(*rows, strict=True)))

    def keeping(self, kept: Sequence[int]) -> "Grid":
        headings = self.headings and [self.headings[at] for at in kept]
        return replace(self, headings=headings, columns=[self.columns[at] for at in kept])

    def others(self, *columns: int) -> list[int]:
        return [at for at in range(self.width) if at not in columns]

    def skipping(self, skipped: Sequence[int]) -> "Grid":
        if skipped:
            self.note(f"these columns are skipped: {some([self.headings[at] for at in skipped])}.")
        return self.keeping(self.others(*skipped))

    def note(self, remark: str) -> None:
        if self.name not in (names := self.remarks.setdefault(remark, [])):
            names.append(self.name)

    def refusal(self, cause: str) -> InputError:
        return InputError(f"Policy {quoted(self.name)} {cause}")

    def choosing(self, choices: Iterable[Any]) -> PolicyTable:
        """The policy that makes these choices, one at each place."""
        return checked_policy(self.name, zip(self.places, choices, strict=True), self.space)

    @cached_property
    def plain_numbers(self) -> Floats | None:
        """The numbers, if a program wrote them all. They are read many times faster than typed ones."""
        with suppress(ValueError):
            plain = np.array(self.columns, dtype=float).T
            return np.where(np.isfinite(plain), plain, np.nan)
        return None

    @cached_property
    def numbers(self) -> Floats:
        """(places, columns) with NaN where there is none."""
        if self.plain_numbers is not None:
            return self.plain_numbers
        number = cache(number_reader(set().union(*self.cells)))
        rows: list[list[float]] = []
        with located(lambda: f"Policy {quoted(self.name)} at {self.places[len(rows)]}"):
            for row in zip(*self.columns, strict=True):
                rows.append([np.nan if cell.lower() in NO_NUMBER else number(cell) for cell in row])
        return np.array(rows)

    @cached_property
    def offered(self) -> list[Sequence[str] | None]:
        """The actions at each place."""
        found: list[Sequence[str] | None] = []
        with located(lambda: f"Policy {quoted(self.name)} at {self.places[len(found)]}"):
            for place in self.places:
                found.append(self.space.actions_of(state_and_step(place, self.space)[0]))
        return found


def is_numeric(cell: str) -> bool:
    return is_number(cell) or cell.lower() in NO_NUMBER
