"""The map: where did each method spend its samples?"""

import numpy as np
import streamlit as st

from mpe_core.errors import quoted
from mpe_core.lab.numerals import numeral, percent
from mpe_core.lab.results import Comparison, Runs
from mpe_core.lab.spending import Bottleneck, bottleneck, played, share_settled
from mpe_ui import text
from mpe_ui.charts import Bar, Figure, bars
from mpe_ui.charts.rows import shortened
from mpe_ui.compare import controls, parts
from mpe_ui.compare.context import ViewContext
from mpe_ui.compare.sentences.verdict import verdict
from mpe_ui.graph.scene import Mark
from mpe_ui.palette import method_look
from mpe_ui.shell.chart_view import show_chart
from mpe_ui.shell.graph_view import show_graph
from mpe_ui.shell.settings import Setting, segments


def show(context: ViewContext) -> None:
    labels = {entry.key: entry.label for entry in context.request.entries()}
    mapped = Setting("mapped", next(iter(labels)), labels)
    with st.container(horizontal=True, vertical_alignment="center", key="view-controls"):
        controls.ask_goal()
        segments("Method on the map", mapped, labels)
    result = context.compare()
    runs, drawing, scarce = result.methods[mapped.value], context.truth.drawing, bottleneck(context.truth)
    parts.say(verdict(result))
    draws = _draws(result, scarce)
    with parts.pictures(draws):
        left, right = st.columns([0.62, 0.38], gap="medium")
        with left, st.container(key="map", gap=None):
            title = _map_title(runs)
            st.markdown(f"**{text.markdown(title)}**")
            state = drawing.state_names[drawing.pair_state[scarce.pair]] if scarce else None
            show_graph(
                context.scenario,
                key="sample-map",
                heat=runs.draws,
                shown=played(context.truth),
                colour=method_look(mapped.value).colour,
                marks=None if state is None else {state: Mark("", note="matters most")},
                height="var(--mpe-map-height)",
                label=title,
                focus=state,
            )
        with right:
            show_chart(draws, _draws_title(result, scarce), key="draws", height="stretch")
    walks = any(runs.entry.method.name.startswith("reach") for runs in result.methods.values())
    parts.gloss(
        ["steps", "round"] + ["D"] * (context.choices.access == "simulator"),
        result.request.entries(),
        "Circles are states and squares are actions. The more an action was drawn, the stronger its colour. "
        "Actions that no policy plays are left out. A draw with a **sure result** teaches nothing.",
        "The walks that reach makes to get to a state are not on the map." * walks,
    )


def _map_title(runs: Runs) -> str:
    title = f"Where {runs.entry.label} made its {numeral(runs.draws.sum())} draws."
    settled = share_settled(runs)
    return title + f" {percent(settled, 2)} had a sure result." * (settled > 0)


def _draws(result: Comparison, scarce: Bottleneck | None) -> Figure:
    rows = []
    for key, runs in result.methods.items():
        draws = float(runs.draws[scarce.pair] if scarce else runs.draws.sum())
        told = f"{runs.entry.label}: {numeral(draws)}"
        if scarce and runs.entry.method.name == "monte-carlo":
            sharers = np.count_nonzero(result.truth.occupancy[scarce.pair])
            told += f", split among {sharers:,}" * int(sharers > 1)
        rows.append(Bar(told, draws, method_look(key)))
    return bars(rows, "draws there" if scarce else "draws")


def _draws_title(result: Comparison, scarce: Bottleneck | None) -> str:
    if scarce is None:
        return "No draw can change a return here."
    drawing = result.truth.drawing
    state, action, policy = (
        quoted(shortened(name))
        for name in (
            drawing.state_names[drawing.pair_state[scarce.pair]],
            drawing.action_names[scarce.pair],
            drawing.policy_names[scarce.policy],
        )
    )
    who = (
        f"The hardest policy to estimate, {policy},"
        if drawing.n_policies > 1
        else f"The estimate for {policy}"
    )
    return f"{who} depends most on action {action} in state {state}."
