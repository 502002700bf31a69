"""The rows of a CSV file as people save it: any usual separator, a title on top, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from mpe_core.errors import InputError, quoted
from mpe_core.importers.names import skeleton, tidy
from mpe_core.scenario.numbers import parse_number
from mpe_core.spreadsheet import unguarded

SEPARATORS = ",;\t|"
HEADER_LINES = 100
HEADER_CHARACTERS = 1_000_000
# An empty row, or the rule or code fence of a Markdown table.
_NO_DATA = re.compile(r"[\s\0\x1a]*|[\s:]*---[\s:-]*|```")
_THOUSANDS = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = re.compile(r"[+\-−]?[.,]?\d[\d.,/]*([eE][+-]?\d+)?\s?%?")


@dataclass(frozen=True)
class Sheet:
    text: str
    separator: str
    header_line: int
    header: list[str]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row below the header with its line number, and at least as long as the header."""
        lines = islice(io.StringIO(self.text, newline=""), self.header_line, None)
        # Strict, or one stray quotation mark would swallow the rows after it.
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        width, line = len(self.header), self.header_line + 1
        try:
            for cells in reader:
                if not _NO_DATA.fullmatch("".join(cells)):
                    yield line, cells if len(cells) == width else self._fitted(line, cells)
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"Line {line} cannot be read ({error}). Check its quotation marks.") from None

    def headings_but(self, used: Container[int]) -> list[str]:
        return [title for at, cell in enumerate(self.header) if at not in used and (title := tidy(cell))]

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        width = len(self.header)
        if "".join(cells[width:]).strip():
            raise InputError(
                f"Line {line} has {len(cells)} cells, and the header has {width}. "
                "A name or a decimal number that holds the separator needs quotation marks."
            )
        return cells + [""] * (width - len(cells))


def read_sheet(text: str, score: Callable[[list[str]], int]) -> Sheet:
    """The header is the first line, under any separator, whose cells `score` best."""
    if not text.strip():
        raise InputError("The table is empty.")
    best, sheet = -1, Sheet(text, ",", 1, [])
    for number, line in enumerate(islice(io.StringIO(text[:HEADER_CHARACTERS], newline=""), HEADER_LINES), 1):
        for separator in SEPARATORS:
            (cells,) = csv.reader(
                [line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True
            )
            if (points := score(cells)) > best:
                best, sheet = points, Sheet(text, separator, number, cells)
    return sheet


def cell_name(cell: str) -> str:
    return unguarded(tidy(cell))


def heading(cell: str) -> str:
    """A column's name without case, spacing, punctuation or a unit: `Next_State (id)` is `nextstate`."""
    return re.sub(r"[(\[].*|[^\w']|_", "", skeleton(cell[:100]).replace("’", "'"))


def positions(header: Iterable[str], known: Mapping[str, str]) -> dict[str, int]:
    """The column of each role that has one. `known` lists each role's headings, the preferred first."""
    names = [heading(cell) for cell in header]
    found = {role: [name for name in listed.split() if name in names] for role, listed in known.items()}
    return {role: names.index(present[0]) for role, present in found.items() if present}


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def number_reader(cells: Iterable[str]) -> Callable[[str], float]:
    """Reads a table's numbers. 1,250 and 1.250 are decimals only if its other cells do not say otherwise."""
    clear = "".join(cell for cell in cells if not _THOUSANDS.fullmatch(cell.strip()))
    commas, points = "," in clear, "." in clear

    def number(text: str) -> float:
        if commas and _THOUSANDS.fullmatch(text):
            if "." in text:
                raise InputError(
                    f"{quoted(text)} could mean {text.replace('.', '')} or {text.replace('.', ',')}, "
                    "since the table has decimal commas. Write one of those."
                )
            text = text if points else text.replace(",", ".")
        return parse_number(text)

    return number
