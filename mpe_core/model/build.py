"""From a document to a checked MDP in arrays."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain

import numpy as np

from mpe_core.arrays import Floats, Ints, offsets
from mpe_core.model.categorical import Categoricals
from mpe_core.model.drawing import Drawing
from mpe_core.scenario import checks
from mpe_core.scenario.document import Chance, Scenario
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
    listed = list(chain.from_iterable(arrows))
    first_listed = offsets(np.fromiter(map(len, arrows), np.intp))
    pair = np.repeat(np.arange(len(arrows)), np.diff(first_listed))
    chance = np.fromiter(map(cache(chance_value), [outcome.p for outcome in listed]), float)
    drawn = np.flatnonzero(chance > 0)
    first_pair = offsets([len(actions) for actions in states.values()])
    drawing = Drawing(
        state_names=list(states),
        action_names=list(chain.from_iterable(states.values())),
        policy_names=list(scenario.policies),
        # No arrow crosses an empty layer, so leaving it out changes nothing.
        first_state=offsets([len(layer) for layer in scenario.layers if layer]),
        first_pair=first_pair,
        first_outcome=offsets(np.bincount(pair[drawn])),
        successor=np.fromiter([number[outcome.to] for outcome in listed], np.intp)[drawn],
        reward=np.fromiter([outcome.reward for outcome in listed], float)[drawn],
        policy=_policy_table(scenario, first_pair),
    )
    probability = chance / np.bincount(pair, chance)[pair]
    return Model(drawing, probability[drawn], drawn - first_listed[pair[drawn]])


def _policy_table(scenario: Scenario, first_pair: Ints) -> Floats:
    first_of = dict(zip(scenario.layer_of, first_pair.tolist(), strict=False))
    # Most states offer the same actions, so they share one look-up.
    places = cache(lambda *actions: {action: index for index, action in enumerate(actions)})
    place_of = {state: places(*actions) for _, state, actions in scenario.states()}
    shares = cache(_shares)
    table = np.zeros((first_pair[-1], len(scenario.policies)))
    for k, policy in enumerate(scenario.policies.values()):
        pairs = [first_of[s] + place_of[s][choice] for s, choice in policy.items() if isinstance(choice, str)]
        table[np.fromiter(pairs, np.intp), k] = 1
        if len(pairs) < len(policy):
            mixes = {state: choice for state, choice in policy.items() if not isinstance(choice, str)}
            pairs = [first_of[s] + place_of[s][action] for s, mix in mixes.items() for action in mix]
            chances = [share for mix in mixes.values() for share in shares(*mix.values())]
            table[np.fromiter(pairs, np.intp), k] = chances
    # With no entry, a state has one action or is out of the policy's reach: its first action will do.
    table[first_pair[:-1]] += np.add.reduceat(table, first_pair[:-1]) == 0
    return table


def _shares(*chances: Chance) -> list[float]:
    values = [chance_value(chance) for chance in chances]
    total = sum(values)
    return [value / total for value in values]
