"""The form in which a lecturer attaches a question and a goal to the open scenario."""

from functools import partial
from typing import Any

import streamlit as st

from mpe_core.errors import InputError, located
from mpe_core.exercises.assignment import locks
from mpe_core.exercises.conditions import NO_SHORTCUTS, RELATIONS, Condition
from mpe_core.exercises.marking import check_construction, key_of
from mpe_core.exercises.measures import MEASURES, VALUE_OF, measure_named
from mpe_core.exercises.question import (
    MOST_CHARACTERS,
    MOST_CONDITIONS,
    TEXTS,
    ConstructionGoal,
    Goal,
    NumberGoal,
    Part,
    Question,
    attach,
    question_of,
)
from mpe_core.lab.numerals import numeral
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.numbers import parse_number
from mpe_ui.homework import parts, progress, setting
from mpe_ui.shell import sharing
from mpe_ui.state import session, stored

DRAWING, NUMBER, WORDS = "a drawing", "a number", "words, unchecked"
LOCKS: dict[str, tuple[Part, ...]] = {"anything": (), "the policies": ("mdp",), "the MDP": ("choices",)}
MOST_ROWS = MOST_CONDITIONS - len(NO_SHORTCUTS)
_FIRST_ROW = Condition("disagreement", "<", 4)
_ROW = ("measure", "relation", "number", "times")
_PLAIN_NUMBER = ""
_UNFINISHED = "homework/unfinished-question"


def show_authoring() -> None:
    scenario = session.current()
    attached = question_of(scenario)
    if st.session_state.get("own-loaded", ()) != attached:
        _load(attached)
    form, outcome = st.columns((6, 5), gap="large")
    with form:
        st.text_area(
            "Your question, about the scenario that is open",
            max_chars=MOST_CHARACTERS,
            placeholder="Formulas go between dollar signs, as in $D \\le 2\\Sigma_{\\max}$.",
            **_kept("text"),
        )
        kind = st.radio("Students answer with", (DRAWING, NUMBER, WORDS), horizontal=True, **_kept("kind"))
        if kind == DRAWING:
            _condition_fields(scenario)
        elif kind == NUMBER:
            _measure_field("The number asked for", "asked", scenario)
        with st.expander("A hint and a worked answer"):
            st.text_area("Hint", max_chars=MOST_CHARACTERS, **_kept("hint"))
            st.text_area("Worked answer", max_chars=MOST_CHARACTERS, **_kept("answer"))
    with outcome:
        if attached and attached.fault:
            parts.warn(attached.fault)
        try:
            draft = _draft(scenario)
            st.markdown(parts.lecturers_text(draft.text, formulas=True))
            _preview(scenario, draft.goal)
        except InputError as error:
            parts.warn(error)
        else:
            _hand_out(linkable=draft == attached and progress.attempt_at(scenario) is None)
        if attached:
            st.button("Take the question off", on_click=parts.take_question_off)


def _kept(name: str) -> dict[str, Any]:
    """The form outlasts a visit to the Draw page, and its texts outlast a reload."""

    def keep() -> None:
        stored.put(_UNFINISHED, {one: _typed(one) for one in TEXTS})

    return {"key": f"own-{name}", "persist_state": "session", "on_change": keep if name in TEXTS else None}


def _typed(name: str) -> Any:
    return st.session_state[f"own-{name}"]


def _load(attached: Question | None) -> None:
    """Fill the form from the scenario's own question."""
    shown = attached or Question("", ConstructionGoal((_FIRST_ROW, *NO_SHORTCUTS)))
    goal = shown.goal
    conditions = goal.conditions if isinstance(goal, ConstructionGoal) else (_FIRST_ROW, *NO_SHORTCUTS)
    guarded = conditions[1:][-len(NO_SHORTCUTS) :] == NO_SHORTCUTS
    rows = conditions[: -len(NO_SHORTCUTS)] if guarded else conditions
    locked = tuple("choices" if part == "policies" else part for part in goal.locked) if goal else ()
    fields = {name: getattr(shown, name) for name in TEXTS} | {
        "loaded": attached,
        "kind": WORDS if goal is None else NUMBER if isinstance(goal, NumberGoal) else DRAWING,
        "asked": goal.measure if isinstance(goal, NumberGoal) else _FIRST_ROW.measure,
        "guarded": guarded,
        "free": next((free for free, fixed in LOCKS.items() if fixed == locked), "anything"),
        "rows": len(rows),
    }
    if attached is None or "own-loaded" not in st.session_state:
        fields |= stored.get(_UNFINISHED, dict[str, str]) or {}
    st.session_state.update({f"own-{name}": value for name, value in fields.items()})
    for row, condition in enumerate(rows):
        _fill_row(row, condition)


def _fill_row(row: int, one: Condition) -> None:
    values = one.measure, one.relation, repr(one.number).removesuffix(".0"), one.times or _PLAIN_NUMBER
    st.session_state.update({f"own-{name}-{row}": value for name, value in zip(_ROW, values, strict=True)})


def _set_rows(rows: int) -> None:
    if rows > _typed("rows"):
        _fill_row(rows - 1, Condition("distinct-policies", ">=", 2))
    st.session_state["own-rows"] = rows


def _measure_field(label: str, name: str, scenario: Scenario, *more: str) -> None:
    # The chosen one stays on offer when its policy has been renamed, and the preview then says so.
    names = [*more, *MEASURES, *(VALUE_OF + policy for policy in scenario.policies), _typed(name)]
    labels = {one: measure_named(one).label if one else "nothing" for one in names}
    st.selectbox(label, labels, format_func=labels.__getitem__, **_kept(name))


def _condition_fields(scenario: Scenario) -> None:
    rows = _typed("rows")
    for row in range(rows):
        with st.container(horizontal=True, gap="xsmall"):
            _measure_field(f"Condition {row + 1}", f"measure-{row}", scenario)
            st.selectbox(
                "is", RELATIONS, format_func=RELATIONS.__getitem__, width=120, **_kept(f"relation-{row}")
            )
            st.text_input("number", max_chars=40, width=80, **_kept(f"number-{row}"))
            _measure_field("times", f"times-{row}", scenario, _PLAIN_NUMBER)
    with st.container(horizontal=True):
        for label, icon, to in (
            ("Add a condition", "add", rows + 1),
            ("Remove the last", "remove", rows - 1),
        ):
            parts.tool(label, icon, partial(_set_rows, to), possible=0 < to <= max(MOST_ROWS, rows - 1))
    st.checkbox(
        "Rule out shortcuts: equal policies and sure returns",
        help="Policies whose values are close, or even equal, still pass.",
        **_kept("guarded"),
    )
    st.radio("Students may change", LOCKS, horizontal=True, **_kept("free"))


def _draft(scenario: Scenario) -> Question:
    goal: Goal | None = None
    if _typed("kind") == NUMBER:
        goal = NumberGoal(_typed("asked"), locked=locks(scenario, "mdp", "policies"))
    elif _typed("kind") == DRAWING:
        conditions = (*map(_condition, range(_typed("rows"))), *(NO_SHORTCUTS if _typed("guarded") else ()))
        goal = ConstructionGoal(conditions, locked=locks(scenario, *LOCKS[_typed("free")]))
    return Question(goal=goal, formulas=True, **{name: _typed(name).strip() for name in TEXTS})


def _condition(row: int) -> Condition:
    measure, relation, typed, times = (_typed(f"{name}-{row}") for name in _ROW)
    with located(f"Condition {row + 1}"):
        return Condition(measure, relation, parse_number(typed), times or None)


def _preview(scenario: Scenario, goal: Goal | None) -> None:
    if isinstance(goal, NumberGoal):
        st.markdown(f"The right answer is **{numeral(key_of(scenario, goal).value, 4)}**.")
    elif goal:
        report = check_construction(scenario, goal)
        st.markdown("**The goal, on the drawing that students start from**")
        if report.met:
            st.warning("This drawing meets the goal already, so students would have nothing to do.")
        elif report.obstacle:
            parts.warn(report.obstacle)
        parts.show_checks(report.checks)


def _hand_out(linkable: bool) -> None:
    """The link is shown only while it holds what the form says."""
    with st.container(horizontal=True):
        st.button("Add to the homework", type="primary", icon=":material/add:", on_click=_attach, args=[True])
        if not linkable:
            st.button("Attach and make the link", icon=":material/link:", on_click=_attach, args=[False])
    if refusal := st.session_state.pop("own-refusal", None):
        parts.warn(refusal)
    if linkable:
        st.markdown("**A link to this question alone.** It holds the scenario, and collects no marks.")
        sharing.show_link("lessons", parts.address(parts.HANDED_OUT), "handout")


def _attach(to_homework: bool) -> None:
    try:
        scenario = attach(session.current(), _draft(session.current()))
        if to_homework:
            setting.add_own(scenario)
            st.query_params["exercise"] = parts.SETTING
        session.commit(scenario)
        stored.put(_UNFINISHED, None)
    except InputError as error:
        st.session_state["own-refusal"] = str(error)
