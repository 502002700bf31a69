"""Charts as plain Plotly dictionaries. Helpers take names as typed, and escape them.

figure = lines([Line("coupled", budgets, widths, method_look("coupled"))], "steps", "half-width")

Nothing here needs Streamlit or a session. A page shows a figure with `mpe_ui.shell.chart_view.show_chart`.
"""

from mpe_ui.charts.axes import Figure, axis, mark_level
from mpe_ui.charts.chart import Chart
from mpe_ui.charts.curves import Line, lines
from mpe_ui.charts.labelled import Bar, Span, bars, mark_rows, spans
from mpe_ui.charts.rows import Intervals, interval_rows

__all__ = [
    "Bar",
    "Chart",
    "Figure",
    "Intervals",
    "Line",
    "Span",
    "axis",
    "bars",
    "interval_rows",
    "lines",
    "mark_level",
    "mark_rows",
    "spans",
]
