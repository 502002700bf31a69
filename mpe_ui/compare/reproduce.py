"""A call of the lab as data, so that what a page runs and the lines that it prints cannot differ."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from typing import Any, Generic, TypeVar

import mpe_core
from mpe_core.lab.request import Request
from mpe_core.progress import Progress
from mpe_core.results import Result
from mpe_core.scenario.document import Scenario

R = TypeVar("R", bound=Result, covariant=True)


@dataclass(frozen=True)
class Call(Generic[R]):
    """`function(scenario, **keywords)`. Each keyword's `repr` must be Python that rebuilds it."""

    function: Callable[..., R]
    keywords: Mapping[str, Any]

    def run(self, scenario: Scenario, progress: Progress | None = None) -> R:
        return self.function(scenario, progress=progress, **self.keywords)

    def __str__(self) -> str:
        name = self.function.__name__
        prefix = "mpe_core." if name in mpe_core.__all__ else ""
        given = "".join(f"    {keyword}={value!r},\n" for keyword, value in self.keywords.items())
        return f"{prefix}{name}(\n    scenario,\n{given})"

    @property
    def imports(self) -> list[str]:
        needed = [type(value) for value in self.keywords.values() if is_dataclass(value)]
        own = [] if self.function.__name__ in mpe_core.__all__ else [self.function]
        return [f"from {thing.__module__} import {thing.__name__}" for thing in (*own, *needed)]


def keywords_of(request: Request) -> dict[str, Any]:
    """The keywords of `compare` that ask for this request, without those left at their defaults."""
    usual = asdict(Request(budget=0)) | {"budget": None, "seed": None}
    return {name: value for name, value in asdict(request).items() if value != usual[name]}


def python_lines(source: str, calls: Sequence[Call[Result]]) -> str:
    """A script that prints each call's result as CSV. `source` is an example's name or a file's."""
    imports = ["import mpe_core", *sorted({line for call in calls for line in call.imports})]
    parts = ["\n".join(imports), f"scenario = mpe_core.load({source!r})"]
    parts += [f"result = {call}\nprint(result.to_csv())" for call in calls]
    return "\n\n".join(parts) + "\n"


def command(name: str, source: str, keywords: Mapping[str, Any]) -> str:
    """The `mpe-lab` command for the keywords of the Python call of this name."""
    words = ["mpe-lab", name, source]
    for keyword, value in keywords.items():
        for item in value if keyword == "methods" else [value]:
            words += ["--method" if keyword == "methods" else f"--{keyword}", str(item)]
    return shlex.join(words)
