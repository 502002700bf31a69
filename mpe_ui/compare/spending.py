"""The map: where did each method spend its samples?"""

import streamlit as st

from mpe_core.lab.numerals import numeral, percent
from mpe_core.lab.results import Runs
from mpe_core.lab.spending import bottleneck, share_sure
from mpe_ui import text
from mpe_ui.charts.results.spending import bottleneck_chart
from mpe_ui.compare import controls, parts
from mpe_ui.compare.context import NotReadyError, ViewContext
from mpe_ui.compare.sentences.verdict import verdict
from mpe_ui.graph.scene import Mark
from mpe_ui.palette import method_look
from mpe_ui.shell.graph_view import show_graph
from mpe_ui.shell.settings import Setting, segments


def show(context: ViewContext) -> None:
    entries = context.request.entries()
    labels = {entry.key: entry.label for entry in entries}
    mapped = Setting("mapped", next(iter(labels)), labels)
    with st.container(horizontal=True, vertical_alignment="center", key="view-controls"):
        controls.ask_goal()
        segments("Method on the map", mapped, labels)
    result = context.compare()
    if mapped.value not in result.methods:
        raise NotReadyError
    runs, drawing, crucial = result.methods[mapped.value], context.truth.drawing, bottleneck(context.truth)
    chart, title = bottleneck_chart(result, crucial), _map_title(runs)
    state = drawing.state_names[drawing.pair_state[crucial.pair]] if crucial else None
    parts.say(context, verdict(result))
    with parts.pictures(chart):
        left, right = st.columns([0.62, 0.38], gap="medium")
        with left, st.container(key="map", gap=None):
            st.markdown(f"**{text.markdown(title)}**")
            show_graph(
                context.scenario,
                key="sample-map",
                heat=runs.draws,
                shown=context.truth.played,
                colour=method_look(mapped.value).colour,
                marks=None if state is None else {state: Mark("", note="matters most")},
                height="var(--mpe-map-height)",
                label=title,
                focus=state,
            )
        with right:
            parts.show(chart)
    parts.gloss(
        ["steps", "round"] + ["D"] * (context.choices.access == "simulator"),
        entries,
        "Circles are states and squares are actions. A stronger colour means more samples. "
        "Actions that no policy plays are left out. A sample with a **sure result** teaches nothing. "
        "A method that shares nothing splits an action's samples among the policies that play it. "
        "The **hardest** policy has the greatest error when samples fall as the policies' own episodes do.",
        "Where a method walks to a state only to take one sample there, the walk is not on the map."
        * any(entry.method.price is None for entry in entries),
    )


def _map_title(runs: Runs) -> str:
    title = f"Where {runs.entry.label} took its {numeral(runs.draws.sum())} samples."
    sure = share_sure(runs)
    return title + f" {percent(sure, 2)} had a sure result." * (sure > 0)
