"""Choose the policies to evaluate, and see what they have in common."""

import streamlit as st

from mpe_ui import frame
from mpe_ui.editor import live, maps, problems
from mpe_ui.editor.board import check, show_board
from mpe_ui.editor.generating import show_generator
from mpe_ui.glossary import glossed
from mpe_ui.server import navigation
from mpe_ui.state import session

frame.begin()
scenario = session.current()
checked = check(scenario)
picked = session.focus().picked(scenario)

with st.container(horizontal=True, vertical_alignment="center"):
    st.header("Choose the policies", width="content")
    view = maps.ask_view(scenario, ["Graph", "Grid"])
    show_generator(scenario, picked)
    st.space("stretch")
    st.page_link(navigation.script("rollouts"), label="Watch them run", icon=":material/play_arrow:")
    st.page_link(navigation.script("compare"), label="Compare estimators", icon=":material/arrow_forward:")

board, costs = st.columns([4, 1], gap="medium")
with board:
    show_board(scenario, checked, view)
    if view != "Grid":
        st.caption(
            glossed("Colour shows occupancy: the stronger, the likelier the picked policy is to pass there.")
        )
    with st.container():
        problems.show_problems(scenario, problems.first(checked.problems), on_graph=view == "Graph")

if checked.truth is not None:
    with costs:
        live.show_costs(checked.truth)
        if checked.problems:
            st.caption("Unfinished policies are left out.")
    live.show_charts(checked.truth, picked)
elif any(problem.policy is None and problem.kind != "no-policy" for problem in checked.problems):
    with costs:
        st.caption("Values appear once the drawing is finished.")
        navigation.repair_link(scenario)
