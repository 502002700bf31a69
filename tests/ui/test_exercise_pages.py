"""The exercise pages without a browser: every exercise, and the lecturer's form."""

from dataclasses import replace

import pytest

from mpe_core import Scenario, load
from mpe_core.exercises.assignment import assignment_of, attach
from mpe_core.exercises.conditions import NO_SHORTCUTS, Condition
from mpe_core.exercises.sheet import SHEET
from mpe_ui.lessons import lessons
from tests.reference.pages import page_with, press, ran

LOTTERY = load("lottery")


def opened(scenario, **query):
    return page_with(scenario, "lessons", {"lesson": "exercises", **query})


def stored(app):
    return assignment_of(app.session_state["history"].scenario)


def test_every_exercise_opens_and_names_a_lesson():
    app = opened(LOTTERY)
    for name, exercise in SHEET.items():
        assert exercise.lesson in lessons()
        app.query_params.update(exercise=name, variant="9" * 5_000)
        assert exercise.title in ran(app).selectbox(key="exercise-chosen").value


def test_an_unknown_exercise_gets_a_suggestion():
    assert "“disagreement”" in opened(LOTTERY, exercise="disagree").warning[0].value


def test_the_worked_answer_earns_no_tick_and_a_drawing_of_one_s_own_does():
    exercise = SHEET["four-policies"]
    assert not opened(exercise.solution).session_state["exercises-solved"]
    own = attach(load("near-twins:rare=0.3"), exercise.assignment)
    assert opened(own).session_state["exercises-solved"] == {"four-policies"}


def test_the_form_attaches_what_it_shows_and_hides_a_stale_link(monkeypatch):
    monkeypatch.setenv("MPE_LAB_PUBLIC_URL", "https://lab.example.edu")
    app = opened(replace(LOTTERY, exercise={"due": 3}), exercise="set-your-own")
    assert "Write the question" in press(app, "Attach and make the link").warning[-1].value
    app.text_area(key="own-question").set_value("Why?")
    press(app, "Add a condition").text_input(key="own-number-0").set_value("7/2")
    app.radio(key="own-free").set_value("the policies")
    goal = stored(press(ran(app), "Attach and make the link")).goal
    assert goal.conditions == (
        Condition("disagreement", "<", 3.5),
        Condition("distinct-policies", ">=", 2),
        *NO_SHORTCUTS,
    )
    assert list(goal.locked) == ["mdp"]
    assert app.session_state["history"].scenario.exercise["due"] == 3
    assert "exercise=handed-out#s=1." in app.code[0].value
    app.text_input(key="own-number-0").set_value("x")
    assert not ran(app).code
    assert "Condition 1" in app.warning[0].value
    assert stored(press(app, "Take the question off")) is None


@pytest.mark.parametrize(
    "exercise",
    [
        {"question": 7, "goal": []},
        {"question": "?", "goal": {"kind": "number", "measure": "value:nobody"}},
        {
            "goal": {
                "kind": "construction",
                "conditions": [{"measure": "value:nobody", "is": "<", "number": 1e100}] * 12,
            }
        },
    ],
)
@pytest.mark.parametrize("view", ["handed-out", "set-your-own"])
def test_odd_assignments_get_a_message(exercise, view):
    assert opened(replace(LOTTERY, exercise=exercise), exercise=view).warning


@pytest.mark.parametrize("view", ["handed-out", "set-your-own", "four-policies"])
def test_an_empty_drawing_is_told_what_it_lacks(view):
    empty = Scenario((), exercise=SHEET["four-policies"].start.exercise)
    assert "needs a start state" in opened(empty, exercise=view).warning[0].value
