"""Which is best? The ranking, with what is and is not settled."""

from functools import partial

import streamlit as st

import mpe_core
from mpe_core.lab.ranking import Ranking
from mpe_core.methods.race import RANKING_METHODS
from mpe_ui import text
from mpe_ui.charts.results.ranking import differences_chart, pairing_chart, ranked_rows
from mpe_ui.charts.rows import ROWS
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext
from mpe_ui.compare.reproduce import Call
from mpe_ui.compare.sentences.ranking import ranking_verdict
from mpe_ui.server import scheduler
from mpe_ui.server.effort import ranking_seconds
from mpe_ui.shell.settings import Setting

_HOW = {
    "simulator": "With **shared** samples the policies play each round together, so the luck that they have "
    "in common cancels in their difference. ",
    "episodes": "With **shared** episodes each step serves every policy that would have taken it, and the "
    "policies' own intervals are compared. ",
}


def show(context: ViewContext) -> None:
    choices, drawing = context.choices, context.truth.drawing
    names = ("ranking", "ranking with nothing shared")
    shared, apart = map(partial(_ranking, context), names, RANKING_METHODS[choices.access])
    both = shared.seconds + apart.seconds <= scheduler.CAP
    context.command = "rank", dict(shared.call.keywords)
    context.plan(*(shared, apart)[: 1 + both])
    result, baseline = context.main(shared), context.extra(apart) if both else None

    rows = ranked_rows(result).tolist()
    page, against = parts.page_setting("ranking_rows", len(rows)), Setting("against", -1, [-1, *sorted(rows)])
    differences = differences_chart(result, page.value, None if against.value < 0 else against.value)
    parts.say(context, ranking_verdict(result))
    parts.side_by_side(differences, pairing_chart(result, baseline), share=0.62)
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
        [choices.unit, "round"],
        (),
        f"**{text.markdown('#2–4')}** means that a policy's place is known to be from second to fourth. "
        "The intervals for all the differences hold at once. Two policies are **too close to tell** if they "
        "are shown to be within the tolerance of each other. A comparison that is **not settled** may hide a "
        "wide gap: sampling stops once no policy can be more than the tolerance ahead of the chosen one.",
        _HOW[choices.access] + "With **separate** ones, each policy runs its own episodes.",
        parts.equal_note(drawing, ranked_rows(result)[page.value :][:ROWS]),
    )


def _ranking(context: ViewContext, name: str, method: str) -> Job[Ranking]:
    choices = context.choices
    keywords = {"accuracy": choices.tolerance, "delta": choices.delta, "method": method, "seed": choices.seed}
    call: Call[Ranking] = Call(mpe_core.rank, keywords | {"access": choices.access})
    predict = partial(ranking_seconds, context.truth, choices.tolerance, choices.delta, method)
    return Job(name, context.scenario, call, predict, len(context.scenario.policies) ** 2)
