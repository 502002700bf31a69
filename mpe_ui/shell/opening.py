"""Opening examples, files, links and recent scenarios. What cannot be read leaves the open work alone."""

from collections.abc import Callable
from urllib.parse import parse_qs

import streamlit as st

from mpe_core.errors import InputError, quoted
from mpe_core.examples import parse_spec
from mpe_core.scenario import link
from mpe_core.scenario.checks import problems, refuse
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.reader import HomeworkFileError, parse
from mpe_ui.server import components
from mpe_ui.shell import notice
from mpe_ui.state import autosave, origin, session

MENU = "open-menu"
# Where an assignment or a submission waits for the homework page to take it.
HOMEWORK_FILE = "opened-homework"


def attempt(what: str, read: Callable[[], Scenario]) -> None:
    """Open what `read` returns, or say why not. A draft opens with a list of what it lacks."""
    notice.clear()
    try:
        scenario = read()
    except HomeworkFileError as found:
        st.session_state[HOMEWORK_FILE] = found.data
        return
    except InputError as error:
        notice.post(f"Could not open {what}. Your work is unchanged.", str(error))
        return
    session.open_scenario(scenario)
    if origin.example_of(scenario) is None:
        try:
            refuse(problems(scenario))
        except InputError as error:
            notice.post(f"Opened {what} as an unfinished drawing.", str(error), repairable=True)


def open_example(spec: str) -> None:
    attempt("the example", lambda: origin.built(*parse_spec(spec)))


def open_link(address: str) -> None:
    """Open a link to any copy of the app. Nothing is fetched: the link holds the scenario or names it."""
    query = parse_qs(address.strip().partition("#")[0].partition("?")[2])
    if "example" in query and link.MARK not in address:
        open_example(query["example"][0])
    else:
        attempt("the link", lambda: origin.verified(link.from_link(address)))


def used(place: str) -> bool:
    """Whether one of the controls at this place has just opened a finished scenario. True once."""
    return st.session_state.pop("opened-at", None) == place and "notice" not in st.session_state


def _done(place: str) -> None:
    st.session_state.update({"opened-at": place, MENU: False})


def file_picker(place: str, label: str = "A scenario or homework file (.json)") -> None:
    """A drop zone for a scenario file. `place` tells apart two on one page."""
    # A new key empties the widget, which frees the upload and lets the same file be opened again.
    key = f"file-{place}-{st.session_state.get('files-opened', 0)}"

    def take() -> None:
        if file := st.session_state[key]:
            attempt(quoted(file.name), lambda: origin.verified(parse(file.getvalue())))
            st.session_state["files-opened"] = st.session_state.get("files-opened", 0) + 1
            _done(place)

    st.file_uploader(label, key=key, on_change=take)


def link_field(place: str) -> None:
    key = f"link-{place}"

    def take() -> None:
        if address := st.session_state[key].strip():
            open_link(address)
            st.session_state[key] = ""
            _done(place)

    hint = "Paste it and press Enter"
    st.text_input("A link from any copy of MPE Lab", key=key, on_change=take, placeholder=hint)


def recent_list(place: str) -> None:
    key = f"recent-{place}"

    def take(chosen: object) -> None:
        attempt("that scenario", lambda: autosave.read(chosen).scenario)
        _done(place)

    data = {"digest": session.current().digest}
    on_chosen = components.on_trigger(key, "chosen", take)
    components.mount("shell/recent.js", "shell/recent.css", key=key, data=data, on_chosen_change=on_chosen)
