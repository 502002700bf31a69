"""What the finder found: the scenario, and the claim's two sides in it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from mpe_core.exercises.conditions import capitalised
from mpe_core.finder.claims import Claim
from mpe_core.finder.search import Candidate, Finding
from mpe_core.finder.shrink import size
from mpe_core.lab.numerals import counted, percent, times
from mpe_ui.charts import Bar, bars
from mpe_ui.homework import parts
from mpe_ui.palette import REFERENCE, policy_look
from mpe_ui.shell.chart_view import show_chart
from mpe_ui.state import session

SHRUNK, WORST = "Shrunk", "Worst found"


def described(candidate: Candidate) -> str:
    policies, layers, states, *_ = size(candidate.mdp)
    team = counted(policies, "policy", "policies")
    return f"{team}, {counted(layers, 'layer')} and {counted(states, 'state')}"


def show_finding(finding: Finding, tried: int) -> None:
    words, picture = st.columns((2, 3) if session.projector() else (1, 2), gap="medium")
    with words:
        st.markdown(_verdict(finding, counted(tried, "try", "tries")))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            candidate = _chosen(finding)
            settings = compare_settings(finding.claim, candidate)
            scenario = replace(finding.scenario(candidate), settings=settings)
            parts.open_button("Open in the editor", scenario, "finder-open", primary=True)
            if shows_in_compare(finding.claim, candidate):
                parts.open_button("See it in Compare", scenario, "finder-compare", page="compare")
            elif finding.shrunk:
                st.caption("The gap is exact, but so small that a run in Compare may not show it.")
        _show_sides(candidate)
        _show_moral(finding)
    with picture:
        parts.show_scenario(scenario, "finding")
        if candidate is finding.shrunk:
            st.caption(
                "Policies, layers, states, actions, arrows and rewards were taken away, and dice made fair, "
                f"for as long as the claim stayed broken by more than {percent(finding.margin - 1)}. "
                "No further step of that kind is possible."
            )


def shows_in_compare(claim: Claim, candidate: Candidate) -> bool:
    return candidate.ratio > (claim.margin if claim.methods else 1)


def compare_settings(claim: Claim, candidate: Candidate) -> dict[str, Any]:
    """The view of the Compare page that measures the claim's two sides, and the methods that it runs."""
    if not claim.methods:
        return {"compare_view": "accuracy", "methods_simulator": ["monte-carlo", "coupled", "pooled"]}
    if claim.condition.measure.endswith("-error"):
        view = {"compare_view": "repeat", "runs": 1_000, "budget_steps": 10_000}
    else:
        view = {"compare_view": "budget", "budget_steps": round(float(f"{candidate.sides.right:.2g}"))}
    return view | {"methods_simulator": list(claim.methods)}


def _verdict(finding: Finding, tries: str) -> str:
    if finding.shrunk:
        return (
            f"**The claim is false.** The worst of {tries} breaks it by {times(finding.worst.ratio)}. "
            f"Shrunk to {described(finding.shrunk)}, it breaks it by {times(finding.shrunk.ratio)}."
        )
    return (
        f"**Found no counterexample** in {tries}, which proves nothing. Here is the closest call. "
        "Search again to go on from here."
    )


def _chosen(finding: Finding) -> Candidate:
    if finding.shrunk is None:
        return finding.worst
    view = st.segmented_control(
        "Counterexample", (SHRUNK, WORST), default=SHRUNK, required=True, label_visibility="collapsed"
    )
    return finding.shrunk if view == SHRUNK else finding.worst


def _show_sides(candidate: Candidate) -> None:
    sides, condition = candidate.sides, candidate.sides.condition
    left, right = sides.numerals
    rows = [
        Bar(f"{capitalised(condition.measures[0].label)}: {left}", sides.left, policy_look(4)),
        Bar(f"{capitalised(condition.bound)}: {right}", sides.right, REFERENCE),
    ]
    if candidate.ratio > 1:
        title = f"That is {times(candidate.ratio)} what the claim allows."
    else:
        title = f"The claim holds here, {'exactly' if sides.level else 'with room to spare'}."
    show_chart(bars(rows, ""), title, key="claim-sides", height=190 if session.projector() else 150)


def _show_moral(finding: Finding) -> None:
    claim = finding.claim
    if finding.shrunk:
        st.markdown(f"**Why.** {claim.moral}")
        return
    with st.expander("Is the claim true?"):
        st.markdown(
            f"**Yes.** {claim.moral}"
            if claim.true
            else "**No.** Give the search larger scenarios or more time."
        )
