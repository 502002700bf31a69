"""One message at the top of the page. It stays until it is closed or the user moves on."""

from dataclasses import dataclass

import streamlit as st

from mpe_ui import text
from mpe_ui.server import navigation
from mpe_ui.state import session

# These pages list what a scenario lacks anyway.
SELF_CHECKING = ("rollouts", "compare")


@dataclass
class Notice:
    headline: str
    detail: str
    repairable: bool
    # The page and the length of the history when it was first shown.
    moment: tuple[str, int] | None = None


def post(headline: str, detail: str, *, repairable: bool = False) -> None:
    """Both texts are plain. A repairable fault gets a link to the page where it can be mended."""
    st.session_state["notice"] = Notice(headline, detail, repairable)


def clear() -> None:
    st.session_state.pop("notice", None)


def show(page: str) -> None:
    # The slot is there with or without a message, so that what follows is not mounted anew.
    slot = st.empty()
    notice: Notice | None = st.session_state.get("notice")
    if notice is None:
        return
    moment = (page, len(session.history().past))
    notice.moment = notice.moment or moment
    if notice.moment != moment or (notice.repairable and page in SELF_CHECKING):
        clear()
        return
    with slot.container(key="notice-box"):
        alert = st.warning if notice.repairable else st.error
        alert(f"**{text.markdown(notice.headline)}**  \n{text.markdown(notice.detail)}")
        st.button("Close", key="tool-close", on_click=clear, type="tertiary", icon=":material/close:")
        if notice.repairable:
            navigation.repair_link(session.current())
