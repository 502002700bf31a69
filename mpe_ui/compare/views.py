"""The views of the Compare page, in order."""

from collections.abc import Callable
from dataclasses import dataclass

from mpe_ui.compare import accuracy, budget, ranking, repeat, savings, spending, whatif
from mpe_ui.compare.context import ViewContext


@dataclass(frozen=True)
class View:
    title: str
    show: Callable[[ViewContext], None]
    goal: str | None = None
    """What the slider sets: the budget, the accuracy or the tolerance. None leaves the choice to the user."""
    pins: bool = False
    own_methods: bool = False
    """Whether it runs methods of its own, in place of the chosen ones."""
    needs_simulator: bool = False


VIEWS = {
    "budget": View("Same budget", budget.show, "budget", pins=True),
    "accuracy": View("Same accuracy", accuracy.show, "accuracy", pins=True),
    "repeat": View("Repeat", repeat.show, pins=True),
    "map": View("Map", spending.show),
    "what-if": View("What if", whatif.show),
    "savings": View("Savings", savings.show, "accuracy", own_methods=True, needs_simulator=True),
    "best": View("Which is best?", ranking.show, "tolerance", own_methods=True),
}
