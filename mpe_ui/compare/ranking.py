"""Which is best? The ranking, with what is and is not settled."""

from functools import partial

import streamlit as st

import mpe_core
from mpe_core.lab.ranking import Ranking
from mpe_core.methods.race import ROUNDS
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui import text
from mpe_ui.charts.results.ranking import differences_chart, pairing_chart, ranked_rows
from mpe_ui.compare import parts
from mpe_ui.compare.context import Job, ViewContext
from mpe_ui.compare.reproduce import Call
from mpe_ui.compare.sentences.ranking import ranking_verdict
from mpe_ui.server import scheduler
from mpe_ui.server.effort import ranking_seconds
from mpe_ui.shell.settings import Setting


def ranking_job(
    scenario: Scenario, accuracy: float, method: str = "coupled", delta: float = 0.05, seed: int = 0
) -> Job[Ranking]:
    call = Call(mpe_core.rank, {"accuracy": accuracy, "delta": delta, "method": method, "seed": seed})
    name = "ranking" if method == "coupled" else "ranking without pairing"
    predict = partial(ranking_seconds, truth_of(scenario), accuracy, delta)
    return Job(name, scenario, call, predict, len(scenario.policies) ** 2)


def show(context: ViewContext) -> None:
    choices, drawing = context.choices, context.truth.drawing
    paired, apart = (
        ranking_job(context.scenario, choices.tolerance, key, choices.delta, choices.seed) for key in ROUNDS
    )
    both = paired.seconds + apart.seconds <= scheduler.CAP
    context.command = "rank", dict(paired.call.keywords)
    context.plan(*(paired, apart)[: 1 + both])
    result, baseline = context.main(paired), context.extra(apart) if both else None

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
        ["steps", "round"],
        (),
        f"**{text.markdown('#2–4')}** means that a policy's place is known to be from second to fourth. "
        "The intervals for all the differences hold at once. A policy leaves the race when another is shown "
        "to be better, so its interval stays wide. In a **paired** round the policies share their samples, "
        "so the luck that they have in common cancels in their difference.",
    )
