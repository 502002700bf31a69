"""Which is best? The ranking, with what is and is not settled."""

from functools import partial

import numpy as np
import streamlit as st

import mpe_core
from mpe_core.arrays import Ints
from mpe_core.errors import quoted
from mpe_core.lab.effort import ranking_seconds
from mpe_core.lab.numerals import numeral, percent, times
from mpe_core.lab.ranking import Ranking
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui import text
from mpe_ui.charts import Bar, Figure, Intervals, bars, interval_rows, mark_level
from mpe_ui.charts.rows import shortened
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext
from mpe_ui.compare.reproduce import Call
from mpe_ui.compare.sentences.verdict import Verdict
from mpe_ui.palette import NEUTRAL, Look, method_look
from mpe_ui.server import scheduler
from mpe_ui.shell.settings import Setting

# One run's cost is noisy, so a smaller ratio shows nothing.
CLEAR_GAIN = 1.25
_NAMES = {"coupled": "paired rounds", "monte-carlo": "separate episodes"}


def ranking_job(
    scenario: Scenario, accuracy: float, method: str = "coupled", delta: float = 0.05, seed: int = 0
) -> Job[Ranking]:
    call = Call(mpe_core.rank, {"accuracy": accuracy, "delta": delta, "method": method, "seed": seed})
    name = "ranking" if method == "coupled" else "ranking without pairing"
    predict = partial(ranking_seconds, truth_of(scenario), accuracy, delta, method)
    return Job(name, scenario, call, predict, len(scenario.policies) ** 2)


def ranked_rows(result: Ranking) -> Ints:
    """One policy of each group of equal ones: the named one first, and then by estimate."""
    order, twin = result.runs[0].order, result.truth.drawing.twin
    return order[twin[order] == order]


def ranking_verdict(result: Ranking) -> Verdict:
    run, drawing, rows = result.runs[0], result.truth.drawing, ranked_rows(result)
    name = quoted(shortened(drawing.policy_names[run.best], 40))
    sure = f"with {percent(1 - result.request.delta, 12)} confidence"
    if len(rows) == 1:
        reason = "it is the only policy" if drawing.n_policies == 1 else "all the policies are equal"
        return Verdict(f"{name} is best", reason)
    rivals = drawing.twin != drawing.twin[run.best]
    beaten, others = np.count_nonzero(result.beats[run.best, drawing.twin[rivals]]), int(rivals.sum())
    when = f"after {numeral(run.cost)} steps" if run.cost else "from the drawing alone"
    differ = " that it is not equal to" * (others < drawing.n_policies - 1)
    if beaten == others:
        rest = f"the other one{differ}" if others == 1 else f"all {others:,} others{differ}"
        return Verdict(f"{name} is best, {sure}", f"{when}, it is shown to beat {rest}")
    claim = f"{name} is within {numeral(result.request.accuracy or 0)} of the best, {sure}"
    if beaten:
        reason = f"it is shown to beat {beaten:,} of the {others:,} others{differ}"
        return Verdict(claim, f"{when}, {reason}, and the rest are too close to tell")
    finer = ", though a finer tolerance may part them" * (run.cost > 0)
    return Verdict(claim, f"{when}, it is too close to the others to tell{finer}")


def differences_chart(result: Ranking, first_row: int = 0, against: int | None = None) -> tuple[Figure, str]:
    """The figure and its title: each value minus that of `against`, by default the named policy."""
    drawing, run = result.truth.drawing, result.runs[0]
    other = run.best if against is None else against
    rows = ranked_rows(result)[first_row : first_row + parts.ROWS]
    low, high = result.lower[rows, other], -result.lower[other, rows]
    middle = (run.estimates[rows] - run.estimates[other]).clip(low, high)
    settled = (low > 0) | (high < 0)
    kinds = (
        ("settled", settled, method_look(result.request.entries()[0].key)),
        ("not settled", ~settled & (rows != other), Look(NEUTRAL, "circle-open")),
    )
    series = [Intervals(name, np.where(own, middle, np.nan), low, high, look) for name, own, look in kinds]
    places = [f"#{a}" + f"–{b}" * (b > a) for a, b in result.places[rows].tolist()]
    names = [f"{place} {name}" for place, name in zip(places, parts.row_names(drawing, rows), strict=True)]
    name = quoted(shortened(drawing.policy_names[other]))
    truths = result.truth.values[rows] - result.truth.values[other]
    figure = interval_rows(names, series, f"value minus that of {name}", truths, one_lane=True, longest=30)
    return mark_level(figure, "x", 0), f"An interval clear of zero settles the comparison with {name}."


def pairing_chart(paired: Ranking, apart: Ranking | None) -> tuple[Figure, str]:
    """The figure and its title: what the same rule costs with and without shared luck."""
    costs = {result.request.entries()[0].key: result.mean_cost for result in (paired, apart) if result}
    rows = [Bar(f"{_NAMES[key]}: {numeral(cost)}", cost, method_look(key)) for key, cost in costs.items()]
    if apart is None:
        title = "The same rule on separate episodes would take too long to run here."
    elif not paired.mean_cost:
        title = "The drawing alone settles it, with no samples."
    elif (gain := apart.mean_cost / paired.mean_cost) >= CLEAR_GAIN:
        title = f"Comparing policies on the same luck took {times(gain)} fewer steps."
    else:
        title = "Here, comparing policies on the same luck gains little or nothing."
    return bars(rows, "steps until the answer was known"), title


def show(context: ViewContext) -> None:
    choices, drawing = context.choices, context.truth.drawing
    paired, apart = (
        ranking_job(context.scenario, choices.tolerance, key, choices.delta, choices.seed) for key in _NAMES
    )
    both = paired.seconds + apart.seconds <= scheduler.CAP
    context.command = "rank", dict(paired.call.keywords)
    context.plan(*(paired, apart)[: 1 + both])
    result, baseline = context.run(paired), context.run(apart) if both else None

    rows = ranked_rows(result).tolist()
    page, against = parts.page_setting("ranking_rows", len(rows)), Setting("against", -1, [-1, *sorted(rows)])
    differences = differences_chart(result, page.value, None if against.value < 0 else against.value)
    parts.say(ranking_verdict(result))
    parts.side_by_side(
        (*differences, "differences"), (*pairing_chart(result, baseline), "pairing"), share=0.62
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.ask_page(page, len(rows), "best first")
        st.selectbox(
            "Measure against",
            against.among,
            format_func=lambda k: (
                f"Measure against {'the policy chosen' if k < 0 else drawing.policy_names[k]}"
            ),
            label_visibility="collapsed",
            width=320,
            **against.bound(),
        )
    parts.gloss(
        ["steps", "round"],
        (),
        f"**{text.markdown('#2–4')}** means that a policy's place is known to be from second to fourth. "
        "The intervals for all the differences hold at once. A policy leaves the race when another is shown "
        "to be better, so its interval stays wide. In a **paired** round the policies share their draws, "
        "so the luck that they have in common cancels in their difference.",
    )
