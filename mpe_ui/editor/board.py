"""The Policies page's component: the list of policies, beside the map, the graph or the grid."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import streamlit as st

from mpe_core.arrays import Floats
from mpe_core.errors import InputError
from mpe_core.lab.numerals import numeral
from mpe_core.scenario import checks
from mpe_core.scenario.checks import Problem
from mpe_core.scenario.document import Choice, Policy, Scenario
from mpe_core.scenario.edits.base import without
from mpe_core.scenario.edits.policies import unrolled_from
from mpe_core.truth import Truth, truth_of
from mpe_ui.editor.component import show_editor
from mpe_ui.editor.maps import arrow_field, fitting_map
from mpe_ui.editor.problems import MOST_FLAGGED
from mpe_ui.graph.scene import scene_of
from mpe_ui.palette import POLICY_COLOURS, policy_colour
from mpe_ui.state import session

GRID_ROWS, GRID_COLUMNS = 40, 12
# With more problems than this, no policy is evaluated.
MOST_SIFTED = 2_000


@dataclass(frozen=True)
class Checked:
    """A scenario's problems, and the truth about those of its policies that are finished."""

    problems: list[Problem]
    truth: Truth | None


def check(scenario: Scenario) -> Checked:
    with suppress(InputError):
        return Checked([], truth_of(scenario))
    found = list(islice(checks.problems(scenario), MOST_SIFTED))
    finished = without(scenario.policies, {problem.policy for problem in found})
    with suppress(InputError):
        return Checked(found, truth_of(replace(scenario, policies=finished)))
    return Checked(found, None)


def show_board(scenario: Scenario, checked: Checked, view: str) -> None:
    picked, truth = session.focus().picked(scenario), checked.truth
    policy = {} if picked is None else scenario.policies[picked]
    heat = None
    if truth and picked in truth.drawing.policy_names:
        heat = truth.occupancy[:, truth.drawing.policy_names.index(picked)]
    with st.container():
        drawn = fitting_map(scenario) if view == "Map" else None
    key = "arrows" if drawn else "grid" if view == "Grid" else "board"
    values = dict(zip(truth.drawing.policy_names, truth.values.tolist(), strict=True)) if truth else {}
    listed = [
        {
            "name": name,
            "colour": policy_colour(k),
            "value": numeral(values[name], 4) if name in values else "?",
        }
        for k, name in enumerate(scenario.policies)
    ]
    deciding = [state for _, state, actions in scenario.states() if len(actions) > 1]
    own = [problem for problem in checked.problems if problem.policy in (picked, None)]
    data: dict[str, Any] = {
        "policies": listed,
        "picked": picked,
        "colours": POLICY_COLOURS,
        "decides": bool(deciding),
        "unrolled": bool(deciding) and unrolled_from(deciding[-1]) is not None,
        "scene": _scene(scenario, policy, heat) if key == "board" else None,
        "grid": _grid(scenario, deciding, picked) if key == "grid" else None,
        "field": drawn and arrow_field(scenario, picked, heat),
    }
    show_editor("policies", key, own[:MOST_FLAGGED], **data)


def _scene(scenario: Scenario, policy: Policy, heat: Floats | None) -> dict[str, Any]:
    scene = scene_of(scenario, session.focus().window, heat)
    for state in scene["states"]:
        chances = dict(_played(policy.get(state["name"])))
        for action in state["actions"]:
            if action["name"] in chances:
                action["chance"] = chances[action["name"]]
    return scene


def _grid(scenario: Scenario, deciding: list[str], picked: str | None) -> dict[str, Any]:
    """Some states, by the policies around the picked one."""
    names = list(scenario.policies)
    first = 0 if picked is None else names.index(picked) // GRID_COLUMNS * GRID_COLUMNS
    shown = names[first : first + GRID_COLUMNS]
    rows = [
        {
            "name": state,
            "actions": list(scenario.actions_of(state)),
            "cells": [_played(scenario.policies[name].get(state)) for name in shown],
        }
        for state in _page_of(deciding, len(names))
    ]
    return {"policies": shown, "rows": rows}


def _page_of(states: Sequence[str], policies: int) -> Sequence[str]:
    def label(first: int) -> str:
        return f"States {first + 1:,} to {min(first + GRID_ROWS, len(states)):,}, from {states[first][:30]}"

    first = 0
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(states) > GRID_ROWS:
            starts = range(0, len(states), GRID_ROWS)
            first = st.selectbox("States", starts, format_func=label, label_visibility="collapsed", width=320)
        if policies > GRID_COLUMNS:
            st.caption(f"The grid shows {GRID_COLUMNS} policies at a time. Pick another to move there.")
    return states[first : first + GRID_ROWS]


def _played(choice: Choice | None) -> list[tuple[str, str]]:
    if choice is None:
        return []
    if isinstance(choice, str):
        return [(choice, "1")]
    return [(action, str(choice[action])) for action in checks.played(choice)]
