"""What if one number were different? A comparison at several values of a parameter, probability or reward."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log2
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from msgspec.structs import replace

from mpe_core import limits
from mpe_core.arrays import Floats
from mpe_core.errors import InputError, quoted
from mpe_core.examples import Parameter, parse_spec
from mpe_core.lab.comparison import run_request
from mpe_core.lab.numerals import unit_name
from mpe_core.lab.request import Request
from mpe_core.progress import Progress, part_of
from mpe_core.results import Result, Table
from mpe_core.scenario.document import Outcome, Scenario
from mpe_core.scenario.edits.base import actions_at
from mpe_core.scenario.edits.chances import rescaled
from mpe_core.scenario.edits.policies import unrolled_from
from mpe_core.scenario.numbers import chance_value
from mpe_core.truth import Truth, truth_of

POINTS = 9
# While a value's truth is kept, a sweep with another seed need not build its scenario: 25 to 45 ms on a grid.
_built: WeakValueDictionary[tuple[object, ...], Truth] = WeakValueDictionary()


@dataclass(frozen=True)
class ExampleParameter:
    """A parameter of the example that the scenario is."""

    name: str
    linear = False
    """Whether each policy's value is a linear function of the swept number."""

    def describe(self, scenario: Scenario) -> Parameter:
        """The parameter, with its present value as the default."""
        example, values = parse_spec(scenario.example)
        for known in example.parameters:
            if known.name == self.name:
                return dataclasses.replace(known, default=values[self.name])
        raise InputError(f"{example.name} has no parameter {quoted(self.name)}.")

    def set(self, scenario: Scenario, value: float) -> Scenario:
        example, values = parse_spec(scenario.example)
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

    def _place(self, scenario: Scenario) -> str:
        target = self._outcomes(scenario)[self.outcome].to
        end = "the end" if target is None else quoted(target)
        steps = " (at every step)" * (self.every_step and len(self.copies(scenario)) > 1)
        return f"action {quoted(self.action)} leads from {quoted(self.state)} to {end}{steps}"

    def _revised(self, scenario: Scenario, revise: Callable[[int, list[Outcome]], None]) -> Scenario:
        """`revise` is given the layer and the outcomes of each copy, and changes the list."""
        layers = list(scenario.layers)
        for state in self.copies(scenario) if self.every_step else [self.state]:
            depth, actions = scenario.layer_of[state], scenario.actions_of(state)
            outcomes = list(actions[self.action])
            revise(depth, outcomes)
            layers[depth] = {**layers[depth], state: {**actions, self.action: tuple(outcomes)}}
        return dataclasses.replace(scenario, layers=tuple(layers))


@dataclass(frozen=True)
class Probability(_Arrow):
    """One outcome's probability. The action's other outcomes share the rest in their present proportions."""

    @property
    def linear(self) -> bool:
        # An episode meets a state at most once, but may meet several of its copies.
        return not self.every_step

    def describe(self, scenario: Scenario) -> Parameter:
        now = float(chance_value(self._outcomes(scenario)[self.outcome].p))
        return Parameter("probability", now, 0, 1, f"probability that {self._place(scenario)}")

    def set(self, scenario: Scenario, value: float) -> Scenario:
        value = self.describe(scenario).checked(value)
        others = [other.p for index, other in enumerate(self._outcomes(scenario)) if index != self.outcome]
        if not others:
            raise InputError(
                f"The action {quoted(self.action)} has one outcome, so its probability must be 1."
            )
        chances = [(1 - value) * chance_value(share) for share in rescaled(others)]
        chances.insert(self.outcome, value)

        def revise(_: int, outcomes: list[Outcome]) -> None:
            outcomes[:] = [replace(outcome, p=p) for outcome, p in zip(outcomes, chances, strict=True)]

        return self._revised(scenario, revise)


@dataclass(frozen=True)
class Reward(_Arrow):
    """One outcome's reward. Its copies at other steps keep their ratio to it, and so their discount.

    A reward of 0 has no such ratio. Its copies take the discount that the scenario's other rewards show.
    """

    linear = True

    def describe(self, scenario: Scenario) -> Parameter:
        now = float(self._outcomes(scenario)[self.outcome].reward)
        return Parameter("reward", now, -limits.REWARD, limits.REWARD, f"reward when {self._place(scenario)}")

    def set(self, scenario: Scenario, value: float) -> Scenario:
        parameter = self.describe(scenario)
        now, value = parameter.default, parameter.checked(value)
        discount = np.float64(_discount(scenario) if self.every_step and not now else 1)

        def revise(depth: int, outcomes: list[Outcome]) -> None:
            later = depth - scenario.layer_of[self.state]
            with np.errstate(all="ignore"):  # `checked` refuses what overflows.
                ratio = outcomes[self.outcome].reward / now if now else float(discount**later)
            outcomes[self.outcome] = replace(outcomes[self.outcome], reward=parameter.checked(ratio * value))

        return self._revised(scenario, revise)


def _discount(scenario: Scenario) -> float:
    """The factor by which a reward of an unrolled MDP shrinks at each step, or 1 if none shows it."""
    first_seen: dict[tuple[str | None, str, int], tuple[int, float]] = {}
    for depth, state, actions in scenario.states():
        stem = unrolled_from(state)
        for action, outcomes in actions.items() if stem is not None else ():
            for index, outcome in enumerate(outcomes):
                since, reward = first_seen.setdefault((stem, action, index), (depth, outcome.reward))
                if reward and depth > since:
                    return abs(outcome.reward / reward) ** (1 / (depth - since))
    return 1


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
    """Each method's widest half-width at a budget, or its cost at an accuracy."""
    winners: tuple[str, ...]
    true_values: Floats
    round_costs: tuple[float, float, float]
    """The mean samples in a round with no sharing, with coupling (D) and with pooling (Σmax)."""


@dataclass(frozen=True, repr=False)
class Sweep(Result):
    request: Request
    parameter: Parameter
    """What was swept, with its value in the scenario as the default."""
    linear: bool
    """Whether each policy's value is a linear function of it."""
    policy_names: Sequence[str]
    """Those of the scenario. A whole-number parameter may change the policies."""
    points: list[SweepPoint]
    left_out: dict[float, str]
    """The values at which the comparison was refused, each with the reason."""

    @property
    def values(self) -> list[float]:
        return [point.value for point in self.points]

    def table(self) -> Table:
        """A row for each value and method."""
        what = "widest half-width" if self.request.accuracy is None else self.request.unit
        rows = (
            (point.value, entry.label, point.scores[entry.key], *point.round_costs)
            for point in self.points
            for entry in self.request.entries()
        )
        return Table(
            (self.parameter.name, "method", what, "steps of a round with no sharing", "D", "Σmax"), rows
        )

    def summary(self) -> tuple[str, Table]:
        what = "Widest half-width" if self.request.accuracy is None else unit_name(self.request.unit).title()
        header = (self.parameter.name, *(entry.label for entry in self.request.entries()))
        rows = ((point.value, *point.scores.values()) for point in self.points)
        return f"{what} at each value ({self.parameter.meaning})", Table(header, rows)


def sweep(
    scenario: Scenario,
    *,
    knob: SweptParameter,
    values: Sequence[float],
    progress: Progress | None = None,
    **keywords: Any,
) -> Sweep:
    """Compare the methods at several values of one number. The scenario is left as it is.

    Parameters
    ----------
    scenario : Scenario
    knob : ExampleParameter, Probability or Reward
        The swept parameter.
    values : sequence of float
        What it is set to, in turn.
    progress : callable, optional
        Told the share that is done, and a few words.
    **keywords
        Those of `mpe_core.compare`.

    Returns
    -------
    Sweep
        A point for each value. One that gives no valid comparison is in `left_out`, with the reason.

    Examples
    --------
    >>> import mpe_core
    >>> lottery = mpe_core.load("lottery")
    >>> result = sweep(lottery, knob=ExampleParameter("chance"), values=[0, 0.1], budget=1000)
    >>> [float(point.true_values[0]) for point in result.points]
    [-1.0, 4.0]
    """
    request, parameter = Request(**keywords), knob.describe(scenario)
    points, left_out = [], {}
    for index, value in enumerate(values):
        told = part_of(progress, index, len(values))
        if told:
            told(0, f"{parameter.name} = {value:g}")
        try:
            key = scenario.subject_digest, scenario.example, knob, value
            truth = _built[key] = _built.get(key) or truth_of(knob.set(scenario, value))
            points.append(_point(truth, value, request, told))
        except InputError as error:
            left_out[value] = str(error)
    if not points:
        raise InputError(next(iter(left_out.values()), "Give at least one value."))
    return Sweep(request, parameter, knob.linear, list(scenario.policies), points, left_out)


def _point(truth: Truth, value: float, request: Request, progress: Progress | None) -> SweepPoint:
    comparison = run_request(truth, request, progress)
    scores = {key: comparison.score(runs) for key, runs in comparison.methods.items()}
    best = tuple(runs.entry.key for runs in comparison.winners)
    costs = (truth.independent_cost, truth.disagreement.total, truth.max_occupancy_sum)
    return SweepPoint(value, scores, best, truth.values, costs)
