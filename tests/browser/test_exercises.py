"""The homework sheet, a handed-out question and the finder, as a student and a lecturer use them."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

import mpe_core
from mpe_core.exercises.sheet import SHEET
from mpe_core.scenario import link

EXERCISES = "/lessons?lesson=exercises"
FINDER = "/lessons?lesson=finder"
MARKUP = "<img src=//x.invalid/a> **x** $5 or $6 :smile: [a](b) -> 状態"


def press(page, name):
    page.get_by_role("button", name=name).filter(visible=True).first.click()


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def play(page, cell, action):
    page.get_by_role("group", name=cell).get_by_role("button", name=action).click()


def answer(page, typed):
    page.get_by_label("Your answer").fill(typed)
    page.keyboard.press("Enter")


def shown(page, part):
    return page.locator(f".st-key-exercise-{part} p").first.inner_text().replace("\u2060", "")


def handed_out_link(page, question):
    page.get_by_label("Your question").fill(question)
    press(page, "Attach and make the link")
    return page.get_by_test_id("stCode").inner_text().strip()


def test_a_number_is_marked_and_a_variant_has_its_own(page, settle):
    page.goto(EXERCISES)
    key = SHEET["value"].variant(0).key
    answer(page, "many")
    expect(page.get_by_text("is not a number")).to_be_visible()
    answer(page, f"{1.02 * key.value:.4f}")
    expect(page.get_by_text("Close.")).to_be_visible()
    answer(page, f"{key.value:.2f}".replace(".", ","))
    expect(page.get_by_text("Right.")).to_be_visible()
    expect(page.get_by_text(f"1 of {len(SHEET)} solved")).to_be_visible()
    press(page, "Next")
    expect(page.get_by_text("What is the least")).to_be_visible()
    settle(page)
    page.get_by_role("spinbutton", name="Variant").fill("41")
    page.keyboard.press("Enter")
    page.wait_for_url("**variant=41*")
    settle(page)
    answer(page, str(SHEET["rounds"].variant(41).key.value))
    expect(page.get_by_text("Right.")).to_be_visible()
    press(page, "Open this in the editor")
    page.wait_for_url("**/draw*")
    settle(page)
    page.go_back()
    page.wait_for_url("**exercise=rounds*")
    page.reload()
    expect(page.get_by_text("Right.")).to_be_visible()
    expect(page.get_by_text(f"2 of {len(SHEET)} solved")).to_be_visible()


@pytest.mark.slow
def test_the_banner_follows_a_construction_to_its_goal(page, settle):
    page.goto(f"{EXERCISES}&exercise=out-of-step")
    press(page, "Start drawing")
    status = page.locator(".mpe-banner [role=status]")
    expect(status).to_contain_text("now 3.6 against 4.32")
    settle(page)
    height = page.locator(".st-key-exercise-banner").bounding_box()["height"]
    page.get_by_role("radio", name="Grid").click()
    play(page, "π2 at west", "down")
    expect(status).not_to_contain_text("now 3.6 against")
    play(page, "π2 at east", "up")
    expect(status).to_have_text("✓ Goal met.")
    assert page.locator(".st-key-exercise-banner").bounding_box()["height"] == height
    page.get_by_role("link", name="Hints and answer").click()
    expect(page.get_by_text(f"1 of {len(SHEET)} solved")).to_be_visible()


@pytest.mark.slow
def test_a_number_question_is_handed_out_as_a_link(new_page):
    lecturer = new_page()
    lecturer.goto(f"{EXERCISES}&exercise=set-your-own&example=lemma-7:K=16")
    lecturer.get_by_text("a number", exact=True).click()
    expect(lecturer.get_by_text("The right answer is 5.5")).to_be_visible()
    student = new_page()
    student.goto(handed_out_link(lecturer, MARKUP))
    assert shown(student, "question") == MARKUP
    answer(student, "5.1")
    expect(student.get_by_text("Not yet.")).to_be_visible()
    answer(student, "11/2")
    expect(student.get_by_text("Right.")).to_be_visible()


@pytest.mark.slow
def test_a_goal_is_handed_out_and_met(new_page):
    lecturer = new_page()
    lecturer.goto(f"{EXERCISES}&exercise=set-your-own&example=strangers:K=2")
    student = new_page()
    student.goto(handed_out_link(lecturer, MARKUP))
    expect(student.locator(".mpe-checks")).to_contain_text("The disagreement D: below 4 (now 4)")
    student.get_by_role("link", name="Change the policies").click()
    assert MARKUP in shown(student, "asked")
    student.get_by_role("radio", name="Grid").click()
    play(student, "π2 at hall", "door 1")
    expect(student.locator(".mpe-banner")).to_contain_text("The number of distinct policies")


@pytest.mark.slow
def test_a_clicker_shows_each_exercise_and_then_its_answer_on_one_screen(page, settle):
    page.goto(f"{EXERCISES}&projector=1")
    for name in SHEET:
        for solved in (0, 1):
            page.wait_for_url(f"**exercise={name}{'&show=answer' * solved}*")
            expect(page.locator(".st-key-exercise-working")).to_have_count(solved)
            settle(page)
            slide, bar = (page.locator(f".st-key-{part}").bounding_box() for part in ("slide", "slide-bar"))
            assert slide["y"] + slide["height"] <= bar["y"] + 1, (name, solved)
            page.keyboard.press("PageDown")


def test_a_malformed_goal_gets_a_message(page):
    exercise = {"question": "Why?", "goal": {"kind": "number", "measure": MARKUP}}
    scenario = replace(mpe_core.load("lottery"), exercise=exercise)
    page.goto(link.link_to(EXERCISES, link.pack(scenario)))
    expect(page.locator(".st-key-exercise-question")).to_have_text("Why?")
    expect(page.get_by_text("The goal cannot be checked")).to_contain_text("**x** $5")


@pytest.mark.slow
def test_a_counterexample_opens_in_the_editor_and_undo_takes_it_back(page, settle):
    page.goto(f"{FINDER}&claim=coupled-error-least&example=lottery")
    press(page, "Search")
    expect(page.get_by_text("The claim is false.")).to_be_visible()
    expect(page.locator(".drawing .state").first).to_be_visible()
    expect(page.get_by_role("button", name="Stop and show")).to_have_count(0)
    press(page, "See it in Compare")
    expect(page.get_by_text("round-robin had the least error")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("The claim is false.")).to_be_visible()
    press(page, "Open in the editor")
    expect(page.locator(".st-key-scenario-menu")).to_contain_text("Counterexample")
    page.wait_for_url("**/draw*")
    settle(page)
    page.locator(".st-key-tool-undo").get_by_role("button").first.click()
    expect(page.locator(".st-key-scenario-menu")).to_contain_text("A lottery ticket")


@pytest.mark.slow
def test_a_search_shows_progress_gives_way_and_stops(page, settle):
    page.goto(FINDER)
    choose(page, "Time", "30 s")
    settle(page)
    press(page, "Search")
    expect(page.get_by_text("The worst reaches")).to_be_visible()
    choose(page, "Claim", "Σmax is at most D")
    expect(page.get_by_text("True or false?")).to_be_visible(timeout=15_000)
    press(page, "Search")
    press(page, "Stop and show")
    expect(page.get_by_text("Found no counterexample")).to_be_visible(timeout=15_000)
    expect(page.get_by_role("button", name="Stop and show")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(new_page, settle, audit, scheme):
    page = new_page(color_scheme=scheme)

    def check(*parts):
        settle(page)
        page.mouse.move(0, 0)
        for part in parts or ["[data-testid=stMainBlockContainer]"]:
            assert audit(page.locator(part)) == []

    page.goto(f"{EXERCISES}&exercise=disagreement")
    answer(page, "9")
    check()
    choose(page, "Exercise", "6. Four policies with D below 5")
    press(page, "Start drawing")
    press(page, "Details")
    check(".st-key-exercise-banner", ".mpe-checks")
    page.goto(f"{EXERCISES}&exercise=set-your-own")
    check()
    for view in ("Set homework", "Grade", "Homework"):
        page.get_by_role("radio", name=view, exact=True).click()
        check()
    page.goto(f"{FINDER}&claim=d-is-max")
    press(page, "Search")
    expect(page.get_by_text("The claim is false.")).to_be_visible()
    check()


@pytest.mark.server_only("It holds back the socket's messages.")
def test_a_click_that_overtakes_a_new_tick_is_obeyed(page, settle):
    """The menu's label gains a tick, while the browser still sends the label without it."""
    held, gate = [], {"shut": False}

    def relay(socket):
        gate["send"] = socket.send
        socket.connect_to_server().on_message(
            lambda sent: (held.append if gate["shut"] else socket.send)(sent)
        )

    page.route_web_socket("**/_stcore/stream", relay)
    page.goto(EXERCISES)
    settle(page)
    gate["shut"] = True
    answer(page, str(SHEET["value"].variant(0).key.value))
    while not any(b"Right." in message for message in held):
        page.wait_for_timeout(50)
    press(page, "Next")
    gate["shut"] = False
    for message in held:
        gate["send"](message)
    expect(page.get_by_text("What is the least")).to_be_visible()
    settle(page)
