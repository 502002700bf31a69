"""All the Python that relies on what Streamlit or Plotly does not document.

Each function has a test in tests/server/test_internals.py that fails if the library changes. Run those before
raising an upper bound in requirements.txt.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import plotly.graph_objects as go
from streamlit import delta_generator, file_util, net_util
from streamlit.web import cli

from mpe_ui.palette import INK

# In the browser, Streamlit swaps this code for the text colour of the theme, anywhere in a chart.
THEME_TEXT_COLOUR = "#000037"


def themed_figure(figure: dict[str, Any]) -> go.Figure:
    """A figure for `st.plotly_chart` whose `INK` follows the theme.

    Plotly's check of every property would take longer than the rest of a warm page, so the tests do it.
    """
    return _Unchecked(_themed(figure))


class _Unchecked(go.Figure):  # type: ignore[misc]
    """Streamlit only calls `to_dict`. A real figure would copy the dictionary on the way in and out."""

    def __init__(self, figure: dict[str, Any]) -> None:
        self._figure = figure

    def to_dict(self) -> dict[str, Any]:
        return self._figure


def _themed(part: Any) -> Any:
    match part:
        case dict():
            return {name: _themed(value) for name, value in part.items()}
        case [dict(), *_]:
            return [_themed(item) for item in part]
        case str() if part == INK:
            return THEME_TEXT_COLOUR
    return part


def never_look_up_addresses() -> None:
    """To judge a request from another site, Streamlit would ask an outside service for our address."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def skip_console_check() -> None:
    """At its first element Streamlit looks for a console, which reads the path of every loaded module."""
    delta_generator._use_warning_has_been_displayed = True


def front_end_files() -> Iterator[Path]:
    """The files that Streamlit serves under static/js and static/css."""
    return Path(file_util.get_static_dir(), "static").glob("*/*")


def run_streamlit(*arguments: str) -> None:
    """`streamlit run ARGUMENTS`, in this process, until Ctrl+C."""
    with suppress(click.Abort):
        cli.main(["run", *arguments], prog_name="streamlit", standalone_mode=False)
