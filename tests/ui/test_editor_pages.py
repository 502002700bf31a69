"""The Draw and Policies pages on drafts, where remedies are buttons that need no browser."""

import json

import pytest

import mpe_core
from mpe_core.scenario.reader import parse
from mpe_ui.editor import table
from tests.reference.pages import page_with

END = {"end": [{"to": None}]}
DRAFTS = {
    "no state": ([{}], {}),
    "two starts": ([{"a": END, "b": END}, {}], {"p": {}}),
    "loose arrows": ([{"a": {"x": [{"to": "a"}], "y": [], "z": [{"to": "ghost", "p": 0.5}]}}], {"p": {}}),
    "loose choices": (
        [{"a": {"x": [{"to": None}], "y": [{"to": None}]}}],
        {"p": {"ghost": "x", "a": {"x": 0.2, "w": 0.2}}, "q": {}, "r": {"a": "y"}},
    ),
}


def opened(page, draft):
    layers, policies = DRAFTS[draft]
    return page_with(parse(json.dumps({"format": 1, "layers": layers, "policies": policies})), page)


@pytest.mark.parametrize("draft", DRAFTS)
@pytest.mark.parametrize(("page", "view"), [("draw", "Table"), ("draw", "JSON"), ("policies", "Grid")])
def test_every_view_shows_a_draft_and_leaves_it_alone(page, view, draft):
    app = opened(page, draft)
    assert not app.exception
    assert not app.segmented_control[0].set_value(view).run().exception
    assert not app.session_state["history"].past


@pytest.mark.parametrize("draft", DRAFTS)
def test_pressing_the_first_remedy_finishes_a_draft(draft):
    app = opened("policies", draft)
    for _ in range(10):
        if offered := [button for button in app.button if button.key.startswith("remedy")]:
            assert not offered[0].click().run().exception
    assert not mpe_core.exact(app.session_state["history"].scenario).values.any()


def test_the_tables_pages_hold_every_outcome_once_though_one_action_fills_several():
    scenario = mpe_core.load("figure-1:S=400")
    pages = (table.page_of(scenario, page)["states"] for page in range(20))
    shown = [
        (s["name"], a["name"], o["index"])
        for page in pages
        for s in page
        for a in s["actions"]
        for o in a["outcomes"]
    ]
    assert shown == [(s, a, i) for _, s, own in scenario.states() for a in own for i in range(len(own[a]))]
