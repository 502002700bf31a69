"""Edits of states."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import msgspec

from mpe_core.errors import InputError, quoted
from mpe_core.scenario.document import Actions, Layer, Scenario, ending
from mpe_core.scenario.edits.base import (
    Change,
    Edit,
    Height,
    Index,
    Typed,
    actions_at,
    listed,
    new_name,
    pinned,
    renamed,
    view_part,
    with_actions,
    with_view_part,
    without,
)
from mpe_core.scenario.edits.chances import SHARING, arrows_of, typed_reward, with_arrows
from mpe_core.scenario.layout import POSITIONS

_BY_STATE = (POSITIONS, SHARING)


def ends(actions: Actions) -> bool:
    """Whether these are the actions of a state that is drawn with none."""
    return list(actions) == ["end"] and [(o.to, o.p) for o in actions["end"]] == [(None, 1)]


class AddState(Edit, frozen=True):
    """`layer` may be one past the last, which adds a layer. `row` is the place in its list, or the end."""

    layer: Index
    name: str
    y: Height | None = None
    row: Index | None = None

    def on(self, scenario: Scenario) -> Change:
        added = with_state(pinned(scenario), self.layer, self.name, self.row)
        return Change(added) if self.y is None else Change(_placed(added, self.name, self.y))


class MoveState(Edit, frozen=True):
    state: str
    y: Height

    def on(self, scenario: Scenario) -> Change:
        actions_at(scenario, self.state)
        return Change(_placed(pinned(scenario), self.state, self.y))


class SetLayer(Edit, frozen=True):
    """Put a state in the layer whose number is typed. Its arrows stay as they are."""

    state: str
    text: Typed

    def on(self, scenario: Scenario) -> Change:
        actions, depth = actions_at(scenario, self.state), typed_layer(self.text)
        if depth == scenario.layer_of[self.state]:
            return Change(scenario)
        others = replace(scenario, layers=tuple(without(layer, [self.state]) for layer in scenario.layers))
        return Change(with_actions(with_state(others, depth, self.state), self.state, actions))


class Tidy(Edit, frozen=True):
    """Hand the positions back to the automatic layout."""

    def on(self, scenario: Scenario) -> Change:
        return Change(with_view_part(scenario, POSITIONS, {}))


class RenameState(Edit, frozen=True):
    state: str
    name: str

    def on(self, scenario: Scenario) -> Change:
        actions_at(scenario, self.state)
        if self.name == self.state:
            return Change(scenario)
        old, new = self.state, new_name(self.name, scenario.layer_of, "a state")
        layers = tuple(renamed(redirected(layer, {old: new}), old, new) for layer in scenario.layers)
        following = {
            name: renamed(without(policy, [new]), old, new)
            for name, policy in scenario.policies.items()
            if old in policy
        }
        scenario = replace(scenario, layers=layers, policies={**scenario.policies, **following})
        for key in _BY_STATE:
            scenario = with_view_part(
                scenario, key, renamed(without(view_part(scenario, key), [new]), old, new)
            )
        note = f"Renamed {quoted(old)} to {quoted(new)}, also in {listed(list(following))}."
        return Change(scenario, note if following else "")


class SetEndingReward(Edit, frozen=True):
    state: str
    text: Typed

    def on(self, scenario: Scenario) -> Change:
        if not ends(actions_at(scenario, self.state)):
            raise InputError(f"State {quoted(self.state)} has actions, so its rewards go on their arrows.")
        return Change(with_actions(scenario, self.state, ending(typed_reward(self.text))))


class DeleteState(Edit, frozen=True):
    """The arrows into the state go with it."""

    state: str

    def on(self, scenario: Scenario) -> Change:
        actions_at(scenario, self.state)
        if list(scenario.layers[0]) == [self.state]:
            raise InputError("Every episode needs the start state. You can rename it or delete its actions.")
        result = pinned(scenario)
        for _, state, actions in scenario.states():
            for action, outcomes in actions.items():
                if any(outcome.to == self.state for outcome in outcomes):
                    kept = [arrow for arrow in arrows_of(result, state, action) if arrow[0].to != self.state]
                    result = with_arrows(result, state, action, kept)
        layers = tuple(without(layer, [self.state]) for layer in result.layers)
        result, policies = forgetting(replace(result, layers=layers), [self.state])
        note = f"Deleted {quoted(self.state)}, and the choice there of {listed(policies)}."
        return Change(result, note if policies else "")


def typed_layer(text: str) -> int:
    """The index of the layer whose number, counted from 1, was typed."""
    if not text.strip().isdecimal() or len(text) > 9 or int(text) == 0:
        raise InputError(f"A layer is a whole number from 1, and {quoted(text)} is not.")
    return int(text) - 1


def with_state(scenario: Scenario, depth: int, name: str, row: int | None = None) -> Scenario:
    """The scenario with one more state, at which the episode ends."""
    if depth > len(scenario.layers):
        raise InputError(f"There is no layer {depth} yet, so layer {depth + 1} cannot follow it.")
    layers = [*scenario.layers, {}][: max(len(scenario.layers), depth + 1)]
    if depth == 0 and layers[0]:
        raise InputError("The first layer holds only the start state. Add states to the later layers.")
    states = list(layers[depth].items())
    states.insert(
        len(states) if row is None else row, (new_name(name, scenario.layer_of, "a state"), ending())
    )
    layers[depth] = dict(states)
    return replace(scenario, layers=tuple(layers))


def redirected(layer: Layer, targets: Mapping[str, str | None]) -> Layer:
    """The layer with its arrows into some states sent elsewhere."""
    return {
        state: {
            action: tuple(
                msgspec.structs.replace(o, to=targets[o.to]) if o.to is not None and o.to in targets else o
                for o in outcomes
            )
            for action, outcomes in actions.items()
        }
        if any(o.to in targets for outcomes in actions.values() for o in outcomes)
        else actions
        for state, actions in layer.items()
    }


def forgetting(scenario: Scenario, gone: Collection[str]) -> tuple[Scenario, list[str]]:
    """Drop what the policies and the view say of these states. Also names the policies that changed."""
    changed = {
        name: without(policy, gone)
        for name, policy in scenario.policies.items()
        if any(state in policy for state in gone)
    }
    for key in _BY_STATE:
        scenario = with_view_part(scenario, key, without(view_part(scenario, key), gone))
    return replace(scenario, policies={**scenario.policies, **changed}), list(changed)


def _placed(scenario: Scenario, state: str, y: float) -> Scenario:
    return with_view_part(scenario, POSITIONS, {**view_part(scenario, POSITIONS), state: y})
