"""A student's answers, to the sheet and to homework alike. They are kept in the browser.

Each answer is a stored value of its own, so two tabs never overwrite each other's. The names and shapes of
these values are a stored format.
"""

import time
from dataclasses import dataclass, replace

import streamlit as st

from mpe_core.exercises.marking import Key, check_construction
from mpe_core.exercises.question import ATTEMPT, ConstructionGoal, Question, attach, question_of
from mpe_core.exercises.tasks import Answer, Task
from mpe_core.scenario.document import Scenario
from mpe_ui.state import session, stored

PRACTICE = "sheet"


@dataclass(frozen=True)
class Progress:
    """The answers to one set of tasks: `PRACTICE`, or one student's copy of an assignment."""

    name: str
    variant: int = 0

    def key(self, task: Task) -> str:
        """A number belongs to its variant. A drawing is the same task in all of them."""
        return f"{self.name}/{task.name}" + f"/{self.variant}" * isinstance(task.check, Key)

    def answer(self, task: Task) -> Answer:
        return _kept(self.key(task))[1]

    def keep(self, task: Task, answer: Answer, when: float | None = None) -> bool:
        """Keep an answer, unless it dates from `when` and the one here is later. Says whether it did."""
        changed, before = _kept(self.key(task))
        if when is not None and when < changed:
            return answer == before
        mark = task.mark(answer)
        _keep(self.key(task), answer, bool(mark and mark.right), when)
        return True

    def ever_solved(self, name: str) -> bool:
        """Whether a task was once answered rightly, in any variant."""
        return bool(stored.get(f"solved/{self.name}/{name}", bool))

    def attempt(self, task: Task, drawing: Scenario) -> Scenario:
        """The drawing with the task's question on it. While it is open, each edit of it is kept."""
        assert isinstance(task.check, ConstructionGoal)
        asked = attach(
            drawing, Question(task.text, task.check, formulas=bool(task.own and task.own.formulas))
        )
        return replace(asked, exercise={**asked.exercise, ATTEMPT: self.key(task)})


def attempt_at(scenario: Scenario) -> tuple[str, str] | None:
    """The set of tasks and the task that a scenario answers."""
    name, slash, task = str(scenario.exercise.get(ATTEMPT)).partition("/")
    return (name, task) if slash else None


def follow_edits() -> bool:
    """Keep the open scenario if it is an attempt and has just changed. Returns whether it was kept.

    What is open when a session starts may be older than the kept answer, so it waits for its first edit.
    """
    scenario = session.current()
    at, question = attempt_at(scenario), question_of(scenario)
    now = at and (at, scenario.subject_digest, scenario.view)
    changed = st.session_state.setdefault("attempt-seen", now) != now
    goal = question and question.goal
    if at and changed and isinstance(goal, ConstructionGoal):
        _keep("/".join(at), Answer.drawn(scenario), check_construction(scenario, goal).met)
    st.session_state["attempt-seen"] = now
    return bool(at and changed)


def _kept(key: str) -> tuple[float, Answer]:
    return stored.get(f"answer/{key}", tuple[float, Answer]) or (0, Answer())


def _keep(key: str, answer: Answer, right: bool, when: float | None = None) -> None:
    if answer != _kept(key)[1]:
        stored.put(f"answer/{key}", (when or time.time(), answer))
    if right:
        stored.put("/".join(["solved", *key.split("/")[:2]]), True)
