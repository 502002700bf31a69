"""The states and actions of which a policy may speak, as far as they are known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from mpe_core.importers.names import canonical, is_whole, value_of, whole


@dataclass(frozen=True)
class Space:
    """A model knows all of this. An environment may know only its actions, and a step function nothing.

    Attributes
    ----------
    actions, states : sequence of str, optional
        The names in the order of an array's columns and rows. If unknown, any name is accepted.
    axes : int
        How many whole numbers make up a state, such as 3 for `(14, 10, 0)`.
    offered : mapping
        The actions of each state, which are none if it ends the episode. By default, all of them.
    keys : mapping
        What a policy function is called with, by the state's name, where that is not its name or number.
    costs : bool
        Whether the model was given in costs, so that a table of values may be too.
    """

    actions: Sequence[str] | None = None
    states: Sequence[str] | None = None
    axes: int = 1
    offered: Mapping[str, Sequence[str]] = field(default_factory=dict)
    keys: Mapping[str, Any] = field(default_factory=dict)
    costs: bool = False

    def state(self, name: str) -> str:
        """The spelling under which policies hold this state."""
        return self._states.get(name) or self._states.get(plain := canonical(name), plain)

    def has_state(self, name: str) -> bool:
        return self.states is None or self.state(name) in self._states

    def action(self, name: str) -> str | None:
        """The action that a cell names. If the actions are unknown, that is anything but a fraction."""
        if name in self._actions:
            return self._actions[name]
        number = whole(name.replace(",", "."))
        if self.actions is None:
            return None if "." in number and number[-1].isdigit() else canonical(name)
        return self._actions.get(number) or self._actions.get(canonical(name))

    def is_choice(self, cell: str) -> bool:
        """Whether a cell holds an action, or actions' probabilities."""
        return self.action(cell) is not None or cell.startswith("{")

    def actions_of(self, state: str) -> Sequence[str] | None:
        return self.offered.get(state, self.actions)

    def key(self, state: str) -> Any:
        """The state as a policy function expects it."""
        return self.keys.get(state, value_of(state) if self.numbered or self.axes > 1 else state)

    @cached_property
    def numbered(self) -> bool:
        return all(map(is_whole, self.states or ()))

    @cached_property
    def has_tuple_actions(self) -> bool:
        return any(spelling.startswith("(") for spelling in self._actions)

    @cached_property
    def live(self) -> list[str]:
        """The known states in which the episode goes on."""
        return [state for state in self.states or () if self.actions_of(state) != []]

    @cached_property
    def forced(self) -> dict[str, str]:
        """The action of each known state that has only one, about which a policy need say nothing."""
        offered = ((state, self.actions_of(state) or ()) for state in self.live)
        return {state: actions[0] for state, actions in offered if len(actions) == 1}

    @cached_property
    def _states(self) -> dict[str, str]:
        return _by_spelling(self.states)

    @cached_property
    def _actions(self) -> dict[str, str]:
        return _by_spelling(self.actions)


def _by_spelling(names: Sequence[str] | None) -> dict[str, str]:
    return {spell(name): name for spell in (canonical, str) for name in names or ()}
