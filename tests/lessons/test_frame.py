"""What holds for every lesson, and the page without a browser."""

import re
from itertools import product
from pathlib import Path

import pytest

import mpe_ui.lessons
from mpe_core import load
from mpe_core.lab.demonstrations import odd_one_out
from mpe_ui.lessons import lessons
from mpe_ui.lessons.frame import contents, game
from mpe_ui.lessons.frame.lecture import route, taught
from mpe_ui.lessons.paper import ENTRIES
from tests.reference.pages import page_with, press, ran

ROOT = Path(__file__).parents[2]
PROMISED = (
    "coverage coupling bonuses lemma-7 lemma-8 episodes figure-4 close-reading fewer-samples exercises finder"
)
MINE = load("lottery")


def opened(projector=False, **query):
    return page_with(MINE, "lessons", query, projector=projector)


def said(app):
    return "\n".join(part.value for part in app.markdown)


def test_the_promised_lessons_come_in_order():
    assert [name for name in lessons() if name in PROMISED.split()] == PROMISED.split()


@pytest.mark.parametrize("name", taught())
def test_a_lesson_asks_then_tries_then_explains(name):
    beats = taught()[name].beats
    assert beats[0].prediction
    assert any("$$" in beat.text for beat in beats)
    for index, beat in enumerate(beats):
        assert beat.origins
        assert len(beat.sliders) <= 2
        assert all({slider.start, *slider.tour} <= set(slider.values) for slider in beat.sliders)
        if beat.prediction:
            settled = [later.settles for later in beats].index(beat.prediction)
            assert any(between.sliders for between in beats[index + 1 : settled])


@pytest.mark.slow
@pytest.mark.parametrize("name", taught())
def test_every_experiment_answers_at_both_ends_of_its_sliders(name):
    for beat in taught()[name].beats:
        corners = product(*((slider.values[0], slider.values[-1]) for slider in beat.sliders))
        findings = {beat.experiment(*values).finding for values in (*corners, *beat.stops())}
        assert len(findings) > 1 or not beat.sliders, beat.heading
        assert not re.search(r"\b(nan|inf|None)\b|np\.", " ".join(findings))


def test_the_primers_leave_the_lessons_their_numbers():
    titles = [contents.numbered_title(name) for name in ("basics", "off-policy", "coverage", "fewer-samples")]
    assert [title.split()[0] for title in titles] == ["Primer", "Primer", "1", "9"]


def test_the_paper_has_every_number_and_opens_each_experiment():
    kinds = {
        "Definition": (1, 2, 4),
        "Theorem": (3, 5, 11, 12, 19),
        "Corollary": (6,),
        "Lemma": (7, 8, 9, 10),
    }
    kinds |= dict.fromkeys(("Algorithm", "Figure"), (1, 2, 3, 4))
    app = opened(lesson="paper")
    listed = sorted(header.value.partition(" · ")[0] for header in app.header)
    assert listed == sorted(f"{kind} {number}" for kind, numbers in kinds.items() for number in numbers)
    assert not app.select_slider
    for entry in ENTRIES:
        for index in range(len(entry.beats)):
            app.session_state[f"open-{entry.anchor}-{index}"] = True
    sliders = [slider for entry in ENTRIES for beat in entry.beats.values() for slider in beat.sliders]
    assert len(ran(app).select_slider) == sum(not isinstance(slider.start, str) for slider in sliders)


def test_a_prediction_is_settled_later():
    app = opened(lesson="lemma-7")
    assert "16 times" not in said(app)
    assert "**It grows about 16 times.**\n" in said(press(app, "Show the answer"))
    app.radio[0].set_value("It doubles")
    assert "**It grows about 16 times.** You predicted: It doubles." in said(ran(app))
    app.radio[0].set_value("It grows about 16 times")
    assert "As you predicted." in said(ran(app))


def test_the_editor_gets_what_the_sliders_show_and_undo_gives_the_old_work_back():
    app = opened(lesson="lemma-7")
    app.select_slider(key="slider-lemma-7-1-0").set_value(256)
    ran(app).button(key="edit-lemma-7-1").click()
    history = ran(app).session_state["history"]
    assert history.scenario == load("lemma-7:K=256")
    history.undo()
    assert history.scenario == MINE


def test_the_game_keeps_score(monkeypatch):
    signs = []

    def deal(*setting):
        dealt = odd_one_out.deal(*setting)
        signs.append(dealt.sign)
        return dealt

    monkeypatch.setattr(game, "deal", deal)
    app, won = opened(projector=True, lesson="lemma-7", beat="3"), 0
    for played in range(1, 7):
        assert "coupling tossed" not in said(app)
        won += signs[-1] > 0
        verdict = "Right: it was ½ + 0.1." if signs[-1] > 0 else "Wrong: it was ½ − 0.1."
        assert f"**{verdict}** You have won {won} of {played}." in said(press(app, "It is ½ + 0.1"))
        press(app, "New coin")
    assert set(signs) == {-1, 1}


@pytest.mark.parametrize("beat", ["0", "-1", "99", "x", "9" * 5_000, "²"])
def test_a_beat_that_does_not_exist_is_the_first(beat):
    assert (
        opened(projector=True, lesson="bonuses", beat=beat).header[0].value
        == taught()["bonuses"].beats[0].heading
    )


def test_an_unknown_lesson_is_named_and_the_list_is_shown():
    app = opened(lesson="lema-7")
    assert "Did you mean" in app.warning[0].value
    assert app.title[0].value == "Lessons"


def test_next_moves_the_sliders_and_goes_on_to_the_next_lesson():
    app = opened(projector=True, lesson="basics")
    assert app.button(key="slide-back").disabled
    for name, index, stop in route()[:14]:
        beat = taught()[name].beats[index]
        assert app.header[0].value == beat.heading
        shown = [app.session_state[f"slider-{name}-{index}-{n}"] for n in range(len(beat.sliders))]
        assert tuple(shown) == beat.stops()[stop]
        press(app, "Next")
    assert name == "off-policy"


def test_the_guide_adds_a_lesson_in_one_file(tmp_path, monkeypatch):
    guide = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8")
    (tmp_path / "rare_prizes.py").write_text(
        re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], encoding="utf-8"
    )
    monkeypatch.setattr(mpe_ui.lessons, "__path__", [*mpe_ui.lessons.__path__, str(tmp_path)])
    caches = (lessons, taught, route)
    for cached in caches:
        cached.cache_clear()
    try:
        app = opened(lesson="rare-prizes")
        assert app.title[0].value.endswith("· Rare prizes")
        assert "**About a third.**" in said(press(app, "Show the answer"))
        assert ("rare-prizes", 1, 1) in route()
    finally:
        for cached in caches:
            cached.cache_clear()
