"""Compare the methods: widths, sample counts, and which policy is best."""

import streamlit as st

from mpe_core.errors import InputError
from mpe_core.truth import truth_of
from mpe_ui import frame, text
from mpe_ui.compare import controls, exports, parts, pinning
from mpe_ui.compare.choices import GOAL, settings_for, settings_take_long
from mpe_ui.compare.context import NotReadyError, Setup, ViewContext
from mpe_ui.compare.views import VIEWS
from mpe_ui.server import components, scheduler
from mpe_ui.state import session

frame.begin()
truth = truth_of(session.finished())
sheets = ("compare/compare.css", "compare/projector.css") if session.projector() else ("compare/compare.css",)
components.add_styles(*sheets)

with st.container(horizontal=True, horizontal_alignment="distribute", key="compare-views"):
    view = VIEWS[controls.ask_view({name: view.title for name, view in VIEWS.items()})]
    access = controls.ask_access(needs_simulator=view.needs_simulator)
    progress = st.container(key="compare-progress").empty()
control_row = st.container(horizontal=True, vertical_alignment="center", key="compare-controls")
body = st.container(key="compare-view")

scenario, goal = session.current(), view.goal or GOAL.value
try:
    if settings_take_long(scenario, access):
        with body:
            parts.meanwhile(truth)
        settings_for(scenario, access, progress)
        st.rerun()
    settings = settings_for(scenario, access, progress)
except scheduler.TooMuchWorkError as error:
    progress.empty()
    with control_row:
        exports.say_refused(f"This scenario is too large to compare on a page. {error}")
    st.stop()
now = Setup(scenario, settings.choices())

with control_row:
    controls.slide(truth, settings, goal)
    with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
        controls.offer_best_method(settings, goal, disabled=view.own_methods)
        controls.methods_menu(settings, disabled=view.own_methods)
        controls.more_menu(settings, goal)
        pinning.button(now, settings, disabled=not view.pins)
        export = st.popover("Export", key="export-menu", on_change="rerun")

pin, pin_note = pinning.beside(now, goal) if view.pins else (None, "")
context = ViewContext(scenario, now.choices, goal, pin, pin_note, progress)
with body:
    try:
        if view.own_methods or now.choices.methods_for(goal):
            view.show(context)
        else:
            controls.ask_for_methods(now.choices, offer_goal=view.goal is None)
    except NotReadyError:
        parts.meanwhile(truth)
    except scheduler.TooMuchWorkError as error:
        progress.empty()
        exports.refuse(context, str(error))
    except InputError as error:
        progress.empty()
        st.warning(text.markdown(str(error)))

if export.open:
    with export, st.container(width=560):
        exports.show(context)
context.refine()
