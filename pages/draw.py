"""Draw the MDP: on a map or a canvas, in a table or as JSON."""

import streamlit as st

from mpe_ui import frame
from mpe_ui.editor import maps, problems
from mpe_ui.editor.canvas import show_canvas
from mpe_ui.editor.component import show_editor
from mpe_ui.editor.source import show_source
from mpe_ui.editor.starting import show_starters
from mpe_ui.editor.table import show_table
from mpe_ui.server import navigation
from mpe_ui.state import draft, session

frame.begin()
scenario = session.current()

with st.container(horizontal=True, vertical_alignment="center"):
    st.header("Draw the MDP", width="content")
    view = maps.ask_view(scenario, ["Canvas", "Table", "JSON"])
    show_starters()
    st.space("stretch")
    st.page_link(
        navigation.script("policies"), label="Next: choose policies", icon=":material/arrow_forward:"
    )

found = problems.of_scenario(scenario, with_policies=view == "JSON")
with st.container():
    if view != "JSON" and draft.current():
        st.warning("The JSON view holds text that is not applied yet. Mend it or discard it there.")
    drawn = maps.fitting_map(scenario) if view == "Map" else None
    if view == "Map" and not drawn:
        view = "Canvas"

if drawn:
    show_editor("paint", "painter", map=drawn)
elif view == "Canvas":
    show_canvas(scenario, found)
elif view == "Table":
    show_table(scenario, found)
else:
    show_source(scenario)
problems.show_problems(scenario, found, on_graph=view == "Canvas")

if view == "Canvas":
    with st.expander("All gestures and keys"):
        st.markdown("""
| To | Pointer | Keys, once the canvas has the focus |
| --- | --- | --- |
| select | click | arrow keys |
| add a state | click in a layer's column | `N` |
| add an action | drag right from a circle | `A` on a state |
| add an outcome | drag right from a square | `A` on an action |
| edit a name, probability or reward | click it | `Enter`, or just type a number |
| move a state | drag it up or down | `Shift` + `↑` `↓` |
| close a form | click outside it | `Esc` |
| delete | click it, then Delete | `Delete` |
| insert, copy or remove a layer | click its heading | `Tab` to its heading |
| zoom and pan | pinch or `Ctrl` + wheel; drag the background | `+` `-` `Home` |
| undo and redo | the arrows above the canvas | `Ctrl` + `Z`, `Ctrl` + `Shift` + `Z` |
""")
