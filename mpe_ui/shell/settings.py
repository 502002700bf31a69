"""Choices that are settings of the scenario, so that links and reloads keep them."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from mpe_ui.state import session

ACCESS = {"simulator": "Simulator", "episodes": "Episodes only"}
SEEDS = (0, 2**32 - 1)
_ACCESS_HELP = (
    "A **simulator** gives a sample from any state and action, and samples are counted. "
    "With **episodes only**, every run begins at the start state, and whole episodes are counted."
)


@dataclass(frozen=True)
class Setting:
    """A setting's name, its default and what it may be."""

    name: str
    default: Any
    among: Any = None
    within: tuple[float, float] | None = None

    @property
    def value(self) -> Any:
        return session.setting(self.name, self.default, among=self.among, within=self.within)

    def bound(self) -> dict[str, Any]:
        return session.bound(self.name, self.default, among=self.among, within=self.within)


ACCESS_SETTING = Setting("access", "simulator", ACCESS)
SEED = Setting("seed", 0, within=SEEDS)


def segments(label: str, setting: Setting, titles: dict[str, str], help_: str | None = None) -> None:
    st.segmented_control(
        label,
        titles,
        format_func=titles.__getitem__,
        required=True,
        wrap=True,
        help=help_,
        label_visibility="collapsed",
        **setting.bound(),
    )


def ask_access() -> str:
    segments("Samples come from", ACCESS_SETTING, ACCESS, _ACCESS_HELP)
    return ACCESS_SETTING.value
