"""The page's charts, graph and player, for a cell of a notebook. They need no server and no network."""

import html
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

from mpe_core.errors import check_whole
from mpe_core.recording.rounds import record
from mpe_core.sources import Source, exact, scenario_from
from mpe_ui.charts.results import chart_of
from mpe_ui.graph.files import graph_file, player_file


@dataclass(frozen=True, repr=False)
class Picture:
    """Shows itself in a notebook, and can be saved as one HTML file."""

    title: str
    height: int
    document: Callable[..., str]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an HTML file that opens in any browser."""
        Path(path).write_text(self.document(), encoding="utf-8")

    def _repr_html_(self) -> str:
        # A frame of its own keeps each picture's styles and keys apart from the notebook's and the others'.
        return (
            f'<div><iframe title="{html.escape(self.title)}" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: {self.height}px; border: 0" '
            f'srcdoc="{html.escape(self.document(bare=True))}"></iframe></div>'
        )

    def __repr__(self) -> str:
        return f"<{self.title}: show it in a notebook, or save(path)>"


def plot(result: Any) -> go.Figure:
    """The chart that the page shows for a result.

    Parameters
    ----------
    result
        What `exact`, `compare`, `rank`, `evaluate` or `sweep` returned.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> import mpe_core
    >>> type(plot(mpe_core.compare("lemma-7", budget=10_000))).__name__
    'Figure'
    """
    return go.Figure(chart_of(result).standalone())


def draw(scenario: Source) -> Picture:
    """The graph of a scenario, an example or a file, with zoom and pan.

    Examples
    --------
    >>> draw("figure-4")
    <The MDP: show it in a notebook, or save(path)>
    """
    return Picture("The MDP", 440, partial(graph_file, scenario_from(scenario)))


def watch(scenario: Source, seed: int = 0) -> Picture:
    """The player of coupled rollouts. The same `seed` shows the same rounds as on the Rollouts page.

    Examples
    --------
    >>> watch("figure-4", seed=7)
    <Coupled rollouts: show it in a notebook, or save(path)>
    """
    check_whole("seed", seed, 0, 2**64 - 1)
    scenario = scenario_from(scenario)
    return Picture(
        "Coupled rollouts", 600, partial(player_file, scenario, record(exact(scenario), int(seed)))
    )
