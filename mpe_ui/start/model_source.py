"""The importer's first step: where the MDP is, and a preview of what was read."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import streamlit as st

from mpe_core.importers import read_model
from mpe_core.importers.gym import built_in_environments
from mpe_core.importers.headings import REQUIRED, MissingColumns
from mpe_core.importers.mdp import END, Mdp
from mpe_core.importers.names import some
from mpe_core.importers.sources import BUILT_IN, Upload
from mpe_ui import text

SAMPLE = """state,action,next state,probability,reward
fresh,study,fresh,0.6,2
fresh,study,tired,0.4,2
fresh,nap,fresh,1,0
tired,study,tired,1,0.5
tired,nap,fresh,0.9,0
tired,nap,tired,0.1,0
"""
FORMATS = """**What can be imported**

- **Transition table** (.csv) with the columns state, action, next state, probability, reward (or cost), and
  optionally done. If its headings are different, you are asked which is which.
- **Gymnasium's table** (.json): `env.unwrapped.P`.
- **Arrays** (.npz): `P` and `R` as in pymdptoolbox, or `Q` and `R` as in QuantEcon.
"""
ROWS_SHOWN = 50

# A user's file is held for that user alone, and goes with the session.
_read_own = st.cache_resource(max_entries=1, scope="session", show_spinner="Reading…")(read_model)
_read_built_in = st.cache_resource(max_entries=8, show_spinner="Reading…")(read_model)


def kept(key: str) -> dict[str, Any]:
    """Keywords for a field whose value outlasts a visit to another page."""
    return {"key": key, "persist_state": "session"}


def ask_for_model() -> Mdp | None:
    ways = ["In a file", "Paste it", "Gymnasium"]
    way = st.segmented_control(
        "Where is your MDP?", ways, default=ways[0], required=True, **kept("import-way")
    )
    if way == "Paste it":
        label = "Replace this sample with your table. Cells copied from a spreadsheet work."
        pasted = st.text_area(label, SAMPLE, height=220, **kept("import-text"))
        return _read(Upload("Pasted table", pasted)) if pasted.strip() else None
    if way == "Gymnasium":
        if not (names := built_in_environments()):
            st.info("FrozenLake, CliffWalking and Taxi need Gymnasium: `pip install gymnasium`.")
            return None
        name = st.selectbox("Environment", names, **kept("import-environment"))
        st.caption(
            "States and actions keep Gymnasium's numbers. The horizon takes the place of its time limit."
        )
        return _read_built_in(BUILT_IN + name)
    file = _ask_for_file("A table (.csv), Gymnasium's table (.json) or arrays (.npz)", "import-file")
    if file and file.name.lower().endswith(".npy") and (rewards := _ask_for_rewards()):
        return _read_own(file, None, rewards)
    return _read(file) if file else None


def _ask_for_file(label: str, key: str) -> Upload | None:
    file = st.file_uploader(label, key=key)
    return Upload(file.name, file.getvalue()) if file else None


def _read(source: Upload) -> Mdp | None:
    try:
        return _read_own(source)
    except MissingColumns as error:
        missing, spare = error.missing, error.spare
        if not spare and missing != ["reward"]:
            raise
    st.info(text.markdown(f"No heading was recognised for {some(missing)}."))
    column, rewards = {}, None
    for role in missing:
        # The key holds the headings, so that an answer is not carried over to another table.
        key = f"import-column-{role}-{hash(tuple(spare))}"
        label = f"Which column holds the {role}?"
        if spare and (title := st.selectbox(label, spare, None, **kept(key))):
            costs = role == "reward" and st.checkbox("These are costs", **kept(f"{key}-costs"))
            column["cost" if costs else role] = title
        elif role == "reward":
            rewards = _ask_for_rewards()
    if len(column) + bool(rewards) < len(missing):
        return None
    return _read_own(source, column, rewards)


def _ask_for_rewards() -> Upload | None:
    return _ask_for_file("Rewards that are kept in a file of their own", "import-rewards")


def show_preview(mdp: Mdp | None) -> None:
    if mdp is None:
        st.markdown(FORMATS)
        return
    st.markdown(f"**Read:** {text.markdown(mdp.summary())}.")
    if mdp.notes:
        st.warning(text.markdown("\n".join(mdp.notes)))
    rows = list(islice(_listing(mdp), ROWS_SHOWN))
    lines = (REQUIRED, ("-", "-", "-", "-:", "-:"), *rows)
    with st.container(height=248 if len(rows) > 6 else "content", border=False):
        st.markdown("\n".join(f"|{'|'.join(line)}|" for line in lines))
    if len(mdp.successor) > ROWS_SHOWN:
        st.caption(f"The first {ROWS_SHOWN} transitions.")


def _listing(mdp: Mdp) -> Iterator[tuple[str, ...]]:
    for state, name in enumerate(mdp.state_names):
        for action, outcomes in mdp.actions_of(state).items():
            for to, chance, reward in outcomes:
                successor = "*episode ends*" if to == END else _cell(mdp.state_names[to])
                yield _cell(name), _cell(action), successor, f"{chance:g}", f"{reward:g}"


def _cell(name: str) -> str:
    return text.markdown(" ".join(name.split())[:80])
