"""A figure with its title, and the type, margins and legend that all figures have in common."""

import textwrap
from typing import Any, NamedTuple

from mpe_ui import text
from mpe_ui.charts.axes import Figure
from mpe_ui.palette import INK

_SIZES = {"line": "width", "marker": "size", "error_x": "thickness", "error_y": "thickness"}


class Chart(NamedTuple):
    """`title` is a sentence in plain text that says what the figure shows. `name` is for its saved files."""

    figure: Figure
    title: str
    name: str

    def standalone(self) -> Figure:
        """The figure with its title and a height, for use outside a page."""
        figure, title = styled(self.figure), textwrap.wrap(self.title, 80)
        top = 60 + 22 * len(title)
        heading = {"text": "<br>".join(map(text.plotly, title)), "x": 0.01, "y": 1, "yanchor": "top"}
        figure["layout"] |= {
            "title": heading | {"pad": {"t": 20}, "font": {"size": 16}},
            "margin": {"l": 16, "r": 16, "t": top, "b": 16},
            "height": top + max(340, 16 * (self.lines + 5)),
        }
        return figure

    @property
    def lines(self) -> float:
        """The height that the figure's rows need, in lines of text."""
        return self.figure["layout"].get("meta", {}).get("lines", 0)


def styled(figure: Figure, scale: float = 1) -> Figure:
    """The figure as it is shown, with type, lines and markers `scale` times their usual size."""
    font = {"size": round(14 * scale), "color": INK}
    legend = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "maxheight": 0.4, "font": font}
    layout: dict[str, Any] = {
        "template": {},
        "font": font,
        "margin": {"l": round(6 * scale), "r": 16, "t": 8, "b": 8, "pad": 0},
        "legend": legend,
        "hovermode": "closest",
        "hoverlabel": {"font": font},
        "dragmode": False,
    } | figure["layout"]
    for name in [name for name in layout if name[1:5] == "axis"]:
        heading = layout[name].get("title", {}) | {"font": font}
        layout[name] = layout[name] | {"tickfont": font, "title": heading}
    return {"data": [_thickened(trace, scale) for trace in figure["data"]], "layout": layout}


def _thickened(trace: dict[str, Any], scale: float) -> dict[str, Any]:
    sized = {
        part: size for part, size in _SIZES.items() if isinstance(trace.get(part, {}).get(size), int | float)
    }
    return trace | {part: trace[part] | {size: trace[part][size] * scale} for part, size in sized.items()}
