"""What a lecturer hands out: an assignment's file, and fingerprints of what students must leave alone.

Both are stored formats, which every later version reads.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, TypeVar

import msgspec

from mpe_core import limits
from mpe_core.errors import InputError, quoted
from mpe_core.exercises.question import Part, Question, attach, question_of
from mpe_core.scenario.document import Choice, Outcome, Scenario
from mpe_core.scenario.numbers import chance_value
from mpe_core.scenario.reader import parse, parse_json

FORMAT = 1
MOST_QUESTIONS = 50
MOST_POINTS = 1_000
LONGEST_NAME = 100
FILE_BYTES = 2_000_000
# A submission holds its assignment, and needs room for the answers.
ASSIGNMENT_BYTES = FILE_BYTES // 2

Name = Annotated[str, msgspec.Meta(max_length=LONGEST_NAME, pattern=r"\S")]


class Item(msgspec.Struct, frozen=True, dict=True, omit_defaults=True):
    """An exercise of the sheet by its name, or a scenario file that carries the lecturer's own question."""

    name: Name
    points: Annotated[float, msgspec.Meta(ge=0, le=MOST_POINTS)]
    scenario: dict[str, Any] | None = None

    @classmethod
    def of(cls, scenario: Scenario, points: float = 1) -> "Item":
        return cls(cls.name_of(scenario), points, msgspec.json.decode(scenario.to_json()))

    @staticmethod
    def name_of(scenario: Scenario) -> str:
        """Rewording a checked question keeps its name, and so the answers to it."""
        asked = scenario.exercise.get("goal") or scenario.exercise.get("question")
        return f"own-{_digest([scenario.subject_digest, asked])[:8]}"

    @cached_property
    def own(self) -> tuple[Scenario, Question]:
        scenario = parse(msgspec.json.encode(self.scenario))
        question = question_of(scenario)
        if question is None or question.fault:
            raise InputError(question.fault if question else "Its scenario has no question.")
        return scenario, question


class File(msgspec.Struct, frozen=True, kw_only=True, tag_field="kind"):
    """What assignments and submissions have in common. Unknown keys are ignored."""

    format: int = FORMAT

    def to_json(self) -> str:
        data = msgspec.json.encode(self) + b"\n"
        limits.require("bytes in the file", len(data), FILE_BYTES)
        return data.decode()


class Assignment(File, frozen=True, tag="assignment"):
    """Questions with their points, and whether students get the hints and the worked answers."""

    title: Name
    questions: Annotated[tuple[Item, ...], msgspec.Meta(max_length=MOST_QUESTIONS)]
    hints: bool = True
    worked_answers: bool = False

    def __post_init__(self) -> None:
        for name, count in Counter(item.name for item in self.questions).items():
            if count > 1:
                raise InputError(f"The question {quoted(name)} is set twice")

    @property
    def identity(self) -> str:
        """Equal for equal titles and questions, whatever their order, points, hints and worked answers."""
        return _digest([self.title, sorted(item.name for item in self.questions)])

    def for_students(self) -> "Assignment":
        """Without the lecturer's own hints and worked answers, where those are off."""

        def stripped(item: Item) -> Item:
            scenario, asked = item.own
            told = replace(asked, hint=asked.hint * self.hints, answer=asked.answer * self.worked_answers)
            return Item(item.name, item.points, Item.of(attach(scenario, told)).scenario)

        items = tuple(stripped(item) if item.scenario else item for item in self.questions)
        public = msgspec.structs.replace(self, questions=items)
        limits.require("bytes in the assignment", len(public.to_json().encode()), ASSIGNMENT_BYTES)
        return public


F = TypeVar("F", bound=File)


def read_file(data: bytes, *kinds: type[F]) -> F:
    """The contents of a file, if it is of one of these kinds.

    Raises
    ------
    InputError
        If the file is too large, damaged, of another kind, or of a later format.
    """
    limits.require("bytes in the file", len(data), FILE_BYTES)
    wanted = {kind.__name__.lower(): kind for kind in kinds}
    try:
        raw = parse_json(data)
    except InputError as error:
        if data.strip() and b"{" not in data[:8]:
            raise InputError(f"This is no {' or '.join(wanted)} of MPE Lab, which is a .json file.") from None
        raise InputError(f"The file is damaged. {error}") from None
    match raw:
        case {"kind": "assignment" | "submission", "format": int(version)} if version > FORMAT:
            raise InputError("A newer MPE Lab wrote this file, and is needed to read it.")
        case {"kind": str(kind)} if kind in wanted:
            try:
                return msgspec.convert(raw, wanted[kind])
            except msgspec.ValidationError as error:
                raise InputError(f"The {kind} is damaged. {str(error).replace('`', '')[:200]}.") from None
        case {"kind": "assignment"}:
            found = "It is an assignment, with no answers in it: students get their file from Hand in."
        case {"kind": "submission"}:
            found = "It is a student’s submission."
        case {"layers": _}:
            found = "It is a scenario."
        case _:
            found = "It is some other JSON."
    raise InputError(f"This is no {' or '.join(wanted)} of MPE Lab. {found}")


def locks(scenario: Scenario, *parts: Part) -> dict[Part, str]:
    return {part: fingerprint(scenario, part) for part in parts}


def fingerprint(scenario: Scenario, part: Part) -> str:
    """A short text that changes when a part of the scenario does.

    Parameters
    ----------
    scenario
        It may be unfinished.
    part
        ``"mdp"`` and ``"policies"`` cover names and numbers, however they are typed or ordered. Only the
        order of a state's actions counts, because coupled stochastic policies depend on it.
        ``"choices"`` covers how the policies differ from each other. It survives the renaming and adding of
        states and actions, and so suits a question in which students change the MDP.

    Examples
    --------
    >>> from mpe_core import load
    >>> fingerprint(load("lemma-7:gap=0.1"), "policies") == fingerprint(load("lemma-7:gap=0.2"), "policies")
    True
    """
    rows: list[Any]
    if part == "mdp":
        rows = [
            [state, depth, place, action, *_arrow(outcome)]
            for depth, state, actions in scenario.states()
            for place, (action, outcomes) in enumerate(actions.items())
            for outcome in outcomes
        ]
    elif part == "choices":
        splits = (_split(scenario, state) for _, state, actions in scenario.states() if len(actions) > 1)
        rows = [[[[name] for name in sorted(scenario.policies)]], *(s for s in splits if len(s) > 1)]
    else:
        rows = [[name, []] for name in scenario.policies]
        rows += [
            [name, [state, action, _plain(chance)]]
            for name, policy in scenario.policies.items()
            for state, choice in policy.items()
            if state in scenario.layer_of and len(scenario.actions_of(state)) > 1
            for action, chance in _chances(choice).items()
            if chance
        ]
    return _digest(sorted(rows))


def _split(scenario: Scenario, state: str) -> list[list[list[str]]]:
    """For each action that is played at a state, who plays it and how often."""
    players: dict[str, list[list[str]]] = {}
    for name, policy in sorted(scenario.policies.items()):
        for action, chance in _chances(policy.get(state, {})).items():
            if chance:
                players.setdefault(action, []).append([name, _plain(chance)])
    return sorted(players.values())


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


def _arrow(outcome: Outcome) -> tuple[list[str], str, str]:
    return [] if outcome.to is None else [outcome.to], _plain(chance_value(outcome.p)), _plain(outcome.reward)


def _chances(choice: Choice) -> Mapping[str, float]:
    return {choice: 1} if isinstance(choice, str) else {a: chance_value(p) for a, p in choice.items()}


def _plain(number: float) -> str:
    return f"{number + 0.0:.9g}"
