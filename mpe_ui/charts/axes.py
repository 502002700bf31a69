"""Axes and reference lines."""

from collections.abc import Iterable, Sequence
from math import ceil, floor, inf, log10
from typing import Any, Literal

from mpe_core.arrays import Floats, Ints
from mpe_core.lab.numerals import numeral
from mpe_ui import text
from mpe_ui.palette import NEUTRAL, faded

Figure = dict[str, Any]
"""Plotly's {"data": [...], "layout": {...}}. A chart of rows needs `layout.meta.lines` lines of height."""
Numbers = Sequence[float] | Floats | Ints

MOST_TICKS = 6
_SHORT = {" million": "M", " billion": "B", " trillion": "T"}


def axis(title: str, values: Iterable[float] = (), *, log: bool = False) -> dict[str, Any]:
    """A logarithmic axis needs the values that it will show, to choose round ticks among them."""
    layout = {
        "title": {"text": text.plotly(title), "standoff": 12},
        "automargin": True,
        "fixedrange": True,
        "showgrid": True,
        "gridcolor": faded(NEUTRAL, 0.2),
        "zeroline": False,
        "tickangle": 0,
        "ticklabelstandoff": 6,
    }
    shown = [value for value in values if 0 < value < inf]
    if log and shown:
        ticks = _round_ticks(min(shown), max(shown))
        layout |= {"type": "log", "tickvals": ticks, "ticktext": [_short(tick) for tick in ticks]}
    return layout


def mark_level(figure: Figure, along: Literal["x", "y"], value: float, label: str = "") -> Figure:
    """Adds a dotted line across the chart where `along` equals `value`, with its label in the legend."""
    across = "y" if along == "x" else "x"
    line = {
        "type": "line",
        f"{along}0": value,
        f"{along}1": value,
        f"{across}ref": "paper",
        f"{across}0": 0,
        f"{across}1": 1,
        "line": {"color": NEUTRAL, "width": 2, "dash": "dot"},
        "name": text.plotly(label),
        "showlegend": bool(label),
    }
    figure["layout"].setdefault("shapes", []).append(line)
    return figure


def _round_ticks(least: float, greatest: float) -> list[float]:
    decades = range(floor(log10(least)), ceil(log10(greatest)) + 1)
    for leading in ((1, 1.5, 2, 3, 4, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ticks = [digit * 10.0**power for power in decades for digit in leading]
        ticks = [tick for tick in ticks if least / 1.15 <= tick <= greatest * 1.15]
        if len(ticks) <= MOST_TICKS:
            break
    return ticks[:: ceil(len(ticks) / MOST_TICKS)] if len(ticks) > 1 else sorted({least, greatest})


def _short(value: float) -> str:
    label = f"{numeral(value / 1e3)}k" if 1e4 <= value < 1e6 else numeral(value)
    for word, letter in _SHORT.items():
        label = label.replace(word, letter)
    return label
