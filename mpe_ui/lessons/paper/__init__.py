"""The paper's numbered results, each with its statement, its experiment and any caveat."""

import streamlit as st

from mpe_ui import glossary
from mpe_ui.lessons.frame.beats import fresh_container
from mpe_ui.lessons.frame.parts import CustomPage
from mpe_ui.lessons.paper import with_episodes, with_simulator
from mpe_ui.lessons.paper.entry import show_entry

ENTRIES = (*with_simulator.ENTRIES, *with_episodes.ENTRIES)
_SETTING = r"""
Dann, Ghavamzadeh and Marinov, *Multiple-policy High-confidence Policy Evaluation*, AISTATS 2023, in our own
words. The caveats are our own derivations, not errata by the authors.

Throughout, there are $K$ target policies on an MDP with $H$ layers, $S$ states, one start state, and certain
rewards in $[0,1]$. Policy $k$ has the value $v_k$ and the occupancy $d_k(s,a)$. $\tilde O$ hides logarithms.
"""


def show() -> None:
    with fresh_container("essay", "paper"), st.container(key="paper"):
        st.markdown(glossary.glossed(_SETTING))
        # Definitions and results share one count. Algorithms and figures each have their own.
        for kinds in (("Definition", "Theorem", "Corollary", "Lemma"), "Algorithm", "Figure"):
            listed = (entry for entry in ENTRIES if entry.name.startswith(kinds))
            st.markdown(
                " · ".join(f"[{entry.name.replace(' ', '&nbsp;')}](#{entry.anchor})" for entry in listed)
            )
        for entry in ENTRIES:
            show_entry(entry)


LESSON = CustomPage(
    12,
    "The paper by its numbers",
    "Every definition, algorithm, lemma, theorem and figure, with its experiment and any caveat.",
    show,
)
