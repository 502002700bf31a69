"""The counterexample finder: choose a claim, and the lab tries to break it."""

import streamlit as st

from mpe_core.finder.claims import CLAIMS, Claim
from mpe_core.finder.search import ROOMS
from mpe_core.lab.numerals import counted, percent
from mpe_ui.homework import parts
from mpe_ui.homework.findings import described, show_finding
from mpe_ui.homework.hunt import Hunt
from mpe_ui.lessons.frame.parts import Workshop

SECONDS = (2, 5, 15, 30)


def show() -> None:
    parts.dress()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        claim = _claim()
        room = st.selectbox(
            "SearchBounds to search",
            ROOMS,
            index=len(ROOMS) - 1,
            format_func=lambda name: f"{ROOMS[name].policies} policies, {ROOMS[name].layers} layers",
            width=200,
            key="finder-room",
            persist_state="session",
        )
        seconds = st.selectbox(
            "Time", SECONDS, 1, "{} s".format, width=100, key="finder-time", persist_state="session"
        )
        seed = st.number_input("Seed", 0, 999_999, width=90, key="finder-seed", persist_state="session")
        pressed = st.button("Search", type="primary", icon=":material/search:")
    st.markdown(f"**{claim.statement}?** :small[{claim.condition.gloss}]")

    request = (claim.name, room, seed)
    if pressed:
        st.session_state["hunt"] = request, Hunt(claim, ROOMS[room], seed, seconds)
    asked, hunt = st.session_state.get("hunt", (None, None))
    # The result has a slot of its own, which is emptied while a search runs.
    stage, result = st.empty(), st.empty()
    if asked != request:
        st.session_state.pop("hunt", None)
        stage.markdown(
            "True or false? Make your guess, then search. The lab draws small scenarios, keeps each "
            "change that strains the claim more, and shrinks the worst case to its core. Both sides are "
            "computed exactly, so luck plays no part in a verdict. Some of the claims are true."
        )
        return
    if hunt.finding is None:
        with stage.container():
            _follow(hunt)
        stage.empty()
    with result.container():
        show_finding(hunt.finding, hunt.tried)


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


def _follow(hunt: Hunt) -> None:
    """Each update of the bar lets Streamlit end this run for a newer one."""
    bar = st.progress(0.0, "Searching…")
    st.button("Stop and show", on_click=hunt.stop_searching)
    while hunt.finding is None:
        if hunt.shrinking and hunt.shrinking.latest.shrunk:
            bar.progress(1.0, f"Shrinking: {described(hunt.shrinking.latest.shrunk)} so far.")
        else:
            strain = percent(hunt.search.worst.ratio)
            tried = counted(hunt.search.tried, "try", "tries")
            bar.progress(
                hunt.share_done, f"Searching: {tried}. The worst reaches {strain} of what the claim allows."
            )
        hunt.advance()


LESSON = Workshop(
    11, "Counterexample finder", "Choose a claim, and the lab searches for a scenario that breaks it.", show
)
