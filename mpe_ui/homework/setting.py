"""The lecturer's list of questions for a homework, which is kept in the browser, and its link and file."""

from collections.abc import Iterable
from typing import Any

import msgspec
import streamlit as st

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.exercises.assignment import LONGEST_NAME, MOST_POINTS, MOST_QUESTIONS, Assignment, Item
from mpe_core.exercises.sheet import SHEET
from mpe_core.exercises.tasks import read_assignment, task_of
from mpe_core.scenario import link
from mpe_core.scenario.document import Scenario
from mpe_ui.homework import parts
from mpe_ui.homework.student import NOT_AN_EXAM
from mpe_ui.shell import notice, sharing
from mpe_ui.state import session, stored

DRAFT = "homework/draft"


def draft() -> Assignment:
    return stored.get(DRAFT, Assignment) or Assignment("Homework", ())


def add_own(scenario: Scenario) -> None:
    """Add the scenario's question, or put it in the place of an earlier wording."""
    items, added = {item.name: item for item in draft().questions}, Item.of(scenario)
    task_of(added)
    items[added.name] = Item.of(scenario, items.get(added.name, added).points)
    _list(items.values())


def show_setting() -> None:
    assignment = draft()
    form, outcome = st.columns((7, 4), gap="large")
    with form:
        st.text_input("Title", max_chars=LONGEST_NAME, **_bound("title"))
        numbered = {name: f"{number}. {one.title}" for number, (name, one) in enumerate(SHEET.items(), 1)}
        names = [item.name for item in assignment.questions if not item.scenario]
        picked = parts.tied("draft-sheet", names, _pick)
        st.multiselect("Exercises from the sheet", numbered, format_func=numbered.__getitem__, **picked)
        parts.link("Add a question of your own", parts.address(parts.OWN), ":material/add:")
        for place, item in enumerate(assignment.questions):
            _show_item(place, item)
    with outcome:
        st.toggle("Students get hints", help="With these, a common slip is named too.", **_bound("hints"))
        st.toggle("Students get worked answers", **_bound("worked_answers"))
        st.markdown(f"**{parts.extent(assignment)}**")
        if st.button("Hand out", icon=":material/link:", type="primary", disabled=not assignment.questions):
            _hand_out(assignment)
        st.caption(f"Each student’s name seeds the numbers in the sheet’s exercises. {NOT_AN_EXAM}")
        with st.expander("Start from an earlier assignment"):
            st.file_uploader("Its file replaces this list", key="draft-file", on_change=_load)


def _change(**changes: Any) -> None:
    stored.put(DRAFT, msgspec.structs.replace(draft(), **changes))


def _list(items: Iterable[Item]) -> None:
    questions = tuple(items)
    limits.require("questions", len(questions), MOST_QUESTIONS)
    _change(questions=questions)


def _bound(field: str) -> dict[str, Any]:
    def keep(value: str | bool) -> None:
        _change(**{field: (value.strip() or "Homework") if isinstance(value, str) else value})

    return parts.tied(f"draft-{field}", getattr(draft(), field), keep)


def _pick(picked: list[str]) -> None:
    items = {item.name: item for item in draft().questions if item.scenario or item.name in picked}
    try:
        _list([*items.values(), *(Item(name, 1) for name in picked if name not in items)])
    except InputError as error:
        notice.post("Could not add the exercise.", str(error))


def _load() -> None:
    if file := st.session_state["draft-file"]:
        try:
            stored.put(DRAFT, read_assignment(file.getvalue()))
        except InputError as error:
            notice.post("Could not open the assignment. Your list is unchanged.", str(error))


def _show_item(place: int, item: Item) -> None:
    def reprice(points: float) -> None:
        priced = msgspec.structs.replace(item, points=points)
        _list(priced if one.name == item.name else one for one in draft().questions)

    def move(to: int | None) -> None:
        items = {one.name: one for one in draft().questions}
        moved, others = items.pop(item.name, item), list(items.values())
        _list(others if to is None else [*others[:to], moved, *others[to:]])

    def edit() -> None:
        session.open_scenario(item.own[0])
        st.query_params["exercise"] = parts.OWN

    task, key = task_of(item), f"draft-item-{item.name}"
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=key):
        asked = parts.markdown(task, task.text) if task.own else task.title
        st.markdown(f"**{place + 1}.** {asked}", width="stretch")
        st.number_input(
            f"Points for question {place + 1}",
            0.0,
            float(MOST_POINTS),
            step=1.0,
            format="%g",
            width=130,
            label_visibility="collapsed",
            **parts.tied(f"draft-points-{item.name}", float(item.points), reprice),
        )
        with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
            st.markdown("points", width=60)
            for label, icon, act, possible in (
                ("Edit", "edit", edit, bool(task.own)),
                ("Move up", "arrow_upward", lambda: move(place - 1), place > 0),
                ("Remove", "delete", lambda: move(None), True),
            ):
                parts.tool(f"{label} question {place + 1}", icon, act, possible, f"tool-{icon}-{item.name}")


@st.dialog("Hand out")
def _hand_out(assignment: Assignment) -> None:
    """A dialog covers the form, so the link and the file cannot lag behind it."""
    try:
        public = assignment.for_students()
    except InputError as error:
        parts.warn(f"{error} Ask about a smaller scenario.")
        return
    st.markdown("**Give students this link**, or the file below.")
    sharing.show_link("lessons", parts.address(parts.HOMEWORK), "homework", lambda: link.pack(public))
    parts.download_button("Save the assignment", public.to_json(), sharing.file_name(public.title))
    st.caption(
        "Keep the file, since grading needs it. You can change points, hints and worked answers later. "
        "Another title or other questions make it another assignment."
    )
