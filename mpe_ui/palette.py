"""Colours that stay apart under colour blindness, and show on both the light and the dark theme."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import cycle

from mpe_core.methods import METHODS

# After Okabe and Ito's and Paul Tol's schemes, without their palest and darkest colours.
POLICY_COLOURS = ("#2b83d6", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8f6fd8", "#999933")
NEUTRAL = "#8a90a0"
INK = "#1f2333"
"""The colour of a chart's text. On a page it follows the theme."""


@dataclass(frozen=True)
class Look:
    """A colour with a Plotly marker and dash, so that nothing is told by colour alone."""

    colour: str
    symbol: str = "circle"
    dash: str = "solid"

    def but(self, **changes: str) -> "Look":
        return replace(self, **changes)


REFERENCE = Look(NEUTRAL, "line-ns-open", "dot")
"""For what is not measured: a true value, a prediction, a target."""

# In the order of the list of methods. A method added to it takes the next one.
_LOOKS = (
    Look("#2b83d6", "circle", "solid"),
    Look("#e69f00", "triangle-up", "dash"),
    Look("#cc79a7", "diamond", "dashdot"),
    Look("#d55e00", "square", "longdash"),
    Look("#56b4e9", "hexagon", "longdashdot"),
    Look("#009e73", "star", "solid"),
    Look("#999933", "triangle-down", "dot"),
    Look("#8f6fd8", "cross", "solid"),
    Look("#a9746e", "x", "dashdot"),
    Look("#2aa5a5", "pentagon", "solid"),
    Look("#c2548a", "bowtie", "dash"),
    Look("#6f9440", "hourglass", "longdash"),
)


def policy_colour(k: int) -> str:
    """The colour of policy k, counted from 0. Colours repeat, so a name or number goes beside one."""
    return POLICY_COLOURS[k % len(POLICY_COLOURS)]


def policy_look(k: int) -> Look:
    return _LOOKS[k % len(_LOOKS)].but(colour=policy_colour(k))


def method_look(key: str, beside: Iterable[str] = ()) -> Look:
    """The look of `coupled`, say. With its own interval, as in `coupled:paper`, it is hollow and dotted.

    A method that is not in the list takes a look that none of the methods `beside` it has.
    """
    name, _, interval = key.partition(":")
    places = {known: place % len(_LOOKS) for place, known in enumerate(METHODS)}
    if name not in places:
        shown = dict.fromkeys(other.partition(":")[0] for other in (*beside, key))
        taken = {places.get(other) for other in shown}
        spare = sorted(range(len(_LOOKS)), key=lambda place: (place in taken, -place))
        places = dict(zip((other for other in shown if other not in places), cycle(spare)))
    look = _LOOKS[places[name]]
    return look.but(symbol=f"{look.symbol}-open", dash="dot") if interval else look


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
