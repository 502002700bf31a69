"""Edits of policies."""

from dataclasses import replace
from typing import Annotated

import msgspec

from mpe_core.errors import InputError, quoted
from mpe_core.scenario.checks import played
from mpe_core.scenario.document import Chance, Choice, Policy, Scenario
from mpe_core.scenario.edits.base import (
    Change,
    Edit,
    Typed,
    actions_at,
    fresh_name,
    new_name,
    renamed,
    without,
)
from mpe_core.scenario.edits.chances import filled, rescaled, typed_chance
from mpe_core.scenario.numbers import chance_value


class AddPolicy(Edit, frozen=True):
    """A copy of `like`, or else the policy that plays each state's first action."""

    name: str
    like: str | None = None

    def on(self, scenario: Scenario) -> Change:
        name = new_name(self.name, scenario.policies, "a policy")
        policy = first_actions(scenario) if self.like is None else policy_named(scenario, self.like)
        return Change(_with_policy(scenario, name, policy))


class RenamePolicy(Edit, frozen=True):
    policy: str
    name: str

    def on(self, scenario: Scenario) -> Change:
        policy_named(scenario, self.policy)
        name = new_name(self.name, without(scenario.policies, [self.policy]), "a policy")
        return Change(replace(scenario, policies=renamed(scenario.policies, self.policy, name)))


class RemovePolicy(Edit, frozen=True):
    policy: str

    def on(self, scenario: Scenario) -> Change:
        policy_named(scenario, self.policy)
        return Change(replace(scenario, policies=without(scenario.policies, [self.policy])))


class Choose(Edit, frozen=True):
    """Play this action. With `mix`, add it to those played, or take it out; they then share evenly."""

    policy: str
    state: str
    action: str
    mix: bool = False
    every_step: bool = False

    def on(self, scenario: Scenario) -> Change:
        actions = actions_at(scenario, self.state, self.action)
        policy = policy_named(scenario, self.policy)
        before = set(played(policy.get(self.state, {}))) if self.mix else set()
        chosen = [action for action in actions if (action in before) != (action == self.action)]
        choice = _choice(dict.fromkeys(chosen or [self.action]))
        return _with_choice(scenario, self.policy, self.state, choice, self.every_step)


class SetMix(Edit, frozen=True):
    """Typed probabilities, as (action, text). Those left empty share the rest; those not listed get none."""

    policy: str
    state: str
    chances: Annotated[list[tuple[str, Typed]], msgspec.Meta(min_length=1)]
    every_step: bool = False

    def on(self, scenario: Scenario) -> Change:
        actions_at(scenario, self.state, *(action for action, _ in self.chances))
        choice = _choice({action: typed_chance(text) for action, text in self.chances})
        return _with_choice(scenario, self.policy, self.state, choice, self.every_step)


class RepairChoice(Edit, frozen=True):
    """Drop what a choice says of actions or states that do not exist, and rescale the rest."""

    policy: str
    state: str

    def on(self, scenario: Scenario) -> Change:
        policy = policy_named(scenario, self.policy)
        if self.state not in scenario.layer_of:
            return Change(_with_policy(scenario, self.policy, without(policy, [self.state])))
        actions, choice = scenario.actions_of(self.state), policy.get(self.state, {})
        chances: dict[str, Chance] = {choice: 1} if isinstance(choice, str) else dict(choice)
        kept = [action for action in played(choice) if action in actions] or [next(iter(actions))]
        repaired = _choice(
            dict(zip(kept, rescaled([chances.get(action, 1) for action in kept]), strict=True))
        )
        return Change(_with_policy(scenario, self.policy, {**policy, self.state: repaired}))


class CompletePolicies(Edit, frozen=True):
    """Wherever a policy chooses nothing, let it play the first action."""

    def on(self, scenario: Scenario) -> Change:
        first = first_actions(scenario)
        complete = {name: {**first, **policy} for name, policy in scenario.policies.items()}
        return Change(replace(scenario, policies=complete))


def unrolled_from(state: str) -> str | None:
    """`5` for `5@3`, which is how an import names state 5 at step 3."""
    stem, mark, step = state.rpartition("@")
    return stem if mark and step.isdecimal() else None


def next_policy_name(scenario: Scenario) -> str:
    return fresh_name(f"π{len(scenario.policies) + 1}", scenario.policies)


def policy_named(scenario: Scenario, name: str) -> Policy:
    if name not in scenario.policies:
        raise InputError(f"There is no policy {quoted(name)}.")
    return scenario.policies[name]


def _with_policy(scenario: Scenario, name: str, policy: Policy) -> Scenario:
    return replace(scenario, policies={**scenario.policies, name: policy})


def _with_choice(scenario: Scenario, name: str, state: str, choice: Choice, every_step: bool) -> Change:
    """With `every_step`, the choice also holds at the state's copies that offer the same actions."""
    states, stem = [state], unrolled_from(state)
    if every_step and stem is not None:
        offered = scenario.actions_of(state).keys()
        states = [s for _, s, own in scenario.states() if own.keys() == offered and unrolled_from(s) == stem]
    policy = {**policy_named(scenario, name), **dict.fromkeys(states, choice)}
    note = f"Set at all {len(states):,} steps of {quoted(stem)}." if len(states) > 1 else ""
    return Change(_with_policy(scenario, name, policy), note)


def first_actions(scenario: Scenario) -> Policy:
    return {state: next(iter(actions)) for _, state, actions in scenario.states() if len(actions) > 1}


def _choice(chances: dict[str, Chance | None]) -> Choice:
    """The shortest way to write these probabilities, of which None shares the rest."""
    mix = {a: p for a, p in zip(chances, filled(list(chances.values())), strict=True) if chance_value(p)}
    return next(iter(mix)) if list(map(chance_value, mix.values())) == [1] else mix
