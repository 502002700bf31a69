"""A policy for an MDP without layers, checked against its states and actions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mpe_core.errors import InputError, did_you_mean, located, quoted
from mpe_core.importers.names import name_of, some
from mpe_core.importers.rounding import sums_to_one
from mpe_core.importers.space import Space
from mpe_core.scenario.numbers import SUM_TOLERANCE, parse_number
from mpe_core.scenario.reader import parse_json

Choice = str | dict[str, float]


@dataclass(frozen=True)
class PolicyTable:
    """The key is a state with a step (from 1), or with None for every step."""

    choices: dict[tuple[str, int | None], Choice]
    forced: Mapping[str, str]  # the action of each state that has only one

    def at(self, state: str, step: int) -> Choice | None:
        """An action, or actions' probabilities. None where the policy says nothing."""
        return self.choices.get((state, step)) or self.choices.get((state, None)) or self.forced.get(state)

    @cached_property
    def by_step(self) -> bool:
        return any(step for _, step in self.choices)


Policies = dict[str, PolicyTable]


class Place(NamedTuple):
    """A state as the user wrote it, and where."""

    state: str
    line: int | None = None
    step: int | None = None

    def __str__(self) -> str:
        step, line = f", step {self.step}" if self.step else "", f" (line {self.line})" if self.line else ""
        return f"state {quoted(self.state)}{step}{line}"


def checked_policy(name: str, entries: Iterable[tuple[Place, Any]], space: Space) -> PolicyTable:
    """From an action, or actions' probabilities, for each place. An empty choice is none."""
    choices: dict[tuple[str, int | None], Choice] = {}
    seen: dict[tuple[str, int | None], int | None] = {}
    with located(lambda: f"Policy {quoted(name)} at {place}"):
        for place, choice in entries:
            if (key := state_and_step(place, space)) in seen:
                first = f", first on line {seen[key]}" if seen[key] else ""
                raise InputError(f"the state is listed twice{first}.")
            seen[key] = place.line
            # Solvers give an action even where the episode is over.
            if choice and space.actions_of(key[0]) != []:
                choices[key] = _choice(choice, key[0], space)
    return PolicyTable(choices, space.forced)


def state_and_step(place: Place, space: Space) -> tuple[str, int | None]:
    """`dry@3` is the state `dry` at step 3, unless a state has that very name."""
    if place.state in space.offered:
        return place.state, place.step
    stem, mark, step = place.state.rpartition("@")
    stepped = mark and step.isdecimal() and len(step) < 9 and int(step) > 0 and space.has_state(stem)
    if space.has_state(place.state) and not (stepped and space.states is None):
        return space.state(place.state), place.step
    if stepped and not place.step:
        return space.state(stem), int(step)
    raise InputError(f"there is no such state.{did_you_mean(place.state, space.states or ())}")


def _choice(choice: str | Mapping[Any, Any], state: str, space: Space) -> Choice:
    if isinstance(choice, str):
        if not choice.startswith("{") or choice in (space.actions or ()):
            return _action(choice, state, space)
        choice = dict(parse_json(choice))
    given = [(name_of(action), parse_number(str(chance))) for action, chance in choice.items()]
    if not all(0 <= chance <= 1 + SUM_TOLERANCE for _, chance in given):
        raise InputError("a probability is out of range. Each lies between 0 and 1.")
    chances = {_action(action, state, space): chance for action, chance in given if chance}
    if abs((total := sum(chances.values())) - 1) <= SUM_TOLERANCE:
        return chances if len(chances) > 1 else next(iter(chances))
    if not chances or not sums_to_one(np.zeros(len(chances), np.intp), np.array([*chances.values()]))[0]:
        raise InputError(
            f"the probabilities sum to {total:g}, not 1. If they are action values, use --layout values."
        )
    return {action: chance / total for action, chance in chances.items()}


def _action(name: str, state: str, space: Space) -> str:
    action, offered = space.action(name), space.actions_of(state)
    if offered is None:
        return action or name
    if action is None or action not in offered:
        raise InputError(f"there is no action {quoted(name)}. The state offers {some(offered)}.")
    return action
