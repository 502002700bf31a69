"""What a lesson is made of. Texts are Markdown, with formulas between dollar signs."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import log
from typing import Any, Literal

from mpe_core.scenario.document import Scenario

Origin = Literal["paper", "reconstruction", "addition"]
# Draws itself under the finding, given a key for its elements and the finding.
Picture = Callable[[str, str], None]


@dataclass(frozen=True)
class Slider:
    """One argument of an experiment. Values that are words are shown as a row of buttons.

    Examples
    --------
    >>> Slider("Tickets", (10, 30, 100), start=10).up_to(30)
    [10, 30]
    """

    label: str
    values: Sequence[Any]
    start: Any
    shown: Callable[[Any], str] = "{:,}".format
    tour: Sequence[Any] = ()
    """Where a clicker takes the slider before it moves on."""

    def up_to(self, value: Any) -> list[Any]:
        """The values from the left end to this one."""
        return list(self.values[: self.values.index(value) + 1])


@dataclass(frozen=True)
class Prediction:
    """Each option stands for a positive number. The right one is the nearest, by ratio, to `measure()`.

    Examples
    --------
    >>> Prediction("How many?", {"A few": 3, "Hundreds": 300}, measure=lambda: 50).answer
    'Hundreds'
    """

    question: str
    options: Mapping[str, float]
    measure: Callable[[], float]

    @property
    def answer(self) -> str:
        return self.nearest(self.measure())

    def nearest(self, measured: float) -> str:
        return min(self.options, key=lambda option: abs(log(self.options[option] / measured)))

    @property
    def key(self) -> str:
        return f"prediction-{zlib.crc32(self.question.encode())}"


@dataclass(frozen=True)
class Result:
    picture: Picture
    finding: str
    """A sentence of plain text that says what the picture shows, with its numbers."""
    scenario: Scenario | None = None
    """What "Open this in the editor" opens."""


@dataclass(frozen=True, eq=False)
class Beat:
    """One screen of a lesson. `experiment` takes the sliders' values, and must depend on nothing else."""

    heading: str
    text: str
    experiment: Callable[..., Result]
    sliders: tuple[Slider, ...] = ()
    origins: tuple[Origin, ...] = ("paper",)
    prediction: Prediction | None = None
    settles: Prediction | None = None
    """An earlier prediction whose answer is told here."""
    wide: bool = False
    """Whether the picture goes under the words, and not beside them."""

    def stops(self) -> list[tuple[Any, ...]]:
        """The sliders' values at the start, and after each press of a clicker."""
        stops = [tuple(slider.start for slider in self.sliders)]
        for index, slider in enumerate(self.sliders):
            for value in slider.tour:
                stops.append((*stops[-1][:index], value, *stops[-1][index + 1 :]))
        return stops


addition = partial(Beat, origins=("addition",))
"""A beat of a lesson that is not in the paper at all."""


@dataclass(frozen=True)
class Lesson:
    """`number` sets its place in the list. A lesson below 1 is a primer, and is shown with no number."""

    number: float
    title: str
    summary: str
    beats: tuple[Beat, ...]


@dataclass(frozen=True)
class CustomPage:
    """A page among the lessons that lays itself out."""

    number: float
    title: str
    summary: str
    show: Callable[[], None]
    slides: Sequence[Sequence[Mapping[str, str]]] = ()
    """For a lecture: each slide's stops, as the parameters that the address has there."""
