"""The rollout player, on a page or as a file of its own."""

import hashlib
from contextlib import suppress
from functools import partial

import msgspec
import streamlit as st

from mpe_core.errors import InputError
from mpe_core.recording import rounds
from mpe_core.recording.rounds import Recording
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui import text
from mpe_ui.glossary import glossed
from mpe_ui.graph.files import PLAYER, Form, as_text, player_file
from mpe_ui.graph.player_data import PlayerData
from mpe_ui.graph.scene import Marks
from mpe_ui.server import components, scheduler
from mpe_ui.shell.graph_view import asked_window
from mpe_ui.state import session

# Without the estimates on show, a few rounds are enough.
FEW_ROUNDS = 16


class Steering(msgspec.Struct):
    """Outcomes chosen by hand in one round: each a state, an action and the outcome's index."""

    request: str
    recording: str
    index: int
    choices: list[tuple[str, str, int]]


def show_player(
    scenario: Scenario,
    *,
    key: str,
    form: Form = "full",
    seed: int = 0,
    independent: bool = False,
    keys: bool = True,
    recording: Recording | None = None,
    marks: Marks | None = None,
) -> None:
    """Play coupled rounds of a finished scenario.

    The "compact" form plays by itself, with a sentence and a count. The "pseudocode" form lights the
    lines of Algorithm 2. With `keys`, arrow and clicker keys step the player while it is in sight.
    `independent` shows separate rollouts from the start. `recording` replaces the simulator's,
    and `marks` are as for `scene_of`.
    """
    try:
        recording = recording or recorded(scenario, seed, few=form != "full")
    except InputError as error:
        st.warning(text.markdown(str(error)))
        return
    name = _name(scenario, recording)
    steering = _asked_steering(key, name, recording)
    replayed = recording.steered(steering.index, steering.choices) if steering else None
    played, steered = PlayerData(scenario, recording, marks).data(name, asked_window(key), replayed)
    data = {
        "data": played,
        "form": form,
        "projector": session.projector(),
        "independent": independent,
        "keys": keys and form != "compact",
        "steered": steering and msgspec.to_builtins(steering) | {"round": steered},
    }
    components.mount(
        *PLAYER, key=key, data=as_text(data), on_steering_change=_no_more, on_window_change=_no_more
    )


def recorded(scenario: Scenario, seed: int, *, few: bool = False) -> Recording:
    """Rounds from the simulator. A scenario too large to animate raises `InputError`."""
    truth = truth_of(scenario)
    numbers = range(1, min(FEW_ROUNDS, rounds.most_kept(truth.drawing)) + 1) if few else ()

    def record(_: object) -> Recording:
        return rounds.record(truth, seed, numbers=numbers)

    make = partial(scheduler.run, record, seconds=0.1, portable=truth.size <= scheduler.PORTABLE_SIZE)
    return session.kept("few rounds" if few else "rounds", (scenario.subject_digest, seed), make)


def show_key(recording: Recording) -> None:
    """How to read the player, and its keys."""
    drawing = recording.truth.drawing
    with st.container(key="player-key"):
        st.caption(
            "**The graph.** Circles are states, and squares are the actions that some policy plays. An arrow "
            "carries its probability, unless it is certain. Badges are rewards. A bar ends the episode, and "
            "so does a double circle, which pays the reward beside it."
        )
        st.caption(
            glossed(
                "**The pieces.** A token is a policy, or several with a count. Policies that play the same "
                "action in the same state form an *active set*. One die, a single sample from the MDP, moves "
                "them all. A pile of dice shows how many samples or episodes it holds."
            )
        )
        st.caption(
            glossed(
                f"**The counts.** In a *round*, each of the K = {drawing.n_policies:,} policies gets one "
                f"episode of up to H = {drawing.horizon} steps. Separately that takes up to KH samples. "
                f"Coupled, it takes D on average: the *expected disagreement*."
            )
        )
        st.caption(
            "**Keys.** → and ←, or a clicker, step. Space plays. N and P go to the next and the previous "
            "round, Home and End to the first and the last. Point at a policy to trace its path."
        )


def offer_file(scenario: Scenario, recording: Recording, marks: Marks | None = None) -> None:
    """A button that saves the recording as an HTML file."""
    st.download_button(
        "Save as HTML",
        partial(player_file, scenario, recording, marks, session.projector()),
        f"rollouts-seed-{recording.seed}.html",
        "text/html",
        help="One file that plays these rounds in any browser, with no server and no network.",
        on_click="ignore",
        icon=":material/download:",
    )


def _name(scenario: Scenario, recording: Recording) -> str:
    """Equal for equal recordings, so that a change of some other setting does not restart the player."""
    costs = [kept.after.mean_cost for kept in recording.kept]
    parts = (
        scenario.subject_digest,
        scenario.title,
        scenario.view,
        recording.seed,
        recording.cut_share,
        costs,
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _asked_steering(key: str, name: str, recording: Recording) -> Steering | None:
    """The outcomes that the user chose by hand, unless they were meant for another recording."""
    with suppress(msgspec.ValidationError):
        asked = msgspec.convert(st.session_state.get(key, {}).get("steering"), Steering)
        if asked.recording == name and 0 <= asked.index < len(recording.kept):
            return asked
    return None


def _no_more() -> None:
    """Streamlit keeps a component's state only under a name that has a callback."""
