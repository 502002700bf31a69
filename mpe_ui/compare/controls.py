"""The few controls that are always in view, and the menus that hold the rest."""

import streamlit as st

from mpe_core.lab.budget import round_cost
from mpe_core.lab.curves import return_range, round_numbers
from mpe_core.lab.numerals import numeral, unit_name
from mpe_core.lab.request import UNITS, best_method
from mpe_core.methods import INTERVALS, METHODS
from mpe_core.truth import Truth
from mpe_ui.compare.choices import (
    DELTAS,
    GOAL,
    GOALS,
    INTERVAL,
    OWN_INTERVAL,
    RISK,
    Choices,
    Settings,
)
from mpe_ui.compare.defaults import FINEST_SHARE
from mpe_ui.glossary import tag
from mpe_ui.shell.settings import ACCESS, SEED, SEEDS, Setting, segments
from mpe_ui.shell.settings import ask_access as ask_any_access
from mpe_ui.state import session


def ask_view(titles: dict[str, str]) -> str:
    """Another scenario has settings of its own. If they name no view, the user stays where they were."""
    first = next(iter(titles))
    view = Setting("compare_view", st.session_state.get("compare-view", first), titles)
    st.session_state["compare-view"] = view.value
    if view.value != first:
        session.adjust(compare_view=view.value)
    segments("View", view, titles)
    return view.value


def ask_access(*, needs_simulator: bool) -> str:
    if needs_simulator:
        options, help_ = list(ACCESS.values()), "This view is about methods that need a simulator."
        st.segmented_control(
            "Samples come from",
            options,
            default=options[0],
            disabled=True,
            help=help_,
            label_visibility="collapsed",
        )
        return "simulator"
    return ask_any_access()


def ask_goal() -> None:
    """For the views that can hold either the budget or the accuracy fixed."""
    segments("Hold fixed", GOAL, GOALS)


def ask_for_methods(choices: Choices, *, offer_goal: bool) -> None:
    """In place of a view for which no method is chosen."""
    if offer_goal:
        ask_goal()
    why = f" The chosen ones ({', '.join(choices.methods)}) run only at a fixed accuracy." * bool(
        choices.methods
    )
    st.info(f"Choose a method under **Methods**.{why}")


def slide(truth: Truth, settings: Settings, goal: str) -> None:
    setting, label = _amount(settings, goal)
    if goal == "budget":
        one_round = round_cost(truth, METHODS["monte-carlo"], UNITS[settings.access])
        offered: list[float] = [
            int(n) for n in round_numbers(max(setting.default / 1000, one_round), setting.default * 1000)
        ]
    else:
        offered = round_numbers(return_range(truth) * FINEST_SHARE, return_range(truth) * 0.3)
    sign = "" if goal == "budget" else "±" if goal == "accuracy" else "within "
    # A value that was typed gets a stop of its own.
    stops = {numeral(value, 13): value for value in (*offered, setting.value)}
    # To the right is more work, whatever is held fixed.
    ordered = sorted(stops.values(), reverse=goal != "budget")
    st.select_slider(label, ordered, format_func=lambda value: sign + numeral(value, 13), **setting.bound())


def offer_best_method(settings: Settings, goal: str, *, disabled: bool) -> None:
    """A switch for the best method for this access, which is also among the choices of the Methods menu."""
    best = best_method(settings.access, goal == "budget")
    setting = settings.methods if best in METHODS else settings.variants

    def switch() -> None:
        others = [name for name in setting.value if name != best]
        session.adjust(**{setting.name: others + [best] * st.session_state["best-method"]})

    st.session_state["best-method"] = best in setting.value
    help_ = "Adds the lab's best method for this access, which is not in the paper."
    st.toggle(f"With {best}", key="best-method", on_change=switch, help=help_, disabled=disabled)


def methods_menu(settings: Settings, *, disabled: bool) -> None:
    menu = st.popover("Methods", key="methods-menu", on_change="rerun", disabled=disabled)
    if not menu.open:
        return
    with menu, st.container(width=520):
        st.pills("Compare these", settings.methods.among, selection_mode="multi", **settings.methods.bound())
        st.selectbox(
            "Interval, for the methods that it fits",
            INTERVAL.among,
            format_func=lambda name: "each method's own" if name == OWN_INTERVAL else _marked(name),
            **INTERVAL.bound(),
        )
        st.multiselect(
            "Beside them, a method with another interval",
            settings.variants.among,
            format_func=_marked,
            placeholder="such as round-robin:bonus",
            **settings.variants.bound(),
        )
        methods = [METHODS[name] for name in settings.methods.among]
        st.caption(
            "  \n".join(f"**{method.name}** {tag(method.origin)} {method.summary}" for method in methods)
        )
        st.caption("  \n".join(f"**{_marked(name)}**. {known.summary}" for name, known in INTERVALS.items()))


def more_menu(settings: Settings, goal: str) -> None:
    menu = st.popover("More", key="more-menu", on_change="rerun")
    if not menu.open:
        return
    setting, label = _amount(settings, goal)
    assert setting.within
    st.session_state["typed-amount"] = setting.value
    with menu, st.container(width=360):
        st.number_input(
            label,
            *setting.within,
            step=setting.default // 10 if goal == "budget" else setting.default / 10,
            format="%d" if goal == "budget" else "%g",
            key="typed-amount",
            on_change=lambda: session.adjust(**{setting.name: st.session_state["typed-amount"]}),
        )
        st.number_input(
            "δ: the allowed chance that any interval misses", *DELTAS, step=0.01, format="%g", **RISK.bound()
        )
        st.number_input("Seed: the same seed gives the same samples", *SEEDS, **SEED.bound())


def _amount(settings: Settings, goal: str) -> tuple[Setting, str]:
    return {
        "budget": (
            settings.budget,
            f"Budget: the {unit_name(UNITS[settings.access])} that each method may spend",
        ),
        "accuracy": (settings.accuracy, "Accuracy ε: the half-width that every interval must reach"),
        "tolerance": (settings.tolerance, "Tolerance ε: how far below the best the answer may be"),
    }[goal]


def _marked(key: str) -> str:
    return key if INTERVALS[key.rpartition(":")[2]].proven else f"{key} (not proven)"
