"""What keeps a document from being a finished scenario, each problem with its place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise
from typing import Literal

from mpe_core.errors import InputError, did_you_mean, quoted
from mpe_core.scenario.document import Actions, Chance, Choice, Layer, Outcome, Scenario
from mpe_core.scenario.numbers import SUM_TOLERANCE, chance_value

Kind = Literal[
    "start",
    "no-outcomes",
    "chance",
    "sum",
    "unknown-target",
    "wrong-layer",
    "no-policy",
    "unknown-state",
    "unknown-action",
    "missing-choice",
]
LISTED = 12


@dataclass(frozen=True)
class Problem:
    kind: Kind
    message: str
    state: str | None = None
    action: str | None = None
    policy: str | None = None


def problems(scenario: Scenario) -> Iterator[Problem]:
    """Every problem, lazily: a large broken file may have millions."""
    yield from mdp_problems(scenario)
    if not scenario.policies:
        yield Problem("no-policy", "There is no policy yet. At least one policy is needed.")
    offered = {state: actions for _, state, actions in scenario.states()}
    sums_to_one = cache(lambda *chances: not any(_chance_faults(chances)))
    for name, policy in scenario.policies.items():
        for state, choice in policy.items():
            actions = offered.get(state, {})
            if isinstance(choice, str):
                sound = choice in actions
            else:
                sound = choice.keys() <= actions.keys() and sums_to_one(*choice.values())
            if not sound:
                yield from _choice_problems(scenario, name, state, choice)
    deciding = {state for state, actions in offered.items() if len(actions) > 1}
    if not all(policy.keys() >= deciding for policy in scenario.policies.values()):
        yield from _missing_choices(scenario)


def mdp_problems(scenario: Scenario) -> Iterator[Problem]:
    """The problems of the MDP alone, whatever its policies."""
    starts = list(scenario.layers[0]) if scenario.layers else []
    if not starts:
        yield Problem("start", "The first layer needs a start state.")
    for extra in starts[1:]:
        yield Problem("start", f"The first layer holds one start state, and {quoted(extra)} is extra.", extra)
    sound = [_is_sound(layer, onward) for layer, onward in pairwise([*scenario.layers, {}])]
    for depth, state, actions in scenario.states():
        for action, outcomes in () if sound[depth] else actions.items():
            for kind, cause in _action_faults(scenario, depth, outcomes):
                yield Problem(kind, f"State {quoted(state)}, action {quoted(action)}: {cause}", state, action)


def refuse(found: Iterable[Problem]) -> None:
    """Raise with the first few problems, if there are any."""
    lines = [problem.message for problem in islice(found, LISTED + 1)]
    if len(lines) > LISTED:
        lines[-1] = "There are more problems after these."
    if lines:
        raise InputError("\n".join(lines))


def played(choice: Choice) -> list[str]:
    """The actions to which a choice gives some probability."""
    return [choice] if isinstance(choice, str) else [a for a, p in choice.items() if chance_value(p) > 0]


def _is_sound(layer: Layer, onward: Layer) -> bool:
    """Whether no action has a fault. Most are sure or repeat others' probabilities, which are summed once."""
    arrows = [outcomes for actions in layer.values() for outcomes in actions.values()]
    chances = {tuple([outcome.p for outcome in own]) for own in arrows if len(own) != 1 or own[0].p != 1}
    targets = {outcome.to for outcomes in arrows for outcome in outcomes}
    return targets <= {*onward, None} and not any(any(_chance_faults(own)) for own in chances)


def _action_faults(
    scenario: Scenario, depth: int, outcomes: tuple[Outcome, ...]
) -> Iterator[tuple[Kind, str]]:
    if not outcomes:
        yield "no-outcomes", "it has no outcome yet."
        return
    yield from _chance_faults([outcome.p for outcome in outcomes])
    for outcome in outcomes:
        if outcome.to is None or scenario.layer_of.get(outcome.to) == depth + 1:
            continue
        if outcome.to in scenario.layer_of:
            layer = scenario.layer_of[outcome.to] + 1
            onward = depth + 2 if depth + 1 < len(scenario.layers) else "there is none after this one"
            rule = f"Arrows go to the next layer ({onward}) or end the episode."
            yield "wrong-layer", f"{quoted(outcome.to)} is in layer {layer}. {rule}"
        else:
            nearby = scenario.layers[depth + 1] if depth + 1 < len(scenario.layers) else ()
            yield (
                "unknown-target",
                f"there is no state {quoted(outcome.to)}.{did_you_mean(outcome.to, nearby)}",
            )


def _chance_faults(chances: Iterable[Chance]) -> Iterator[tuple[Kind, str]]:
    values = [chance_value(chance) for chance in chances]
    if outside := [value for value in values if not 0 <= value <= 1 + SUM_TOLERANCE]:
        listed = ", ".join(f"{value:g}" for value in outside[:3])
        yield "chance", f"a probability is out of range ({listed}). Each lies between 0 and 1."
    elif abs(sum(values) - 1) > SUM_TOLERANCE:
        yield "sum", f"the probabilities sum to {sum(values):g}, not 1."


def _choice_problems(scenario: Scenario, name: str, state: str, choice: Choice) -> Iterator[Problem]:
    if state not in scenario.layer_of:
        cause = f"there is no state {quoted(state)}.{did_you_mean(state, scenario.layer_of)}"
        yield Problem("unknown-state", f"Policy {quoted(name)}: {cause}", state, policy=name)
        return
    actions = scenario.actions_of(state)
    place = f"Policy {quoted(name)} at state {quoted(state)}"
    for action in [choice] if isinstance(choice, str) else choice:
        if action not in actions:
            offer = ", ".join(map(quoted, islice(actions, 8)))
            cause = f"there is no action {quoted(action)}. The state offers {offer}."
            yield Problem("unknown-action", f"{place}: {cause}", state, action, name)
    if not isinstance(choice, str):
        for kind, cause in _chance_faults(choice.values()):
            yield Problem(kind, f"{place}: {cause}", state, policy=name)


def _missing_choices(scenario: Scenario) -> Iterator[Problem]:
    """One forward pass for all policies, in which a set of policies is the bits of an integer."""
    policies = list(scenario.policies.items())
    starts = scenario.layers[0] if scenario.layers else ()
    reaching: dict[str | None, int] = defaultdict(int, dict.fromkeys(starts, (1 << len(policies)) - 1))
    for _, state, actions in scenario.states():
        if len(actions) == 1:
            _pass_on(reaching, actions, dict.fromkeys(actions, reaching[state]))
            continue
        playing: dict[str, int] = defaultdict(int)
        for index, (name, policy) in enumerate(policies):
            if not reaching[state] >> index & 1:
                continue
            if state not in policy:
                message = (
                    f"Policy {quoted(name)} can reach state {quoted(state)} and chooses no action there."
                )
                yield Problem("missing-choice", message, state, policy=name)
                continue
            for action in played(policy[state]):
                playing[action] |= 1 << index
        _pass_on(reaching, actions, playing)


def _pass_on(reaching: dict[str | None, int], actions: Actions, playing: dict[str, int]) -> None:
    for action, policies in playing.items():
        for outcome in actions.get(action, ()):
            if chance_value(outcome.p) > 0:
                reaching[outcome.to] |= policies
