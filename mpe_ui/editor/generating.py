"""The menu that generates policies."""

from typing import get_args

import streamlit as st

from mpe_core import limits
from mpe_core.errors import quoted
from mpe_core.policies import Generate, Recipe
from mpe_core.scenario.document import Scenario
from mpe_ui import text
from mpe_ui.state import session

MENU = "generate-menu"
_MEANINGS = {
    "optimal": "The highest value that this MDP allows.",
    "worst": "The lowest value that this MDP allows.",
    "uniform": "Every action is equally likely, at every state.",
    "random": "One action at each state, picked at random.",
    "ε-greedy": "Follows {}, but with probability ε plays a random action.",
    "variations": "Copies of {}, each with other actions at some states.",
}


def show_generator(scenario: Scenario, picked: str | None) -> None:
    menu = st.popover("Generate…", key=MENU, on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=440):
        recipe = st.pills("Kind of policy", get_args(Recipe), default="optimal", required=True, key="recipe")
        st.caption(
            text.markdown(_MEANINGS[recipe].format("the picked policy" if picked is None else quoted(picked)))
        )
        free = limits.POLICIES - len(scenario.policies)
        if not free:
            st.info(f"A scenario holds at most {limits.POLICIES:,} policies.")
            return
        if recipe in ("random", "variations"):
            st.number_input("How many", 1, free, min(4, free), key="recipe-count")
        if recipe == "variations":
            st.slider(
                "Differing at this share of the states", 1, 100, 20, format="%d%%", key="recipe-percent"
            )
        if recipe == "ε-greedy":
            st.slider("ε", 0.0, 1.0, 0.1, key="recipe-epsilon")
        st.button("Generate", type="primary", on_click=_generate, args=(recipe, picked))


def _generate(recipe: Recipe, base: str | None) -> None:
    asked, before = st.session_state, len(session.current().policies)
    count = asked["recipe-count"] if recipe in ("random", "variations") else 1
    share = asked["recipe-epsilon"] if recipe == "ε-greedy" else asked.get("recipe-percent", 0) / 100
    session.submit(Generate(recipe, base, count, share))
    if added := list(session.current().policies)[before:]:
        session.focus().policy = added[0]
    asked[MENU] = False
