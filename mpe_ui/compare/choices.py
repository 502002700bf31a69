"""What the user has chosen. Each choice is a setting of the scenario, so links and reloads keep it."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.lab.curves import return_range
from mpe_core.lab.request import UNITS, Request
from mpe_core.methods import INTERVALS, METHODS
from mpe_core.scenario.document import Scenario
from mpe_core.truth import Truth, truth_of
from mpe_ui.compare.defaults import DELTA, QUICK, Defaults, defaults
from mpe_ui.server import scheduler
from mpe_ui.server.effort import setup_seconds
from mpe_ui.shell.settings import SEED, Setting

GOALS = {"budget": "Fixed budget", "accuracy": "Fixed accuracy"}
OWN_INTERVAL = "default"
DELTAS = (1e-12, 0.5)
BUDGETS = (1, 10**12)


GOAL = Setting("goal", "budget", GOALS)
RISK = Setting("delta", DELTA, within=DELTAS)
INTERVAL = Setting("interval", OWN_INTERVAL, [OWN_INTERVAL, *INTERVALS])


@dataclass(frozen=True)
class Choices:
    """A pin keeps these in the browser, so a new field needs a default."""

    access: str
    budget: int
    accuracy: float
    tolerance: float
    methods: tuple[str, ...]
    interval: str | None
    delta: float
    seed: int

    @property
    def unit(self) -> str:
        return UNITS[self.access]

    def methods_for(self, goal: str) -> tuple[str, ...]:
        """Some methods run only at a fixed accuracy."""
        return tuple(key for key in self.methods if goal != "budget" or METHODS[key.partition(":")[0]].price)

    def request(self, goal: str, runs: int = 1) -> Request:
        budget, accuracy = (self.budget, None) if goal == "budget" else (None, self.accuracy)
        methods = self.methods_for(goal)
        return Request(budget, accuracy, self.delta, methods, self.interval, self.access, runs, self.seed)


class Settings:
    """The settings whose names, defaults or bounds depend on the scenario and the access."""

    def __init__(self, truth: Truth, access: str, defaults: Defaults) -> None:
        span = return_range(truth)
        fitting = [method for method in METHODS.values() if method.fits(access)]
        variants = [f"{method.name}:{other.name}" for method in fitting for other in method.intervals[1:]]
        self.access = access
        self.budget = Setting(f"budget_{UNITS[access]}", defaults.budget, within=BUDGETS)
        self.accuracy = Setting("accuracy", defaults.accuracy, within=(span * 1e-6, span * 10))
        self.tolerance = Setting("tolerance", defaults.tolerance, within=self.accuracy.within)
        self.methods = Setting(
            f"methods_{access}", list(defaults.methods), [method.name for method in fitting]
        )
        self.variants = Setting(f"variants_{access}", [], variants)

    def choices(self) -> Choices:
        chosen = {*self.methods.value, *self.variants.value}
        return Choices(
            self.access,
            self.budget.value,
            self.accuracy.value,
            self.tolerance.value,
            tuple(key for key in (*self.methods.among, *self.variants.among) if key in chosen),
            None if INTERVAL.value == OWN_INTERVAL else INTERVAL.value,
            RISK.value,
            SEED.value,
        )


def settings_for(scenario: Scenario, access: str, progress: DeltaGenerator) -> Settings:
    truth = truth_of(scenario)
    key, seconds = (scenario.subject_digest, access), setup_seconds(truth.drawing)
    found = scheduler.computed(key, lambda _: defaults(truth, access), seconds=seconds, place=progress)
    st.session_state["compare-settings"] = key
    return Settings(truth, access, found)


def settings_take_long(scenario: Scenario, access: str) -> bool:
    """The defaults need D, which takes a while on a large scenario. Too long a while is refused."""
    key, seconds = (scenario.subject_digest, access), setup_seconds(truth_of(scenario).drawing)
    scheduler.admit(seconds)
    known = scheduler.is_near(key, seconds) or st.session_state.get("compare-settings") == key
    return seconds > QUICK and not known
