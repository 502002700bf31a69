"""What a view works with. It runs its calls here, and they become the page's exports.

One run of the page does only the work that is quick, and draws what it has. The page then does the next piece
and runs again, so a slow result is refined in place while the controls stay live.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import mpe_core
from mpe_core.errors import InputError
from mpe_core.lab.request import Request
from mpe_core.lab.results import Comparison
from mpe_core.results import Result
from mpe_core.scenario.document import Scenario
from mpe_core.truth import Truth, truth_of
from mpe_ui.compare.choices import Choices
from mpe_ui.compare.reproduce import Call, keywords_of
from mpe_ui.server import effort, scheduler

R = TypeVar("R", bound=Result, covariant=True)

# The predicted seconds of work that one run of the page does before it draws.
AT_ONCE = 0.4
# While others are computing, a view that has a first look does less, so that everybody gets one soon.
AT_ONCE_WHEN_BUSY = 0.1
# Repeat shows these many runs on the way to more.
FIRST_RUNS = (2, 20, 200)
_FINISHED = "compare-finished"


class NotReadyError(Exception):
    """The view has nothing to draw until the page has done its next job."""


@dataclass(frozen=True)
class Job(Generic[R]):
    """A call on a scenario. `name` is what its CSV is offered as, or what a first look is limited to."""

    name: str
    scenario: Scenario
    call: Call[R]
    predict: Callable[[], float]
    numbers: int = 0
    """About how many its result holds, besides the scenario's own."""

    @cached_property
    def key(self) -> Hashable:
        # A sweep of a parameter depends on which example the scenario is.
        return self.scenario.subject_digest, self.scenario.example[:200], str(self.call)

    @cached_property
    def seconds(self) -> float:
        return 0 if scheduler.is_kept(self.key) else self.predict()

    def result(self, place: DeltaGenerator | None = None) -> R:
        size = truth_of(self.scenario).size
        return scheduler.computed(
            self.key,
            partial(self.call.run, self.scenario),
            seconds=self.seconds,
            portable=size <= scheduler.PORTABLE_SIZE,
            numbers=size + self.numbers,
            place=place,
        )


def comparing(scenario: Scenario, request: Request, name: str = "intervals") -> Job[Comparison]:
    call = Call(mpe_core.compare, keywords_of(request))
    numbers = request.runs * len(request.methods) * len(scenario.policies)
    return Job(name, scenario, call, lambda: effort.seconds(truth_of(scenario), request), numbers)


@dataclass(frozen=True)
class Setup:
    """A scenario with the choices made for it: the open one, or the pinned one."""

    scenario: Scenario
    choices: Choices


@dataclass
class ViewContext:
    scenario: Scenario
    choices: Choices
    goal: str
    pin: Setup | None
    pin_note: str
    progress: DeltaGenerator
    planned: list[Job[Result]] = field(default_factory=list)
    done: dict[str, Result] = field(default_factory=dict)
    command: tuple[str, dict[str, Any]] | None = None
    """The name and keywords of the command that does this view's main work, if one does."""
    first_look: str = ""
    """What the main result is limited to so far, such as "2 of 200 runs"."""
    _next: Job[Result] | None = None
    _seconds_left: float = field(default_factory=lambda: AT_ONCE)
    # The shared cache may drop a result between two runs, and keeps no errors, so these are handed on.
    _finished: dict[Hashable, Any] = field(default_factory=lambda: st.session_state.pop(_FINISHED, {}))

    @property
    def truth(self) -> Truth:
        return truth_of(self.scenario)

    @property
    def request(self) -> Request:
        return self.choices.request(self.goal)

    def plan(self, *own: Job[Result]) -> None:
        """Everything that the view will run, so that it is refused before any of it starts."""
        self.planned += own
        scheduler.admit(sum(job.seconds for job in self.planned))

    def main(self, job: Job[R], *first_looks: Job[R]) -> R:
        """The result of `job`, or until that is ready, of the finest of `first_looks` that is."""
        found = None
        if first_looks and scheduler.is_busy():
            self._seconds_left = AT_ONCE_WHEN_BUSY
        if not self._is_quick(job):
            for rough in first_looks:
                with suppress(InputError):  # The whole job may yet succeed, or will tell the cause.
                    if (result := self._result(rough)) is None:
                        break
                    found, self.first_look = result, rough.name
        if (result := self.extra(job)) is not None:
            found, self.first_look = result, ""
        if found is None:
            raise NotReadyError
        return found

    def extra(self, job: Job[R]) -> R | None:
        """The result of a job that the view can be drawn without, once it is ready."""
        if (result := self._result(job)) is not None:
            self.done[job.name] = result
        return result

    def compare(self, *also: Job[Result], runs: int = 1) -> Comparison:
        """The comparison that the controls ask for. `also` is planned with it."""
        request = self.choices.request(self.goal, runs)
        job = comparing(self.scenario, request)
        seconds = {e.key: effort.entry_seconds(self.truth, request, e) for e in request.entries()}
        self.command = "compare", dict(job.call.keywords)
        try:
            self.plan(job, *also)
        except scheduler.TooMuchWorkError as error:
            slowest = max(request.entries(), key=lambda entry: seconds[entry.key])
            raise scheduler.TooMuchWorkError(f"{error} The slowest method is {slowest.label}.") from None
        # A run depends on neither the later runs nor the other methods, so a first look is part of the whole.
        looks = {f"{n} of {runs:,} runs": replace(request, runs=n) for n in FIRST_RUNS if 3 * n <= runs}
        quick = tuple(key for key in seconds if seconds[key] <= sum(seconds.values()) / 20)
        if quick and not looks:
            looks[f"{len(quick)} of {len(seconds)} methods"] = replace(request, methods=quick)
        return self.main(job, *(comparing(self.scenario, look, name) for name, look in looks.items()))

    def pinned(self, job_for: Callable[[Scenario, Request], Job[R]], runs: int = 1) -> R | None:
        """The same for the pin. A pin that is refused is hidden, and the open scenario's result stands."""
        if self.pin is None:
            return None
        try:
            job = job_for(self.pin.scenario, self.pin.choices.request(self.goal, runs))
            scheduler.admit(job.seconds + sum(own.seconds for own in self.planned))
            return self._result(job)
        except (InputError, scheduler.TooMuchWorkError) as error:
            self.pin, self.pin_note = None, f"The pin is hidden. {error}"
            return None

    def refine(self) -> None:
        """The page's last call. If the view asked for more than it got, do the next job and run again."""
        if self._next is None:
            return
        try:
            self._finished[self._next.key] = self._next.result(self.progress)
        except (InputError, scheduler.TooMuchWorkError) as error:
            self._finished[self._next.key] = error
        st.session_state[_FINISHED] = self._finished
        st.rerun()

    def _is_quick(self, job: Job[Result]) -> bool:
        near = job.key in self._finished or scheduler.is_near(job.key, job.seconds)
        return near or job.seconds <= self._seconds_left

    def _result(self, job: Job[R]) -> R | None:
        if not self._is_quick(job):
            self._next = self._next or job
            return None
        if job.key not in self._finished:
            self._seconds_left -= job.seconds
            self._finished[job.key] = job.result(self.progress)
        if isinstance(found := self._finished[job.key], Exception):
            raise found
        return found
