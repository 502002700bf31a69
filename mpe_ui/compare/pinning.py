"""Pin a scenario with its choices, change anything, and see the new result laid over the old."""

import streamlit as st

from mpe_core.lab.numerals import listed, numeral
from mpe_ui import text
from mpe_ui.compare.choices import Settings
from mpe_ui.compare.context import Setup
from mpe_ui.state import session

KEY = "compare-pin"
_HELP = "Keep this result as a pale mark. Then change a control, the drawing or the example, and compare."


def button(now: Setup, settings: Settings, *, disabled: bool) -> None:
    def pin() -> None:
        st.session_state[KEY] = now
        # Left alone, these would follow the scenario as it is edited.
        session.adjust(**{setting.name: setting.value for setting in (settings.budget, settings.accuracy)})

    def unpin() -> None:
        del st.session_state[KEY]

    pinned = KEY in st.session_state
    st.button(
        "Unpin" if pinned else "Pin",
        key="pin",
        help=_HELP,
        on_click=unpin if pinned else pin,
        type="primary" if pinned else "secondary",
        icon=":material/keep:",
        width=92,
        disabled=disabled and not pinned,
    )


def comparable(now: Setup, goal: str) -> Setup | None:
    """The pin, if it can share the axes."""
    pin: Setup | None = st.session_state.get(KEY)
    return pin if pin and pin.choices.access == now.choices.access and pin.choices.methods_for(goal) else None


def note(now: Setup, goal: str) -> str:
    """Markdown that says how the pin differs, or nothing if there is none."""
    pin: Setup | None = st.session_state.get(KEY)
    if pin is None:
        return ""
    if pin.choices.access != now.choices.access:
        return f"The pin is hidden, since its cost is in {pin.choices.unit}."
    if not pin.choices.methods_for(goal):
        return "The pin is hidden, since its methods run only at a fixed accuracy."
    before, after = _facts(pin, goal), _facts(now, goal)
    changed = [told for (told, value), (_, other) in zip(before, after, strict=True) if value != other]
    if not changed:
        return "Pinned: now change a control, the drawing or the example."
    return f"Pale marks show the pin, which had {text.markdown(listed(changed))}."


def _facts(setup: Setup, goal: str) -> list[tuple[str, object]]:
    scenario, choices = setup.scenario, setup.choices
    example = scenario.settings.get("example")
    subject = str(example)[:80] if example else f"another drawing or other policies (“{scenario.title[:40]}”)"
    amount = f"{choices.budget:,} {choices.unit}" if goal == "budget" else f"ε = {numeral(choices.accuracy)}"
    return [
        (subject, scenario.subject_digest),
        (amount, amount),
        (f"δ = {choices.delta:g}", choices.delta),
        (f"seed {choices.seed}", choices.seed),
        (
            f"the interval {choices.interval}" if choices.interval else "each method's own interval",
            choices.interval,
        ),
        ("other methods", choices.methods),
    ]
