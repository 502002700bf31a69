"""What if: sweep an example's parameter, or any one probability or reward."""

from functools import partial

from mpe_core.examples import parse_spec
from mpe_core.lab.numerals import listed, numeral
from mpe_core.lab.sweep import ExampleParameter, Probability, Reward, Sweep, SweptParameter, spread, sweep
from mpe_ui import text
from mpe_ui.charts.results.sweep import round_costs_chart, scores_chart, true_values_chart
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext
from mpe_ui.compare.reproduce import Call, keywords_of
from mpe_ui.compare.sentences.sweep import sweep_verdict
from mpe_ui.compare.swept_parameter import ask_what_to_sweep
from mpe_ui.server import effort, scheduler


def show(context: ViewContext) -> None:
    swept, first, last = ask_what_to_sweep(context)
    parameter = swept.describe(context.scenario)
    values = spread(parameter, first, last)
    # Fewer values are better than a refusal.
    while len(values) > 3 and _seconds(context, swept, values) > scheduler.CAP / 2:
        values = [*values[:-1:2], values[-1]]
    job = _sweeping(context, swept, values, "sweep")
    # The work grows with a size, so a first look takes the small ones. Otherwise it takes the two ends.
    few = values[: len(values) // 2] if parameter.whole else [values[0], values[-1]]
    looks = [_sweeping(context, swept, few, f"{len(few)} of {len(values)} values")] * (len(values) > 3)
    context.plan(job)
    result = context.main(job, *looks)
    parts.say(context, sweep_verdict(result))
    if parameter.whole:
        parts.side_by_side(scores_chart(result), round_costs_chart(result))
    else:
        parts.side_by_side(true_values_chart(result), scores_chart(result, coloured=False))
    why = text.markdown(next(iter(result.left_out.values()), "")[:300])
    left_out = listed([numeral(value, 6) for value in result.left_out])
    parts.gloss(
        [context.choices.unit, "round", "half-width"] + ["D", "Σmax"] * parameter.whole,
        context.request.entries(),
        f"**{parameter.name}**: {text.markdown(parameter.meaning)}." * isinstance(swept, ExampleParameter),
        f"**Left out:** {left_out}. {why}" * bool(left_out),
        "The other outcomes of the action share the rest, in their present proportions."
        * isinstance(swept, Probability),
        "With **Every step**, the state's copies at other steps change too, and rewards keep their discount."
        * (isinstance(swept, Probability | Reward) and swept.every_step),
        "A sweep leaves your scenario as it is. For any other change, press Pin in another view and edit.",
    )


def _sweeping(context: ViewContext, swept: SweptParameter, values: list[float], name: str) -> Job[Sweep]:
    call = Call(sweep, {"knob": swept, "values": values} | keywords_of(context.request))
    return Job(name, context.scenario, call, partial(_seconds, context, swept, values))


def _seconds(context: ViewContext, swept: SweptParameter, values: list[float]) -> float:
    """An example is built anew for each value, and the work on it is taken to grow with its size."""
    each = effort.seconds(context.truth, context.request) + effort.setup_seconds(context.truth.drawing)
    if not isinstance(swept, ExampleParameter):
        return each * len(values)
    example, now = parse_spec(context.scenario.example)
    parameter = swept.describe(context.scenario)
    is_size = parameter.whole and parameter.least >= 1
    sizes = [example.size(**now | {swept.name: value}) for value in values] if example.size else []
    growth = sum(max(value / parameter.default, 0.3) if is_size else 1 for value in values)
    return each * growth + effort.example_seconds(sum(sizes))
