"""Watch the policies share samples, with a simulator or with episodes only."""

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.truth import truth_of
from mpe_ui import frame, text
from mpe_ui.rollouts import episodes, player
from mpe_ui.server import components, navigation
from mpe_ui.shell.settings import SEED, SEEDS, Setting, ask_access, segments
from mpe_ui.state import session

PARTS = {"search": "1. Find the states", "rounds": "2. Run the rounds"}
PART = Setting("reach_part", "search", PARTS)


def link_to_compare() -> None:
    label = "Compare the methods on this scenario"
    st.page_link(navigation.script("compare"), label=label, icon=":material/arrow_forward:")


frame.begin()
scenario = session.finished()
components.add_styles("player/rollouts.css")

row = st.container(horizontal=True, vertical_alignment="center")
left = row.container(horizontal=True, vertical_alignment="center", key="rollout-choices")
right = row.container(horizontal=True, width="content", vertical_alignment="center", key="rollout-seed")
seed = right.number_input("Seed", *SEEDS, width=200, **SEED.bound())
try:
    with left:
        run = None
        if ask_access() == "episodes":
            segments("Part of the method", PART, PARTS)
            run = episodes.ask_run(truth_of(scenario), seed)
        elif scenario.description and not session.projector():
            st.caption(text.markdown(" ".join(scenario.description[:300].split())), width="stretch")
    recording = run.recording if run else player.recorded(scenario, seed)
except InputError as error:
    st.warning(f"{text.markdown(str(error))} Compare and `mpe-lab compare` take larger scenarios.")
    link_to_compare()
    st.stop()

marks = episodes.outside_marks(run) if run else {}
if run and PART.value == "search":
    episodes.show_search(scenario, run)
else:
    player.show_player(scenario, key="rollouts", recording=recording, marks=marks)
    if run:
        episodes.show_bill(run)
    if not session.projector():
        player.show_key(recording)
with right:
    player.offer_file(scenario, recording, marks)
if not session.projector():
    link_to_compare()
