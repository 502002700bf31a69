"""What is unfinished: flags for the graph, and a list with remedies."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import msgspec
import streamlit as st

from mpe_core.scenario.checks import Problem, mdp_problems, problems
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.numbers import chance_value
from mpe_core.scenario.remedies import remedies
from mpe_ui import text
from mpe_ui.state import session

MOST_FLAGGED = 100
MOST_LISTED = 5
_BRIEF = {
    "start": "a second start",
    "no-outcomes": "no outcome yet",
    "chance": "bad probability",
    "unknown-target": "leads nowhere",
    "wrong-layer": "wrong layer",
    "unknown-action": "unknown action",
    "missing-choice": "choose here",
}


def first(found: Iterable[Problem]) -> list[Problem]:
    return list(islice(found, MOST_FLAGGED))


def of_scenario(scenario: Scenario, *, with_policies: bool) -> list[Problem]:
    """The first problems. The search is long in a large scenario, so it is redone only when that changes."""
    search = problems if with_policies else mdp_problems
    return session.kept("problems", (scenario.subject_digest, with_policies), lambda: first(search(scenario)))


def flag(scenario: Scenario, problem: Problem) -> dict[str, Any]:
    """`Problem` of web/editor/types.js."""
    offers = [{"label": r.label, "edit": msgspec.to_builtins(r.edit)} for r in remedies(scenario, problem)]
    words = {"brief": _brief(scenario, problem), "message": problem.message}
    return {**_address(problem), **words, "remedies": offers}


def show_problems(scenario: Scenario, found: Sequence[Problem], *, on_graph: bool) -> None:
    for number, problem in enumerate(found[:MOST_LISTED]):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f":red[:material/error:] {text.markdown(problem.message)}", width="content")
            # The keys name the problem, so that a late click never reaches the one that took its row.
            row = f"{number}-{hash(problem)}"
            for place, remedy in enumerate(remedies(scenario, problem)):
                label = text.markdown(remedy.label)
                st.button(label, f"remedy-{place}-{row}", on_click=session.submit, args=(remedy.edit,))
            if on_graph and problem.state in scenario.layer_of:
                st.button("Show me", f"show-{row}", on_click=_seek, args=(scenario, problem), type="tertiary")
    if (more := len(found) - MOST_LISTED) > 0:
        st.caption(f"And {'at least ' if len(found) == MOST_FLAGGED else ''}{more} more.")


def _seek(scenario: Scenario, problem: Problem) -> None:
    focus = session.focus()
    focus.policy = problem.policy or focus.policy
    focus.seek(scenario, **_address(problem))


def _address(problem: Problem) -> dict[str, Any]:
    """A policy's problem belongs to the state."""
    of_action = problem.action is not None and problem.policy is None
    return {"state": problem.state} | ({"action": problem.action} if of_action else {})


def _brief(scenario: Scenario, problem: Problem) -> str:
    if problem.kind != "sum" or problem.state is None:
        return _BRIEF.get(problem.kind, "")
    if problem.action is not None:
        chances = [outcome.p for outcome in scenario.actions_of(problem.state)[problem.action]]
    else:
        choice = scenario.policies[problem.policy or ""][problem.state]
        chances = [] if isinstance(choice, str) else list(choice.values())
    return f"sums to {sum(map(chance_value, chances)):.5g}"
