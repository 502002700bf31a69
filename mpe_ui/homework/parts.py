"""Pieces that the sheet, a handed-out question and the banner share."""

from collections.abc import Sequence
from html import escape
from itertools import groupby, islice

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.exercises.marking import Check, Key, Report
from mpe_core.scenario.document import Choice, Scenario
from mpe_ui import text, web
from mpe_ui.charts.rows import shortened
from mpe_ui.server import navigation
from mpe_ui.shell.graph_view import show_graph
from mpe_ui.state import session

MOST_ROWS = 32
MOST_COLUMNS = 12


def dress() -> None:
    st.html(f"<style>{web.styles('homework/exercise.css')}</style>")


def show_plain(words: str) -> None:
    """A lecturer's text, exactly as typed."""
    st.html(f'<p class="mpe-plain">{escape(words)}</p>')


def link_to_exercise(name: str, label: str) -> None:
    query = {"lesson": "exercises", "exercise": name}
    st.page_link(navigation.script("lessons"), label=label, query_params=query)


def verdict(report: Report) -> str:
    """One line of HTML: whether the goal is met, and if not the first thing that stands in the way."""
    if report.met:
        return '<span class="mpe-met">✓ Goal met.</span>'
    if report.obstacle:
        return f'<span class="mpe-unmet">Not yet.</span> {escape(report.obstacle)}'
    first, total = report.unmet[0], len(report.checks)
    count = f"Not yet: {total - len(report.unmet)} of {total} met."
    return f'<span class="mpe-unmet">{count}</span> {escape(first.wanted)} ({escape(first.state)}).'


def show_checks(checks: Sequence[Check]) -> None:
    """The conditions, each with its gloss. One without a state has not been checked."""

    def item(check: Check) -> str:
        tone, sign, word = ("mpe-met", "✓", "met") if check.met else ("mpe-unmet", "✗", "not met")
        mark = f'<span class="{tone}" role="img" aria-label="{word}">{sign}</span>'
        state = f' <span class="{tone}">({escape(check.state)})</span>'
        if not check.state:
            mark, state = '<span aria-hidden="true">○</span>', ""
        return (
            f"<li>{mark}<span>{escape(check.wanted)}{state}<small>{escape(check.gloss)}</small></span></li>"
        )

    st.html(f'<ul class="mpe-checks">{"".join(map(item, checks))}</ul>')


def show_report(report: Report) -> None:
    if report.met:
        st.success("Goal met.", icon=":material/check_circle:")
    elif report.obstacle:
        st.warning(text.markdown(report.obstacle))
    show_checks(report.checks)


def ask_number(key: Key, place: str) -> bool:
    """A field for the answer, and what is to be said of it. Returns whether it is right."""
    with st.form(f"form-{place}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(
            "Your answer",
            key=f"answer-{place}",
            placeholder="a whole number" if key.whole else "like 0.125 or 1/8",
            max_chars=60,
            width=200,
            autocomplete="off",
            persist_state="session",
        )
        st.form_submit_button("Check", type="primary")
    slot = st.empty()
    if not typed.strip():
        return False
    try:
        mark = key.mark(typed)
    except InputError as error:
        slot.warning(text.markdown(str(error)))
        return False
    if mark.right:
        slot.success(mark.comment, icon=":material/check_circle:")
    else:
        slot.warning(mark.comment)
    return mark.right


def show_scenario(scenario: Scenario, place: str) -> None:
    """The graph, and what each policy does wherever there is a choice."""
    show_graph(scenario, key=f"graph-{place}", height="clamp(17rem, min(44vh, 75vw), 34rem)")
    deciding = [state for _, state, actions in scenario.states() if len(actions) > 1]
    states = deciding[:MOST_COLUMNS]
    if not states or not scenario.policies:
        return
    plans = ((name, [_choice(policy.get(s)) for s in states]) for name, policy in scenario.policies.items())
    rows = []
    for cells, group in islice(groupby(plans, key=lambda plan: plan[1]), MOST_ROWS + 1):
        names = [shortened(name) for name, _ in group]
        heading = ", ".join(names) if len(names) < 3 else f"{names[0]} to {names[-1]}"
        rows.append(f'<tr><th scope="row">{escape(heading)}</th>{_cells("td", cells)}</tr>')
    head = _cells("th", ["policy", *(f"at {shortened(state)}" for state in states)])
    st.html(
        '<div class="mpe-policies" tabindex="0" role="group" aria-label="The policies">'
        f"<table><tr>{head}</tr>{''.join(rows[:MOST_ROWS])}</table></div>"
    )
    if len(rows) > MOST_ROWS or len(deciding) > MOST_COLUMNS:
        st.caption("The table is cut short. The Policies page has all of it.")


def _cells(tag: str, contents: Sequence[str]) -> str:
    return "".join(f"<{tag}>{escape(content)}</{tag}>" for content in contents)


def _choice(choice: Choice | None) -> str:
    if choice is None or isinstance(choice, str):
        return shortened(choice or "–")
    return shortened(", ".join(f"{action} {chance}" for action, chance in islice(choice.items(), 20)), 60)


def open_button(
    label: str, scenario: Scenario, key: str, *, primary: bool = False, page: str = "draw"
) -> None:
    """Opens a scenario on a page. Undo brings back the one before."""
    if st.button(label, key, icon=":material/edit:", type="primary" if primary else "secondary"):
        session.open_scenario(scenario)
        st.switch_page(navigation.script(page))
