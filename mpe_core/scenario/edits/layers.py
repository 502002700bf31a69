"""Edits of whole layers. Each leaves the arrows going from one layer to the next."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.scenario.document import Layer, Outcome, Scenario
from mpe_core.scenario.edits.base import (
    Change,
    Edit,
    Index,
    fresh_name,
    listed,
    pinned,
    view_part,
    with_view_part,
)
from mpe_core.scenario.edits.chances import SHARING
from mpe_core.scenario.edits.states import forgetting, redirected
from mpe_core.scenario.layout import POSITIONS


class InsertLayer(Edit, frozen=True):
    """A layer in front of `layer`, whose states pass each arrow on. After the last layer it is empty."""

    layer: Index

    def on(self, scenario: Scenario) -> Change:
        if self.layer == len(scenario.layers):
            return Change(replace(scenario, layers=(*scenario.layers, {})))
        names = _new_names(scenario, _layer(scenario, self.layer))
        passing: Layer = {new: {"go": (Outcome(old),)} for old, new in names.items()}
        before = [redirected(layer, names) for layer in scenario.layers[: self.layer]]
        result = replace(pinned(scenario), layers=(*before, passing, *scenario.layers[self.layer :]))
        note = "Each new state passes the episode on, so no value changed."
        return Change(_copying_view(result, names, [POSITIONS]), note if names else "")


class CopyLayer(Edit, frozen=True):
    """The copy follows the original, whose arrows now lead into it, top state to top state."""

    layer: Index

    def on(self, scenario: Scenario) -> Change:
        original = _layer(scenario, self.layer)
        names = _new_names(scenario, original)
        after = scenario.layers[self.layer + 1 :]
        into_copy = _matched(after[0] if after else (), names.values())
        copy = {names[state]: actions for state, actions in original.items()}
        layers = (*scenario.layers[: self.layer], redirected(original, into_copy), copy, *after)
        policies = {
            name: {**policy, **{new: policy[old] for old, new in names.items() if old in policy}}
            for name, policy in scenario.policies.items()
        }
        result = replace(pinned(scenario), layers=layers, policies=policies)
        note = (
            f"Layer {self.layer + 2} is a copy of layer {self.layer + 1}, and the policies act alike in both."
        )
        return Change(_copying_view(result, names, [POSITIONS, SHARING]), note)


class RemoveLayer(Edit, frozen=True):
    """An arrow into it goes on to where its state was sure to lead, or else to the state in its place."""

    layer: Index

    def on(self, scenario: Scenario) -> Change:
        gone = _layer(scenario, self.layer)
        after = scenario.layers[self.layer + 1 :]
        if self.layer == 0 and (not after or len(after[0]) != 1):
            raise InputError(
                "The first layer can go only if the second holds one state, to be the new start."
            )
        onward = _matched(gone, after[0] if after else ())
        for state, actions in gone.items():
            if len(targets := {o.to for outcomes in actions.values() for o in outcomes}) == 1:
                onward[state] = targets.pop()
        before = [redirected(layer, onward) for layer in scenario.layers[: self.layer]]
        result, policies = forgetting(replace(pinned(scenario), layers=(*before, *after)), gone)
        note = f"Removed layer {self.layer + 1}"
        note += f", and the choices there of {listed(policies)}." if policies else "."
        if gone and before:
            note += " Its incoming arrows now " + ("lead to the next layer." if after else "end the episode.")
        return Change(result, note)


def _layer(scenario: Scenario, depth: int) -> Layer:
    if depth >= len(scenario.layers):
        raise InputError(f"There is no layer {depth + 1}.")
    return scenario.layers[depth]


def _new_names(scenario: Scenario, layer: Layer) -> dict[str, str]:
    limits.check_size(states=len(scenario.layer_of) + len(layer))
    taken, names, last = set(scenario.layer_of), {}, f"s{len(scenario.layer_of)}"
    for state in layer:
        last = names[state] = fresh_name(last, taken)
        taken.add(last)
    return names


def _matched(states: Iterable[str], others: Iterable[str]) -> dict[str, str | None]:
    """Each state's counterpart in order. The last takes any surplus; with none, the episode ends."""
    targets: list[str | None] = [*others] or [None]
    return {state: targets[min(place, len(targets) - 1)] for place, state in enumerate(states)}


def _copying_view(scenario: Scenario, names: Mapping[str, str], keys: list[str]) -> Scenario:
    for key in keys:
        part = view_part(scenario, key)
        copies = {new: part[old] for old, new in names.items() if old in part}
        scenario = with_view_part(scenario, key, part | copies)
    return scenario
