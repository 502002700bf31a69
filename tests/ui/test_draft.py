"""Text from the JSON view edits the open drawing, unless it is another scenario."""

from dataclasses import replace

import pytest

from mpe_core.examples import build_example
from mpe_ui.state import draft, stored
from mpe_ui.state.history import History

LEMMA = build_example("lemma-7:K=4")


@pytest.mark.parametrize(
    ("text", "same_drawing", "example"),
    [
        (LEMMA.to_json().replace('"reward": 1', '"reward": 9'), True, ""),
        (replace(LEMMA, title="Mine").to_json(), True, LEMMA.example),
        (replace(LEMMA, title="Hers", policies={**LEMMA.policies, "more": {}}).to_json(), False, ""),
        (replace(build_example("lottery"), title=LEMMA.title).to_json(), False, "lottery:chance=0.01"),
        (replace(LEMMA, policies={"only": {"s1": "a1"}}).to_json(), False, ""),
    ],
)
def test_only_an_edit_of_the_text_overwrites_the_stored_drawing(text, same_drawing, example, monkeypatch):
    monkeypatch.setattr(stored, "put", lambda *_: False)
    history = History(LEMMA, "mine")
    draft.apply(history, text)
    assert (history.now.drawing == "mine", history.scenario.example) == (same_drawing, example)
