"""The part of the start page that takes the user's own MDP to a comparison, and a scenario back to tables."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.importers import read_policies, to_policy_table, to_table
from mpe_core.importers.layouts import LAYOUTS, TwoReadings
from mpe_core.importers.mdp import Mdp
from mpe_core.importers.names import some
from mpe_core.importers.policy_sources import OwnPolicies
from mpe_core.importers.returns import first_reward
from mpe_core.importers.size import HorizonTooLong
from mpe_core.importers.sources import Upload
from mpe_core.importers.start import start_distribution, start_in_words
from mpe_core.importers.unroll import BASELINES, DEFAULT_SHARE, Unrolling
from mpe_core.lab.numerals import counted
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui import text
from mpe_ui.server import navigation
from mpe_ui.start.model_source import ask_for_model, kept, show_preview
from mpe_ui.state import session

STARTS_OFFERED = 1_000
DEFAULT_HORIZON, DEFAULT_VARIATIONS = 10, 4
HORIZON, PASTED, REMOVALS = "import-horizon", "import-policy-text", "import-policies-removed"
# The command's words for what the page offers as a control.
_OPTIONS = re.compile(r"use --layout (\w+)")


@st.fragment
def show_importer() -> None:
    source, preview = st.columns(2, gap="large")
    mdp = None
    try:
        with source:
            mdp = ask_for_model()
        with preview:
            show_preview(mdp)
    except InputError as error:
        preview.error(f"**This cannot be imported.**  \n{_words([str(error)])}")
    # Always in view: Streamlit forgets an upload whose widget is left out, and a hidden one is a trap.
    files = _ask_for_policies()
    if mdp:
        _unroll(mdp, files)
    _downloads()


def _words(lines: Iterable[str]) -> str:
    return text.markdown(_OPTIONS.sub(r"choose the layout “\1”", "\n".join(lines)))


def _ask_for_policies() -> list[Upload]:
    chosen, typed = st.columns(2, gap="large")
    files = chosen.file_uploader(
        "Your own policies, if you have any: tables, Q-tables, JSON or .npy, one file or several",
        accept_multiple_files=True,
        key="import-policies" + "-again" * st.session_state.get(REMOVALS, 0),
    )
    pasted = typed.text_area(
        "Or paste a table, with a row for each state",
        placeholder="state,my policy\nfresh,study",
        height=68,
        **kept(PASTED),
    )
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    return [*uploads, Upload("Pasted policies", pasted)] if pasted.strip() else uploads


def _remove_policies() -> None:
    st.session_state.update({PASTED: "", REMOVALS: st.session_state.get(REMOVALS, 0) + 1})


def _unroll(mdp: Mdp, files: list[Upload]) -> None:
    options = _ask_for_options(mdp, bool(files))
    layout_key = f"import-layout-{hash(tuple(files))}"
    reading, adding, differing = st.columns([2, 1, 1])
    layout = None
    if files:
        layout = reading.selectbox(
            "Layout of your policies",
            LAYOUTS,
            index=None,
            format_func=lambda name: f"{name}: {LAYOUTS[name]}",
            placeholder="as the headings and cells show",
            **kept(layout_key),
        )
        options["add"] = adding.pills("Add to yours", BASELINES, selection_mode="multi", **kept("import-add"))
    if options["variations"]:
        label, usual = "States that a variation changes", round(100 * DEFAULT_SHARE)
        options["share"] = differing.slider(label, 1, 100, usual, format="%d%%", **kept("import-share")) / 100
    if (own := _read_policies(files, mdp, options["horizon"], layout, layout_key)) is None:
        return
    try:
        _offer(Unrolling(mdp, own, **options))
    except HorizonTooLong as error:
        st.error(_words([str(error).removesuffix(error.command)]))
        st.code(error.command, "sh", wrap_lines=True)
        if largest := error.largest:
            st.button(f"Use horizon {largest}", on_click=_set, args=(HORIZON, largest))
    except InputError as error:
        st.error(_words([str(error)]))


def _set(key: str, value: object) -> None:
    st.session_state[key] = value


def _ask_for_options(mdp: Mdp, own_policies: bool) -> dict[str, Any]:
    first, second, third, fourth = st.columns(4)
    _suggest_horizon(mdp)
    horizon = first.number_input("Horizon (decisions in an episode)", 1, limits.LAYERS, **kept(HORIZON))
    # A key that holds what the value depends on keeps one import's value out of the next.
    start = second.selectbox(
        "Start",
        [*(mdp.state_names[state] for state in mdp.has_rows.nonzero()[0][:STARTS_OFFERED]), "uniform"],
        index=None,
        placeholder=start_in_words(mdp, start_distribution(mdp)),
        accept_new_options=True,
        help="Choose or type a state, or type a distribution such as `a=0.3, b=0.7`. "
        "`uniform` starts from any state with equal chance.",
        **kept(f"import-start-{hash((mdp.title, *mdp.state_names))}"),
    )
    stored = 1.0 if mdp.discount is None else mdp.discount
    discount = third.number_input(
        "Discount (1 for none)", 0.0, 1.0, stored, 0.01, "%g", **kept(f"import-discount-{stored}")
    )
    variations = fourth.number_input(
        "Variations of the optimal policy",
        0,
        limits.POLICIES - len(BASELINES),
        0 if own_policies else DEFAULT_VARIATIONS,
        help="Each takes another action at a few random states.",
        **kept("import-variations" + "-beside" * own_policies),
    )
    chosen = None if discount == stored else discount
    return {"horizon": horizon, "start": start, "discount": chosen, "variations": variations}


def _suggest_horizon(mdp: Mdp) -> None:
    """Until the user sets the horizon, it follows the model, and is long enough to reach a reward."""
    needed = first_reward(mdp, start_distribution(mdp)) or 0
    suggested = min(2 * needed, limits.LAYERS) if needed > DEFAULT_HORIZON else DEFAULT_HORIZON
    if st.session_state.get(HORIZON) in (None, st.session_state.get(f"{HORIZON}-suggested")):
        st.session_state.update({HORIZON: suggested, f"{HORIZON}-suggested": suggested})


def _read_policies(
    files: list[Upload], mdp: Mdp, horizon: int, layout: str | None, layout_key: str
) -> OwnPolicies | None:
    try:
        read = partial(read_policies, files, mdp.space, horizon=horizon, layout=layout)
        return session.kept("import-policies", (mdp, *files, horizon, layout), read)
    except TwoReadings as error:
        st.info(text.markdown(f"{str(error).partition(' two ways')[0]} two ways. Which is it?"))
        with st.container(horizontal=True):
            for name in error.layouts:
                label = LAYOUTS[name].capitalize()
                st.button(label, f"import-as-{name}", on_click=_set, args=(layout_key, name))
    except InputError as error:
        st.error(f"**Your policies do not fit this MDP.**  \n{_words([str(error)])}")
        st.button("Remove my policies", on_click=_remove_policies)
    return None


def _offer(unrolling: Unrolling) -> None:
    if unrolling.remarks:
        st.warning(_words(unrolling.remarks))
    with st.container(horizontal=True, vertical_alignment="center"):
        go = st.button("Import and compare", type="primary", key="import-go")
        names = some([*unrolling.own, *unrolling.added], 6)
        st.markdown(f"With a layer for each step, it has {unrolling.size}: {text.markdown(names)}.")
    if go:
        with st.spinner("Unrolling…"):
            session.open_scenario(unrolling.build())
        st.switch_page(navigation.script("compare"))


def _downloads() -> None:
    scenario = session.current()
    try:
        truth_of(scenario)
    except InputError:
        st.caption("Once the open scenario is finished, you can download it here as tables.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        layers = counted(len(scenario.layers), "layer")
        st.caption(f"The other way: download the open scenario ({layers}) as CSV.", width="content")
        for label, write in (("Transitions", to_table), ("Policies", to_policy_table)):
            st.download_button(
                label,
                partial(_for_spreadsheets, write, scenario),
                f"{label.lower()}.csv",
                "text/csv",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
                key=f"export-{label}",
            )


def _for_spreadsheets(write: Callable[[Scenario], str], scenario: Scenario) -> bytes:
    return write(scenario).encode("utf-8-sig")
