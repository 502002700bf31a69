"""Which example a scenario is. `Scenario.example` says so for as long as it is true."""

from contextlib import suppress
from dataclasses import replace

from mpe_core.errors import InputError
from mpe_core.examples import Example, parse_spec
from mpe_core.scenario.document import Scenario
from mpe_ui.server import effort, scheduler


def built(example: Example, values: dict[str, float]) -> Scenario:
    """The example, built once for all visitors. One that no page could work on is refused first."""
    spec, size = example.spec(**values), example.size(**values) if example.size else 0
    try:
        scheduler.admit(effort.example_seconds(size))
    except scheduler.TooMuchWorkError as error:
        raise InputError(f"{error} The commands have no such cap, as in: mpe-lab exact {spec}") from None
    return scheduler.computed(("example", spec), lambda _: example.build(**values), numbers=size + 10_000)


def example_of(scenario: Scenario) -> tuple[Example, dict[str, float]] | None:
    """The example and its parameter values, if the scenario is one."""
    with suppress(InputError):
        return parse_spec(scenario.example) if scenario.example else None
    return None


def untouched(scenario: Scenario) -> bool:
    """Whether the scenario holds nothing of the user's but settings."""
    found = example_of(scenario)
    if found is None or scenario.exercise or scenario.view.get("positions"):
        return False
    return (scenario.title, scenario.description) == (found[0].title, found[0].summary)


def verified(scenario: Scenario) -> Scenario:
    """A scenario from a file or link. It may have been edited elsewhere since it was an example."""
    found = example_of(scenario)
    if found is None:
        return scenario
    with suppress(InputError):
        fresh = built(*found)
        if Scenario(fresh.layers, fresh.policies) == Scenario(scenario.layers, scenario.policies):
            return scenario
    return replace(scenario, example="")


def varied(scenario: Scenario, example: Example, values: dict[str, float]) -> Scenario:
    """The example at other values, under the scenario's settings so that the pictures can be compared."""
    fresh = built(example, values)
    return replace(fresh, settings=scenario.settings, exercise=scenario.exercise)
