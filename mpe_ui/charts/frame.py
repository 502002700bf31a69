"""Shows a chart under its sentence, with buttons that save it."""

from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

from mpe_ui import text
from mpe_ui.charts.axes import Figure
from mpe_ui.palette import INK
from mpe_ui.server import components
from mpe_ui.state import session

PROJECTOR_SCALE = 1.4
_SIZES = {"line": "width", "marker": "size", "error_x": "thickness", "error_y": "thickness"}
# Left alone, a stretched chart is as tall as its container, and the heading pushes it out.
_SHRINKING = "<style>[class*=st-key-plot-stretch-] { flex: 1 1 0; min-height: 0 }</style>"
_CONFIG = {"displayModeBar": False, "showTips": False}


def show_chart(figure: Figure, title: str, *, key: str, height: int | Literal["stretch"] = 380) -> None:
    """`title` is plain text: a sentence that says what the chart shows. `key` names the saved files too."""
    scale = PROJECTOR_SCALE if session.projector() else 1
    font = {"size": round(14 * scale), "color": INK}
    layout: dict[str, Any] = {
        "template": {},
        "font": font,
        "margin": {"l": round(6 * scale), "r": 16, "t": 8, "b": 8, "pad": 0},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.01,
            "yanchor": "bottom",
            "maxheight": 0.4,
            "font": font,
        },
        "hovermode": "closest",
        "hoverlabel": {"font": font},
        "dragmode": False,
    } | figure["layout"]
    for name in [name for name in layout if name[1:5] == "axis"]:
        heading = layout[name].get("title", {}) | {"font": font}
        layout[name] = layout[name] | {"tickfont": font, "title": heading}
    dressed = {"data": [_thickened(trace, scale) for trace in figure["data"]], "layout": layout}
    if height == "stretch":
        st.html(_SHRINKING)
    # Checking every property would take longer than the rest of a warm page. The tests do it.
    plot = go.Figure(dressed, _validate=False)
    with st.container(key=f"chart-{key}", gap=None, height="stretch" if height == "stretch" else "content"):
        data = {
            "title": title,
            "marked": [text.plotly(word) for word in title.split()],
            "file": key,
            "saves": not session.projector(),
        }
        components.mount("charts/heading.js", "charts/heading.css", key=f"heading-{key}", data=data)
        st.plotly_chart(plot, height=height, config=_CONFIG, key=f"plot-{height}-{key}", alt=title)


def _thickened(trace: dict[str, Any], scale: float) -> dict[str, Any]:
    sized = {
        part: size for part, size in _SIZES.items() if isinstance(trace.get(part, {}).get(size), int | float)
    }
    return trace | {part: trace[part] | {size: trace[part][size] * scale} for part, size in sized.items()}
