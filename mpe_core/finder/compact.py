"""The small scenarios that the finder searches, in a form that is quick to change and to compare.

They are the paper's kind: every episode crosses every layer, rewards are 0 or 1, and the policies are
deterministic. A tidy scenario has nothing that no policy reaches, and no two equal policies.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import gcd
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple, TypeVar

from mpe_core.examples.figures import numbered
from mpe_core.scenario.document import Layer, Outcome, Policy, Scenario

T = TypeVar("T")


class Arrow(NamedTuple):
    """`to` counts the next layer's states, and is 0 in the last layer. The odds are the weights' ratio."""

    to: int
    reward: int = 0
    weight: int = 1


Action = tuple[Arrow, ...]


class Node(NamedTuple):
    """A state, with the action that each policy plays there."""

    actions: tuple[Action, ...]
    plays: tuple[int, ...]


Column = tuple[Node, ...]
Compact = tuple[Column, ...]


class SearchBounds(NamedTuple):
    """The most that a scenario may have: `width` bounds a layer's states."""

    policies: int
    layers: int
    width: int

    def holds(self, mdp: Compact) -> bool:
        return (
            policy_count(mdp) <= self.policies
            and len(mdp) <= self.layers
            and max(map(len, mdp)) <= self.width
        )


def policy_count(mdp: Compact) -> int:
    return len(mdp[0][0].plays)


def put(items: tuple[T, ...], index: int, *new: T) -> tuple[T, ...]:
    """The items with one replaced by any number of others."""
    return (*items[:index], *new, *items[index + 1 :])


def with_node(mdp: Compact, depth: int, state: int, node: Node) -> Compact:
    return put(mdp, depth, put(mdp[depth], state, node))


def with_action(mdp: Compact, depth: int, state: int, index: int, action: Action) -> Compact:
    node = mdp[depth][state]
    return with_node(mdp, depth, state, node._replace(actions=put(node.actions, index, action)))


def with_policies(mdp: Compact, kept: Iterable[int]) -> Compact:
    """The listed policies, which may repeat."""
    listed = list(kept)
    return tuple(
        tuple(Node(node.actions, tuple(node.plays[k] for k in listed)) for node in column) for column in mdp
    )


def with_arrows(column: Column, change: Callable[[Arrow], Arrow]) -> Column:
    return tuple(
        Node(tuple(tuple(map(change, action)) for action in node.actions), node.plays) for node in column
    )


def redirected(column: Column, targets: dict[int, int]) -> Column:
    return with_arrows(column, lambda arrow: arrow._replace(to=targets.get(arrow.to, arrow.to)))


def without_layer(mdp: Compact, depth: int, exits: Sequence[int]) -> Compact:
    """Whoever came to a state of this layer goes straight to its entry in `exits`."""
    if depth == 0:
        return ((mdp[1][exits[0]],), *mdp[2:])
    return put(put(mdp, depth - 1, redirected(mdp[depth - 1], dict(enumerate(exits)))), depth)


def tidy(mdp: Compact) -> Compact:
    """The same scenario without what is never played, with states numbered in the order they are met."""
    count = policy_count(mdp)
    arriving = {0: set(range(count))}
    histories: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    columns = []
    for column in mdp:
        onward: dict[int, set[int]] = {}
        nodes = []
        for place, (state, present) in enumerate(arriving.items()):
            actions, plays = column[state]
            played = list(dict.fromkeys(plays[k] for k in sorted(present)))
            renumbered = tuple(played.index(plays[k]) if k in present else 0 for k in range(count))
            for k in sorted(present):
                histories[k].append((place, renumbered[k]))
                for arrow in actions[plays[k]]:
                    onward.setdefault(arrow.to, set()).add(k)
            nodes.append(Node(tuple(actions[index] for index in played), renumbered))
        number = {state: place for place, state in enumerate(onward)}
        columns.append(
            tuple(Node(tuple(_merged(action, number) for action in n.actions), n.plays) for n in nodes)
        )
        arriving = onward
    distinct = [k for k in range(count) if histories[k] not in histories[:k]]
    return with_policies(tuple(columns), distinct) if len(distinct) < count else tuple(columns)


def _merged(action: Action, number: dict[int, int]) -> Action:
    weights: dict[tuple[int, int], int] = {}
    for to, reward, weight in action:
        weights[number[to], reward] = weights.get((number[to], reward), 0) + weight
    common = gcd(*weights.values())
    return tuple(Arrow(*key, weight // common) for key, weight in sorted(weights.items()))


def scenario_of(mdp: Compact) -> Scenario:
    """The document of a tidy scenario. State B3 is the second one in layer 3."""
    names = [
        [f"{ascii_uppercase[state]}{depth + 1}" if depth else "start" for state in range(len(column))]
        for depth, column in enumerate(mdp)
    ]
    layers: list[Layer] = []
    policies: list[dict[str, str]] = [{} for _ in range(policy_count(mdp))]
    for column, here, onward in zip(mdp, names, [*names[1:], []], strict=True):
        layer = {}
        for (actions, plays), state in zip(column, here, strict=True):
            labels = list(ascii_lowercase) if len(actions) > 1 else ["go" if onward else "end"]
            layer[state] = {labels[index]: _outcomes(action, onward) for index, action in enumerate(actions)}
            if len(actions) > 1:
                for policy, play in zip(policies, plays, strict=True):
                    policy[state] = labels[play]
        layers.append(layer)
    return Scenario(tuple(layers), numbered(list[Policy](policies)))


def _outcomes(action: Action, onward: list[str]) -> tuple[Outcome, ...]:
    total = sum(arrow.weight for arrow in action)
    return tuple(
        Outcome(onward[to] if onward else None, str(Fraction(weight, total)) if weight < total else 1, reward)
        for to, reward, weight in action
    )
