"""The scenario document: one MDP and its policies, finished or not.

A document is never changed in place. An edit builds a new one with `dataclasses.replace`, sharing
the parts that it leaves alone. The order of states, actions and policies is part of the document.
"""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import msgspec

from mpe_core import limits
from mpe_core.errors import quoted

FORMAT = 1

# A number, or a fraction as text ("1/3") so that it is saved as it was typed.
Chance = int | float | str


class Outcome(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """One arrow of an action. `to` is a state of the next layer, or None to end the episode."""

    to: str | None
    p: Chance = 1
    reward: int | float = 0


Actions = Mapping[str, tuple[Outcome, ...]]
Layer = Mapping[str, Actions]
Choice = str | Mapping[str, Chance]
Policy = Mapping[str, Choice]


def ending(reward: float = 0) -> Actions:
    """The actions of a state where the episode ends."""
    return {"end": (Outcome(None, reward=reward),)}


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """One layered MDP with its policies.

    Attributes
    ----------
    layers : tuple of mappings
        For each step of an episode: state → action → outcomes.
    policies : mapping
        Policy → state → an action, or actions with their probabilities.
    title, description : str
    view, settings, exercise : mapping
        The drawing's appearance, the pages' controls and an attached question, as free-form JSON.
    example : str
        The example that this is, as `load` takes it, or "".

    Examples
    --------
    >>> coin = Scenario(({"s": {"toss": (Outcome(None, "1/2", 1), Outcome(None, "1/2"))}},), {"π": {}})
    >>> coin.actions_of("s")["toss"][0].reward
    1
    """

    layers: tuple[Layer, ...]
    policies: Mapping[str, Policy] = field(default_factory=dict)
    title: str = ""
    description: str = ""
    view: Mapping[str, Any] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    exercise: Mapping[str, Any] = field(default_factory=dict)
    example: str = ""

    def states(self) -> Iterator[tuple[int, str, Actions]]:
        """Every state in order, with its layer (from 0) and its actions."""
        for depth, layer in enumerate(self.layers):
            for state, actions in layer.items():
                yield depth, state, actions

    @cached_property
    def layer_of(self) -> Mapping[str, int]:
        return {state: depth for depth, state, _ in self.states()}

    def actions_of(self, state: str) -> Actions:
        return self.layers[self.layer_of[state]][state]

    def check_size(self) -> None:
        """Raise `InputError` if the scenario is past one of the stated limits."""
        actions = [own for layer in self.layers for own in layer.values()]
        arrows = [len(outcomes) for own in actions for outcomes in own.values()]
        longest = max(chain(self.policies, self.layer_of, *actions), key=len, default="")
        limits.require(f"characters in the name {quoted(longest)}", len(longest), limits.NAME_CHARACTERS)
        limits.check_size(
            policies=len(self.policies),
            layers=len(self.layers),
            states=len(self.layer_of),
            pairs=len(arrows),
            outcomes=sum(arrows),
        )

    def to_json(self) -> str:
        """The scenario file, with a line for each state and each policy so that it reads well in a diff."""
        return self.json_beginning() + self.json_ending()

    def json_beginning(self) -> str:
        """The file up to its policies, which is nearly all of a large one."""
        parts = [f'"format": {FORMAT}', f'"title": {_line(self.title)}']
        if self.description:
            parts.append(f'"description": {_line(self.description)}')
        layers = [_block("{}", _entries(layer), "    ") for layer in self.layers]
        parts.append('"layers": ' + _block("[]", layers, "  "))
        parts.append('"policies": ' + _block("{}", _entries(self.policies), "  "))
        return "{\n  " + ",\n  ".join(parts)

    def json_ending(self) -> str:
        extras = _entries({name: value for name, value in self._extras().items() if value})
        return "".join(f",\n  {entry}" for entry in extras) + "\n}\n"

    def with_settings(self, settings: Mapping[str, Any]) -> "Scenario":
        """As `replace`, but what takes a pass through the MDP is not worked out again."""
        other = replace(self, settings=settings)
        vars(other).update(subject_digest=self.subject_digest, layer_of=self.layer_of)
        return other

    @cached_property
    def subject_digest(self) -> str:
        """Equal for equal MDPs and policies, order included: the key for caches of results."""
        return _digest(self.layers, self.policies)

    @cached_property
    def digest(self) -> str:
        """Equal for equal documents."""
        return _digest(self.subject_digest, self.title, self.description, *self._extras().values())

    def _extras(self) -> dict[str, Mapping[str, Any]]:
        # Format 1 has the example among the settings, and its first readers refuse any other field.
        named = {"example": self.example} if self.example else {}
        return {"view": self.view, "settings": {**named, **self.settings, **named}, "exercise": self.exercise}

    def __getstate__(self) -> dict[str, Any]:
        """The layers go to a worker five times as fast as JSON."""
        return vars(self) | {"layers": msgspec.json.encode(self.layers)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, layers=msgspec.json.decode(state["layers"], type=tuple[Layer, ...]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scenario) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        sizes = f"{len(self.layers)} layers, {len(self.layer_of)} states, {len(self.policies)} policies"
        return f"<Scenario {self.title!r}: {sizes}>"


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def _line(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def _entries(mapping: Mapping[str, object]) -> list[str]:
    return [f"{_line(key)}: {_line(value)}" for key, value in mapping.items()]


def _block(brackets: str, lines: list[str], indent: str) -> str:
    if not lines:
        return brackets
    body = ",\n".join(f"{indent}  {line}" for line in lines)
    return f"{brackets[0]}\n{body}\n{indent}{brackets[1]}"
