"""The lessons in a real browser: read, walked with their sliders, and driven by a clicker."""

import re

import pytest
from playwright.sync_api import expect

from mpe_ui.lessons.frame.lecture import Place, route, taught

MAIN = "[data-testid=stMainBlockContainer]"
# What sticks out of its column, or under the bar of a slide.
MISFITS = """() => {
    const bar = document.querySelector('.st-key-slide-bar')?.getBoundingClientRect().top ?? Infinity;
    const parts = '[class*=st-key-words-], [class*=st-key-figure-], .katex-display';
    return [...document.querySelectorAll(parts)]
        .filter((part) => {
            const { right, bottom } = part.getBoundingClientRect();
            return part.scrollWidth > part.clientWidth + 8 || right > innerWidth || bottom > bar + 1;
        })
        .map((part) => [part.innerText.slice(0, 50), part.getBoundingClientRect().bottom - bar]);
}"""


def beat_on(page, name, index):
    return page.locator(f".st-key-beat-{name}-{index}, .st-key-beat-wide-{name}-{index}")


def expect_place(page, place):
    name, index, stop = place
    beat = taught()[name].beats[index]
    expect(beat_on(page, name, index)).to_be_visible()
    if not beat.wide:
        finding = beat.experiment(*beat.stops()[stop]).finding
        expect(page.get_by_text(finding).first, f"{place}: {finding}").to_be_visible()


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name != "coverage")) for name in taught()]
)
def test_a_lesson_opens_cold_and_its_sliders_work_at_both_ends(new_page, settle, audit, name):
    page = new_page(reduced_motion="reduce", color_scheme="dark" if len(name) % 2 else "light")
    page.goto(f"/lessons?lesson={name}")
    expect(page.get_by_role("heading", level=1)).to_contain_text(taught()[name].title)
    settle(page)
    for index, beat in enumerate(taught()[name].beats):
        shown, values = beat_on(page, name, index), list(beat.stops()[0])
        for number, slider in enumerate(beat.sliders):
            control = shown.locator(f".st-key-slider-{name}-{index}-{number}")
            for key, value in (("Home", slider.values[0]), ("End", slider.values[-1])):
                if isinstance(value, str):
                    control.get_by_text(slider.shown(value), exact=True).click()
                else:
                    control.get_by_role("slider").press(key)
                values[number] = value
                expect(shown.get_by_text(beat.experiment(*values).finding).first).to_be_visible()
    settle(page)
    assert page.locator(".katex").count() > 0
    assert page.locator(".katex-error").count() == 0
    assert "$" not in page.locator(MAIN).inner_text()
    assert page.evaluate(MISFITS) == []
    assert audit(page.locator(MAIN)) == []
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function(f"() => ({MISFITS})().length === 0")


@pytest.mark.slow
def test_a_clicker_goes_through_every_lesson_and_each_slide_fits(new_page, settle):
    page = new_page(reduced_motion="reduce")
    page.goto("/lessons?projector=1")
    settle(page)
    misfits = []
    for step, place in enumerate(place for place in route() if place.lesson in taught()):
        page.keyboard.press(("PageDown", "ArrowRight")[step % 2])
        expect_place(page, place)
        if place.stop == 0:
            page.wait_for_function("!document.querySelector('[data-stale=true]')")
            misfits += page.evaluate(MISFITS)
        if place == Place("coupling", 1, 0):
            lit = []
            while page.locator(".player").get_attribute("data-beat") != "done":
                lit.append(page.locator(".code [aria-current]").first.inner_text())
                page.keyboard.press("PageDown")
            assert len(set(lit)) == 4
    assert misfits == []
    page.keyboard.press("PageDown")
    page.wait_for_url(re.compile("lesson=exercises"))


@pytest.mark.slow
def test_a_slider_keeps_its_arrows_quick_presses_all_count_and_a_reload_keeps_the_place(page, settle):
    page.goto("/lessons?lesson=lemma-7&beat=2&projector=1")
    settle(page)
    page.get_by_role("slider").first.press("ArrowRight")
    expect(page.get_by_text("With 16 policies, π1's estimate").first).to_be_visible()
    page.keyboard.press("PageDown")
    expect_place(page, Place("lemma-7", 1, 1))
    start = route().index(Place("lemma-7", 1, 1))
    page.get_by_role("heading", level=2).click()
    for key in ["PageDown"] * 8 + ["ArrowLeft"] * 2:
        page.keyboard.press(key)
    expect_place(page, route()[start + 6])
    settle(page)
    page.reload()
    expect_place(page, route()[start + 6]._replace(stop=0))


@pytest.mark.slow
def test_the_projector_begins_at_the_control_that_was_moved_last(page, settle):
    page.goto("/lessons?lesson=lemma-7")
    settle(page)
    beat_on(page, "lemma-7", 1).get_by_role("slider").first.press("ArrowRight")
    expect(page.get_by_text("With 16 policies, π1's estimate").first).to_be_visible()
    page.get_by_role("button", name="Projector mode").click()
    expect(page.locator(".st-key-slide-bar")).to_contain_text("2 / ")
    expect(page.get_by_text("With 16 policies, π1's estimate").first).to_be_visible()


@pytest.mark.slow
def test_the_clicker_does_not_leap_after_a_restart(new_page, own_server, settle, faults):
    page = new_page()
    page.goto(f"{own_server.url}/lessons?lesson=close-reading&beat=6&projector=1")
    settle(page)
    for index in (6, 7):
        page.keyboard.press("PageDown")
        expect_place(page, Place("close-reading", index, 0))
    forward = page.get_by_role("button", name="Next", exact=True)
    own_server.stop()
    expect(forward).to_be_disabled()
    own_server.start()
    expect(forward).to_be_enabled(timeout=90_000)
    page.wait_for_timeout(1_000)
    settle(page)
    expect_place(page, Place("close-reading", 7, 0))
    page.keyboard.press("PageDown")
    expect_place(page, Place("close-reading", 8, 0))
    faults[:] = [fault for fault in faults if not re.search("ERR_|Client Error|not responding", fault)]


@pytest.mark.slow
def test_a_reader_keeps_the_keys_and_the_tally_runs(page, settle):
    page.goto("/lessons")
    page.get_by_role("link", name="All K intervals at once").click()
    score = page.locator(".tally .score")
    expect(score).to_have_text("All held in 1 of 1 run")
    settle(page)
    page.get_by_role("heading", level=1).click()
    page.keyboard.press("PageDown")
    expect(score).to_contain_text("of 3 runs")
    assert "beat=" not in page.url
    page.get_by_role("button", name="Skip to the end").click()
    misses = page.locator(".cells .miss").count()
    assert 0 < misses < 15
    expect(score).to_have_text(f"All held in {100 - misses} of 100 runs")
    page.locator(".st-key-lesson-neighbours").get_by_role("link", name="Coupling and disagreement").click()
    expect(page.get_by_role("heading", name="Coupling and disagreement")).to_be_in_viewport()


@pytest.mark.slow
def test_a_slide_opens_in_the_editor_and_back_returns_to_it(page, settle):
    page.goto("/lessons?lesson=close-reading&beat=10&projector=1")
    settle(page)
    beat_on(page, "close-reading", 9).get_by_role("button", name="Open this in the editor").click()
    expect(page.locator(".st-key-scenario-menu")).to_contain_text("Figure 4 as printed")
    expect(page.get_by_text("1.5").first).to_be_visible()
    assert "/draw" in page.url
    page.go_back()
    expect_place(page, Place("close-reading", 9, 0))
    settle(page)
    page.keyboard.press("PageDown")
    expect_place(page, Place("close-reading", 9, 1))


@pytest.mark.slow
def test_the_right_arrow_steps_after_a_prediction_is_picked(page, settle):
    page.goto("/lessons?lesson=basics&projector=1")
    page.get_by_text("Twice as many").click()
    settle(page)
    for place in route()[1:5]:
        page.keyboard.press("ArrowRight")
        expect_place(page, place)
    expect(page.get_by_text("You predicted: Twice as many.")).to_be_visible()


@pytest.mark.slow
def test_a_reader_asks_for_the_answer_comes_back_from_the_editor_and_sees_one_lesson_marked(page, settle):
    page.goto("/lessons?lesson=basics")
    answer = page.locator("[class*=st-key-settled-]")
    expect(answer).to_contain_text("Show the answer")
    expect(answer).not_to_contain_text("Four times")
    answer.get_by_role("button").click()
    expect(answer).to_contain_text("Four times as many.")
    settle(page)
    leave = beat_on(page, "basics", 5).get_by_role("button", name="Open this in the editor")
    leave.click()
    expect(page.locator(".st-key-scenario-menu")).to_contain_text("A machine")
    page.wait_for_url("**/draw*")
    settle(page)
    page.go_back()
    expect(leave).to_be_in_viewport()
    settle(page)
    expect(leave).to_be_in_viewport()
    page.mouse.wheel(0, -1)
    page.get_by_role("button", name="All lessons").click()
    menu = page.locator(".st-key-lesson-list")
    expect(menu.locator("[aria-current]")).to_have_text(["Primer · From a mean to an interval"])
    tinted = """(links) => links.filter((link) => !link.matches(':hover')
        && getComputedStyle(link).backgroundColor !== 'rgba(0, 0, 0, 0)').length"""
    assert menu.get_by_role("link").evaluate_all(tinted) == 0
    menu.get_by_role("link", name="Glossary").click()
    expect(page.get_by_role("cell", name="half-width, ε")).to_be_visible()
    expect(menu).to_have_count(0)


@pytest.mark.slow
def test_a_gloss_shows_by_touch_and_by_keyboard_and_the_paper_fits_a_phone(new_page, settle, audit):
    page = new_page(has_touch=True, viewport={"width": 390, "height": 800})
    page.goto("/lessons?lesson=paper")
    settle(page)
    tip, term = page.locator(".gloss"), page.get_by_role("link", name="occupancy", exact=True)
    term.tap()
    expect(tip).to_contain_text("The probability that policy k plays")
    expect(tip).to_be_in_viewport(ratio=1)
    assert "#" not in page.url
    page.get_by_role("heading", level=1).tap()
    expect(tip).to_have_count(0)
    page.get_by_role("link", name="layers", exact=True).focus()
    page.keyboard.press("Tab")
    expect(tip).to_contain_text("number of states, S")
    page.keyboard.press("Escape")
    expect(tip).to_have_count(0)
    page.get_by_role("link", name="Theorem 19").first.tap()
    expect(page.get_by_role("heading", name="Theorem 19")).to_be_in_viewport()
    page.locator(".st-key-open-theorem-19-0 summary").tap()
    expect(page.get_by_text(re.compile("printed bound of .* fails")).first).to_be_visible()
    page.get_by_role("link", name="addition", exact=True).tap()
    expect(tip).to_have_text("Not in the paper.")
    settle(page)
    assert page.locator(".katex-error").count() == 0
    assert "$" not in page.locator(MAIN).inner_text()
    assert page.evaluate(MISFITS) == []
    assert audit(page.locator(MAIN)) == []
