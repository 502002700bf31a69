"""The type, margins and legend that all charts have in common."""

from typing import Any

from mpe_ui.charts.axes import Figure
from mpe_ui.palette import INK

_SIZES = {"line": "width", "marker": "size", "error_x": "thickness", "error_y": "thickness"}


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
