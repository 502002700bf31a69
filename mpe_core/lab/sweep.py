"""What if one number were different? A comparison at several values of a parameter, probability or reward."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import starmap
from math import ceil, floor, log2
from typing import Any

import numpy as np
from msgspec.structs import replace

from mpe_core import limits
from mpe_core.arrays import Floats
from mpe_core.errors import InputError, quoted
from mpe_core.examples import Parameter, parse_spec
from mpe_core.lab.comparison import run_request
from mpe_core.lab.request import Request
from mpe_core.lab.winners import score, winners
from mpe_core.progress import Progress, part_of
from mpe_core.scenario.document import Outcome, Scenario
from mpe_core.scenario.edits.base import actions_at
from mpe_core.scenario.edits.chances import rescaled
from mpe_core.scenario.edits.policies import unrolled_from
from mpe_core.scenario.numbers import chance_value
from mpe_core.spreadsheet import to_csv
from mpe_core.truth import truth_of

POINTS = 9


@dataclass(frozen=True)
class ExampleParameter:
    """A parameter of the example that the scenario is."""

    name: str

    def describe(self, scenario: Scenario) -> Parameter:
        """The parameter, with its present value as the default."""
        example, values = parse_spec(str(scenario.settings.get("example", "")))
        for known in example.parameters:
            if known.name == self.name:
                return Parameter(self.name, values[self.name], known.least, known.greatest, known.meaning)
        raise InputError(f"{example.name} has no parameter {quoted(self.name)}.")

    def set(self, scenario: Scenario, value: float) -> Scenario:
        example, values = parse_spec(str(scenario.settings.get("example", "")))
        return example.build(**values | {self.name: value})


@dataclass(frozen=True)
class _Arrow:
    state: str
    action: str
    outcome: int
    """Counted from 0 in the action's list."""
    every_step: bool = False
    """Whether the state's `copies` change too."""

    def _outcomes(self, scenario: Scenario) -> list[Outcome]:
        outcomes = list(actions_at(scenario, self.state, self.action)[self.action])
        if not 0 <= self.outcome < len(outcomes):
            raise InputError(f"The action {quoted(self.action)} has no outcome number {self.outcome}.")
        return outcomes

    def copies(self, scenario: Scenario) -> list[str]:
        """The state at every step of an unrolled MDP, as in `5@1` and `5@2`, where the action is the same."""
        stem, chances = unrolled_from(self.state), [outcome.p for outcome in self._outcomes(scenario)]
        if stem is None:
            return [self.state]
        return [
            state
            for _, state, actions in scenario.states()
            if unrolled_from(state) == stem and [o.p for o in actions.get(self.action, ())] == chances
        ]

    def _revised(self, scenario: Scenario, revise: Callable[[int, Outcome], Outcome]) -> Scenario:
        layers = list(scenario.layers)
        for state in self.copies(scenario) if self.every_step else [self.state]:
            depth, actions = scenario.layer_of[state], scenario.actions_of(state)
            outcomes = tuple(starmap(revise, enumerate(actions[self.action])))
            layers[depth] = {**layers[depth], state: {**actions, self.action: outcomes}}
        return dataclasses.replace(scenario, layers=tuple(layers))


@dataclass(frozen=True)
class Probability(_Arrow):
    """One outcome's probability. The action's other outcomes share the rest in their present proportions."""

    def describe(self, scenario: Scenario) -> Parameter:
        return Parameter(
            "probability", float(chance_value(self._outcomes(scenario)[self.outcome].p)), 0, 1, ""
        )

    def set(self, scenario: Scenario, value: float) -> Scenario:
        value = self.describe(scenario).checked(value)
        others = [
            outcome.p for index, outcome in enumerate(self._outcomes(scenario)) if index != self.outcome
        ]
        if not others:
            raise InputError(
                f"The action {quoted(self.action)} has one outcome, so its probability must be 1."
            )
        chances = [(1 - value) * chance_value(share) for share in rescaled(others)]
        chances.insert(self.outcome, value)
        return self._revised(scenario, lambda index, outcome: replace(outcome, p=chances[index]))


@dataclass(frozen=True)
class Reward(_Arrow):
    """One outcome's reward. Its copies at other steps keep their ratio to it, and so their discount."""

    def describe(self, scenario: Scenario) -> Parameter:
        reward = float(self._outcomes(scenario)[self.outcome].reward)
        return Parameter("reward", reward, -limits.REWARD, limits.REWARD, "")

    def set(self, scenario: Scenario, value: float) -> Scenario:
        parameter = self.describe(scenario)
        now, value = parameter.default, parameter.checked(value)

        def revise(index: int, outcome: Outcome) -> Outcome:
            if index != self.outcome:
                return outcome
            return replace(outcome, reward=parameter.checked(outcome.reward / now * value) if now else value)

        return self._revised(scenario, revise)


SweptParameter = ExampleParameter | Probability | Reward


def spread(parameter: Parameter, first: float, last: float) -> list[float]:
    """Up to nine values. Sizes that span a wide range go up in equal factors, through the powers of two."""
    first, last = sorted((parameter.checked(first), parameter.checked(last)))
    if not parameter.whole:
        return sorted({float(f"{value:.12g}") for value in np.linspace(first, last, POINTS)})
    if first < 1 or last < 4 * first:
        return sorted({round(value) for value in np.linspace(first, last, POINTS).tolist()})
    step = next(step for step in (0.25, 0.5, 1, 2, 4, 8) if log2(last / first) / step < POINTS)
    powers = range(ceil(log2(first) / step), floor(log2(last) / step) + 1)
    return sorted({int(first), int(last), *(round(2 ** (power * step)) for power in powers)})


@dataclass(frozen=True)
class SweepPoint:
    """What was found at one value."""

    value: float
    scores: dict[str, float]
    winners: tuple[str, ...]
    true_values: Floats
    round_costs: tuple[float, float, float]
    """The mean steps of a round with no sharing, with coupling (D) and with pooling (Σmax)."""


@dataclass(frozen=True)
class Sweep:
    request: Request
    name: str
    points: list[SweepPoint]
    left_out: dict[float, str]
    """The values at which the comparison was refused, each with the reason."""

    def to_csv(self) -> str:
        what = "widest half-width" if self.request.accuracy is None else self.request.unit
        rows = (
            (point.value, entry.label, point.scores[entry.key], *point.round_costs)
            for point in self.points
            for entry in self.request.entries()
        )
        return to_csv([self.name, "method", what, "steps of a round with no sharing", "D", "Σmax"], rows)


def sweep(
    scenario: Scenario,
    *,
    knob: SweptParameter,
    values: Sequence[float],
    progress: Progress | None = None,
    **keywords: Any,
) -> Sweep:
    """`compare(scenario, **keywords)` with the knob set to each value in turn."""
    request, name = Request(**keywords), knob.describe(scenario).name
    points, left_out = [], {}
    for index, value in enumerate(values):
        told = part_of(progress, index, len(values))
        if told:
            told(0, f"{name} = {value:g}")
        try:
            points.append(_point(knob.set(scenario, value), value, request, told))
        except InputError as error:
            left_out[value] = str(error)
    if not points:
        raise InputError(next(iter(left_out.values()), "Give at least one value."))
    return Sweep(request, name, points, left_out)


def _point(scenario: Scenario, value: float, request: Request, progress: Progress | None) -> SweepPoint:
    truth = truth_of(scenario)
    comparison = run_request(truth, request, progress)
    scores = {key: score(comparison, runs) for key, runs in comparison.methods.items()}
    best = tuple(runs.entry.key for runs in winners(comparison))
    costs = (truth.independent_cost, truth.disagreement.total, truth.max_occupancy_sum)
    return SweepPoint(value, scores, best, truth.values, costs)
