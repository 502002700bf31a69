"""Charts of a comparison that was run many times."""

from mpe_core.lab.numerals import confidence, numeral
from mpe_core.lab.results import Comparison, Runs
from mpe_ui.charts import Bar, Chart, Span, bars, mark_level, mark_rows, spans
from mpe_ui.palette import method_look


def coverage_chart(result: Comparison, pinned: Comparison | None = None) -> Chart:
    """The share of runs in which all of a method's intervals held, with its error bar."""
    count, earlier = result.request.runs, pinned.methods if pinned else {}
    rows = [
        Span(
            f"{runs.entry.label}: {round(runs.coverage * count):,} of {count:,} runs",
            100 * runs.coverage,
            *_error_bar(runs),
            method_look(key, result.methods),
            _error_bar(earlier[key]) if key in earlier else None,
        )
        for key, runs in result.methods.items()
    ]
    promise = 100 * (1 - result.request.delta)
    figure = mark_level(spans(rows, "coverage, in % of the runs"), "x", promise, "promised")
    least = min(promise, *(end for row in rows for end in (row.low, *(row.behind or ()))))
    extent = max(100 - least, 1)
    figure["layout"]["xaxis"]["range"] = [max(least - min(1.5 * extent, 8), -2), 100 + 0.08 * extent]
    title = f"How often all the intervals held at once. The promise is {confidence(result.request.delta)}."
    return Chart(figure, title, "coverage")


def _error_bar(runs: Runs) -> tuple[float, float]:
    low, high = runs.coverage_bounds
    return 100 * low, 100 * high


def errors_chart(result: Comparison, pinned: Comparison | None = None) -> Chart:
    """Each method's largest root mean squared error, with a tick at its widest half-width."""
    before = {key: float(runs.error.max()) for key, runs in pinned.methods.items()} if pinned else {}
    rows = []
    for key, runs in result.methods.items():
        error = float(runs.error.max())
        beside = (
            f"pinned {numeral(before[key], 2)}" if key in before else f"half-width {numeral(runs.widest, 2)}"
        )
        label = f"{runs.entry.label}: error {numeral(error, 2)}, {beside}"
        rows.append(Bar(label, error, method_look(key, result.methods), behind=before.get(key)))
    widths = [runs.widest for runs in result.methods.values()]
    figure = mark_rows(bars(rows, "error, in units of return"), widths, "half-width")
    return Chart(figure, "Half-width is what a method claims. Error is how far off it really is.", "errors")
