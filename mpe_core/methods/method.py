"""What a method is given, and what describes one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.errors import InputError
from mpe_core.intervals import Estimate, Interval
from mpe_core.methods.workload import Workload, every_policy_walks
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.oracle import Simulator
from mpe_core.truth import Truth

World = TypeVar("World", Simulator, Environment)


@dataclass(frozen=True)
class Task(Generic[World]):
    """All that a method sees. It runs `rounds` rounds if they are given, and else meets `accuracy`.

    Attributes
    ----------
    drawing
        The states, arrows, rewards and policies, without the probabilities.
    world
        Gives samples, and charges for them.
    rng
        The only source of randomness that a method may use.
    interval
        The one of the method's intervals that was asked for.
    delta
        The allowed probability that any of the intervals misses.
    rounds, accuracy
        One of them is 0.
    """

    drawing: Drawing
    world: World
    rng: np.random.Generator
    interval: Interval[Any]
    delta: float
    rounds: int = 0
    accuracy: float = 0.0

    def __post_init__(self) -> None:
        # A run that waits for a narrower interval than floating point can hold would never end.
        drawing = self.drawing
        largest = np.maximum(-drawing.low, drawing.high).max(
            initial=0, where=drawing.span > 2 * self.accuracy
        )
        if 0 < self.accuracy < np.spacing(largest):
            raise InputError(
                f"Too large: returns reach {largest:.3g}, where neighbouring numbers are "
                f"{np.spacing(largest):.2g} apart, so no interval can have the half-width {self.accuracy:g}."
            )


@dataclass(frozen=True)
class Price:
    """What a method's rounds cost and buy. The lab uses it to spend a budget. The method never sees it.

    Attributes
    ----------
    steps
        The mean number of samples in a round, once there are many rounds.
    episodes
        The number of episodes in a round, for a method whose world is an `Environment`.
    simulate
        Spends what so many rounds would, for a method whose cost is not in proportion to its rounds.
    variance
        (K,) rounds × the squared error of each estimate, once there are many rounds, if a formula is known.
    """

    steps: Callable[[Truth], float]
    episodes: Callable[[Truth], float] | None = None
    simulate: Callable[[Drawing, Simulator, np.random.Generator, int], object] | None = None
    variance: Callable[[Truth], Floats] | None = None


@dataclass(frozen=True)
class Method:
    """An estimator, with all that the lab and its pages need to know about it.

    Attributes
    ----------
    name
        What users type, in lower case.
    origin
        Whether the paper gives it, leaves it open, or does not have it.
    summary
        One sentence on what it does.
    run
        The estimator.
    intervals
        The intervals that it can use. The first is the default.
    world
        `Simulator` to draw from any pair, or `Environment` to reset and step.
    price
        None for a method that needs episodes and a fixed accuracy.
    reason
        A clause on how it spends samples that is true of every scenario, to follow "because". By default,
        the summary.
    operations
        Counts the work of a run. By default, every policy is taken to walk every round.
    weighted
        Whether it weights returns by importance, so that they may be K times as large.
    check
        Given the accuracy and δ, raises `InputError` before a run that would be refused only late.
    """

    name: str
    origin: Literal["paper", "reconstruction", "addition"]
    summary: str
    run: Callable[[Task[Any]], Estimate]
    intervals: tuple[Interval[Any], ...]
    world: type[Simulator] | type[Environment]
    price: Price | None
    reason: str = ""
    operations: Callable[[Workload], float] = every_policy_walks
    weighted: bool = False
    check: Callable[[Truth, float, float], None] | None = None

    def __post_init__(self) -> None:
        clause = self.summary[:1].lower() + self.summary[1:].removesuffix(".")
        object.__setattr__(self, "reason", self.reason or clause)

    def fits(self, access: str) -> bool:
        return self.world is Environment if access == "episodes" else self.price is not None
