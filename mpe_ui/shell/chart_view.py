"""Shows a chart under its sentence, with buttons that save it."""

from typing import Literal

import streamlit as st

from mpe_ui import text
from mpe_ui.charts.axes import Figure
from mpe_ui.charts.chart import styled
from mpe_ui.server import components, internals
from mpe_ui.state import session

PROJECTOR_SCALE = 1.4
# Left alone, a stretched chart is as tall as its container, and the heading pushes it out.
_SHRINKING = "<style>[class*=st-key-plot-stretch-] { flex: 1 1 0; min-height: 0 }</style>"
_CONFIG = {"displayModeBar": False, "showTips": False}


def show_chart(figure: Figure, title: str, *, key: str, height: int | Literal["stretch"] = 380) -> None:
    """`title` is plain text: a sentence that says what the chart shows. `key` names the saved files too."""
    plot = internals.themed_figure(styled(figure, PROJECTOR_SCALE if session.projector() else 1))
    if height == "stretch":
        st.html(_SHRINKING)
    with st.container(key=f"chart-{key}", gap=None, height="stretch" if height == "stretch" else "content"):
        data = {
            "title": title,
            "marked": [text.plotly(word) for word in title.split()],
            "file": key,
            "saves": not session.projector(),
        }
        components.mount("charts/heading.js", "charts/heading.css", key=f"heading-{key}", data=data)
        st.plotly_chart(plot, height=height, config=_CONFIG, key=f"plot-{height}-{key}", alt=title)
