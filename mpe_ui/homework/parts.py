"""Pieces that the views of the Exercises page, the banner and the finder share."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import groupby, islice
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpe_core.exercises.assignment import Assignment
from mpe_core.exercises.marking import Check, Report
from mpe_core.exercises.question import detach
from mpe_core.exercises.tasks import Task
from mpe_core.lab.numerals import counted
from mpe_core.scenario.document import Choice, Scenario
from mpe_ui import text
from mpe_ui.charts.rows import shortened
from mpe_ui.glossary import glossed
from mpe_ui.server import components, navigation
from mpe_ui.shell import leaving
from mpe_ui.shell.graph_view import show_graph
from mpe_ui.state import session

# What `exercise` may be in an address, beside the name of one on the sheet: for students, and for lecturers.
HANDED_OUT, HOMEWORK = "handed-out", "homework"
OWN, SETTING, GRADING = "set-your-own", "set-homework", "grade"
MOST_ROWS = 32
MOST_COLUMNS = 12
# As in Pandoc, a formula starts and ends with no space inside its dollar signs, and no digit follows it.
# So "$5 or $10" is money.
_FORMULA = re.compile(r"(?<![\\$])(\$\$[^$]+\$\$|\$(?!\s)[^$\n]+(?<![\s\\])\$(?!\d))")


def dress() -> None:
    components.add_styles("homework/exercise.css")


def lecturers_text(words: str, formulas: bool) -> str:
    """Markdown that shows the words as typed, and with `formulas` what is between dollar signs as LaTeX."""
    if not formulas:
        return text.markdown(words)
    pieces = _FORMULA.split(words)
    # The word joiners keep the spaces beside a formula, and keep two formulas apart.
    pieces[::2] = [text.markdown(f"\u2060{piece}\u2060".replace("\\$", "$")) for piece in pieces[::2]]
    for place in range(1, len(pieces), 2):
        style = "\\displaystyle " * pieces[place].startswith("$$")
        pieces[place] = f"${style}{' '.join(pieces[place].strip('$').split())}$"
    return "".join(pieces).strip("\u2060")


def markdown(task: Task, words: str) -> str:
    """One of a task's texts."""
    return lecturers_text(words, task.own.formulas) if task.own else glossed(words)


def points(count: float) -> str:
    return f"{count:g} point{'s' * (count != 1)}"


def extent(assignment: Assignment) -> str:
    total = sum(item.points for item in assignment.questions)
    return f"{counted(len(assignment.questions), 'question')}, {points(total)}"


def warn(message: object) -> None:
    """The message may hold users' names, which stay text."""
    st.warning(text.markdown(str(message)))


def address(exercise: str, **more: str) -> dict[str, str]:
    return {"lesson": "exercises", "exercise": exercise, **more}


def link(label: str, query: Mapping[str, str], icon: str | None = None) -> None:
    st.page_link(navigation.script("lessons"), label=label, icon=icon, query_params=query)


def tied(key: str, value: object, keep: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords for a field that shows a kept value, and hands each change to `keep`."""
    # Setting an equal value would wipe what is being typed there.
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: keep(st.session_state[key])}


def take_question_off() -> None:
    session.commit(detach(session.current()))


def chooser(label: str, titles: Mapping[str, str], parameter: str, name: str) -> None:
    """A menu of tasks, with buttons to the neighbours. The choice is a parameter of the address."""

    def go(to: str) -> None:
        st.query_params.pop("show", None)
        st.query_params[parameter] = to

    names = list(titles)
    place = names.index(name)
    labels = [f"{number}. {title}" for number, title in enumerate(titles.values(), 1)]

    def choose() -> None:
        # By its number, since the browser may send a label from before its tick was earned.
        chosen = int(st.session_state["exercise-chosen"].partition(".")[0]) - 1
        if chosen != place:
            go(names[chosen])

    st.session_state["exercise-chosen"] = labels[place]
    st.selectbox(label, labels, key="exercise-chosen", on_change=choose)
    for word, icon, to in (("Previous", "arrow_back", place - 1), ("Next", "arrow_forward", place + 1)):
        # A slide has these buttons at its foot.
        if parameter != "exercise" or not session.projector():
            there, possible = names[to % len(names)], to in range(len(names))
            st.button(word, icon=f":material/{icon}:", on_click=go, args=(there,), disabled=not possible)


def task_columns(task: Task) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Shows the question. Returns the place for the reply under it, and for the picture beside it."""
    words, picture = st.container(key="exercise-task").columns((5, 6), gap="large")
    words.container(key="exercise-question").markdown(markdown(task, task.text))
    return words.container(key="exercise-reply"), picture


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
        warn(report.obstacle)
    show_checks(report.checks)


def show_scenario(scenario: Scenario, place: str) -> None:
    """The graph, and what each policy does wherever there is a choice."""
    show_graph(scenario, key=f"graph-{place}", height="var(--exercise-picture)")
    deciding = [state for _, state, actions in scenario.states() if len(actions) > 1]
    states = deciding[:MOST_COLUMNS]
    if not states or not scenario.policies:
        return
    plans = ((name, [_choice(policy.get(s)) for s in states]) for name, policy in scenario.policies.items())
    rows = []
    for cells, group in islice(groupby(plans, key=lambda plan: plan[1]), MOST_ROWS + 1):
        names = [shortened(name) for name, _ in group]
        heading = ", ".join(names) if len(names) < 3 else f"{names[0]} to {names[-1]}"
        rows.append([heading, *cells])
    show_table("The policies", ["policy", *(f"at {shortened(state)}" for state in states)], rows[:MOST_ROWS])
    if len(rows) > MOST_ROWS or len(deciding) > MOST_COLUMNS:
        st.caption("The table is cut short. The Policies page has all of it.")


def show_table(label: str, header: Sequence[str], rows: Iterable[Sequence[Any]], wrap: bool = False) -> None:
    """Each row is headed by its first cell. `label` is for screen readers."""

    def cells(tag: str, contents: Sequence[str | float]) -> str:
        return "".join(f"<{tag}>{escape(str(content))}</{tag.split()[0]}>" for content in contents)

    body = "".join("<tr>" + cells('th scope="row"', row[:1]) + cells("td", row[1:]) + "</tr>" for row in rows)
    st.html(
        f'<div class="mpe-table{" wrapped" * wrap}" tabindex="0" role="group" aria-label="{label}">'
        f"<table><tr>{cells('th', header)}</tr>{body}</table></div>"
    )


def _choice(choice: Choice | None) -> str:
    if choice is None or isinstance(choice, str):
        return shortened(choice or "–")
    return shortened(", ".join(f"{action} {chance}" for action, chance in islice(choice.items(), 20)), 60)


def open_button(label: str, scenario: Scenario, key: str, primary: bool = False, page: str = "draw") -> None:
    """Opens a scenario on a page. Undo brings back the one before."""
    icon = ":material/edit:" if page == "draw" else ":material/bar_chart:"
    if st.button(label, key, icon=icon, type="primary" if primary else "secondary"):
        leaving.open_on(page, scenario)


def tool(label: str, icon: str, act: Callable[[], None], possible: bool, key: str | None = None) -> None:
    st.button(label, key, on_click=act, icon=f":material/{icon}:", type="tertiary", disabled=not possible)


def download_button(label: str, contents: str, name: str) -> None:
    st.download_button(label, contents, name, on_click="ignore", icon=":material/download:", type="primary")
