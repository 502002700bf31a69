"""The idea in one screen, the gallery, and ways to bring your own MDP."""

import streamlit as st

from mpe_core.scenario.edits import blank
from mpe_core.truth import truth_of
from mpe_ui import frame
from mpe_ui.glossary import glossed
from mpe_ui.rollouts.player import show_player
from mpe_ui.server import components, navigation
from mpe_ui.shell import opening
from mpe_ui.start import gallery
from mpe_ui.start.importing import show_importer
from mpe_ui.state import session

frame.begin()
if opening.used("start"):
    st.switch_page(navigation.script("rollouts"))
components.add_styles("shell/start.css")

story = frame.first_example()
truth = truth_of(story)

words, picture = st.columns([4, 7], gap="large", vertical_alignment="center")
with words, st.container(key="idea"):
    st.caption("MPE Lab · multiple-policy evaluation")
    st.title("Test many policies on the same samples")
    st.markdown(
        glossed(
            f"A shop wants to know how well each of {len(story.policies)} recommenders sells. Trying each on "
            f"a visitor of its own takes **{truth.independent_cost:.3g} samples**, one for every step. "
            "But they mostly act alike, and wherever they do, one sample serves them all. "
            f"Sharing takes **{truth.disagreement.total:.3g}** on average, and each estimate is just as good."
        )
    )
    with st.container(horizontal=True):
        if st.button("Take the lessons", type="primary"):
            st.switch_page(navigation.script("lessons"))
        if st.button("Draw your own"):
            session.open_scenario(blank())
            st.switch_page(navigation.script("draw"))
    st.markdown("Have an MDP already? [Import it.](#import-an-mdp)")
with picture:
    show_player(story, key="story", form="compact")

st.header("Examples")
gallery.show()

st.header("Open a scenario")
recent, given = st.columns(2, gap="large")
with recent:
    st.markdown("**Recent in this browser**")
    opening.recent_list("start")
with given:
    opening.file_picker("start")
    opening.link_field("start")

st.header("Import an MDP")
show_importer()

st.caption(
    "The methods and the four figures follow Dann, Ghavamzadeh and Marinov, *Multiple-policy High-confidence "
    "Policy Evaluation*, AISTATS 2023. Your work is kept in this browser, and the server stores none of it."
)
