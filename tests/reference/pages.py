"""Pages run without a browser."""

import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from mpe_ui.state.history import History


def page_with(scenario, page, query=None, **state):
    """The page after its first run. `state` goes into the session."""
    app = AppTest.from_file(str(Path(__file__).parents[2] / "app.py"), default_timeout=120)
    app.session_state["history"] = History(scenario)
    app.run().switch_page(f"pages/{page}.py")
    for key, value in state.items():
        app.session_state[key] = value
    app.query_params.update(query or {})
    return ran(app)


def ran(app):
    app = app.run()
    assert not app.exception
    return app


def without_glosses(markdown):
    return re.sub(r'\[([^][]*)\]\(#gloss "[^"]*"\)', r"\1", markdown)


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return ran(app)
