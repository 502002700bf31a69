"""A chart of what each change gains, from the paper's baseline to the cheapest method."""

from itertools import accumulate

from mpe_core.lab.ablation import Ablation
from mpe_core.lab.numerals import numeral, times
from mpe_core.lab.results import TIE
from mpe_ui.charts import Bar, Chart, bars
from mpe_ui.palette import method_look


def ablation_chart(result: Ablation) -> Chart:
    """On a logarithmic axis, a bar's length is the factor that its change gains."""
    first, last = result.stages[0], result.stages[-1]
    # The axis has no place for a cost of 0.
    ends = [max(stage.steps, 1) for stage in result.stages]
    label = f"{first.change.cause}: {numeral(first.steps, 2)} samples"
    rows = [Bar(label, ends[0], method_look(first.change.method), start=min(ends) / 1.5, faint=True)]
    for stage, gain, start, end in zip(
        result.stages[1:], result.gains, accumulate(ends, min), ends[1:], strict=False
    ):
        label = f"{stage.change.cause}: {_change(stage.steps, gain)}"
        rows.append(Bar(label, end, method_look(stage.change.method), start=start, faint=gain < 1))
    figure = bars(rows, "samples, on a logarithmic axis", log=True)
    arrows = ["line-ns", *("triangle-right" if row.faint else "triangle-left" for row in rows[1:])]
    marker = {"color": [row.look.colour for row in rows], "symbol": arrows, "size": 20}
    heads = {"type": "scatter", "x": ends, "y": list(range(len(ends))), "mode": "markers", "marker": marker}
    figure["data"].append(heads | {"showlegend": False, "hoverinfo": "skip"})
    title = f"One change at a time, {numeral(first.steps, 2)} samples become {numeral(last.steps, 2)}."
    return Chart(figure, title, "savings")


def _change(cost: float, gain: float) -> str:
    if not (cost and gain):
        return numeral(cost, 2) if cost else "none needed"
    factor = (
        f"{times(gain)} fewer" if gain > TIE else f"{times(1 / gain)} more" if TIE * gain < 1 else "no change"
    )
    return f"{numeral(cost, 2)}, {factor}"
