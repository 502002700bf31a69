"""How far a visitor has come with the sheet. It lasts as long as the session."""

import streamlit as st

from mpe_core.exercises.assignment import ConstructionGoal, assignment_of
from mpe_core.exercises.marking import Report, check_construction
from mpe_core.exercises.sheet import construction_for
from mpe_core.scenario.document import Scenario


def solved() -> set[str]:
    return st.session_state.setdefault("exercises-solved", set())


def attempts() -> dict[str, Scenario]:
    """The latest drawing for each construction, so that turning to another exercise loses nothing."""
    return st.session_state.setdefault("exercises-attempts", {})


def check_and_note(scenario: Scenario, goal: ConstructionGoal) -> Report:
    report = check_construction(scenario, goal)
    exercise = construction_for(assignment_of(scenario))
    # The worked answer is known by its title, since a student may come to the very same drawing.
    if exercise and scenario.title != exercise.solution.title:
        attempts()[exercise.name] = scenario
        if report.met:
            solved().add(exercise.name)
    return report
