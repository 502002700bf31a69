"""How the printed text and our reading of it are set side by side."""

from collections.abc import Callable

from mpe_ui.lessons.frame.parts import Beat, Origin, Result, Slider
from mpe_ui.palette import Look, policy_colour

PRINTED, CORRECTED, SHARP = "as printed", "corrected", "sharp"
LOOKS = {
    PRINTED: Look(policy_colour(4), "x", "dash"),
    CORRECTED: Look(policy_colour(0)),
    SHARP: Look(policy_colour(0)),
}
OURS: tuple[Origin, ...] = ("paper", "addition")


def versus(
    heading: str, experiment: Callable[..., Result], *sliders: Slider, printed: str, found: str, remark: str
) -> Beat:
    text = f"**As printed:** {printed}\n\n**We find:** {found}\n\n{remark}"
    return Beat(heading, text, experiment, sliders, OURS)
