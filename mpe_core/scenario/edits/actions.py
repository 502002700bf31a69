"""Edits of actions and their outcomes."""

import msgspec

from mpe_core.errors import InputError, quoted
from mpe_core.scenario.checks import played
from mpe_core.scenario.document import Choice, Outcome, Scenario, ending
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
    with_actions,
    with_choices,
    without,
)
from mpe_core.scenario.edits.chances import (
    arrows_of,
    rescaled,
    typed_chance,
    typed_reward,
    with_arrows,
    with_marks,
)
from mpe_core.scenario.edits.states import AddState, ends, with_state


class _NewArrow(Edit, frozen=True):
    """With a height `y`, the target is a new state, as in `AddState`."""

    state: str
    action: str
    to: str | None
    y: Height | None = None
    row: Index | None = None

    def _aimed(self, scenario: Scenario) -> Scenario:
        if self.to is not None and self.y is not None:
            return (
                AddState(scenario.layer_of[self.state] + 1, self.to, self.y, self.row).on(scenario).scenario
            )
        _check_target(scenario, self.state, self.to)
        return pinned(scenario)


class AddAction(_NewArrow, frozen=True):
    """An action with one outcome."""

    def on(self, scenario: Scenario) -> Change:
        actions = actions_at(scenario, self.state)
        reward = actions["end"][0].reward if ends(actions) else 0
        scenario = with_new_action(self._aimed(scenario), self.state, self.action, alone=ends(actions))
        scenario = with_arrows(scenario, self.state, self.action, [(Outcome(self.to, 1, reward), True)])
        note = (
            f"{quoted(self.state)} no longer ends the episode. Its reward {reward:g} moved to the new arrow."
        )
        return Change(scenario, note if reward else "")


class RenameAction(Edit, frozen=True):
    state: str
    action: str
    name: str

    def on(self, scenario: Scenario) -> Change:
        actions = actions_at(scenario, self.state, self.action)
        if self.name == self.action:
            return Change(scenario)
        old, new = self.action, new_name(self.name, actions, "an action")
        arrows = arrows_of(scenario, self.state, old)
        scenario = with_actions(
            with_marks(scenario, self.state, old, None), self.state, renamed(actions, old, new)
        )

        def follow(choice: Choice | None) -> Choice | None:
            if choice is None or isinstance(choice, str):
                return new if choice == old else choice
            return renamed(choice, old, new)

        scenario, policies = with_choices(with_arrows(scenario, self.state, new, arrows), self.state, follow)
        note = f"Renamed {quoted(old)} to {quoted(new)}, also in {listed(policies)}."
        return Change(scenario, note if policies else "")


class DeleteAction(Edit, frozen=True):
    state: str
    action: str

    def on(self, scenario: Scenario) -> Change:
        left = without(actions_at(scenario, self.state, self.action), [self.action])
        scenario = with_marks(pinned(scenario), self.state, self.action, None)
        return dropping_action(with_actions(scenario, self.state, left or ending()), self.state, self.action)


class AddOutcome(_NewArrow, frozen=True):
    def on(self, scenario: Scenario) -> Change:
        actions_at(scenario, self.state, self.action)
        scenario = self._aimed(scenario)
        arrows = [*arrows_of(scenario, self.state, self.action), (Outcome(self.to), True)]
        scenario = with_arrows(scenario, self.state, self.action, arrows)
        idle = scenario.actions_of(self.state)[self.action][-1].p == 0
        note = "The new arrow gets probability 0, as the others are set. Lower or clear one of them."
        return Change(scenario, note if idle else "")


class Rescale(Edit, frozen=True):
    state: str
    action: str

    def on(self, scenario: Scenario) -> Change:
        outcomes = actions_at(scenario, self.state, self.action)[self.action]
        chances = rescaled([outcome.p for outcome in outcomes])
        arrows = [(msgspec.structs.replace(o, p=p), False) for o, p in zip(outcomes, chances, strict=True)]
        return Change(with_arrows(scenario, self.state, self.action, arrows))


class _OutcomeEdit(Edit, frozen=True):
    """An outcome is named by its place and its target, so that a stale place never hits a neighbour."""

    state: str
    action: str
    index: Index
    to: str | None

    def on(self, scenario: Scenario) -> Change:
        outcomes = actions_at(scenario, self.state, self.action)[self.action]
        if self.index >= len(outcomes) or outcomes[self.index].to != self.to:
            raise InputError(f"That arrow of action {quoted(self.action)} is no longer there.")
        arrows = arrows_of(scenario, self.state, self.action)
        arrows[self.index : self.index + 1] = self.revised(scenario, *arrows[self.index])
        return Change(with_arrows(pinned(scenario), self.state, self.action, arrows))

    def revised(self, scenario: Scenario, outcome: Outcome, shares: bool) -> list[tuple[Outcome, bool]]:
        raise NotImplementedError


class SetChance(_OutcomeEdit, frozen=True):
    """Empty text lets the outcome share again."""

    text: Typed

    def revised(self, scenario: Scenario, outcome: Outcome, shares: bool) -> list[tuple[Outcome, bool]]:
        chance = typed_chance(self.text)
        return [(outcome, True) if chance is None else (msgspec.structs.replace(outcome, p=chance), False)]


class SetReward(_OutcomeEdit, frozen=True):
    text: Typed

    def revised(self, scenario: Scenario, outcome: Outcome, shares: bool) -> list[tuple[Outcome, bool]]:
        return [(msgspec.structs.replace(outcome, reward=typed_reward(self.text)), shares)]


class Redirect(_OutcomeEdit, frozen=True):
    """With `create`, a target that does not exist is added to the next layer."""

    target: str | None
    create: bool = False

    def on(self, scenario: Scenario) -> Change:
        actions_at(scenario, self.state)
        grown = with_target(scenario, self.state, self.target) if self.create else scenario
        note = f"Added the state {quoted(self.target)} to layer {scenario.layer_of[self.state] + 2}."
        return Change(super().on(grown).scenario, "" if grown is scenario else note)

    def revised(self, scenario: Scenario, outcome: Outcome, shares: bool) -> list[tuple[Outcome, bool]]:
        _check_target(scenario, self.state, self.target)
        return [(msgspec.structs.replace(outcome, to=self.target), shares)]


class DeleteOutcome(_OutcomeEdit, frozen=True):
    def revised(self, scenario: Scenario, outcome: Outcome, shares: bool) -> list[tuple[Outcome, bool]]:
        return []


def with_new_action(scenario: Scenario, state: str, action: str, *, alone: bool) -> Scenario:
    """The state gains an action with no outcome yet. `alone`, it takes the place of the state's ending."""
    kept = {} if alone else scenario.actions_of(state)
    if alone:
        scenario, _ = with_choices(with_marks(scenario, state, "end", None), state, lambda _: None)
    elif len(kept) == 1:
        # The policies needed no entry there, and go on playing the first action.
        scenario, _ = with_choices(
            scenario, state, lambda choice: next(iter(kept)) if choice is None else choice
        )
    return with_actions(scenario, state, {**kept, new_name(action, kept, "an action"): ()})


def dropping_action(scenario: Scenario, state: str, action: str) -> Change:
    """Move the policies off an action that the state no longer has."""
    left = scenario.actions_of(state)
    moved = [name for name, policy in scenario.policies.items() if action in played(policy.get(state, {}))]

    def follow(choice: Choice | None) -> Choice | None:
        if choice is None or len(left) == 1:
            return None
        if action not in played(choice):
            return choice if isinstance(choice, str) else without(choice, [action])
        others = [other for other in played(choice) if other != action]
        if isinstance(choice, str) or len(others) < 2:
            return [*others, *left][0]
        return dict(zip(others, rescaled([choice[other] for other in others]), strict=True))

    result, _ = with_choices(scenario, state, follow)
    if not moved:
        return Change(result)
    choices = [result.policies[name].get(state, next(iter(left))) for name in moved]
    now = {other for choice in choices for other in played(choice)}
    instead = quoted(now.pop()) if len(now) == 1 else "the remaining actions"
    effect = "the episode now ends there" if ends(left) else f"its share goes to {instead}"
    return Change(result, f"{quoted(action)} at {quoted(state)} was played by {listed(moved)}: {effect}.")


def with_target(scenario: Scenario, state: str, to: str | None) -> Scenario:
    """The scenario in which an arrow from `state` can lead to `to`, which is added if need be."""
    if to is not None and to not in scenario.layer_of:
        return with_state(scenario, scenario.layer_of[state] + 1, to)
    _check_target(scenario, state, to)
    return scenario


def _check_target(scenario: Scenario, state: str, to: str | None) -> None:
    if to is None:
        return
    actions_at(scenario, to)
    if scenario.layer_of[to] != scenario.layer_of[state] + 1:
        raise InputError(
            f"Arrows go to the next layer, and {quoted(to)} is not in the one after {quoted(state)}."
        )
