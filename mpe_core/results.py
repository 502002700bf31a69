"""What every result can do: print in a few lines, show as a table in a notebook, and become a frame."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from mpe_core.spreadsheet import to_csv

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS_SHOWN = 10


class Table(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]


class Result(ABC):
    """A dataclass that derives from this says `repr=False`, to keep the short form."""

    @abstractmethod
    def table(self) -> Table:
        """All the numbers, as plain Python values."""

    @abstractmethod
    def summary(self) -> tuple[str, Table]:
        """A line that says what this is, and the table to show under it."""

    def to_csv(self) -> str:
        """The whole table as CSV, in which a spreadsheet takes no name for a formula."""
        return to_csv(*self.table())

    def to_frame(self) -> "DataFrame":
        """The whole table as a pandas `DataFrame`."""
        from pandas import DataFrame

        header, rows = self.table()
        return DataFrame(list(rows), columns=header)

    def __repr__(self) -> str:
        heading, header, rows, rest = self._shown()
        return "\n".join(filter(None, (*map(printable, heading.splitlines()), aligned(header, rows), rest)))

    def _repr_html_(self) -> str:
        heading, header, rows, rest = self._shown()
        lines = [_row("th", header), *(_row("td", row) for row in rows)]
        # These classes keep a notebook from reading a name with dollar signs as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(heading)}</p>'
            f"<table>{''.join(lines)}</table><p>{rest}</p></div>"
        )

    def _shown(self) -> tuple[str, Sequence[str], list[list[str]], str]:
        heading, (header, all_rows) = self.summary()
        remaining = iter(all_rows)
        rows = [list(map(_cell, row)) for row in islice(remaining, ROWS_SHOWN)]
        hidden = sum(1 for _ in remaining)
        return heading, header, rows, f"… and {hidden:,} more, which to_frame() gives." if hidden else ""


def printable(text: str) -> str:
    """Users' names, with nothing in them that a terminal would obey."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def aligned(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table in plain text. One long cell does not widen the other rows."""
    cells = [list(map(printable, row)) for row in (header, *rows)]
    widths = [min(max(map(len, column)), 60) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.6g}" if isinstance(value, float) else "" if value is None else str(value)


def _row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
