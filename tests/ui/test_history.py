from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpe_core.examples import EXAMPLES, build_example
from mpe_ui.state import history, origin
from mpe_ui.state.history import History

LOTTERY = build_example("lottery")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["commit", "open", "undo", "redo", "adjust"]), max_size=40))
def test_history_is_a_list_with_a_cursor(steps):
    mine, titles, cursor = History(LOTTERY), [LOTTERY.title], 0
    for number, step in enumerate(steps):
        if step in ("commit", "open"):
            getattr(mine, step)(replace(mine.scenario, title=str(number)))
            cursor += 1
            titles[cursor:] = [str(number)]
        elif step == "adjust":
            mine.adjust({"seed": number})
        else:
            getattr(mine, step)()
            cursor = max(cursor - 1, 0) if step == "undo" else min(cursor + 1, len(titles) - 1)
        assert mine.scenario.title == titles[cursor]


def test_undoing_an_edit_keeps_the_settings_and_makes_it_the_example_again():
    mine = History(LOTTERY)
    mine.commit(replace(LOTTERY, policies={}))
    mine.adjust({"seed": 3})
    assert (mine.scenario.example, mine.scenario.settings) == ("", {"seed": 3})
    mine.undo()
    assert (mine.scenario.example, mine.scenario.settings) == ("lottery:chance=0.01", {"seed": 3})


def test_undoing_an_opening_brings_back_the_drawing_with_its_own_settings():
    mine = History(LOTTERY)
    mine.adjust({"seed": 3})
    before = mine.now
    mine.open(build_example("strangers"))
    assert mine.now.drawing != before.drawing
    assert mine.left is before
    mine.adjust({"seed": 4})
    mine.undo()
    assert mine.now == before


def test_history_is_bounded_in_steps():
    mine = History(LOTTERY)
    for number in range(history.UNDO_STEPS + 20):
        mine.commit(replace(mine.scenario, title=str(number)))
    for _ in range(history.UNDO_STEPS + 20):
        mine.undo()
    assert mine.scenario.title == "19"


def test_history_is_bounded_in_size_but_the_last_step_can_always_be_undone(monkeypatch):
    monkeypatch.setattr(history, "UNDO_WEIGHT", 100)
    mine = History(LOTTERY)
    for size in (100, 101, 102):
        mine.open(build_example(f"figure-1:S={size}"))
    assert [version.scenario for version, _ in mine.past] == [build_example("figure-1:S=101")]


@pytest.mark.parametrize("claim", ["lottery:chance=0.5", "lemma-8:K=6", "no such example"])
def test_a_file_that_is_not_the_example_it_names_is_not_taken_for_it(claim):
    assert origin.verified(LOTTERY) is LOTTERY
    assert origin.example_of(origin.verified(replace(LOTTERY, example=claim))) is None


def test_only_an_example_without_the_users_work_counts_as_replaceable():
    assert origin.untouched(LOTTERY)
    for change in (
        {"title": "Mine"},
        {"exercise": {"question": "Why?"}},
        {"view": {"positions": {"draw": 9}}},
    ):
        assert not origin.untouched(replace(LOTTERY, **change))


def test_a_new_parameter_value_keeps_the_settings():
    seeded = replace(LOTTERY, settings={**LOTTERY.settings, "seed": 5})
    varied = origin.varied(seeded, EXAMPLES["lottery"], {"chance": 0.25})
    assert (varied.example, varied.settings) == ("lottery:chance=0.25", {"seed": 5})
    assert varied.actions_of("draw")["wait"][0].p == 0.25
