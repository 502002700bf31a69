"""Shows a chart under its sentence, with a menu that saves it."""

from typing import Literal

import streamlit as st

from mpe_ui.charts.axes import Figure
from mpe_ui.charts.chart import styled
from mpe_ui.palette import INK
from mpe_ui.server import components, internals
from mpe_ui.state import session

PROJECTOR_SCALE = 1.4
_CONFIG = {"displayModeBar": False, "showTips": False}


def show_chart(
    figure: Figure, title: str, *, key: str, file: str = "", height: int | Literal["stretch"] = 380
) -> None:
    """`title` is a sentence in plain text on what the chart shows. `file`, or else `key`, names its files."""
    plot = internals.themed_figure(styled(figure, PROJECTOR_SCALE if session.projector() else 1))
    with st.container(key=f"chart-{key}", gap=None, height="stretch" if height == "stretch" else "content"):
        data = {"title": title, "file": file or key, "ink": INK, "saves": not session.projector()}
        sheets = ("shared/buttons.css", "charts/heading.css")
        components.mount("charts/heading.js", *sheets, key=f"heading-{key}", data=data)
        st.plotly_chart(plot, height=height, config=_CONFIG, key=f"plot-{height}-{key}", alt=title)
