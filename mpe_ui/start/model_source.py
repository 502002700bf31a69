"""The importer's first step: where the MDP is, and a preview of what was read."""

from itertools import islice
from typing import Any, NamedTuple

import streamlit as st

from mpe_core.importers import read_model
from mpe_core.importers.gym import built_in_environments
from mpe_core.importers.headings import REQUIRED, MissingColumns
from mpe_core.importers.mdp import Mdp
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


class Model(NamedTuple):
    """An MDP, with what `read_model` was given."""

    mdp: Mdp
    source: Upload | str
    column: dict[str, str] | None = None
    rewards: Upload | None = None


def ask_for_model() -> Model | None:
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
        return _read(Upload("Pasted table", pasted)) if pasted.strip() else None
    if way == "Gymnasium":
        if not (names := built_in_environments()):
            st.info("FrozenLake, CliffWalking and Taxi need Gymnasium: `pip install gymnasium`.")
            return None
        name = st.selectbox("Environment", names, key="import-environment", persist_state="session")
        st.caption(
            "States and actions keep Gymnasium's numbers. The horizon takes the place of its time limit."
        )
        return Model(_read_built_in(BUILT_IN + name), BUILT_IN + name)
    file = upload(
        st.file_uploader("A table (.csv), Gymnasium's table (.json) or arrays (.npz)", key="import-file")
    )
    if file and file.name.lower().endswith(".npy") and (rewards := _ask_for_rewards()):
        return Model(_read_own(file, None, rewards), file, None, rewards)
    return _read(file) if file else None


def upload(file: Any) -> Upload | None:
    return Upload(file.name, file.getvalue()) if file else None


def _read(source: Upload) -> Model | None:
    try:
        return Model(_read_own(source), source)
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
        if spare and (title := st.selectbox(label, spare, None, key=key, persist_state="session")):
            costs = role == "reward" and st.checkbox(
                "These are costs", key=f"{key}-costs", persist_state="session"
            )
            column["cost" if costs else role] = title
        elif role == "reward":
            rewards = _ask_for_rewards()
    if len(column) + bool(rewards) < len(missing):
        return None
    return Model(_read_own(source, column, rewards), source, column, rewards)


def _ask_for_rewards() -> Upload | None:
    return upload(st.file_uploader("Rewards that are kept in a file of their own", key="import-rewards"))


def show_preview(mdp: Mdp | None) -> None:
    if mdp is None:
        st.markdown(FORMATS)
        return
    st.markdown(f"**Read:** {text.markdown(mdp.summary())}.")
    if mdp.notes:
        st.warning(text.markdown("\n".join(mdp.notes)))
    rows = [
        (
            *map(_cell, (state, action)),
            "*episode ends*" if to is None else _cell(to),
            f"{chance:g}",
            f"{reward:g}",
        )
        for state, action, to, chance, reward in islice(mdp.listing(), ROWS_SHOWN)
    ]
    lines = (REQUIRED, ("-", "-", "-", "-:", "-:"), *rows)
    with st.container(height=248 if len(rows) > 6 else "content", border=False):
        st.markdown("\n".join(f"|{'|'.join(line)}|" for line in lines))
    if len(mdp.successor) > ROWS_SHOWN:
        st.caption(f"The first {ROWS_SHOWN} transitions.")


def _cell(name: str) -> str:
    return text.markdown(" ".join(name.split())[:80])
