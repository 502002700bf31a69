"""The row of controls that every page has. A menu's contents are built only while it is open."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.examples import EXAMPLES, Example, Parameter
from mpe_ui import text
from mpe_ui.shell import notice, opening, sharing
from mpe_ui.state import autosave, origin, session


def show(page: str) -> None:
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        autosave.save(on_link=opening.open_link)
        title = " ".join(session.current().title[:80].split()) or "Untitled"
        menu = st.popover(
            text.markdown(title), icon=":material/tune:", key="scenario-menu", on_change="rerun", wrap=False
        )
        if menu.open:
            with menu, st.container(width=360):
                _scenario_menu()
        if not session.projector():
            _history_buttons()
            _file_menus(page)
        st.button(
            "Leave projector mode" if session.projector() else "Projector mode",
            key="tool-projector",
            help="Back to the usual size"
            if session.projector()
            else "Projector mode: large type, thick lines",
            icon=":material/close_fullscreen:" if session.projector() else ":material/co_present:",
            type="tertiary",
            on_click=_switch_projector,
        )


def _history_buttons() -> None:
    for name, step, possible in (
        ("Undo", session.undo, session.can_undo()),
        ("Redo", session.redo, session.can_redo()),
    ):
        icon, key = f":material/{name.lower()}:", f"tool-{name.lower()}"
        st.button(name, key, help=name, on_click=step, icon=icon, type="tertiary", disabled=not possible)


def _file_menus(page: str) -> None:
    menu = st.popover("Open", type="tertiary", key=opening.MENU, on_change="rerun")
    if menu.open:
        with menu, st.container(width=400):
            st.markdown("**Recent in this browser**")
            opening.recent_list("menu")
            opening.file_picker("menu")
            opening.link_field("menu")
    menu = st.popover("Share", type="tertiary", key="share-menu", on_change="rerun")
    if menu.open:
        with menu, st.container(width=400):
            sharing.show(page)


def _switch_projector() -> None:
    st.session_state["projector"] = not session.projector()
    st.query_params.pop("projector", None)


def _scenario_menu() -> None:
    scenario = session.current()
    found = origin.example_of(scenario)
    st.session_state["chosen-example"] = found[0].name if found else None
    pick_example("Example", "chosen-example", opening.open_example)
    if scenario.description:
        st.caption(text.markdown(scenario.description[:1000]))
    if found:
        example, values = found
        for parameter in example.parameters:
            _parameter_field(example, values, parameter)
    st.session_state["scenario-title"] = scenario.title
    st.text_input("Title", key="scenario-title", on_change=_rename)
    st.caption(autosave.summary(scenario))


def pick_example(label: str, key: str, take: Callable[[str], None]) -> None:
    """A list of the gallery's examples. `take` is called with the name of the one that is chosen."""
    st.selectbox(
        label,
        EXAMPLES,
        index=None,
        format_func=lambda name: EXAMPLES[name].title,
        placeholder="Open an example",
        key=key,
        on_change=lambda: take(name) if (name := st.session_state[key]) else None,
    )


def _rename() -> None:
    session.commit(replace(session.current(), title=st.session_state["scenario-title"]))


def _parameter_field(example: Example, values: dict[str, float], parameter: Parameter) -> None:
    key = f"parameter-{example.name}-{parameter.name}"
    label = f"**{parameter.name}**: {parameter.meaning}"
    kind = int if parameter.whole else float
    least, greatest = kind(parameter.least), kind(parameter.greatest)
    st.session_state[key] = kind(values[parameter.name])

    def vary() -> None:
        notice.clear()
        changed = values | {parameter.name: st.session_state[key]}
        try:
            session.open_scenario(origin.varied(session.current(), example, changed))
        except InputError as error:
            notice.post(f"Could not change {parameter.name}.", str(error))

    if parameter.choices:
        st.select_slider(label, parameter.choices, key=key, on_change=vary)
    elif parameter.whole:
        st.number_input(label, least, greatest, key=key, on_change=vary)
    else:
        st.number_input(label, least, greatest, step=0.01, format="%g", key=key, on_change=vary)
