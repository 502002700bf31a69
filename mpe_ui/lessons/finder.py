"""The counterexample finder: choose a claim, and the lab tries to break it."""

import streamlit as st

from mpe_core.finder.claims import CLAIMS, Claim
from mpe_core.finder.search import BOUNDS
from mpe_ui.homework import parts
from mpe_ui.homework.findings import show_finding
from mpe_ui.homework.searching import TimedSearch
from mpe_ui.lessons.frame.parts import CustomPage
from mpe_ui.server import scheduler

SECONDS = (2, 5, 15, 30)


def show() -> None:
    parts.dress()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        claim = _claim()
        bounds = st.selectbox(
            "Size of the scenarios",
            BOUNDS,
            index=len(BOUNDS) - 1,
            format_func=lambda name: f"{BOUNDS[name].policies} policies, {BOUNDS[name].layers} layers",
            width=200,
            key="finder-bounds",
            persist_state="session",
        )
        seconds = st.selectbox(
            "Time", SECONDS, 1, "{} s".format, width=100, key="finder-time", persist_state="session"
        )
        seed = st.number_input("Seed", 0, 999_999, width=90, key="finder-seed", persist_state="session")
        pressed = st.button("Search", type="primary", icon=":material/search:")
    st.markdown(f"**{claim.statement}?** :small[{claim.condition.gloss}]")

    request = (claim.name, bounds, seed)
    if pressed:
        st.session_state["finder-search"] = request, TimedSearch(claim, BOUNDS[bounds], seed, seconds)
    asked, timed = st.session_state.get("finder-search", (None, None))
    # The result has a slot of its own, which is emptied while a search runs.
    stage, result = st.empty(), st.empty()
    if asked != request:
        st.session_state.pop("finder-search", None)
        stage.markdown(
            "True or false? Make your guess, then search. The lab draws small scenarios, keeps each "
            "change that strains the claim more, and shrinks the worst case to its core. Both sides are "
            "computed exactly, so luck plays no part in a verdict. Some of the claims are true."
        )
        return
    if timed.finding is None:
        with stage.container():
            _follow(timed)
        stage.empty()
    with result.container():
        show_finding(timed.finding, timed.tried)


def _claim() -> Claim:
    asked = st.query_params.get("claim", st.session_state.get("finder-last"))
    name = st.session_state["finder-claim"] = asked if asked in CLAIMS else next(iter(CLAIMS))
    st.session_state["finder-last"] = name
    st.selectbox(
        "Claim",
        CLAIMS,
        format_func=lambda name: CLAIMS[name].statement,
        key="finder-claim",
        on_change=lambda: st.query_params.update(claim=st.session_state["finder-claim"]),
    )
    return CLAIMS[name]


def _follow(timed: TimedSearch) -> None:
    bar = st.empty()
    bar.progress(0.0, "Searching…")
    st.button("Stop and show", on_click=timed.stop)
    scheduler.run(timed.explore, place=bar)
    key = "shrunk", timed.search.claim.name, timed.search.worst.mdp
    timed.finding = scheduler.computed(key, timed.shrink, place=bar)


LESSON = CustomPage(
    11, "Counterexample finder", "Choose a claim, and the lab searches for a scenario that breaks it.", show
)
