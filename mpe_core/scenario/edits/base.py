"""What all edits are made of: look-ups that refuse clearly, and copies with one part changed."""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Annotated, Any, TypeVar

import msgspec

from mpe_core.errors import InputError, quoted
from mpe_core.scenario import layout
from mpe_core.scenario.document import Actions, Choice, Policy, Scenario

LONGEST_NAME = 200
# Above this many states, writing down every position would swell the file for little gain.
MOST_PINNED = 1_000
# A layer with more is shown some rows at a time, where heights among all its rows would overlap.
MOST_PINNED_ROWS, MOST_PINNED_ARROWS = 100, 500

Index = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Height = Annotated[float, msgspec.Meta(ge=-layout.FARTHEST, le=layout.FARTHEST)]
Typed = Annotated[str, msgspec.Meta(max_length=LONGEST_NAME)]
T = TypeVar("T")


@dataclass(frozen=True)
class Change:
    """The edited document, and a sentence about any effect that the user may not have seen."""

    scenario: Scenario
    note: str = ""


class Edit(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag=True):
    """One step of work. It names what it changes, so it is refused if that has gone meanwhile."""

    def on(self, scenario: Scenario) -> Change:
        raise NotImplementedError


def actions_at(scenario: Scenario, state: str, *needed: str) -> Actions:
    """The actions of a state that must exist, and must offer the `needed` ones."""
    if state not in scenario.layer_of:
        raise InputError(f"There is no state {quoted(state)}.")
    actions = scenario.actions_of(state)
    for action in needed:
        if action not in actions:
            raise InputError(f"State {quoted(state)} has no action {quoted(action)}.")
    return actions


def new_name(name: str, taken: Container[str], what: str) -> str:
    if not name.strip() or len(name) > LONGEST_NAME:
        raise InputError(f"The name of {what} needs 1 to {LONGEST_NAME} characters.")
    if name in taken:
        raise InputError(f"There is already {what} named {quoted(name)}.")
    return name


def fresh_name(like: str, taken: Container[str]) -> str:
    """The first free name that counts on from `like`: s1, s2, s3, or hill, hill 2, hill 3."""
    if like not in taken:
        return like
    numbered = re.fullmatch(r"(.*?)([0-9]{1,9})", like, re.DOTALL)
    stem, last = (numbered[1], int(numbered[2])) if numbered else (f"{like} ", 1)
    names = (f"{stem[: LONGEST_NAME - 10]}{number}" for number in count(last + 1))
    return next(name for name in names if name not in taken)


def renamed(mapping: Mapping[str, T], old: str, new: str) -> dict[str, T]:
    return {new if key == old else key: value for key, value in mapping.items()}


def without(mapping: Mapping[str, T], gone: Container[str | None]) -> dict[str, T]:
    return {key: value for key, value in mapping.items() if key not in gone}


def with_actions(scenario: Scenario, state: str, actions: Actions) -> Scenario:
    layers = list(scenario.layers)
    depth = scenario.layer_of[state]
    layers[depth] = {**layers[depth], state: actions}
    return replace(scenario, layers=tuple(layers))


def with_choices(
    scenario: Scenario, state: str, revise: Callable[[Choice | None], Choice | None]
) -> tuple[Scenario, list[str]]:
    """Revise every policy's choice at a state (None is no entry). Also names the policies that changed."""
    changed: dict[str, Policy] = {}
    for name, policy in scenario.policies.items():
        choice = revise(policy.get(state))
        if choice != policy.get(state):
            changed[name] = without(policy, [state]) if choice is None else {**policy, state: choice}
    return replace(scenario, policies={**scenario.policies, **changed}), list(changed)


def listed(policies: list[str]) -> str:
    """`policy “a”`, `policies “a” and “b”` or `5 policies`."""
    if len(policies) > 2:
        return f"{len(policies):,} policies"
    return ("policy " if len(policies) == 1 else "policies ") + " and ".join(map(quoted, policies))


def view_part(scenario: Scenario, key: str) -> dict[str, Any]:
    """A table of `view` by state name. A file may hold anything there."""
    part = scenario.view.get(key)
    return part if isinstance(part, dict) else {}


def with_view_part(scenario: Scenario, key: str, part: Mapping[str, Any]) -> Scenario:
    return replace(scenario, view={**scenario.view, key: part} if part else without(scenario.view, [key]))


def pinned(scenario: Scenario) -> Scenario:
    """Write down where the states stand, so that they stay put while arrows come and go."""
    if len(scenario.layer_of) > MOST_PINNED or scenario.layer_of.keys() <= layout.pinned(scenario).keys():
        return scenario
    for layer in scenario.layers:
        arrows = sum(len(outcomes) for actions in layer.values() for outcomes in actions.values())
        if len(layer) > MOST_PINNED_ROWS or arrows > MOST_PINNED_ARROWS:
            return scenario
    return with_view_part(scenario, layout.POSITIONS, layout.heights(scenario))
