"""The app's parts, as pictures for a beat."""

from collections.abc import Iterable, Sequence
from math import log10
from typing import Any

import streamlit as st

from mpe_core.lab.results import Runs
from mpe_core.recording.episodes import EpisodesRun
from mpe_core.scenario.document import Scenario
from mpe_ui import text
from mpe_ui.charts import Figure, Intervals, Line, interval_rows
from mpe_ui.charts.axes import Numbers
from mpe_ui.lessons.frame.parts import Picture, Result
from mpe_ui.palette import Look
from mpe_ui.rollouts.episodes import Stage, show_stage
from mpe_ui.rollouts.player import show_player
from mpe_ui.shell.chart_view import show_chart
from mpe_ui.shell.graph_view import show_graph
from mpe_ui.state import session

GRAPH_HEIGHT = "min(var(--lesson-picture), 75vw)"


def chart(figure: Figure, ticks: Sequence[int] = ()) -> Picture:
    """`ticks` span a logarithmic x axis, which then stays put as points are added."""
    if ticks:
        margin = 0.06 * log10(ticks[-1] / ticks[0])
        figure["layout"]["xaxis"] |= {
            "tickvals": list(ticks),
            "ticktext": [f"{tick:,}" for tick in ticks],
            "range": [log10(ticks[0]) - margin, log10(ticks[-1]) + margin],
        }
    return lambda key, finding: show_chart(figure, finding, key=key, height="stretch")


def run_rows(series: Sequence[tuple[str, Runs, Look]]) -> Figure:
    """A row for each run, with each named method's interval for a lone policy whose value is in [0, 1]."""
    intervals = [
        Intervals(name, runs.estimates[:, 0], runs.low[:, 0], runs.high[:, 0], look)
        for name, runs, look in series
    ]
    _, first, _ = series[0]
    names = [f"run {run}" for run in range(1, len(first.estimates) + 1)]
    figure = interval_rows(names, intervals, "value", first.truth.values.repeat(len(names)))
    figure["layout"]["xaxis"]["range"] = [0, 1]
    return figure


def curve_and_points(
    name: str, look: Look, x: Sequence[int], exact: Numbers, measured: Numbers, error: Numbers | None = None
) -> list[Line]:
    """An exact curve, and measured points on as many of its first x as there are."""
    return [
        Line("", x, exact, look, "lines"),
        Line(name, x[: len(measured)], measured, look, "markers", error),
    ]


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Picture:
    def show(key: str, finding: str) -> None:
        show_finding(key, finding)
        st.markdown(markdown_table(headings, rows))

    return show


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def graph(scenario: Scenario, **options: Any) -> Picture:
    """`options` are those of `show_graph`."""

    def show(key: str, finding: str) -> None:
        show_finding(key, finding)
        show_graph(scenario, key=f"graph-{key}", height=GRAPH_HEIGHT, label=finding, **options)

    return show


def pseudocode(scenario: Scenario) -> Picture:
    """The player takes keys in a lecture only. A reader needs them to scroll, and is told what to press."""

    def show(key: str, finding: str) -> None:
        if not session.projector():
            st.markdown(text.markdown(finding))
        show_player(scenario, key=f"player-{key}", form="pseudocode", keys=session.projector())

    return show


def playing(scenario: Scenario) -> Picture:
    """Coupled rounds that play by themselves."""

    def show(key: str, finding: str) -> None:
        st.markdown(text.markdown(finding))
        show_player(scenario, key=f"film-{key}", form="compact")

    return show


def found_states(scenario: Scenario, run: EpisodesRun, stage: Stage, target: int | None = None) -> Picture:
    """The set G, and the way to the `target` state."""

    def show(key: str, finding: str) -> None:
        show_finding(key, finding)
        show_stage(scenario, run, stage, key=f"graph-{key}", height=GRAPH_HEIGHT, target=target)

    return show


def drawn(scenario: Scenario, finding: str, **options: Any) -> Result:
    """The scenario's graph, which opens in the editor."""
    return Result(graph(scenario, **options), finding, scenario)


def show_finding(key: str, finding: str) -> None:
    st.container(key=f"finding-{key}").markdown(text.markdown(finding))
