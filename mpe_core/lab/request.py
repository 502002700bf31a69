"""What is asked of the lab, checked once for the page, the command and the Python call."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from mpe_core import limits
from mpe_core.errors import InputError, did_you_mean, quoted
from mpe_core.intervals import Interval
from mpe_core.methods import INTERVALS, METHODS
from mpe_core.methods.method import Method

UNITS = {"simulator": "steps", "episodes": "episodes"}
DEFAULT_METHODS = ("coupled", "mixture", "round-robin", "monte-carlo")
EPISODE_METHODS = ("replay", "reach")
MOST_RUNS = 1_000_000


@dataclass(frozen=True)
class Entry:
    """A method with its interval, under the name that was typed."""

    key: str
    method: Method
    interval: Interval[Any]

    @property
    def label(self) -> str:
        """The name on screen: with the interval unless that is the default, and marked if not proven."""
        own = f":{self.interval.name}" if self.interval is not self.method.intervals[0] else ""
        return self.method.name + own + ("" if self.interval.proven else " (not proven)")


@dataclass(frozen=True)
class Request:
    """The keywords of `compare`."""

    budget: int | None = None
    accuracy: float | None = None
    delta: float = 0.05
    methods: tuple[str, ...] = ()
    interval: str | None = None
    access: str = "simulator"
    runs: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        if (self.budget is None) == (self.accuracy is None):
            raise InputError("Give either a budget or an accuracy.")
        if self.budget is not None:
            check_whole("budget", self.budget, 0, limits.SAMPLES)
        if self.accuracy is not None:
            check_between("accuracy", self.accuracy, 1e-100, 1e150, "a positive number from 1e-100 to 1e150")
        check_between("delta", self.delta, 1e-100, 1, "between 0 and 1")
        check_whole("runs", self.runs, 1, MOST_RUNS)
        check_whole("seed", self.seed, 0, 2**64 - 1)
        _known("access", self.access, UNITS)
        if self.interval is not None:
            _known("interval", self.interval, INTERVALS)
        self.entries()

    @property
    def unit(self) -> str:
        return UNITS[self.access]

    def entries(self) -> list[Entry]:
        keys = self.methods or default_methods(self.access, self.budget is not None)
        return [self._entry(key) for key in dict.fromkeys(keys)]

    def _entry(self, key: str) -> Entry:
        name, colon, own = (part.strip() for part in key.lower().partition(":"))
        method = METHODS[_known("method", name, METHODS)]
        if method.price is None and self.budget is not None:
            raise InputError(
                f"{name} runs at a fixed accuracy, with episodes only. Give an accuracy, not a budget."
            )
        if not method.fits(self.access):
            needed = "simulator" if self.access == "episodes" else "episodes"
            raise InputError(f"{name} does not run with access “{self.access}”. It needs access “{needed}”.")
        offered = {interval.name: interval for interval in method.intervals}
        if colon and _known("interval", own, INTERVALS) not in offered:
            raise InputError(f"{name} cannot use the interval {own}. It takes {', '.join(offered)}.")
        return Entry(key, method, offered.get(own or self.interval or "", method.intervals[0]))


def default_methods(access: str, at_budget: bool) -> tuple[str, ...]:
    extra = () if at_budget else EPISODE_METHODS
    return tuple(name for name in (*extra, *DEFAULT_METHODS) if METHODS[name].fits(access))


def check_between(name: str, value: float, least: float, below: float, wanted: str) -> None:
    if not (isinstance(value, Real) and least <= value < below):
        raise InputError(f"The {name} must be {wanted}, not {quoted(value)}.")


def check_whole(name: str, value: float, least: int, greatest: int) -> None:
    if not (isinstance(value, Real) and least <= value <= greatest and value == math.floor(value)):
        raise InputError(
            f"The {name} must be a whole number from {least} to {greatest:,}, not {quoted(value)}."
        )


def _known(kind: str, name: str, names: Iterable[str]) -> str:
    if name not in names:
        raise InputError(
            f"There is no {kind} {quoted(name)}.{did_you_mean(name, names)} Choose from {', '.join(names)}."
        )
    return name
