"""Typed work is never lost or changed: in the table, the JSON view and the canvas's forms."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from mpe_core.examples import build_example
from mpe_core.scenario import link
from mpe_core.scenario.document import Outcome, ending
from mpe_core.scenario.edits import blank
from tests.browser.test_editing import Editor

LEMMA = build_example("lemma-7:K=2")


@pytest.fixture
def editor(page, settle):
    return Editor(page, settle)


def enter(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")
    return field


def paste(page, label, *texts):
    page.get_by_label(label, exact=True).evaluate(
        """(field, texts) => texts.forEach((text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        })""",
        list(texts),
    )


@pytest.mark.slow
def test_the_table_shows_the_document_and_keeps_what_it_refuses(editor, page, audit):
    editor.visit("/draw?example=lemma-7:K=2").view("Table")
    first, second = (f"Probability of s2, go, outcome {n}" for n in (1, 2))
    enter(page, second, "")
    for typed, rest in [("0.3", "0.7"), ("0.9", "0.1")]:
        enter(page, first, typed)
        expect(page.get_by_label(second)).to_have_attribute("placeholder", f"{rest} (automatic)")

    # With no pause: the later edits go by a name that Python has not seen yet.
    bad = enter(page, "Reward of s1, a1, outcome 1", "2o")
    enter(page, "Name of s2′", "s2")
    enter(page, "Name of s1, a2", "a1")
    enter(page, "Name of s3", "win")
    enter(page, "Reward of win, end, outcome 1", "-3")
    enter(page, "Action of a new row", "jump")
    refusals = page.locator(".refusals li")
    expect(refusals).to_contain_text(
        ["“2o” is not a number", "already a state", "already an action", "Name the state"]
    )
    assert not audit(page.locator(".st-key-table"))
    editor.view("Canvas")
    editor.view("Table")
    expect(bad).to_have_value("2o")
    drawn = editor.scenario()
    assert list(drawn.layer_of) == ["s1", "s2′", "s2", "win", "s3′"]
    assert drawn.actions_of("s2")["go"] == (Outcome("win", 0.9), Outcome("s3′", 0.1))
    assert drawn.actions_of("win") == ending(-3)

    enter(page, "Reward of s1, a1, outcome 1", "20")
    expect(refusals).to_have_count(3)
    page.keyboard.press("Control+z")
    expect(bad).to_have_value("")
    # The second block takes back the first, which is still on its way.
    paste(page, "Reward of s1, a1, outcome 1", "7\n8\n", "\n\n")
    paste(page, "Name of s2, go", "walk\ts3′\t1/4\t2\r\n\twin\t3/4\t\r\n")
    paste(page, "State of a new row", "s2\tjump\tmoon\t25%\r\ns2\tjump\twin\t\t1\r\n")
    editor.press("Delete the state moon")
    page.get_by_label("State of a new row", exact=True).fill("s2")
    page.get_by_label("Action of a new row").fill("rest")
    editor.view("Canvas")
    drawn = editor.scenario()
    assert drawn.actions_of("s1") == LEMMA.actions_of("s1")
    actions = drawn.actions_of("s2")
    assert actions["walk"] == (Outcome("s3′", "1/4", 2), Outcome("win", "3/4"))
    assert (actions["jump"], actions["rest"]) == ((Outcome("win", 1, 1),), (Outcome(None),))


@pytest.mark.slow
def test_json_that_cannot_be_read_is_kept_and_a_pasted_scenario_overwrites_nothing(editor, page):
    mine = replace(LEMMA, title="Mine")
    editor.visit(link.link_to("/draw", link.pack(mine))).view("JSON")
    source, fault = page.get_by_label("The scenario file"), page.locator(".source > .fault")
    broken = mine.to_json().replace('"s1": "a2"}', '"s1": "a9"},')
    source.fill(broken)
    editor.view("Table")
    expect(page.get_by_text("The JSON view holds text")).to_be_visible()
    editor.view("JSON")
    line = 1 + broken[: broken.index("a9")].count("\n")
    expect(fault).to_contain_text("no comma after the last item")
    assert int(page.locator(".source mark").inner_text()) in (line, line + 1)
    source.fill(broken + "typed last")
    page.reload()
    editor.view("JSON")
    expect(source).to_have_value(broken + "typed last")

    source.fill(broken.replace('"a9"},', '"a9"}'))
    source.press("Control+Enter")
    expect(page.get_by_text("Policy “π2” at state “s1”: there is no action “a9”")).to_be_visible()
    source.fill("{")
    source.press("Control+Enter")
    editor.press("Discard my text")
    expect(source).to_have_value(re.compile("a9"))
    source.fill(build_example("lottery").to_json())
    assert editor.scenario() == build_example("lottery")
    editor.press("Open")
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text("Mine")


@pytest.mark.slow
def test_a_typed_minus_is_kept_and_a_tap_comes_after_the_typing(new_page, settle):
    page = new_page(has_touch=True, viewport={"width": 820, "height": 1100})
    editor = Editor(page, settle).start_blank()
    page.locator(".editor .graph").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.type("-3\n")
    paid = replace(blank(), layers=({"s1": ending(-3)},))
    assert editor.scenario() == paid

    def tap_after_typing(reward, button):
        page.touchscreen.tap(*editor.state("s1"))
        editor.card.get_by_label("Reward").fill(reward)
        button.filter(visible=True).tap()
        return editor.scenario()

    assert tap_after_typing("5", page.locator(".st-key-tool-undo button")) == paid
    assert tap_after_typing("6", page.get_by_role("button", name="Undo edit")) == paid
    assert tap_after_typing("7", page.get_by_role("button", name="New blank")) == blank()
    editor.press("Undo edit")
    assert editor.scenario().actions_of("s1") == ending(7)
    # The last click left no button with the focus.
    editor.press("Undo edit")
    page.keyboard.press("Space")
    assert editor.scenario() == paid


@pytest.mark.slow
def test_a_download_holds_what_was_typed_just_before(editor, page):
    editor.visit("/draw?example=lemma-7:K=2")
    page.mouse.click(*editor.state("s3"))
    editor.card.get_by_label("Reward").fill("77")
    editor.press("Save the graph")
    with page.expect_download() as saving:
        page.get_by_role("button", name="SVG").click()
    assert "+77" in saving.value.path().read_text(encoding="utf-8")

    editor.go("Rollouts")
    editor.wait()
    page.get_by_role("spinbutton", name="Seed").fill("424242")
    files = []
    for _ in range(2):
        with page.expect_download() as saving:
            editor.press("Save as HTML")
        files.append(saving.value.path().read_bytes())
        editor.wait()
    assert files[0] == files[1]
