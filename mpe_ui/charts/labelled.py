"""Rows with their labels above them, where a phone has room: bars, or single intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any

from mpe_core.lab.numerals import numeral
from mpe_ui import text
from mpe_ui.charts.axes import Figure, axis
from mpe_ui.charts.curves import FAINT
from mpe_ui.charts.rows import PALE, Intervals, bands, ticks, whiskers_at
from mpe_ui.palette import NEUTRAL, Look, faded

BAR_THICKNESS = 0.36
# Fewer rows than this leave room below, and do not grow to fill it.
FEWEST_ROWS = 2
_HATCHES = ("", "/", ".", "x", "|")


@dataclass(frozen=True)
class Bar:
    """Put the value in the label.

    `parts` splits the value into named stretches. A bar begins at `start`. A pale bar as long as
    `behind` lies under it, for comparison.
    """

    label: str
    value: float
    look: Look
    parts: Sequence[tuple[str, float]] = ()
    start: float = 0
    faint: bool = False
    behind: float | None = None


@dataclass(frozen=True)
class Span:
    """One interval. A pale band between the ends in `behind` lies under it, for comparison."""

    label: str
    middle: float
    low: float
    high: float
    look: Look
    behind: tuple[float, float] | None = None


def bars(rows: Sequence[Bar], x_title: str, *, log: bool = False) -> Figure:
    """Row i lies at y = i, from the top. On a logarithmic axis, give each bar a positive `start`."""
    kinds = list(dict.fromkeys(name for bar in rows for name, _ in bar.parts))
    hatch = {name: _HATCHES[index % len(_HATCHES)] for index, name in enumerate(kinds)}
    data = []
    for row, bar in enumerate(rows):
        start = bar.start
        if bar.behind is not None:
            pale = {"x": [bar.behind], "y": [row], "hoverinfo": "skip"}
            data.append(_bar(faded(bar.look.colour, PALE), "") | pale)
        for name, size in bar.parts or [("", bar.value - bar.start)]:
            hover = text.plotly(f"{name}: {numeral(size, 4)}" if name else bar.label) + "<extra></extra>"
            shape = {"x": [size], "base": [start], "y": [row], "hovertemplate": hover}
            width = BAR_THICKNESS if bar.behind is None else BAR_THICKNESS / 2
            look = {"opacity": FAINT if bar.faint else 1, "width": width}
            data.append(_bar(bar.look.colour, hatch.get(name, "")) | shape | look)
            start += size
    if len(kinds) > 1:
        legend_only = {"x": [None], "y": [None], "showlegend": True}
        data += [_bar(NEUTRAL, hatch[name]) | legend_only | {"name": text.plotly(name)} for name in kinds]
    ends = [end for bar in rows for end in (bar.start, bar.value)]
    x_axis = axis(x_title, ends, log=log) | ({} if log else {"rangemode": "tozero"})
    return {"data": data, "layout": _labelled([bar.label for bar in rows], x_axis) | {"barmode": "overlay"}}


def spans(rows: Sequence[Span], x_title: str) -> Figure:
    """Row i lies at y = i, from the top."""
    data = [
        bands(([span.behind[0]], [span.behind[1]]), span.look, [row])
        for row, span in enumerate(rows)
        if span.behind
    ]
    data += [
        whiskers_at(Intervals("", [span.middle], [span.low], [span.high], span.look), [span.label], [row])
        for row, span in enumerate(rows)
    ]
    return {"data": data, "layout": _labelled([span.label for span in rows], axis(x_title))}


def mark_rows(figure: Figure, values: Sequence[float], name: str) -> Figure:
    """Adds a tick across each row at its value, or none for NaN."""
    if not all(map(isnan, values)):
        figure["data"].append(ticks(name, values, -0.55 * BAR_THICKNESS, 0.75 * BAR_THICKNESS, width=2))
    return figure


def _labelled(labels: list[str], x_axis: dict[str, Any]) -> dict[str, Any]:
    above = {
        "xref": "paper",
        "x": 0,
        "xanchor": "left",
        "yanchor": "bottom",
        "showarrow": False,
        "borderpad": 0,
    }
    return {
        "meta": {"lines": 2.6 * len(labels)},
        "xaxis": x_axis,
        "yaxis": {"visible": False, "fixedrange": True, "range": [max(len(labels), FEWEST_ROWS) - 0.6, -0.8]},
        "annotations": [
            above | {"text": text.plotly(label), "y": row - BAR_THICKNESS / 2}
            for row, label in enumerate(labels)
        ],
    }


def _bar(colour: str, hatch: str) -> dict[str, Any]:
    pattern = {"shape": hatch, "fgcolor": colour, "bgcolor": "rgba(0,0,0,0)", "size": 7, "solidity": 0.4}
    marker = {"color": colour, "line": {"color": colour, "width": 1}} | (
        {"pattern": pattern} if hatch else {}
    )
    return {"type": "bar", "orientation": "h", "width": BAR_THICKNESS, "marker": marker, "showlegend": False}
