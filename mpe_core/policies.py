"""Policy generators. Each needs a finished MDP, and answers in the document's own terms."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

import msgspec
import numpy as np

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.model.build import build_mdp
from mpe_core.model.passes import greedy_pairs
from mpe_core.scenario.checks import played
from mpe_core.scenario.document import Choice, Policy, Scenario
from mpe_core.scenario.edits.base import Change, Edit, fresh_name, listed
from mpe_core.scenario.edits.policies import first_actions, policy_named
from mpe_core.scenario.numbers import chance_value

Recipe = Literal["optimal", "worst", "uniform", "random", "ε-greedy", "variations"]


class Generate(Edit, frozen=True):
    """Add policies. `share` is ε, or the share of states at which a variation differs from `base`."""

    recipe: Recipe
    base: str | None = None
    count: int = 1
    share: float = 0.1
    seed: int = 0

    def on(self, scenario: Scenario) -> Change:
        pairs = sum(len(actions) for _, _, actions in scenario.states())
        limits.check_size(policies=len(scenario.policies) + self.count, pairs=pairs)
        # What is generated can always be saved and opened again.
        each = len(Scenario((), {"": first_actions(scenario)}).to_json().encode())
        fitting = (limits.FILE_BYTES - len(scenario.to_json().encode())) // each
        if self.count > fitting:
            raise InputError(
                f"{self.count:,} more policies would make the scenario too large to save. "
                f"There is room for about {max(fitting, 0):,}."
            )
        result, added = dict(scenario.policies), []
        name, generated = self._generated(scenario)
        for policy in generated:
            name = fresh_name(name, result)
            result[name] = policy
            added.append(name)
        note = f"Added {listed(added)}."
        if (kinds := len({msgspec.json.encode(result[name]) for name in added})) < len(added):
            note += " They are all alike." if kinds == 1 else f" Only {kinds:,} of them differ."
        return Change(replace(scenario, policies=result), note)

    def _generated(self, scenario: Scenario) -> tuple[str, Iterable[Policy]]:
        # Asking twice gives new policies, and the same steps still give the same document.
        rng = np.random.default_rng([self.seed, len(scenario.policies)])
        if self.recipe == "random":
            return "random 1", [random(scenario, rng) for _ in range(self.count)]
        if self.recipe in ("optimal", "worst", "uniform"):
            return self.recipe, [
                {"optimal": optimal, "worst": worst, "uniform": uniform}[self.recipe](scenario)
            ]
        if self.base is None:
            raise InputError("Pick the policy to start from.")
        base, stem = policy_named(scenario, self.base), self.base[:100]
        if self.recipe == "ε-greedy":
            return f"{stem} ε={self.share:g}", [epsilon_greedy(scenario, base, self.share)]
        if not first_actions(scenario):
            raise InputError("No state has two actions yet, so there is nothing to vary.")
        return f"{stem} v1", variations(scenario, base, self.count, self.share, rng)


def optimal(scenario: Scenario) -> Policy:
    return _greedy(scenario, 1)


def worst(scenario: Scenario) -> Policy:
    return _greedy(scenario, -1)


def uniform(scenario: Scenario) -> Policy:
    return {state: dict.fromkeys(actions, f"1/{len(actions)}") for state, actions in _decisions(scenario)}


def random(scenario: Scenario, rng: np.random.Generator) -> Policy:
    return {state: actions[int(rng.random() * len(actions))] for state, actions in _decisions(scenario)}


def epsilon_greedy(scenario: Scenario, base: Policy, epsilon: float) -> Policy:
    """Follows `base`, but plays a uniformly drawn action with probability `epsilon`."""
    policy: dict[str, Choice] = {}
    for state, actions in _decisions(scenario):
        choice = base.get(state, actions[0])
        chances = {choice: 1} if isinstance(choice, str) else choice
        policy[state] = {
            action: round((1 - epsilon) * chance_value(chances.get(action, 0)) + epsilon / len(actions), 12)
            for action in actions
        }
    return policy


def variations(
    scenario: Scenario, base: Policy, count: int, share: float, rng: np.random.Generator
) -> list[Policy]:
    """Policies that each differ from `base` at `share` of the states with a choice (at least one)."""
    decisions = list(_decisions(scenario))
    changes = min(len(decisions), max(1, round(share * len(decisions))))
    complete: Policy = {state: base.get(state, actions[0]) for state, actions in decisions}
    result: list[Policy] = []
    for _ in range(count):
        policy = dict(complete)
        for index in rng.choice(len(decisions), changes, replace=False):
            state, actions = decisions[index]
            others = [action for action in actions if [action] != played(policy[state])]
            policy[state] = others[int(rng.random() * len(others))]
        result.append(policy)
    return result


def _decisions(scenario: Scenario) -> Iterator[tuple[str, list[str]]]:
    return ((state, list(actions)) for _, state, actions in scenario.states() if len(actions) > 1)


def _greedy(scenario: Scenario, sign: int) -> Policy:
    model = build_mdp(scenario)
    drawing = model.drawing
    values = np.zeros((drawing.end + 1, 1))
    best = np.zeros(drawing.end, dtype=np.int64)
    for layer in reversed(drawing.layers):
        onward = sign * layer.reward + values[layer.successor]
        q = layer.per_pair(model.probability[layer.outcomes, None] * onward)
        values[layer.states] = layer.per_state(q, np.maximum)
        best[layer.states] = greedy_pairs(layer, q)[:, 0]
    actions = dict(zip(drawing.state_names, best.tolist(), strict=True))
    return {state: drawing.action_names[actions[state]] for state, _ in _decisions(scenario)}
