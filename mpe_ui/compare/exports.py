"""The results as CSV, and the Python lines and the command that give them again."""

from functools import partial

import streamlit as st

from mpe_core.results import Result
from mpe_core.scenario.document import Scenario
from mpe_ui import text
from mpe_ui.compare.context import ViewContext
from mpe_ui.compare.reproduce import command, python_lines
from mpe_ui.shell.sharing import file_name
from mpe_ui.state import origin


def show(context: ViewContext) -> None:
    with st.container(horizontal=True):
        for name, result in context.done.items():
            st.download_button(
                f"{name.capitalize()} as CSV",
                partial(_for_spreadsheets, result),
                f"{name.replace(' ', '-')}-seed-{context.choices.seed}.csv",
                "text/csv",
                on_click="ignore",
                icon=":material/download:",
            )
    _show_lines(context, "export")
    st.caption("Each chart has its own button, which saves it as PDF, SVG or PNG.")


def refuse(context: ViewContext, why: str) -> None:
    """Say how to do the work away from the page."""
    say_refused(why)
    _show_lines(context, "refusal")


def say_refused(why: str) -> None:
    st.warning(
        f"**{text.markdown(why)}** Ask for less, or run it on your own computer, where there is no cap."
    )


def source_of(scenario: Scenario) -> str:
    """What `load` and the commands take: the example's name, or the name under which the file is saved."""
    found = origin.example_of(scenario)
    return found[0].spec(**found[1]) if found else file_name(scenario.title)


def _show_lines(context: ViewContext, place: str) -> None:
    if not context.planned:
        return
    source = source_of(context.scenario)
    _offer_scenario(context.scenario, place)
    if context.command:
        name, keywords = context.command
        st.markdown("The main run, from a terminal:")
        st.code(command(name, source, keywords), "bash", wrap_lines=True)
    st.markdown("The whole view, in Python:")
    st.code(python_lines(source, [job.call for job in context.planned]), wrap_lines=True)


def _offer_scenario(scenario: Scenario, place: str) -> None:
    if origin.example_of(scenario) is None:
        name = file_name(scenario.title)
        st.download_button(
            f"Save {text.markdown(name)}, which the lines read",
            scenario.to_json,
            name,
            "application/json",
            key=f"scenario-file-{place}",
            on_click="ignore",
            icon=":material/download:",
        )


def _for_spreadsheets(result: Result) -> bytes:
    return result.to_csv().encode("utf-8-sig")
