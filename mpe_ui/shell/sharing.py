"""The Share menu: a link to what is on screen, and the scenario as a file."""

import os
import re
from collections.abc import Callable
from urllib.parse import urlencode

import streamlit as st

from mpe_core.errors import InputError, quoted
from mpe_core.scenario.link import link_to
from mpe_ui import text
from mpe_ui.server import navigation
from mpe_ui.state import autosave, session

PUBLIC_ADDRESS = "MPE_LAB_PUBLIC_URL"
# Mail and chat programs start to cut links at about this length.
LONG_LINK = 2_000
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+(/[^\s?#]*)?", re.IGNORECASE)
_THIS_COMPUTER = re.compile(
    r"https?://(127(\.\d+){3}|localhost|\[::1\]|0\.0\.0\.0)(:\d+)?(?=/|$)", re.IGNORECASE
)


def page_address(app: str, page: str, query: dict[str, str]) -> str:
    """The address of a page in the copy of MPE Lab that runs at `app`."""
    if not _WEB_ADDRESS.fullmatch(app):
        raise InputError(f"{quoted(app)} is not an address like https://lab.example.edu/mpe.")
    address = f"{app.rstrip('/')}/{'' if page == 'start' else page}"
    return f"{address}?{urlencode(query)}" if query else address


def file_name(title: str) -> str:
    return ("-".join(re.findall(r"\w+", title.lower()))[:60] or "scenario") + ".json"


def show(page: str) -> None:
    scenario = session.current()
    st.markdown("**A link to this page**, with its scenario and settings")
    show_link(page, {name: value for name, value in st.query_params.items() if name != "projector"}, "menu")
    st.download_button(
        "Save as a file",
        scenario.to_json,
        file_name(scenario.title),
        "application/json",
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
    )


def show_link(page: str, query: dict[str, str], place: str, code: Callable[[], str] = autosave.code) -> None:
    """A link to the open scenario (or to another `code`) at a page, and a field for the course's address.

    `place` tells apart two on one page. They share the address.
    """
    key = f"public-address-{place}"
    st.session_state[key] = st.session_state.get("public-address", os.environ.get(PUBLIC_ADDRESS, ""))
    here = (st.context.url or "").rstrip("/").removesuffix(f"/{navigation.current_page()}")
    with st.container(key=f"shared-link-{place}"):
        _show_address(st.session_state[key].strip() or here, page, query, code)
    st.text_input(
        "Course address",
        placeholder=here,
        help=f"Where your readers reach MPE Lab. A server can name it for everybody in `{PUBLIC_ADDRESS}`.",
        key=key,
        on_change=lambda: st.session_state.update({"public-address": st.session_state[key]}),
    )


def _show_address(app: str, page: str, query: dict[str, str], code: Callable[[], str]) -> None:
    try:
        link = link_to(page_address(app, page, query), code())
    except InputError as error:
        st.warning(text.markdown(str(error)))
        return
    st.code(link, language=None)
    if local := _THIS_COMPUTER.match(link):
        st.caption(
            f"This link opens only on a computer where MPE Lab runs at {text.markdown(local[0])}. "
            "Others can paste it under Open in their own copy, or you can name the course's address below."
        )
    if len(link) > LONG_LINK:
        st.caption(
            f"It has {len(link):,} characters. Mail and chat may cut it off, so a file is safer there."
        )
