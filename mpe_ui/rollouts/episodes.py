"""The Rollouts page without a simulator: first the states are found, and then the rounds are run."""

from typing import NamedTuple

import numpy as np
import streamlit as st

from mpe_core.arrays import Floats, Ints
from mpe_core.lab.curves import return_range
from mpe_core.lab.numerals import counted, numeral, percent
from mpe_core.recording.episodes import EpisodesRun, run_episodes
from mpe_core.scenario.document import Scenario
from mpe_core.truth import Truth
from mpe_ui import text
from mpe_ui.glossary import glossed
from mpe_ui.graph.player_data import tags
from mpe_ui.graph.scene import Mark
from mpe_ui.palette import NEUTRAL, policy_colour
from mpe_ui.shell.graph_view import show_graph
from mpe_ui.state import session

PRECISIONS = (0.4, 0.3, 0.2, 0.1, 0.05)
PATIENCES = (0, 1, 2, 4, 16, 64)
MOST_OFFERED = 500
LEARNED_TAG = "★"


class Stage(NamedTuple):
    """G after one phase, or after learning."""

    guide: Ints
    share: Floats
    sentence: str


def ask_run(truth: Truth, seed: int) -> EpisodesRun:
    """The settings of the method, folded away, and its run."""
    span = return_range(truth)
    with st.popover("Method"):
        precision = st.select_slider(
            "Accuracy ε, the half-width wanted",
            PRECISIONS,
            format_func=lambda share: numeral(share * span),
            help="A finer accuracy needs rarer states in G, and so more phases.",
            **session.bound("reach_precision", 0.2, among=PRECISIONS),
        )
        patience = st.select_slider(
            "The oracle gives up after (c_max)",
            PATIENCES,
            format_func=lambda tries: counted(tries, "episode") if tries else "enough tries",
            help="With few tries, many paths are cut short. The intervals still hold, but stay wide.",
            **session.bound("reach_patience", 0, among=PATIENCES),
        )
        explore = st.toggle(
            "Learn better ways to each state (Theorem 12; our reconstruction)",
            **session.bound("reach_explore", False),
        )
    return session.kept(
        "rounds",
        (truth, precision, seed, explore, patience),
        lambda: run_episodes(truth, precision * span, seed, explore=explore, patience=patience or None),
    )


def show_search(scenario: Scenario, run: EpisodesRun) -> None:
    """The set G, phase by phase, with each state's reaching policy."""
    picture, side = st.columns([5, 2], gap="medium")
    with side:
        stage = _ask_stage(stages_of(run))
        sentence = st.container(key="search-sentence")
        target = st.selectbox(
            "Show how a state is reached",
            np.flatnonzero(stage.guide >= 0)[:MOST_OFFERED].tolist(),
            None,
            format_func=run.recording.truth.drawing.state_names.__getitem__,
            placeholder="Show the way to…",
            label_visibility="collapsed",
        )
        sentence.markdown(stage.sentence if target is None else _route_sentence(run, stage, target))
        st.caption(
            glossed(
                "**G** is the set of states that we know how to get to; dashed states are outside it. A "
                "filled state shows its reaching policy, and the share of that policy's episodes that came "
                "there. Held-out episodes are set aside at the start, to test G."
            )
        )
    with picture, st.container(border=True):
        height = "clamp(15rem, min(100vh - 11rem, 100vw), 60rem)"
        show_stage(scenario, run, stage, key="search", height=height, target=target)


def show_stage(
    scenario: Scenario,
    run: EpisodesRun,
    stage: Stage,
    *,
    key: str,
    height: int | str,
    target: int | None = None,
) -> None:
    """The graph with G marked on it, and the way to `target` if that state is given."""
    truth = run.recording.truth
    drawing = truth.drawing
    written = tags(drawing.policy_names)

    def mark(route: int, share: float) -> Mark:
        if route < 0:
            return Mark("outside")
        if route >= drawing.n_policies:
            return Mark("", NEUTRAL, LEARNED_TAG, _share_text(share, assured=True))
        return Mark("", policy_colour(route), written[route], _share_text(share, assured=False))

    show_graph(
        scenario,
        key=key,
        heat=None if target is None else _way_to(run, int(stage.guide[target]), target),
        shown=truth.played,
        marks=dict(zip(drawing.state_names, map(mark, stage.guide.tolist(), stage.share), strict=True)),
        height=height,
        label="The states of G, each with the policy that reaches it",
    )


def show_bill(run: EpisodesRun) -> None:
    """What came before the rounds, and what cutting paths short does."""
    last = run.recording.kept[-1].after
    bill = ", ".join(f"{count:,} ({phase})" for phase, count in run.spent.items())
    st.caption(
        glossed(
            f"Episodes spent before the first round: {bill}. The {last.rounds:,} rounds then take "
            f"{round(last.mean_cost * last.rounds):,}, and {run.recording.cut_share:.1%} of the paths are "
            "cut short, at a dashed state outside G or when the oracle runs out of tries. "
            "To see more of that, make it give up sooner under Method."
        )
    )


def outside_marks(run: EpisodesRun) -> dict[str, Mark]:
    names = run.recording.truth.drawing.state_names
    return {names[state]: Mark("outside") for state in np.flatnonzero(run.routes.guide < 0).tolist()}


def _ask_stage(stages: dict[str, Stage]) -> Stage:
    """A slider, and two buttons that a clicker's keys press."""
    key, names = "search-stage", list(stages)
    if st.session_state.get(key) not in names:
        st.session_state[key] = names[min(1, len(names) - 1)]
    now = names.index(st.session_state[key])
    row = st.container(horizontal=True, key="search-buttons")
    for label, shortcut, to in (("Back", "PageUp", now - 1), ("Next phase", "PageDown", now + 1)):
        possible = 0 <= to < len(names)
        row.button(
            label,
            type="primary" if to > now else "secondary",
            on_click=st.session_state.update,
            args=({key: names[to]} if possible else {},),
            disabled=not possible,
            shortcut=shortcut,
        )
    if len(names) == 1:
        return stages[names[0]]
    return stages[st.select_slider("Phase", names, key=key, label_visibility="collapsed")]


def stages_of(run: EpisodesRun) -> dict[str, Stage]:
    """The stages worth showing, by name."""
    found, drawing = run.found, run.recording.truth.drawing
    allowed = int(found.allowed_escapes)
    stages: dict[str, Stage] = {}
    for number, phase in enumerate(found.phases, 1):
        size = int((phase.guide >= 0).sum())
        lead = f"**Phase {number}:** each policy runs {counted(phase.episodes, 'episode')}. "
        if size:
            verdict = "G will do" if phase.escapes <= allowed else "Too many, so double the episodes"
            told = (
                f"G has **{size:,} of the {drawing.end:,} states**. For the worst policy, {phase.escapes:,} "
                f"of {found.held_out:,} held-out episodes leave G. The limit is {allowed:,}. {verdict}."
            )
        else:
            told = "No state has been seen often enough to trust, so G is empty. Double the episodes."
            # The first phases are too short to find anything, and the last of them tells that story.
            stages.clear()
        stages[f"phase {number}"] = Stage(phase.guide, phase.share, lead + told)
    if run.routes.policies.shape[1] > drawing.n_policies:
        better = int((run.routes.guide >= drawing.n_policies).sum())
        cost = sum(run.spent.values()) - run.spent["hold-out"] - run.spent["finding states"]
        told = (
            f"**Learning:** {cost:,} more episodes found a better way than any given policy "
            f"to **{better:,}** of the states, marked {LEARNED_TAG}."
        )
        stages["learning"] = Stage(run.routes.guide, run.routes.share, told)
    return stages


def _share_text(share: float, assured: bool) -> str:
    written = percent(share, 3 if share > 0.99 else 2)
    return f"≥ {written}" if assured and written != percent(1) else written


def _way_to(run: EpisodesRun, route: int, target: int) -> Floats:
    """The route's occupancy in the layers before the target's."""
    drawing = run.recording.truth.drawing
    depth = np.searchsorted(drawing.first_state, target, side="right") - 1
    return run.route_occupancy(route) * (drawing.pair_state < drawing.first_state[depth])


def _route_sentence(run: EpisodesRun, stage: Stage, target: int) -> str:
    drawing = run.recording.truth.drawing
    route, share = int(stage.guide[target]), float(stage.share[target])
    learned = route >= drawing.n_policies
    who = "a learned policy" if learned else f"**{text.markdown(drawing.policy_names[route])}**"
    return (
        f"For a sample in **{text.markdown(drawing.state_names[target])}**, the oracle runs {who} "
        f"until it gets there. It did in {_share_text(share, learned)} of its episodes, so one sample takes "
        f"{'at most' if learned else 'about'} **{numeral(1 / share)}** on average."
    )
