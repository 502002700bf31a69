"""The user's policies, asked one state at a time."""

from bisect import bisect
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.errors import InputError, quoted
from mpe_core.importers import read_policies, warn
from mpe_core.importers.names import canonical, name_of, value_of
from mpe_core.importers.policy import PolicyTable
from mpe_core.importers.space import Space
from mpe_core.scenario.numbers import SUM_TOLERANCE

MOST_CACHED = 2**20  # choices, of all the policies together
_AT_STEP = object()

# From a state, its key and the step (from 0) to an action or a dictionary of probabilities.
Rule = Callable[[Any, Hashable, int], Any]
# Gives an action in the form that the source takes, or raises if the source lacks it.
Accept = Callable[[Any], Hashable]


class Mixture:
    """Actions with probabilities, in an order of their own, so that equal mixtures pick alike."""

    def __init__(self, chances: Mapping[Any, float], accept: Accept) -> None:
        if not (abs(sum(chances.values()) - 1) <= SUM_TOLERANCE and min(chances.values()) >= 0):
            raise ValueError(f"{quoted(dict(chances))} are not probabilities that sum to 1")
        played = sorted((action for action, chance in chances.items() if chance), key=str)
        self._actions = [accept(action) for action in played]
        *self._edges, self._total = accumulate(float(chances[action]) for action in played)

    def pick(self, uniform: float) -> Hashable:
        return self._actions[bisect(self._edges, uniform * self._total)]


class Policy:
    """A table's choices are looked up once. A function may toss coins, so it is asked at every visit."""

    def __init__(self, name: str, rule: Rule, accept: Accept, room: int = 0, by_step: bool = False) -> None:
        self.name, self.owner = name, f"An episode of policy {quoted(name)}"
        self._rule, self._accept, self._room, self._by_step = rule, accept, room, by_step
        self.known: dict[Hashable, Any] = {}
        """The choices that were looked up, by the state's key unless they depend on the step."""

    def choose(self, state: Any, key: Hashable, step: int) -> Any:
        """An action, or a `Mixture`."""
        place = (_AT_STEP, key, step) if self._by_step else key
        if (choice := self.known.get(place)) is not None:
            return choice
        try:
            choice = self._rule(state, key, step)
            choice = Mixture(choice, self._action) if isinstance(choice, Mapping) else self._action(choice)
        except Exception as error:
            raise InputError(
                f"Policy {quoted(self.name)} at state {quoted(state)}: {cause(error)}"
            ) from error
        if len(self.known) < self._room:
            self.known[place] = choice
        return choice

    def _action(self, action: Any) -> Hashable:
        if isinstance(action, np.generic | np.ndarray) and action.ndim == 0:
            action = action.item()
        if action is None:
            raise InputError("it gives no action.")
        if not isinstance(action, Hashable) or action != action:
            raise InputError(f"{quoted(action)} is neither an action nor a dictionary of probabilities.")
        return self._accept(action)


def cause(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def policies_of(
    given: Any, space: Callable[[], Space], accept: Accept, horizon: int, layout: str | None
) -> list[Policy]:
    """Functions and mappings are used as they are. Arrays, tables and files are read as Import reads them."""
    named = {str(name): policy for name, policy in given.items()} if isinstance(given, Mapping) else {}
    if callable(given) or given is None or (isinstance(given, Mapping) and not 0 < len(named) == len(given)):
        raise InputError("Give each policy a name of its own: policies={name: policy, …}.")
    every = {name: each for name, each in named.items() if callable(each) or isinstance(each, Mapping)}
    if len(every) < len(named) or not named:
        unread = {name: each for name, each in named.items() if name not in every} if named else given
        tables, remarks, _ = read_policies(unread, within := space(), horizon=horizon, layout=layout)
        warn(remarks, depth=5)
        if twice := sorted(every.keys() & tables):
            raise InputError(f"A table also has a policy named {quoted(twice[0])}. Rename one of the two.")
        every = {name: each for name, each in named.items() if name in every or name in tables} | tables
    if not every:
        raise InputError("There are no policies to evaluate.")
    limits.check_size(policies=len(every))

    def policy(name: str, each: Any) -> Policy:
        if callable(each):
            return Policy(name, lambda state, key, step: each(state), accept)
        if isinstance(each, PolicyTable):
            return Policy(name, _table_rule(each, within), accept, MOST_CACHED // len(every), each.by_step)
        return Policy(name, _mapping_rule(each), accept, MOST_CACHED // len(every))

    return [policy(name, each) for name, each in every.items()]


def _mapping_rule(mapping: Mapping[Any, Any]) -> Rule:
    by_name = cache(lambda: {canonical(name_of(state)): choice for state, choice in mapping.items()})

    def rule(state: Any, key: Hashable, step: int) -> Any:
        try:
            return mapping[key]
        except KeyError:  # Files and JSON turn 3 into "3".
            plain = state.tolist() if isinstance(state, np.ndarray) else state
            return by_name().get(canonical(name_of(plain)))

    return rule


def _table_rule(table: PolicyTable, space: Space) -> Rule:
    @cache
    def played(action: str) -> Hashable:
        # As numbers, a model's actions 1.1 and 1.10 would be one.
        value = value_of(action)
        return action if space.offered and space.action(name_of(value)) != action else value

    def rule(state: Any, key: Hashable, step: int) -> Any:
        choice = table.at(space.state(name_of(key)), step + 1)
        if isinstance(choice, Mapping):
            return {played(action): chance for action, chance in choice.items()}
        return None if choice is None else played(choice)

    return rule
