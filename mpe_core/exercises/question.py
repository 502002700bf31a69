"""The `exercise` object of a scenario file: a question, and a goal that is data and never code.

Files and links hold these, so what is read here must be read by every later version. Unknown keys beside
`question` are ignored. One inside the goal might change its meaning, so such a goal is not checked at all.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import msgspec

from mpe_core.errors import InputError
from mpe_core.exercises.conditions import Condition
from mpe_core.exercises.measures import Measure, measure_named
from mpe_core.scenario.document import Scenario

MOST_CHARACTERS = 4_000
MOST_CONDITIONS = 12
# The key of each of a question's texts.
TEXTS = {"text": "question", "hint": "hint", "answer": "answer"}
# Beside a question, this key says whose answer to which task the scenario is.
ATTEMPT = "attempt"
# This key marks a worked answer, which no student may pass off as an attempt.
WORKED = "worked"
_KEYS = (*TEXTS.values(), "goal", "formulas", ATTEMPT)

Part = Literal["mdp", "policies", "choices"]


class _Goal(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    locked: dict[Part, str] = {}
    """The fingerprint of each part that must stay as it was handed out."""


class NumberGoal(_Goal, frozen=True, tag_field="kind", tag="number"):
    measure: str

    @property
    def measures(self) -> list[Measure]:
        return [measure_named(self.measure)]


class ConstructionGoal(_Goal, frozen=True, tag_field="kind", tag="construction"):
    conditions: Annotated[tuple[Condition, ...], msgspec.Meta(min_length=1, max_length=MOST_CONDITIONS)]

    @property
    def measures(self) -> list[Measure]:
        return [measure for condition in self.conditions for measure in condition.measures]


Goal = NumberGoal | ConstructionGoal


@dataclass(frozen=True)
class Question:
    """The texts are plain, but with `formulas` what stands between dollar signs is LaTeX.

    `fault` says what could not be read of a stored question.
    """

    text: str
    goal: Goal | None = None
    hint: str = ""
    answer: str = ""
    formulas: bool = False
    fault: str = ""


def question_of(scenario: Scenario) -> Question | None:
    """What the scenario asks, as far as it can be read. It never raises."""
    if not any(key in scenario.exercise for key in (*TEXTS.values(), "goal")):
        return None
    texts, faults, goal = dict.fromkeys(TEXTS, ""), [], None
    for name, key in TEXTS.items():
        written = scenario.exercise.get(key, "")
        if not isinstance(written, str):
            faults.append(f"The exercise’s {key} must be text in quotes.")
            continue
        if len(written) > MOST_CHARACTERS:
            faults.append(
                f"The exercise’s {key} has over {MOST_CHARACTERS:,} characters, which is the limit."
            )
        texts[name] = written[:MOST_CHARACTERS]
    try:
        goal = _read_goal(scenario.exercise.get("goal"))
    except InputError as error:
        faults.append(f"The goal cannot be checked. {error} It is mistyped, or needs a newer MPE Lab.")
    formulas = scenario.exercise.get("formulas") is True
    return Question(goal=goal, formulas=formulas, fault=" ".join(faults), **texts)


def _read_goal(raw: Any) -> Goal | None:
    try:
        goal: Goal | None = msgspec.convert(raw, Goal | None)
    except msgspec.ValidationError as error:
        cause, at, place = str(error).replace("`", "").rpartition(" - at ")
        told = f"{cause[:200]} at {place.replace('$', 'goal')}" if at else place[:200]
        raise InputError(f"{told}.") from None
    if goal is not None:
        _ = goal.measures  # Refuses a name that this version does not know.
    return goal


def attach(scenario: Scenario, question: Question) -> Scenario:
    """The scenario with this question in place of any other. Unknown keys beside it stay."""
    if not question.text.strip():
        raise InputError("Write the question first.")
    fields = {key: getattr(question, name) for name, key in TEXTS.items()}
    fields |= msgspec.json.decode(msgspec.json.encode({"goal": question.goal, "formulas": question.formulas}))
    stored = {key: value for key, value in fields.items() if value}
    attached = replace(scenario, exercise={**stored, **detach(scenario).exercise})
    read = question_of(attached)
    if read and read.fault:
        raise InputError(read.fault)
    return attached


def detach(scenario: Scenario) -> Scenario:
    return replace(scenario, exercise={k: v for k, v in scenario.exercise.items() if k not in _KEYS})
