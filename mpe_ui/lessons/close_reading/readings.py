"""How the printed text and our reading of it are set side by side."""

from mpe_ui.lessons.frame.parts import Origin
from mpe_ui.palette import Look, policy_colour

PRINTED, CORRECTED, SHARP = "as printed", "corrected", "sharp"
LOOKS = {
    PRINTED: Look(policy_colour(4), "x", "dash"),
    CORRECTED: Look(policy_colour(0)),
    SHARP: Look(policy_colour(0)),
}
OURS: tuple[Origin, ...] = ("paper", "addition")


def versus(printed: str, corrected: str, more: str = "") -> str:
    return f"**As printed:** {printed}\n\n**We find:** {corrected}\n\n{more}"
