"""What a view works with. It runs its calls here, and they become the page's exports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Generic

from streamlit.delta_generator import DeltaGenerator

import mpe_core
from mpe_core.errors import InputError
from mpe_core.lab import effort
from mpe_core.lab.request import Request
from mpe_core.lab.results import Comparison
from mpe_core.scenario.document import Scenario
from mpe_core.truth import Truth, truth_of
from mpe_ui import text
from mpe_ui.compare.choices import Choices
from mpe_ui.compare.reproduce import Call, Exportable, Result, keywords_of
from mpe_ui.server import scheduler


@dataclass(frozen=True)
class Job(Generic[Result]):
    """A call on a scenario. `name` is what its CSV is offered as."""

    name: str
    scenario: Scenario
    call: Call[Result]
    predict: Callable[[], float]
    numbers: int = 0
    """About how many its result holds, besides the scenario's own."""

    @cached_property
    def key(self) -> tuple[str, str, str]:
        # A sweep of a parameter depends on which example the scenario is.
        return self.scenario.subject_digest, str(self.scenario.settings.get("example"))[:200], str(self.call)

    @cached_property
    def seconds(self) -> float:
        return 0 if scheduler.is_kept(self.key) else self.predict()

    def result(self, place: DeltaGenerator | None = None) -> Result:
        scheduler.admit(self.seconds)
        size = truth_of(self.scenario).size
        return scheduler.computed(
            self.key,
            partial(self.call.run, self.scenario),
            seconds=self.seconds,
            portable=size <= scheduler.PORTABLE_SIZE,
            numbers=size + self.numbers,
            place=place,
        )


def comparing(scenario: Scenario, request: Request) -> Job[Comparison]:
    call = Call(mpe_core.compare, keywords_of(request))
    numbers = request.runs * len(request.methods) * len(scenario.policies)
    return Job("intervals", scenario, call, lambda: effort.seconds(truth_of(scenario), request), numbers)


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
    planned: list[Job[Exportable]] = field(default_factory=list)
    done: dict[str, Exportable] = field(default_factory=dict)
    command: tuple[str, dict[str, Any]] | None = None
    """The name and keywords of the command that does this view's main work."""

    @property
    def truth(self) -> Truth:
        return truth_of(self.scenario)

    @property
    def request(self) -> Request:
        return self.choices.request(self.goal)

    def plan(self, *own: Job[Exportable]) -> None:
        """Everything that the view will run, so that it is refused before any of it starts."""
        self.planned += own
        scheduler.admit(sum(job.seconds for job in self.planned))

    def run(self, job: Job[Result]) -> Result:
        self.done[job.name] = result = job.result(self.progress)
        return result

    def compare(self, *also: Job[Exportable], runs: int = 1) -> Comparison:
        """The comparison that the controls ask for. `also` is planned with it."""
        request = self.choices.request(self.goal, runs)
        job = comparing(self.scenario, request)
        self.command = "compare", dict(job.call.keywords)
        try:
            self.plan(job, *also)
        except scheduler.TooMuchWorkError as error:
            slowest = max(request.entries(), key=partial(effort.entry_seconds, self.truth, request))
            raise scheduler.TooMuchWorkError(f"{error} The slowest method is {slowest.label}.") from None
        return self.run(job)

    def pinned(self, job_for: Callable[[Scenario, Request], Job[Result]], runs: int = 1) -> Result | None:
        """The same for the pin. A pin that is refused is hidden, and the open scenario's result stands."""
        if self.pin is None:
            return None
        try:
            job = job_for(self.pin.scenario, self.pin.choices.request(self.goal, runs))
            scheduler.admit(job.seconds + sum(own.seconds for own in self.planned))
            return job.result(self.progress)
        except (InputError, scheduler.TooMuchWorkError) as error:
            self.pin, self.pin_note = None, f"The pin is hidden. {text.markdown(str(error))}"
            return None
