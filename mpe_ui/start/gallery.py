"""The gallery of examples, each with a thumbnail of where its first policies go."""

from collections import defaultdict
from functools import cache

import streamlit as st

from mpe_core.examples import EXAMPLES, Example
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.grid import CLIFF, GOAL, HOLE, START, Grid, placed
from mpe_core.scenario.layout import heights
from mpe_core.scenario.numbers import chance_value
from mpe_core.truth import truth_of
from mpe_ui import palette, text
from mpe_ui.server import navigation
from mpe_ui.shell import opening
from mpe_ui.state import autosave

WIDTH, HEIGHT, MARGIN = 260, 104, 12
MOST_LAYERS, MOST_POLICIES = 7, 4
DESTINATIONS = {"rollouts": "Watch", "compare": "Compare", "draw": "Edit"}


def show() -> None:
    with st.container(key="gallery"):
        for example in EXAMPLES.values():
            _card(example)


def _card(example: Example) -> None:
    picture, sizes = _preview(example.name)
    with st.container(key=f"card-{example.name}", border=True, gap="xsmall", height="stretch"):
        st.image(picture, width="stretch", alt="A sketch of its MDP")
        st.markdown(f"**{text.markdown(example.title)}**  \n:small[{text.markdown(example.summary)}]")
        st.caption(sizes)
        with st.container(horizontal=True, key=f"ways-{example.name}"):
            for page, label in DESTINATIONS.items():
                if st.button(label, key=f"{page}-of-{example.name}", type="tertiary"):
                    opening.open_example(example.name)
                    st.switch_page(navigation.script(page))


@cache
def _preview(name: str) -> tuple[str, str]:
    scenario = EXAMPLES[name].build()
    found = placed(scenario)
    return map_thumbnail(found.grid) if found else thumbnail(scenario), autosave.summary(scenario)


def map_thumbnail(grid: Grid) -> str:
    """An SVG of the map's tiles."""
    side = min((WIDTH - MARGIN) / grid.width, (HEIGHT - MARGIN) / len(grid.rows))
    left, top = (WIDTH - side * grid.width) / 2, (HEIGHT - side * len(grid.rows)) / 2
    fills = {START: palette.policy_colour(0), GOAL: "#ffd45e", HOLE: palette.NEUTRAL, CLIFF: "#f08c82"}
    marks = "".join(
        f'<rect x="{left + side * column:.1f}" y="{top + side * row:.1f}" width="{side - 1.5:.1f}" '
        f'height="{side - 1.5:.1f}" rx="2" fill="{fills.get(tile, palette.NEUTRAL + "30")}"/>'
        for row, tiles in enumerate(grid.rows)
        for column, tile in enumerate(tiles)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{marks}</svg>'


def thumbnail(scenario: Scenario) -> str:
    """An SVG without labels: a strand for each policy, side by side where policies share an arrow."""
    strands = _strands(scenario)
    height_of = heights(scenario)
    seen = list(dict.fromkeys(state for arrow in strands for state in arrow))
    low, high = min(map(height_of.__getitem__, seen)), max(map(height_of.__getitem__, seen))
    depth = max(scenario.layer_of[state] for state in seen)
    at = {
        state: (
            MARGIN + (WIDTH - 2 * MARGIN) * scenario.layer_of[state] / depth,
            MARGIN + (HEIGHT - 2 * MARGIN) * ((height_of[state] - low) / (high - low) if high > low else 0.5),
        )
        for state in seen
    }
    size = min(1, max(0.3, 4 / len(seen) ** 0.5))
    marks = []
    for (source, target), policies in strands.items():
        (x0, y0), (x1, y1) = at[source], at[target]
        for rank, k in enumerate(policies):
            shift, middle = 2.1 * size * (rank - (len(policies) - 1) / 2), (x0 + x1) / 2
            bend = middle - shift * ((y1 > y0) - (y1 < y0))
            a, b = y0 + shift, y1 + shift
            marks.append(
                f'<path d="M{x0:.1f} {a:.1f}C{bend:.1f} {a:.1f} {bend:.1f} {b:.1f} {x1:.1f} {b:.1f}" '
                f'stroke="{palette.policy_colour(k)}" stroke-width="{1.7 * size:.2f}" fill="none"/>'
            )
    marks += [
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{6 * size:.1f}" fill="{palette.NEUTRAL}"/>'
        for x, y in at.values()
    ]
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{"".join(marks)}</svg>'


def _strands(scenario: Scenario) -> dict[tuple[str, str], list[int]]:
    """Which of the first policies ever step from each state to each other."""
    pairs = ((state, outcomes) for _, state, actions in scenario.states() for outcomes in actions.values())
    strands: dict[tuple[str, str], set[int]] = defaultdict(set)
    for (state, outcomes), occupancy in zip(pairs, truth_of(scenario).occupancy, strict=True):
        players = occupancy[:MOST_POLICIES].nonzero()[0].tolist()
        for outcome in outcomes:
            shown = outcome.to is not None and scenario.layer_of[outcome.to] < MOST_LAYERS
            if players and shown and chance_value(outcome.p) > 0:
                strands[state, str(outcome.to)].update(players)
    return {arrow: sorted(players) for arrow, players in strands.items()}
