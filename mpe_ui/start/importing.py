"""The part of the start page that takes the user's own MDP to a comparison, and a scenario back to tables."""

from collections.abc import Callable
from functools import partial
from itertools import islice

import streamlit as st

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.importers import title_of, to_policy_table, to_table
from mpe_core.importers.files import read_contents
from mpe_core.importers.gym import built_in_environments, read_built_in
from mpe_core.importers.mdp import Mdp
from mpe_core.importers.policy_table import Plan, read_policy_table
from mpe_core.importers.size import HorizonTooLong
from mpe_core.importers.start import start_distribution, start_in_words
from mpe_core.importers.table import REQUIRED
from mpe_core.importers.unroll import DEFAULT_SHARE, Unrolling
from mpe_core.lab.numerals import counted
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui import text
from mpe_ui.server import navigation
from mpe_ui.state import session

SAMPLE = """state,action,next state,probability,reward
fresh,study,fresh,0.6,2
fresh,study,tired,0.4,2
fresh,nap,fresh,1,0
tired,study,tired,1,0.5
tired,nap,fresh,0.9,0
tired,nap,tired,0.1,0
"""
FORMATS = """
- **Transition table** (.csv) with the columns state, action, next state, probability, reward, and optionally
  done. CRAAM's column names work too.
- **Gymnasium's table** (.json): `env.unwrapped.P`.
- **Arrays** (.npz): `P` and `R` as in pymdptoolbox, or `Q` and `R` as in QuantEcon.
"""
ROWS_SHOWN = 200
STARTS_OFFERED = 1_000
HORIZON = "import-horizon"

# A user's file is held for that user alone, and goes with the session.
_read_contents = st.cache_resource(max_entries=1, scope="session", show_spinner="Reading…")(read_contents)
_read_built_in = st.cache_resource(max_entries=8, show_spinner="Reading…")(read_built_in)


@st.fragment
def show_importer() -> None:
    source, preview = st.columns(2, gap="large")
    try:
        with source:
            mdp, title = _source()
    except InputError as error:
        preview.error(f"**This cannot be imported.**  \n{text.markdown(str(error))}")
    else:
        with preview:
            _preview(mdp)
        if mdp is not None:
            _unroll(mdp, title)
    _downloads()


def _source() -> tuple[Mdp | None, str]:
    way = st.segmented_control(
        "Where is your MDP?",
        ["In a file", "Paste it", "Gymnasium"],
        default="In a file",
        required=True,
        key="import-way",
        persist_state="session",
    )
    if way == "Paste it":
        pasted = st.text_area(
            "Replace this sample with your table. Cells copied from a spreadsheet work.",
            SAMPLE,
            height=220,
            key="import-text",
            persist_state="session",
        )
        return _read_contents(pasted) if pasted.strip() else None, "Pasted table"
    if way == "Gymnasium":
        if not (names := built_in_environments()):
            st.info("For FrozenLake, CliffWalking and Taxi, run `pip install gymnasium` and restart MPE Lab.")
            return None, ""
        name = st.selectbox("Environment", names, key="import-environment", persist_state="session")
        st.caption(
            "States and actions keep Gymnasium's numbers. The horizon takes the place of its time limit."
        )
        return _read_built_in(name), name
    file = st.file_uploader("A table (.csv), Gymnasium's table (.json) or arrays (.npz)", key="import-file")
    return (_read_contents(file.getvalue()), title_of(file.name)) if file else (None, "")


def _preview(mdp: Mdp | None) -> None:
    if mdp is None:
        st.markdown("**What can be imported**\n" + FORMATS)
        return
    st.markdown(f"**Read:** {text.markdown(mdp.summary())}.")
    if mdp.notes:
        st.warning(text.markdown("\n".join(mdp.notes)))
    rows = [
        dict(
            zip(
                REQUIRED, (state, action, "(episode ends)" if to is None else to, chance, reward), strict=True
            )
        )
        for state, action, to, chance, reward in islice(mdp.listing(), ROWS_SHOWN)
    ]
    st.dataframe(rows, height=248 if len(rows) > 6 else "auto", hide_index=True)
    if len(mdp.successor) > ROWS_SHOWN:
        st.caption(f"The first {ROWS_SHOWN} transitions.")


def _unroll(mdp: Mdp, title: str) -> None:
    st.session_state.setdefault(HORIZON, 10)
    first, second, third, fourth = st.columns(4)
    horizon = first.number_input(
        "Horizon (decisions in an episode)", 1, limits.LAYERS, key=HORIZON, persist_state="session"
    )
    start = second.selectbox(
        "Start",
        [*(mdp.state_names[state] for state in mdp.has_rows.nonzero()[0][:STARTS_OFFERED]), "uniform"],
        index=None,
        placeholder=start_in_words(mdp, start_distribution(mdp)),
        accept_new_options=True,
        help="Choose or type a state, or type a distribution such as `a=0.3, b=0.7`. "
        "`uniform` starts from any state with equal chance.",
        key=f"import-start-{title}",
        persist_state="session",
    )
    discount = third.number_input(
        "Discount (1 for none)", 0.0, 1.0, 1.0, 0.01, "%g", key="import-discount", persist_state="session"
    )
    variations = fourth.number_input(
        "Variations of the optimal policy",
        0,
        limits.POLICIES - 2,
        4,
        help="Each takes another action at a few random states. *optimal* and *uniform* are always added.",
        key="import-variations",
        persist_state="session",
    )
    try:
        with st.expander("Your own policies, and how much variations differ"):
            table, knob = st.columns(2, gap="large")
            percent = knob.slider(
                "States at which a variation differs from the optimal policy",
                1,
                100,
                round(100 * DEFAULT_SHARE),
                format="%d%%",
                key="import-share",
                persist_state="session",
            )
            with table:
                plans = _own_policies(mdp)
        unrolling = Unrolling(
            mdp,
            horizon=horizon,
            start=start,
            discount=discount,
            plans=plans,
            variations=variations,
            share=percent / 100,
        )
        _offer(unrolling, title)
    except InputError as error:
        st.error(text.markdown(str(error)))
        if isinstance(error, HorizonTooLong) and (largest := error.largest):
            st.button(f"Use horizon {largest}", on_click=lambda: st.session_state.update({HORIZON: largest}))


def _own_policies(mdp: Mdp) -> dict[str, Plan]:
    file = st.file_uploader(
        "A policy table (.csv): a row per state, a column per policy", key="import-policies"
    )
    state = int(mdp.has_rows.argmax())
    pasted = st.text_area(
        "Or paste one",
        placeholder=f"state,my policy\n{mdp.state_names[state]},{mdp.actions_of(state)[0]}",
        disabled=file is not None,
        key="import-policy-text",
        persist_state="session",
    )
    if file is None and not pasted.strip():
        return {}
    try:
        return read_policy_table(file.getvalue() if file else pasted, mdp)
    except InputError as error:
        raise InputError(f"Your policy table: {error}") from None


def _offer(unrolling: Unrolling, title: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        go = st.button("Import and compare", type="primary", key="import-go")
        own = f", {len(unrolling.plans):,} of them yours" if unrolling.plans else ""
        st.markdown(f"With a layer for each step, it has {unrolling.size}{own}.")
    if go:
        with st.spinner("Unrolling…"):
            session.open_scenario(unrolling.build(title))
        st.switch_page(navigation.script("compare"))


def _downloads() -> None:
    scenario = session.current()
    try:
        truth_of(scenario)
    except InputError:
        st.caption("Once the open scenario is finished, you can download it here as tables.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"The other way: download the open scenario ({counted(len(scenario.layers), 'layer')}) as CSV.",
            width="content",
        )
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
