"""The exercise pages without a browser: every exercise, and the lecturer's form."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from mpe_core import Scenario, load
from mpe_core.exercises.assignment import Assignment, Item
from mpe_core.exercises.conditions import NO_SHORTCUTS, Condition
from mpe_core.exercises.question import NumberGoal, Question, attach, question_of
from mpe_core.exercises.sheet import SHEET
from mpe_core.exercises.tasks import sheet_task
from mpe_ui import text
from mpe_ui.homework.parts import lecturers_text
from mpe_ui.homework.progress import PRACTICE, Progress
from mpe_ui.lessons import lessons
from tests.reference.pages import page_with, press, ran

FROZEN = Path(__file__).parents[1] / "frozen"
LOTTERY = load("lottery")


def opened(scenario, **query):
    return page_with(scenario, "lessons", {"lesson": "exercises", **query})


def stored(app):
    return question_of(app.session_state["history"].scenario)


def test_every_exercise_opens_and_names_a_lesson():
    app = opened(LOTTERY)
    for name, exercise in SHEET.items():
        assert exercise.lesson in lessons()
        app.query_params.update(exercise=name, variant="9" * 5_000)
        assert exercise.title in ran(app).selectbox(key="exercise-chosen").value


def test_an_unknown_exercise_gets_a_suggestion():
    assert "“disagreement”" in opened(LOTTERY, exercise="disagree").warning[0].value


def turned_to(app, scenario):
    app.session_state["history"].open(scenario)
    return ran(app)


def reloaded(app, **query):
    """A new session, with what the browser would hold."""
    scenario, values = app.session_state["history"].scenario, dict(app.session_state["stored-values"])
    return page_with(scenario, "lessons", {"lesson": "exercises", **query}, **{"stored-values": values})


def test_a_worked_answer_neither_replaces_an_attempt_nor_counts_as_one():
    task, progress = sheet_task("four-policies"), Progress(PRACTICE)
    app = turned_to(opened(LOTTERY, exercise=task.name), progress.attempt(task, load("strangers")))
    for title in (task.solution.title, "Mine"):
        app = reloaded(turned_to(app, replace(task.solution, title=title)), exercise=task.name)
        assert "0 of 17" in app.selectbox(key="exercise-chosen").label
        assert not app.success
        assert "Use the open scenario" not in [button.label for button in app.button]
        assert "room 1" in app.session_state["stored-values"]["answer/sheet/four-policies"]


def test_a_drawing_of_one_s_own_earns_a_tick_whatever_its_title():
    task = sheet_task("four-policies")
    own = Scenario(task.solution.layers, task.solution.policies, task.solution.title)
    app = reloaded(press(opened(own, exercise=task.name), "Use the open scenario"), exercise=task.name)
    assert "1 of 17" in app.selectbox(key="exercise-chosen").label
    assert app.success[0].value == "Goal met."


def test_a_question_that_is_half_written_survives_a_reload():
    app = opened(LOTTERY, exercise="set-your-own").text_area(key="own-text").set_value("Why is").run()
    assert reloaded(app, exercise="set-your-own").text_area(key="own-text").value == "Why is"


def test_a_handed_out_number_is_not_given_away():
    for answer, labels in (("", []), ("Add them up.", ["Worked answer"])):
        scenario = attach(LOTTERY, Question("D?", NumberGoal("disagreement"), answer=answer))
        assert [part.label for part in opened(scenario).expander] == labels


@pytest.mark.parametrize("on", [False, True])
def test_hints_slips_and_worked_answers_are_on_or_off(on):
    assignment = Assignment("Week 9", (Item("disagreement", 1),), hints=on, worked_answers=on)
    values = {"homework/assignment": assignment.to_json(), "homework/student": '"Ada"'}
    app = page_with(
        LOTTERY, "lessons", {"lesson": "exercises", "exercise": "homework"}, **{"stored-values": values}
    )
    app.text_input[0].set_value("9").run()
    assert [part.label for part in app.expander] == ["Hint 1", "Hint 2", "Worked answer"] * on
    assert app.warning[0].value == ("That is K × H, the cost with no sharing." if on else "Not yet.")


def test_an_old_file_restores_work_and_leaves_later_answers():
    app = opened(LOTTERY)
    for typed in ("4.4", "7"):
        app.session_state["opened-homework"] = (FROZEN / "submission-1.json").read_bytes()
        ran(app).query_params["question"] = "value"
        assert ran(app).text_input[0].value == ("5.56" if typed == "4.4" else "4.4")
        app.text_input[0].set_value(typed).run()


def test_the_frozen_progress_still_opens():
    values = json.loads((FROZEN / "progress-1.json").read_bytes())
    app = page_with(
        LOTTERY, "lessons", {"lesson": "exercises", "exercise": "rounds"}, **{"stored-values": values}
    )
    assert (app.text_input[0].value, app.number_input[0].value) == ("721", 41)
    assert "1 of 17" in app.selectbox(key="exercise-chosen").label
    assert reloaded(app, exercise="out-of-step").success[0].value == "Goal met."
    assert reloaded(app, exercise="homework").text_input[0].value == "5.56"
    assert reloaded(app, exercise="set-homework").text_input[0].value == "Week 9"


@pytest.mark.parametrize(
    ("typed", "formulas"),
    [
        (r"Is $D \le 2$ or $$x_1$$?", [r"D \le 2", r"\displaystyle x_1"]),
        ("Win $5 or $10.", []),
        (r"Pay \$x\$, or $ y $", []),
        ("$a\n\n![b](c)$", []),
    ],
)
def test_only_formulas_are_formulas(typed, formulas):
    assert re.findall(r"(?<!\\)\$(.*?)\$", lecturers_text(typed, formulas=True)) == formulas
    assert lecturers_text(typed, formulas=False) == text.markdown(typed)


def test_the_form_attaches_what_it_shows_and_hides_a_stale_link(monkeypatch):
    monkeypatch.setenv("MPE_LAB_PUBLIC_URL", "https://lab.example.edu")
    app = opened(replace(LOTTERY, exercise={"due": 3}), exercise="set-your-own")
    assert "Write the question" in press(app, "Attach and make the link").warning[-1].value
    app.text_area(key="own-text").set_value("Why?")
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


ODD_QUESTIONS = [
    {"question": 7, "goal": []},
    {"question": "?", "goal": {"kind": "number", "measure": "value:nobody"}},
    {
        "goal": {
            "kind": "construction",
            "conditions": [{"measure": "value:nobody", "is": "<", "number": 1e100}] * 12,
        }
    },
]


@pytest.mark.parametrize("view", ["handed-out", "set-your-own"])
def test_odd_questions_and_empty_drawings_get_a_message(view):
    app = opened(Scenario((), exercise=SHEET["four-policies"].start.exercise), exercise=view)
    assert "needs a start state" in app.warning[0].value
    for exercise in ODD_QUESTIONS:
        assert turned_to(app, replace(LOTTERY, exercise=exercise)).warning
