"""A question as one student gets it, the student's answer, and the mark that the answer earns.

The pages and the grader both mark with `Task.mark`, so a student sees the verdict that the lecturer gets.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Any

import msgspec

from mpe_core.errors import InputError, did_you_mean, located, quoted
from mpe_core.exercises.assignment import Assignment, Item, read_file
from mpe_core.exercises.calculations import Calculation
from mpe_core.exercises.marking import Key, Mark, check_construction, key_of
from mpe_core.exercises.question import MOST_CHARACTERS, ConstructionGoal, NumberGoal, Question, detach
from mpe_core.exercises.sheet import SHEET
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.reader import parse

MOST_TRIES = 20
VARIANTS = 1_000_000

Typed = Annotated[str, msgspec.Meta(max_length=MOST_CHARACTERS)]


class Answer(msgspec.Struct, frozen=True, dict=True, omit_defaults=True):
    """What was typed, with the try that counts last, or a drawing as a scenario file. It holds no mark."""

    tries: Annotated[tuple[Typed, ...], msgspec.Meta(max_length=MOST_TRIES)] = ()
    drawing: dict[str, Any] | None = None

    @classmethod
    def drawn(cls, scenario: Scenario) -> "Answer":
        return cls(drawing=msgspec.json.decode(detach(scenario).to_json()))

    @property
    def typed(self) -> str:
        return self.tries[-1] if self.tries else ""

    @cached_property
    def scenario(self) -> Scenario:
        return parse(msgspec.json.encode(self.drawing))

    def retyped(self, typed: str) -> "Answer":
        return Answer((*self.tries, typed)[-MOST_TRIES:])


@dataclass(frozen=True)
class Task:
    """`check` is the right number, the goal of a drawing, or None for words that the lecturer reads.

    The texts of the sheet's exercises are Markdown. Those of a lecturer's question, `own`, are not.
    """

    name: str
    title: str
    scenario: Scenario
    text: str
    check: Key | ConstructionGoal | None
    hints: tuple[str, ...]
    working: str
    solution: Scenario | None = None
    own: Question | None = None

    def mark(self, answer: Answer) -> Mark | None:
        """The verdict, or None if there is no answer. Words are never right, since nothing checks them."""
        try:
            if isinstance(self.check, ConstructionGoal):
                if answer.drawing is None:
                    return None
                report = check_construction(answer.scenario, self.check)
                if report.obstacle:
                    return Mark(False, "The drawing is unfinished, or cannot be checked.", slip=True)
                return Mark(False, f"Not met: {report.unmet[0].wanted}.", slip=True) if report.unmet else _MET
            if not answer.typed.strip():
                return None
            return self.check.mark(answer.typed) if self.check else Mark(False, "Answered.")
        except InputError:
            return Mark(False, "The answer cannot be read.", slip=True)


_MET = Mark(True, "Goal met.")


@lru_cache(maxsize=2_048)
def sheet_task(name: str, variant: int = 0) -> Task:
    """An exercise of the sheet.

    Parameters
    ----------
    name
        A key of `SHEET`.
    variant
        Seeds the numbers of a calculation. A construction is the same for everybody.

    Examples
    --------
    >>> sheet_task("starved", 7).mark(Answer(("1/3",))).right
    False
    """
    if name not in SHEET:
        raise InputError(f"There is no exercise {quoted(name)}.{did_you_mean(name, SHEET)}")
    one = SHEET[name]
    if isinstance(one, Calculation):
        posed = one.variant(variant)
        return Task(name, one.title, posed.scenario, posed.question, posed.key, posed.hints, posed.working)
    return Task(name, one.title, one.start, one.question, one.goal, one.hints, one.working, one.solution)


def own_task(name: str, scenario: Scenario, question: Question) -> Task:
    """A lecturer's question about a scenario. Raises `InputError` if a number has no answer there."""
    check = key_of(scenario, question.goal) if isinstance(question.goal, NumberGoal) else question.goal
    hints = (question.hint,) if question.hint else ()
    words = " ".join(question.text.replace("$", "" if question.formulas else "$").split())
    title = words if len(words) <= 45 else f"{words[:44]}…"
    return Task(name, title, scenario, question.text, check, hints, question.answer, own=question)


def task_of(item: Item, variant: int = 0) -> Task:
    return sheet_task(item.name, variant) if item.scenario is None else own_task(item.name, *item.own)


def tasks_of(assignment: Assignment, variant: int = 0) -> list[Task]:
    """An assignment's questions in one variant. Raises `InputError` if one of them cannot be posed."""
    if not assignment.questions:
        raise InputError("The assignment has no questions.")
    tasks = []
    for number, item in enumerate(assignment.questions, 1):
        with located(f"Question {number}"):
            tasks.append(task_of(item, variant))
    return tasks


def read_assignment(data: bytes) -> Assignment:
    """From its file. Raises `InputError` unless every question can be posed."""
    tasks_of(assignment := read_file(data, Assignment))
    return assignment
