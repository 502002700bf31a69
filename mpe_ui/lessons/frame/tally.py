"""A running tally of experiments in which all intervals held."""

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.truth import Truth
from mpe_ui.lessons.frame.parts import Picture
from mpe_ui.lessons.frame.pictures import show_finding
from mpe_ui.server import components

_DIGITS = 3


def tally(truth: Truth, low: Floats, high: Floats) -> Picture:
    """The bounds are (runs, K). They are drawn around the true values, on a scale from −1 to 1."""
    ends = np.stack((low, high), axis=2) - truth.values[:, None]
    missed = [np.flatnonzero(~held).tolist() for held in truth.covered(low, high)]
    data = {"ends": (ends / np.abs(ends).max()).round(_DIGITS).tolist(), "missed": missed}

    def show(key: str, finding: str) -> None:
        show_finding(key, finding)
        components.mount("lessons/tally.js", "lessons/tally.css", key=f"tally-{key}", data=data)

    return show
