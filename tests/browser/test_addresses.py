"""Reload, Back and links, on the lab's own address and inside a course page."""

import pytest
from playwright.sync_api import expect

import mpe_core
from benchmarks.server import FileServer


@pytest.mark.slow
def test_back_and_reload_stay_on_their_pages(page, settle, server):
    def expect_at(address, title):
        expect(page).to_have_title(f"{title} · MPE Lab")
        settle(page)
        assert page.url.partition("?")[0] == server.url + address
        expect(page.locator(".st-key-scenario-menu")).to_contain_text("A lottery ticket")

    page.goto("/policies?example=lottery")
    expect_at("/policies", "Policies")
    for address, title in (("/", "Start"), ("/draw", "Draw")):
        page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        expect_at(address, title)
    page.reload()
    expect_at("/draw", "Draw")
    for address, title in (("/", "Start"), ("/policies", "Policies")):
        page.go_back()
        expect_at(address, title)


@pytest.mark.slow
def test_the_lab_works_in_a_course_pages_frame(page, server, tmp_path):
    course = f'<iframe src="{server.url}/draw/?example=lottery" width="1200" height="680"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{course}')
    with FileServer(tmp_path) as host:
        page.goto(host.url)
        lab = page.frame_locator("body > iframe")
        expect(lab.locator(".editor .state").first).to_be_visible()
        expect(lab.locator("[data-autosave=saved]")).to_be_attached()
        lab.locator(".st-key-share-menu button").click()
        menu = lab.get_by_test_id("stPopoverBody")
        expect(menu.locator("pre")).to_contain_text(f"{server.url}/draw#s=1.")
        with page.expect_download() as saving:
            menu.get_by_role("button", name="Save as a file").click()
        assert saving.value.suggested_filename == "a-lottery-ticket.json"
        assert mpe_core.load(saving.value.path()).title == "A lottery ticket"
