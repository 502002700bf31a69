"""What the policies have in common, as the Policies page shows it while they change."""

import numpy as np
import streamlit as st

from mpe_core.lab.numerals import counted, numeral
from mpe_core.truth import Truth
from mpe_core.truth.overlap import overlap_with
from mpe_ui import text
from mpe_ui.charts import Figure, axis
from mpe_ui.charts.results.exact import round_cost_chart
from mpe_ui.charts.rows import shortened
from mpe_ui.glossary import glossed
from mpe_ui.shell.chart_view import show_chart

MOST_COMPARED = 10
CHART_HEIGHT = 290


def show_costs(truth: Truth) -> None:
    """D between its two bounds."""
    drawing, found, separate = truth.drawing, truth.disagreement, truth.independent_cost
    full = drawing.n_policies * drawing.horizon
    st.markdown(glossed("**Samples for one episode of every policy**"))
    costs = [
        (
            "Run separately, KH =" if np.isclose(separate, full) else "Run separately =",
            separate,
            f"K = {counted(drawing.n_policies, 'policy', 'policies')} "
            f"× H = {counted(drawing.horizon, 'layer')}"
            + ("." if np.isclose(separate, full) else f" is {full:,}, but some episodes end early."),
        ),
        (
            "Coupled, D =" if found.exact else "Coupled, D ≈",
            found.total,
            "The disagreement: policies at the same state and action share one sample."
            + ("" if found.exact else f" Estimated, ±{found.standard_error:.2g}."),
        ),
        (
            "Lower bound, Σmax =",
            truth.max_occupancy_sum,
            "Each action sampled just as often as the policy that plays it most needs it.",
        ),
    ]
    for label, cost, meaning in costs:
        with st.container(gap="xxsmall"):
            st.progress(min(cost / separate, 1.0), f"{label} **{numeral(cost, 5 if cost >= 1e4 else 4)}**")
            st.caption(glossed(meaning))


def show_charts(truth: Truth, picked: str | None) -> None:
    names = truth.drawing.policy_names
    by_layer, overlaps = st.columns(2, gap="large")
    with by_layer:
        title = "Where the policies part ways, a layer needs more samples."
        show_chart(round_cost_chart(truth, coloured=False).figure, title, key="by-layer", height=CHART_HEIGHT)
    with overlaps:
        figure = _overlaps(truth, names.index(picked) if picked in names else 0)
        title = "Overlap: the share of their visits that two policies have in common."
        show_chart(figure, title, key="overlaps", height=CHART_HEIGHT)
        if len(names) > MOST_COMPARED:
            st.caption(
                f"The picked policy and the {MOST_COMPARED - 1} that overlap it most, of {len(names):,}."
            )


def _overlaps(truth: Truth, picked: int) -> Figure:
    nearness = overlap_with(truth.occupancy, picked)
    nearness[picked] = np.inf
    shown = np.sort(np.argsort(-nearness, kind="stable")[:MOST_COMPARED])
    occupancy = truth.occupancy[:, shown]
    labels = [text.plotly(shortened(truth.drawing.policy_names[k], 18)) for k in shown]
    heat_map = {
        "type": "heatmap",
        "z": [overlap_with(occupancy, k) for k in range(len(shown))],
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, "#efedfc"], [1, "#948cf0"]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "texttemplate": "%{z:.0%}",
        "textfont": {"color": "#1a1a2e"},
        "text": [[f"{a} and {b}" for b in labels] for a in labels],
        "hovertemplate": "%{text}: %{z:.1%}<extra></extra>",
    }
    ticks = axis("") | {"tickvals": list(range(len(shown))), "ticktext": labels, "showgrid": False}
    layout = {"xaxis": ticks | {"tickangle": None}, "yaxis": ticks | {"autorange": "reversed"}}
    return {"data": [heat_map], "layout": layout}
