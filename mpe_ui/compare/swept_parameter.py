"""Choosing the number to sweep, and its range."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from mpe_core.examples import Parameter
from mpe_core.lab.curves import return_range
from mpe_core.lab.numerals import numeral
from mpe_core.lab.sweep import ExampleParameter, Probability, Reward, SweptParameter
from mpe_core.scenario.document import Outcome
from mpe_core.scenario.numbers import chance_value
from mpe_ui.charts.rows import shortened
from mpe_ui.compare import controls
from mpe_ui.compare.context import ViewContext
from mpe_ui.shell.settings import Setting
from mpe_ui.state import origin, session

# Beyond this many states, a layer is chosen first.
MOST_LISTED = 500
EVERY_STEP = Setting("sweep_every_step", True)
ARROWS: dict[str, type[Probability | Reward]] = {"probability": Probability, "reward": Reward}


def ask_what_to_sweep(context: ViewContext) -> tuple[SweptParameter, float, float]:
    """The swept parameter, and the two ends of its range."""
    found = origin.example_of(context.scenario)
    kinds = {p.name: f"Vary {p.name}: {p.meaning}" for p in found[0].parameters} if found else {}
    if any(len(outcomes) > 1 for *_, actions in context.scenario.states() for outcomes in actions.values()):
        kinds["probability"] = "Vary a probability"
    kinds["reward"] = "Vary a reward"
    kind = Setting("sweep", next(iter(kinds)), kinds)
    with st.container(horizontal=True, vertical_alignment="center", key="view-controls"):
        controls.ask_goal()
        st.selectbox(
            "What to vary", kinds, format_func=kinds.__getitem__, label_visibility="collapsed", **kind.bound()
        )
        swept = _ask_arrow(context, kind.value) if kind.value in ARROWS else ExampleParameter(kind.value)
        with st.container(horizontal=True, width="content"):
            return swept, *_ask_range(context, swept)


def _ask_arrow(context: ViewContext, kind: str) -> SweptParameter:
    scenario, drawing = context.scenario, context.truth.drawing
    fewest = 2 if kind == "probability" else 1
    states = {
        state: depth
        for depth, state, actions in scenario.states()
        if any(len(outcomes) >= fewest for outcomes in actions.values())
    }
    pair = _most_influential_pair(context, kind)
    usual_state = drawing.state_names[drawing.pair_state[pair]]
    if len(states) > MOST_LISTED:
        depths = sorted(set(states.values()))
        layer = Setting("sweep_layer", states.get(usual_state, depths[0]), depths)
        st.selectbox(
            "Layer",
            depths,
            format_func=lambda d: f"layer {d + 1}",
            label_visibility="collapsed",
            **layer.bound(),
        )
        states = {state: depth for state, depth in states.items() if depth == layer.value}
    state = Setting(
        f"sweep_{kind}_state", usual_state if usual_state in states else next(iter(states)), states
    )
    st.selectbox(
        "State", states, format_func="in state {}".format, label_visibility="collapsed", **state.bound()
    )

    arrows = [
        (action, index, outcome)
        for action, outcomes in scenario.actions_of(state.value).items()
        if len(outcomes) >= fewest
        for index, outcome in enumerate(outcomes)
    ]
    labels = [_arrow_label(action, outcome, kind) for action, _, outcome in arrows]
    if len(set(labels)) < len(labels):
        labels = [f"{label} #{n}" for n, label in enumerate(labels, 1)]
    own = [n for n, (action, *_) in enumerate(arrows) if action == drawing.action_names[pair]]
    usual = max(own, key=lambda n: abs(arrows[n][2].reward), default=0)
    arrow = Setting(f"sweep_{kind}_arrow", usual, range(len(arrows)))
    st.selectbox(
        "Outcome", arrow.among, format_func=labels.__getitem__, label_visibility="collapsed", **arrow.bound()
    )
    swept = ARROWS[kind](state.value, *arrows[arrow.value][:2])
    if len(swept.copies(scenario)) > 1:
        swept = replace(swept, every_step=st.toggle("Every step", **EVERY_STEP.bound()))
    return swept


def _most_influential_pair(context: ViewContext, kind: str) -> int:
    """Where a change is most likely to show: much played, and uncertain or well paid."""
    truth, drawing = context.truth, context.truth.drawing
    if kind == "probability":
        return int(np.argmax((truth.occupancy * np.sqrt(truth.pair_variance)).sum(axis=1)))
    paid = np.bincount(drawing.outcome_pair, truth.model.probability * np.abs(drawing.reward))
    return int(np.argmax(truth.occupancy.sum(axis=1) * paid))


def _arrow_label(action: str, outcome: Outcome, kind: str) -> str:
    now = chance_value(outcome.p) if kind == "probability" else outcome.reward
    target = "end" if outcome.to is None else shortened(outcome.to)
    return f"{numeral(now)}: action {shortened(action)} → {target}"


def _ask_range(context: ViewContext, swept: SweptParameter) -> tuple[float, float]:
    """The range is kept with the parameter that it is for, and another starts from its own."""
    parameter = swept.describe(context.scenario)
    kind = int if parameter.whole else float
    ends = [
        kind(end) for end in _usual_range(context, parameter, isinstance(swept, Reward) and swept.every_step)
    ]
    kept: Any = session.setting("sweep_range", [])
    match kept:
        case [str(name), int() | float() as first, int() | float() as last] if name == repr(swept):
            if all(parameter.least <= end <= parameter.greatest for end in (first, last)):
                ends = [kind(first), kind(last)]

    def keep() -> None:
        session.adjust(
            sweep_range=[repr(swept), st.session_state["sweep-from"], st.session_state["sweep-to"]]
        )

    for word, end in zip(("from", "to"), ends, strict=True):
        st.session_state[f"sweep-{word}"] = end
        st.number_input(
            word,
            kind(parameter.least),
            kind(parameter.greatest),
            format="%d" if parameter.whole else "%g",
            key=f"sweep-{word}",
            on_change=keep,
            width=150 if parameter.whole else 170,
        )
    return ends[0], ends[1]


def _usual_range(context: ViewContext, parameter: Parameter, every_step: bool) -> tuple[float, float]:
    now, least, greatest = parameter.default, parameter.least, parameter.greatest
    if parameter.name == "reward":
        reach = float(
            f"{min(return_range(context.truth), np.abs(context.truth.drawing.reward).max() or 1):.2g}"
        )
        # The reward's copies at earlier steps may be many times as large, and change in proportion.
        reach = abs(now) if now and every_step else reach
        return max(now - reach, least), min(now + reach, greatest)
    if not parameter.whole:
        return least, greatest
    if least < 1:
        return min(now, greatest - 8), min(now + 8, greatest)
    return max(now // 16, least), min(now * (4 if context.truth.size < 20_000 else 1), greatest)
