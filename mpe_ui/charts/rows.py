"""Rows that each hold one interval of every series, such as a row for each policy."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np

from mpe_core.arrays import Ints
from mpe_core.lab.numerals import numeral
from mpe_core.model.drawing import Drawing
from mpe_ui import text
from mpe_ui.charts.axes import Figure, Numbers, axis
from mpe_ui.palette import INK, NEUTRAL, Look, faded

LONGEST_NAME = 20
ROWS = 8
"""How many policies a chart shows at a time."""
MOST_NAMED = 64
PALE = 0.28


@dataclass(frozen=True)
class Intervals:
    """An interval with its estimate for each row. NaN leaves a row out.

    `behind` has the lows and highs of pale bands that lie under the intervals, for comparison.
    """

    name: str
    middle: Numbers
    low: Numbers
    high: Numbers
    look: Look
    behind: tuple[Numbers, Numbers] | None = None


def interval_rows(
    names: Sequence[str],
    series: Sequence[Intervals],
    x_title: str,
    truth: Numbers | None = None,
    *,
    one_lane: bool = False,
    longest: int = LONGEST_NAME,
) -> Figure:
    """Row i lies at y = i, from the top. It has an interval of each series, and a tick at its `truth`.

    `one_lane` is for series that never share a row. Names are cut to the `longest`.
    """
    rows = np.arange(len(names))
    count = 1 if one_lane else max(len(series), 1)
    spacing = min(0.8 / count, 0.16)
    lanes = [(rows + spacing * (index % count - (count - 1) / 2)).tolist() for index in range(len(series))]
    data = [bands(one.behind, one.look, y) for one, y in zip(series, lanes, strict=True) if one.behind]
    data += [whiskers_at(one, names, y) for one, y in zip(series, lanes, strict=True)]
    if truth is not None:
        reach = spacing * (count + 1) / 2
        data.insert(0, ticks("true value", truth, -reach, reach, width=1.5))
    stripes = [
        {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": row - 0.5, "y1": row + 0.5}
        | {"layer": "below", "fillcolor": faded(NEUTRAL, 0.09), "line": {"width": 0}}
        for row in range(0, len(names), 2)
    ]
    labels = {
        "tickvals": rows.tolist(),
        "ticktext": [text.plotly(shortened(name, longest)) for name in names],
    }
    layout = {
        "xaxis": axis(x_title),
        "yaxis": axis("") | labels | {"range": [len(names) - 0.5, -0.5], "showgrid": False},
        "shapes": stripes,
        "meta": {"lines": len(names) * max(count / 2, 1.5)},
    }
    return {"data": data, "layout": layout}


def shortened(name: str, longest: int = LONGEST_NAME) -> str:
    """On one line, and cut in the middle: names often differ only at their end."""
    name = " ".join(name.split())
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"


def row_names(drawing: Drawing, policies: Ints) -> list[str]:
    """Each of `policies` stands for all that are equal to it, and names them if they fit."""
    names = []
    for first, *others in _groups(drawing, policies):
        together = " = ".join([first, *others])
        fits = not others or len(together) <= LONGEST_NAME
        names.append(together if fits else f"{shortened(first, 10)} +{len(others):,} equal")
    return names


def equal_groups(drawing: Drawing, policies: Ints) -> list[str]:
    """Such as "a = b = c", for each of `policies` that has an equal."""
    return [
        " = ".join(shortened(name, 60) for name in group[:MOST_NAMED])
        + f" and {len(group) - MOST_NAMED:,} more" * (len(group) > MOST_NAMED)
        for group in _groups(drawing, policies)
        if len(group) > 1
    ]


def _groups(drawing: Drawing, policies: Ints) -> list[list[str]]:
    members = (np.flatnonzero(drawing.twin == drawing.twin[k]).tolist() for k in policies)
    return [[drawing.policy_names[k] for k in group] for group in members]


def whiskers_at(one: Intervals, names: Sequence[str], y: list[float]) -> dict[str, Any]:
    middle, low, high = (np.asarray(values, dtype=float) for values in (one.middle, one.low, one.high))
    told = [
        f"<b>{text.plotly(shortened(name, 60))}</b><br>{text.plotly(one.name)}: {numeral(m, 4)}"
        f"<br>from {numeral(a, 4)} to {numeral(b, 4)}"
        for name, m, a, b in zip(names, middle, low, high, strict=True)
    ]
    whiskers = {"array": (high - middle).tolist(), "arrayminus": (middle - low).tolist(), "width": 0}
    return {
        "type": "scatter",
        "name": text.plotly(one.name),
        "showlegend": bool(one.name),
        "x": middle.tolist(),
        "y": y,
        "mode": "markers",
        "marker": {"color": one.look.colour, "symbol": one.look.symbol, "size": 8},
        "error_x": whiskers | {"color": one.look.colour, "thickness": 2.5},
        "hovertext": told,
        "hoverinfo": "text",
    }


def ticks(name: str, values: Numbers, above: float, below: float, width: float) -> dict[str, Any]:
    """A tick across each row at its value, or none for NaN."""
    marked = [(row, value) for row, value in enumerate(values) if not isnan(value)]
    return {
        "type": "scatter",
        "name": text.plotly(name),
        "x": [x for _, value in marked for x in (value, value, None)],
        "y": [y for row, _ in marked for y in (row + above, row + below, None)],
        "mode": "lines",
        "line": {"color": INK, "width": width},
        "showlegend": True,
        "legendrank": 2000,
        "hovertemplate": f"{text.plotly(name)}: %{{x:.4g}}<extra></extra>",
    }


def bands(ends: tuple[Numbers, Numbers], look: Look, y: list[float]) -> dict[str, Any]:
    return {
        "type": "scatter",
        "x": [x for low, high in zip(*ends, strict=True) for x in (low, high, None)],
        "y": [level for lane in y for level in (lane, lane, None)],
        "mode": "lines",
        "line": {"color": faded(look.colour, PALE), "width": 9},
        "showlegend": False,
        "hoverinfo": "skip",
    }
