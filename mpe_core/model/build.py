"""From a document to a checked MDP in arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mpe_core.arrays import Floats, Ints, offsets
from mpe_core.model.categorical import Categoricals
from mpe_core.model.drawing import Drawing
from mpe_core.scenario import checks
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.numbers import chance_value


@dataclass(frozen=True, eq=False)
class Model:
    """The drawing with its true probabilities. Only the lab and its simulators hold one."""

    drawing: Drawing
    probability: Floats  # (O,)
    position: Ints  # (O,) each outcome's index in its action's list in the document

    @cached_property
    def transitions(self) -> Categoricals:
        return Categoricals(self.drawing.first_outcome, self.probability)


def build_model(scenario: Scenario) -> Model:
    """The model of a finished scenario. An unfinished one raises `InputError` with what is missing."""
    scenario.check_size()
    checks.refuse(checks.problems(scenario))
    return _arrays(scenario)


def build_mdp(scenario: Scenario) -> Model:
    """The model without policies, for making policies."""
    checks.refuse(checks.mdp_problems(scenario))
    return _arrays(replace(scenario, policies={}))


def _arrays(scenario: Scenario) -> Model:
    states = {state: actions for _, state, actions in scenario.states()}
    number: dict[str | None, int] = {state: index for index, state in enumerate([*states, None])}
    arrows = [outcomes for actions in states.values() for outcomes in actions.values()]
    listed = [outcome for outcomes in arrows for outcome in outcomes]
    first_listed = offsets([len(outcomes) for outcomes in arrows])
    pair = np.repeat(np.arange(len(arrows)), np.diff(first_listed))
    chance = np.array([chance_value(outcome.p) for outcome in listed], dtype=float)
    drawn = np.flatnonzero(chance > 0)
    first_pair = offsets([len(actions) for actions in states.values()])
    drawing = Drawing(
        state_names=list(states),
        action_names=[action for actions in states.values() for action in actions],
        policy_names=list(scenario.policies),
        # No arrow crosses an empty layer, so leaving it out changes nothing.
        first_state=offsets([len(layer) for layer in scenario.layers if layer]),
        first_pair=first_pair,
        first_outcome=offsets(np.bincount(pair[drawn])),
        successor=np.array([number[outcome.to] for outcome in listed])[drawn],
        reward=np.array([outcome.reward for outcome in listed], dtype=float)[drawn],
        policy=_policy_table(scenario, first_pair),
    )
    probability = chance / np.bincount(pair, chance)[pair]
    return Model(drawing, probability[drawn], drawn - first_listed[pair[drawn]])


def _policy_table(scenario: Scenario, first_pair: Ints) -> Floats:
    pair_of = {
        state: {action: first + index for index, action in enumerate(actions)}
        for (_, state, actions), first in zip(scenario.states(), first_pair.tolist(), strict=False)
    }
    table = np.zeros((first_pair[-1], len(scenario.policies)))
    for k, policy in enumerate(scenario.policies.values()):
        table[[pair_of[s][choice] for s, choice in policy.items() if isinstance(choice, str)], k] = 1
        for state, choice in policy.items():
            if not isinstance(choice, str):
                total = sum(map(chance_value, choice.values()))
                for action, chance in choice.items():
                    table[pair_of[state][action], k] = chance_value(chance) / total
    # With no entry, a state has one action or is out of the policy's reach: its first action will do.
    table[first_pair[:-1]] += np.add.reduceat(table, first_pair[:-1]) == 0
    return table
