"""The frame around the pages, the start page, and users' text."""

from dataclasses import replace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import mpe_core
from mpe_core.examples import EXAMPLES
from mpe_core.scenario import link
from mpe_ui import web

ODD_TEXT = [
    "<b>x</b> **x** $x$ =1+1 a__b état 状態",
    "# `x` [a](b) ![a](b) ~~x~~ \\ &amp; | 1. :red[x]",
    ":smile: :+1: :material/home: :streamlit: a -> b <- c <-> d -- e >= f <= g ~= h",
    "www.example.com https://example.com/a me@example.com",
]


@pytest.mark.slow
def test_a_deep_link_to_a_new_server_has_the_menu(page, own_server, settle):
    page.goto(f"{own_server.url}/policies?example=lemma-7:K=4")
    settle(page)
    expect(page.get_by_test_id("stTopNavLink").filter(has_text="Rollouts")).to_be_visible()
    assert page.title() == "Policies · MPE Lab"


def test_the_start_page_computes_its_story_and_opens_examples_and_files(page, settle):
    page.goto("/")
    settle(page)
    shared = mpe_core.exact(mpe_core.load("recommender")).disagreement.total
    expect(page.locator(".st-key-idea")).to_contain_text(f"{shared:.3g}")
    expect(page.locator("[class*=st-key-card-] img")).to_have_count(len(EXAMPLES))
    page.locator(".st-key-card-lottery").click(position={"x": 60, "y": 60})
    page.wait_for_url("**/rollouts")
    expect(page.locator(".st-key-scenario-menu")).to_contain_text("A lottery ticket")

    def upload(data):
        picker = page.locator("[class*=st-key-file-start]")
        picker.scroll_into_view_if_needed()
        picker.locator("input").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": data})

    page.get_by_test_id("stTopNavLink").filter(has_text="Start", visible=True).click()
    expect(page.locator(".st-key-idea")).to_be_visible()
    settle(page)
    file = mpe_core.load("strangers").to_json().encode()
    upload(file[:200])
    expect(page.get_by_text("Was it cut off?")).to_be_in_viewport()
    settle(page)
    upload(file)
    page.wait_for_url("**/rollouts")


def test_users_text_shows_as_typed(page, settle):
    page.goto("/lessons")
    settle(page)
    title = page.locator(".st-key-scenario-menu button [data-testid=stMarkdownContainer]")
    field = page.locator(".st-key-scenario-title input")
    for typed in ODD_TEXT:
        title.click()
        field.fill(typed)
        field.press("Enter")
        expect(title).to_contain_text(typed[-3:])
        settle(page)
        assert title.text_content().replace("\u2060", "") == typed
        assert title.locator("p *").count() == 0


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(web, "WEB", tmp_path)
    return tmp_path


def test_bundled_modules_run_once_and_keep_their_own_names(page, folder):
    modules = {
        "base.js": "const own = [];\nexport const count = () => own.push(0);",
        "side.js": 'import { count as next } from "./base.js";\nconst own = 10;\n'
        "export function side() { return own * next(); }",
        "top.js": 'import * as base from "./base.js";\nimport {\n  side,\n} from "./side.js";\n'
        "export default () => side() + base.count();",
    }
    for name, source in modules.items():
        (folder / name).write_text(source)
    run = "async (code) => (await import('data:text/javascript,' + encodeURIComponent(code))).default()"
    assert page.evaluate(run, web.bundle("top.js")) == 12


def test_an_unfinished_file_is_reported_once_on_a_page_that_needs_it_finished(page, settle):
    draft = replace(mpe_core.load("lottery"), policies={})
    page.goto(f"/rollouts#s={link.pack(draft)}")
    settle(page)
    expect(page.get_by_text("At least one policy is needed")).to_have_count(1)
    expect(page.get_by_role("link", name="Finish the policies")).to_be_visible()
    expect(page.get_by_role("link", name="Finish the drawing")).to_have_count(0)


def test_an_address_cannot_name_a_file_on_the_server(page, settle, tmp_path):
    file = tmp_path / "private.json"
    file.write_text(replace(mpe_core.load("lottery"), title="Private").to_json(), encoding="utf-8")
    assert mpe_core.load(file).title == "Private"
    page.goto(f"/rollouts?{urlencode({'example': file})}")
    settle(page)
    expect(page.get_by_text("There is no example")).to_be_visible()
    expect(page.locator(".st-key-scenario-menu")).not_to_contain_text("Private")


@pytest.mark.slow
def test_back_returns_to_the_address_and_the_place_that_were_left(page, settle):
    page.goto("/lessons?lesson=lemma-7")
    settle(page)
    button = page.get_by_role("button", name="Open this in the editor").last
    button.scroll_into_view_if_needed()
    entries = page.evaluate("history.length")
    button.click()
    page.wait_for_url("**/draw")
    settle(page)
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect(button).to_be_in_viewport()
    assert page.url.endswith("?lesson=lemma-7")


@pytest.mark.slow
def test_a_phone_leaves_projector_mode_and_every_page_has_one_main_heading(new_page, settle):
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto("/lessons?lesson=lemma-7&projector=1")
    settle(page)
    expect(page.get_by_role("heading", level=1)).to_have_count(1)
    page.get_by_role("button", name="Leave projector mode").click()
    expect(page.get_by_role("button", name="Share")).to_be_visible()
    page.set_viewport_size({"width": 1280, "height": 720})
    for name in ("Start", "Draw", "Policies", "Rollouts", "Compare"):
        page.get_by_test_id("stTopNavLink").filter(has_text=name, visible=True).click()
        expect(page).to_have_title(f"{name} · MPE Lab")
        settle(page)
        expect(page.get_by_role("heading", level=1)).to_have_count(1)
