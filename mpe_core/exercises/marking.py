"""Checks a drawing against a goal, and a typed number against the right one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.exercises.assignment import fingerprint
from mpe_core.exercises.conditions import SURE
from mpe_core.exercises.question import ConstructionGoal, Goal, NumberGoal
from mpe_core.scenario.checks import problems
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.numbers import parse_number
from mpe_core.truth import Truth, truth_of

# A goal is checked after every edit, so the work is capped.
MOST_POLICY_OUTCOMES = 500_000
# Three significant digits are always within this share of a number.
TOLERANCE = 0.005
CLOSE = 0.04
_LOCKED = {
    "mdp": ("The MDP: as handed out", ""),
    "policies": ("The policies: as handed out", "So are the names of the states where they choose."),
    "choices": (
        "The policies: as handed out",
        "You may rename and add states and actions, but keep every choice in which the policies differ.",
    ),
}
_GROUPED = re.compile(r"[+−-]?[1-9]\d{0,2}([,\s]\d{3})+(\.\d+)?")


class Check(NamedTuple):
    """One condition of a goal. `state` is empty if it could not be checked."""

    wanted: str
    gloss: str = ""
    state: str = ""
    met: bool = False


@dataclass(frozen=True)
class Report:
    """`obstacle` says why the goal could not be checked."""

    checks: tuple[Check, ...] = ()
    obstacle: str = ""

    @property
    def unmet(self) -> list[Check]:
        return [check for check in self.checks if not check.met]

    @property
    def met(self) -> bool:
        return not (self.obstacle or self.unmet)


def check_construction(scenario: Scenario, goal: ConstructionGoal) -> Report:
    try:
        truth = _truth(scenario)
        sides = [condition.sides(truth) for condition in goal.conditions]
    except InputError as error:
        return Report(unchecked(goal), str(error))
    outcomes = [(f"now {side.state}", side.holds) for side in sides]
    outcomes += [("yes" if same else "changed, so undo that", same) for same in _unchanged(scenario, goal)]
    checks = zip(unchecked(goal), outcomes, strict=True)
    return Report(tuple(check._replace(state=state, met=met) for check, (state, met) in checks))


def unchecked(goal: ConstructionGoal) -> tuple[Check, ...]:
    """What the goal asks for."""
    return (
        *(Check(condition.sentence, condition.gloss) for condition in goal.conditions),
        *(Check(*_LOCKED[part]) for part in goal.locked),
    )


def _truth(scenario: Scenario) -> Truth:
    outcomes = sum(len(arrows) for _, _, actions in scenario.states() for arrows in actions.values())
    size = outcomes * len(scenario.policies)
    limits.require("policies × outcomes for checking a goal", size, MOST_POLICY_OUTCOMES)
    try:
        return truth_of(scenario)
    except InputError as error:
        first = [problem.message for problem in islice(problems(scenario), 1)]
        raise InputError(f"The drawing is not finished. {first[0]}" if first else str(error)) from None


def _unchanged(scenario: Scenario, goal: Goal) -> list[bool]:
    return [fingerprint(scenario, part) == stamp for part, stamp in goal.locked.items()]


class Mark(NamedTuple):
    """`slip` says whether the comment explains a known mistake, which makes it a hint."""

    right: bool
    comment: str
    slip: bool = False


@dataclass(frozen=True)
class Key:
    """The right number, and what some wrong ones give away. `slack` is allowed beside the tolerance."""

    value: float
    slips: Mapping[str, float] = field(default_factory=dict)
    whole: bool = False
    slack: float = 0.0

    def mark(self, typed: str) -> Mark:
        """Raises `InputError` if no number was typed."""
        number = self._read(typed.strip())
        if number == self.value if self.whole else _near(number, self.value, TOLERANCE, self.slack):
            return Mark(True, "Right.")
        for comment, slip in self.slips.items():
            if _near(number, slip, TOLERANCE):
                return Mark(False, comment, slip=True)
        if _near(number, self.value, CLOSE):
            if not self.whole:
                return Mark(False, "Close. Give three significant digits, and round only at the end.")
            if number < self.value:
                return Mark(False, "Close, but too few. Round up to a whole number, and only at the end.")
            return Mark(False, "Close, but fewer will do. Keep more digits until you round.")
        return Mark(False, "Not yet.")

    def _read(self, typed: str) -> float:
        """The comma of 15,000 may group digits or be a decimal mark. The answer's size says which."""
        if not _GROUPED.fullmatch(typed):
            return parse_number(typed)
        if re.fullmatch(r"\S?\d+,\d+", typed) and abs(self.value) < abs(parse_number(typed[:-4])) * 30:
            return parse_number(typed.replace(",", "."))
        return parse_number(re.sub(r"[,\s]", "", typed))


def _near(number: float, target: float, share: float, slack: float = 0.0) -> bool:
    return abs(number - target) <= share * abs(target) + slack


def key_of(scenario: Scenario, goal: NumberGoal) -> Key:
    """The answer to a handed-out question. Raises `InputError` if the scenario no longer is the one meant."""
    if not all(_unchanged(scenario, goal)):
        raise InputError(
            "The question is about the scenario as it was handed out, and it has been changed since. "
            "Undo the changes, or open the link again."
        )
    truth = _truth(scenario)
    value, error = goal.measures[0].read(truth)
    # A value of 0 may come out as the rounding of the rewards that cancel in it.
    rounding = 1e-12 * min(float(abs(truth.drawing.reward).max()), 1)
    return Key(value, slack=SURE * error + rounding)
