"""What if: sweep an example's parameter, or any one probability or reward."""

from itertools import groupby

import numpy as np

from mpe_core.errors import quoted
from mpe_core.examples import Parameter
from mpe_core.lab import effort
from mpe_core.lab.numerals import listed, numeral
from mpe_core.lab.sweep import ExampleParameter, Sweep, spread, sweep
from mpe_ui import text
from mpe_ui.charts import Figure, Line, lines, mark_level
from mpe_ui.charts.rows import shortened
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext
from mpe_ui.compare.reproduce import Call, keywords_of
from mpe_ui.compare.sentences.verdict import Verdict
from mpe_ui.compare.swept_parameter import ARROWS, ask_knob
from mpe_ui.palette import method_look, policy_look

MOST_STRETCHES = 3


def show(context: ViewContext) -> None:
    knob, first, last = ask_knob(context)
    parameter = knob.describe(context.scenario)
    values = spread(parameter, first, last)
    call = Call(sweep, {"knob": knob, "values": values} | keywords_of(context.request))
    job = Job("sweep", context.scenario, call, lambda: _seconds(context, parameter, values))
    context.command = "compare", keywords_of(context.request)
    context.plan(job)
    result = context.run(job)
    what = "widest interval" if context.goal == "budget" else "cost"
    title = f"Each method's {what} as {_the(parameter.name)} changes. Lower is better."
    parts.say(_verdict(result))
    parts.side_by_side((_scores(result, parameter), title, "sweep"), _beside(context, result, parameter))
    why = text.markdown(next(iter(result.left_out.values()), "")[:300])
    left_out = listed([numeral(value, 6) for value in result.left_out])
    parts.gloss(
        [context.choices.unit, "round", "half-width", "D", "Σmax"],
        context.request.entries(),
        f"**Left out:** {left_out}. {why}" * bool(left_out),
        "The other outcomes of the action share the rest, in their present proportions."
        * (parameter.name == "probability"),
        "With **Every step**, the state's copies at other steps change too. Their rewards keep their "
        "ratio to this one, and so any discount, unless it is now 0."
        * (not isinstance(knob, ExampleParameter) and knob.every_step),
        "A sweep leaves your scenario as it is. For any other change, press Pin in another view and edit.",
    )


def _seconds(context: ViewContext, parameter: Parameter, values: list[float]) -> float:
    """The work is taken to grow in step with a parameter that is a size."""
    each = effort.seconds(context.truth, context.request) + effort.setup_seconds(context.truth.drawing)
    sized = parameter.whole and parameter.least >= 1
    return each * sum(max(value / parameter.default, 0.3) if sized else 1 for value in values)


def _the(name: str) -> str:
    return f"the {name}" if name in ARROWS else name


def _verdict(result: Sweep) -> Verdict:
    labels = {entry.key: entry.label for entry in result.request.entries()}
    stops, name = [stop for stop in result.points if stop.winners], result.name
    if not stops:
        return Verdict("Nobody wins at any value", "no proven interval is narrower than the possible returns")

    def at(value: float) -> str:
        return numeral(value, 6)

    always = [key for key in labels if all(key in stop.winners for stop in stops)]
    if always:
        verb = "wins or ties" if len(always) == 1 else "tie"
        verb = "wins" if all(len(stop.winners) == 1 for stop in stops) else verb
        claim = f"{listed([labels[key] for key in always])} {verb} at every {name} tried"
        claim += " that has a winner" * (len(stops) < len(result.points))
    else:
        stretches = [
            (listed([labels[key] for key in winners]), [stop.value for stop in run])
            for winners, run in groupby(stops, lambda stop: stop.winners)
        ]
        told = [
            f"{who} at {at(values[0])}" + f" to {at(values[-1])}" * (len(values) > 1)
            for who, values in stretches
        ]
        claim = f"The winner changes with {_the(name)}"
        claim += f" ({'; '.join(told)})" * (len(told) <= MOST_STRETCHES)
    return Verdict(claim, "scores within 2% tie")


def _along(result: Sweep, parameter: Parameter, series: list[Line], y_title: str, *, log_y: bool) -> Figure:
    values = [stop.value for stop in result.points]
    log_x = parameter.whole and 0 < 4 * values[0] <= values[-1]
    figure = lines(series, parameter.name, y_title, log_x=log_x, log_y=log_y)
    if values[0] <= parameter.default <= values[-1]:
        mark_level(figure, "x", parameter.default, "now")
    return figure


def _scores(result: Sweep, parameter: Parameter) -> Figure:
    values = [stop.value for stop in result.points]
    series = [
        Line(entry.label, values, [stop.scores[entry.key] for stop in result.points], method_look(entry.key))
        for entry in result.request.entries()
    ]
    y_title = "widest half-width" if result.request.accuracy is None else result.request.unit
    return _along(result, parameter, series, y_title, log_y=all(min(line.y) > 0 for line in series))


def _beside(context: ViewContext, result: Sweep, parameter: Parameter) -> tuple[Figure, str, str]:
    """The true values if the policies stay the same ones, and otherwise what a round costs."""
    values, drawing = [stop.value for stop in result.points], context.truth.drawing
    if parameter.whole:
        costs = np.array([stop.round_costs for stop in result.points]).T
        names = {"monte-carlo": "no sharing", "coupled": "coupled (D)", "pooled": "pooled (Σmax)"}
        series = [
            Line(name, values, y, method_look(key))
            for (key, name), y in zip(names.items(), costs, strict=True)
        ]
        figure = _along(result, parameter, series, "steps in a round", log_y=True)
        low, high = numeral(costs[1].min()), numeral(costs[1].max())
        moves = f"a steady D = {low}" if low == high else f"from D = {low} to {high}"
        return figure, f"A coupled round costs {moves} steps.", "round-cost"
    truths = np.array([stop.true_values for stop in result.points]).T
    distinct = np.sort(np.unique(truths, axis=0, return_index=True)[1])
    shown = np.sort(distinct[np.argsort(-truths[distinct].max(axis=1), kind="stable")[: parts.ROWS]]).tolist()
    series = [Line(shortened(drawing.policy_names[k]), values, truths[k], policy_look(k)) for k in shown]
    slack = 1e-9 * np.abs(truths).max()
    steady = np.flatnonzero((truths >= truths.max(axis=0) - slack).all(axis=1))
    title = (
        f"No policy is ever better than {quoted(shortened(drawing.policy_names[steady[0]]))}."
        if len(steady)
        else "Which policy is best changes along the way."
    )
    return _along(result, parameter, series, "true value", log_y=False), title, "true-values"
