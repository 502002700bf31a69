"""Makes a counterexample smaller, one step at a time, until no step leaves a counterexample."""

from collections.abc import Callable, Iterator
from itertools import permutations, product

from mpe_core.finder.compact import (
    Action,
    Compact,
    policy_count,
    put,
    redirected,
    tidy,
    with_action,
    with_node,
    with_policies,
    without_layer,
)


def size(mdp: Compact) -> tuple[int, ...]:
    """Policies, layers, states, actions, arrows, paying arrows and total weight: they count in this order."""
    actions = [action for column in mdp for node in column for action in node.actions]
    arrows = [arrow for action in actions for arrow in action]
    counts = policy_count(mdp), len(mdp), sum(map(len, mdp)), len(actions), len(arrows)
    return *counts, sum(arrow.reward for arrow in arrows), sum(arrow.weight for arrow in arrows)


def shrinking(mdp: Compact, still_fails: Callable[[Compact], bool]) -> Iterator[Compact]:
    """The smallest so far, after each try. The last is minimal: none of its `smaller` ones still fails."""
    tried = set()
    while True:
        for candidate in smaller(mdp):
            if candidate in tried:
                continue
            tried.add(candidate)
            if still_fails(candidate):
                mdp = candidate
                yield mdp
                break
            yield mdp
        else:
            return


def smaller(mdp: Compact) -> Iterator[Compact]:
    """Every tidy scenario one step smaller, the boldest steps first."""
    for candidate in map(tidy, _steps(mdp)):
        if size(candidate) < size(mdp):
            yield candidate


def _steps(mdp: Compact) -> Iterator[Compact]:
    everyone = tuple(range(policy_count(mdp)))
    for k in everyone:
        yield with_policies(mdp, put(everyone, k) or everyone)
    for depth, column in enumerate(mdp):
        if len(mdp) > 1:
            exits = [sorted({arrow.to for action in node.actions for arrow in action}) for node in column]
            yield from (without_layer(mdp, depth, chosen) for chosen in product(*exits))
    for depth, column in enumerate(mdp):
        for state, other in permutations(range(len(column)), 2):
            yield put(mdp, depth - 1, redirected(mdp[depth - 1], {state: other}))
    nodes = [(depth, state, node) for depth, column in enumerate(mdp) for state, node in enumerate(column)]
    for depth, state, node in nodes:
        for dropped, other in permutations(range(len(node.actions)), 2):
            plays = tuple(other if play == dropped else play for play in node.plays)
            yield with_node(mdp, depth, state, node._replace(plays=plays))
    for depth, state, node in nodes:
        for index, action in enumerate(node.actions):
            yield from (with_action(mdp, depth, state, index, plainer) for plainer in _plainer(action))


def _plainer(action: Action) -> Iterator[Action]:
    for place, arrow in enumerate(action):
        if len(action) > 1:
            yield put(action, place)
        if arrow.reward:
            yield put(action, place, arrow._replace(reward=0))
    yield tuple(arrow._replace(weight=1) for arrow in action)
