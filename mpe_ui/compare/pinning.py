"""Pin a scenario with its choices, change anything, and see the new result laid over the old."""

from dataclasses import dataclass

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.lab.numerals import listed, numeral, unit_name
from mpe_core.scenario import link
from mpe_ui import text
from mpe_ui.compare.choices import Choices, Settings
from mpe_ui.compare.context import Setup
from mpe_ui.state import autosave, session, stored

NAME = "pin"
_HELP = "Keep this result as a pale mark. Then change a control, the drawing or the example, and compare."


@dataclass(frozen=True)
class StoredPin:
    """What the browser keeps, so a stored format. `code` is the scenario, packed as in a link."""

    code: str
    choices: Choices


def pinned() -> Setup | None:
    """The pin, unless there is none or it is damaged."""
    pin = stored.get(NAME, StoredPin)
    if pin is None:
        return None
    try:
        pin.choices.request("accuracy")
        return Setup(session.kept(NAME, pin.code, lambda: link.unpack(pin.code)), pin.choices)
    except InputError:
        return None


def button(now: Setup, settings: Settings, *, disabled: bool) -> None:
    def pin() -> None:
        # Left alone, these would follow the scenario as it is edited.
        session.adjust(**{setting.name: setting.value for setting in (settings.budget, settings.accuracy)})
        try:
            stored.put(NAME, StoredPin(autosave.code(), now.choices))
        except InputError as error:
            st.toast(text.markdown(f"This scenario cannot be pinned. {error}"))

    def unpin() -> None:
        stored.put(NAME, None)

    is_pinned = pinned() is not None
    st.button(
        "Unpin" if is_pinned else "Pin",
        key="pin",
        help=_HELP,
        on_click=unpin if is_pinned else pin,
        type="primary" if is_pinned else "secondary",
        icon=":material/keep:",
        width=92,
        disabled=disabled and not is_pinned,
    )


def beside(now: Setup, goal: str) -> tuple[Setup | None, str]:
    """The pin if it can share the axes, and a sentence in plain text on how it differs."""
    pin = pinned()
    if pin is None:
        return None, ""
    if pin.choices.access != now.choices.access:
        return None, f"The pin is hidden, since its cost is in {unit_name(pin.choices.unit)}."
    if not pin.choices.methods_for(goal):
        return None, "The pin is hidden, since its methods run only at a fixed accuracy."
    before, after = _facts(pin, goal), _facts(now, goal)
    changed = [told for (told, value), (_, other) in zip(before, after, strict=True) if value != other]
    if not changed:
        return pin, "Pinned: now change a control, the drawing or the example."
    return pin, f"Pale marks show the pin, which had {listed(changed)}."


def _facts(setup: Setup, goal: str) -> list[tuple[str, object]]:
    scenario, choices = setup.scenario, setup.choices
    subject = scenario.example[:80] or f"another drawing or other policies (“{scenario.title[:40]}”)"
    budget, accuracy = f"{choices.budget:,} {unit_name(choices.unit)}", f"ε = {numeral(choices.accuracy, 13)}"
    amount = budget if goal == "budget" else accuracy
    interval = f"the interval {choices.interval}" if choices.interval else "each method's own interval"
    return [
        (subject, scenario.subject_digest),
        (amount, amount),
        (f"δ = {numeral(choices.delta, 13)}", choices.delta),
        (f"seed {choices.seed}", choices.seed),
        (interval, choices.interval),
        ("other methods", choices.methods),
    ]
