"""The menu that starts a drawing from nothing, a grid, an example, a random MDP or an import."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from mpe_core.examples import EXAMPLES, build_example, parse_spec
from mpe_core.examples.grids import blank_grid
from mpe_core.exercises.question import question_of
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.edits import blank
from mpe_ui.shell import opening
from mpe_ui.shell.toolbar import pick_example
from mpe_ui.start.importing import show_importer
from mpe_ui.state import origin, session

MENU, EXAMPLE, IMPORT = "start-menu", "start-example", "start-import"
_RANDOM = {"H": "Layers", "width": "Width", "actions": "Actions", "branching": "Branching", "seed": "Seed"}


def show_starters() -> None:
    hint = "Your present scenario stays under Open, and Undo brings it back."
    st.button("New blank", icon=":material/add:", help=hint, on_click=_open, args=(blank,))
    st.button("New grid", icon=":material/grid_on:", help=hint, on_click=_open, args=(blank_grid,))
    if st.session_state.get(IMPORT):
        st.dialog("Import an MDP", width="large")(show_importer)()
    menu = st.popover("Start from…", key=MENU, on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=380):
        pick_example("An example", EXAMPLE, _open_example)
        with st.form("start-random", border=False):
            st.markdown("Or a random MDP")
            with st.container(horizontal=True):
                for parameter in EXAMPLES["random"].parameters:
                    if label := _RANDOM.get(parameter.name):
                        bounds = map(int, (parameter.least, parameter.greatest, parameter.default))
                        least, greatest, default = bounds
                        key = f"start-{parameter.name}"
                        st.number_input(
                            label, least, greatest, default, key=key, help=parameter.meaning, width=112
                        )
            st.form_submit_button("Make a random MDP", on_click=_open_random)
        st.button("Import a table, arrays or Gymnasium…", key=IMPORT, on_click=_close_menu, width="stretch")


def _open_example(name: str) -> None:
    _open(lambda: build_example(name))
    st.session_state[EXAMPLE] = None


def _open_random() -> None:
    values = ",".join(f"{name}={st.session_state[f'start-{name}']}" for name in _RANDOM)
    _open(lambda: origin.built(*parse_spec(f"random:{values}")))


def _open(make: Callable[[], Scenario]) -> None:
    """A student who starts afresh keeps the exercise, and the title by which Open lists it."""
    before = session.current()

    def afresh() -> Scenario:
        made = make()
        return replace(made, exercise=before.exercise, title=before.title) if question_of(before) else made

    opening.attempt("a new drawing", afresh)
    _close_menu()


def _close_menu() -> None:
    st.session_state[MENU] = False
