"""What is asked of the lab, checked once for the page, the command and the Python call."""

from dataclasses import dataclass
from typing import Any

from mpe_core import limits
from mpe_core.errors import InputError, check_between, check_known, check_whole, quoted
from mpe_core.intervals import Interval
from mpe_core.methods import INTERVALS, METHODS
from mpe_core.methods.method import Method

UNITS = {"simulator": "steps", "episodes": "episodes"}
DEFAULT_METHODS = ("coupled", "mixture", "round-robin", "monte-carlo")
EPISODE_METHODS = ("replay", "reach")
BEST_METHODS = ("lean", "replay", "monte-carlo:betting")
"""Best first. Compare offers the first that can run, beside the paper's methods."""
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
    methods: tuple[str | Method, ...] = ()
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
        check_known("access", self.access, UNITS)
        if self.interval is not None:
            own = (i.name for method in self.methods if isinstance(method, Method) for i in method.intervals)
            check_known("interval", self.interval, [*INTERVALS, *own])
        self.entries()

    @property
    def unit(self) -> str:
        return UNITS[self.access]

    def entries(self) -> list[Entry]:
        keys = self.methods or default_methods(self.access, self.budget is not None)
        entries: dict[str, Entry] = {}
        for entry in map(self._entry, keys):
            if entries.setdefault(entry.key, entry).method is not entry.method:
                raise InputError(f"Two methods are named {quoted(entry.key)}. Give yours a name of its own.")
        return list(entries.values())

    def require_use_of_interval(self) -> None:
        """An interval that fits none of the methods would be replaced in silence."""
        methods = [entry.method for entry in self.entries()]
        offered = dict.fromkeys(interval.name for method in methods for interval in method.intervals)
        if self.interval is not None and self.interval not in offered:
            raise InputError(
                f"The interval {self.interval} fits none of these methods. They take {', '.join(offered)}."
            )

    def _entry(self, asked: str | Method) -> Entry:
        if isinstance(asked, Method):
            key, method, colon, own = asked.name, asked, "", ""
        elif isinstance(asked, str):
            name, colon, own = (part.strip() for part in asked.lower().partition(":"))
            key, method = asked, METHODS[check_known("method", name, METHODS)]
        else:
            raise InputError(f"A method is a name or a Method, not {quoted(asked)}.")
        name = method.name
        if method.price is None and self.budget is not None:
            raise InputError(
                f"{name} runs at a fixed accuracy, with episodes only. Give an accuracy, not a budget."
            )
        if not method.fits(self.access):
            needed = "simulator" if self.access == "episodes" else "episodes"
            raise InputError(f"{name} does not run with access “{self.access}”. It needs access “{needed}”.")
        offered = {interval.name: interval for interval in method.intervals}
        if colon and check_known("interval", own, INTERVALS) not in offered:
            raise InputError(f"{name} cannot use the interval {own}. It takes {', '.join(offered)}.")
        return Entry(key, method, offered.get(own or self.interval or "", method.intervals[0]))


def best_method(access: str, at_budget: bool) -> str:
    methods = ((key, METHODS[key.partition(":")[0]]) for key in BEST_METHODS)
    return next(key for key, method in methods if method.fits(access) and (method.price or not at_budget))


def default_methods(access: str, at_budget: bool) -> tuple[str, ...]:
    extra = () if at_budget else EPISODE_METHODS
    return tuple(name for name in (*extra, *DEFAULT_METHODS) if METHODS[name].fits(access))
