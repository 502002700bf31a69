"""The Compare page in a real browser."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

import mpe_core
from mpe_core.scenario import link
from mpe_ui.compare.views import VIEWS
from tests.reference.scenarios import last_coin, scenario_of

NAMES = ["<b>x</b> $x$", "=1+1 &amp; #000037"]
ODD = scenario_of(
    [{"s": {"a": last_coin(0.3), "b": last_coin(0.7)}}], {NAMES[0]: {"s": "a"}, NAMES[1]: {"s": "b"}}
)
# Plotly draws a chart first, and fits it to its frame a moment later.
FITTED = """() => [...document.querySelectorAll("[data-testid=stPlotlyChart]")].every((chart) => {
    const [frame, drawn] = [chart, chart.querySelector("svg")].map((part) => part.getBoundingClientRect());
    return Math.abs(frame.width - drawn.width) < 2 && Math.abs(frame.height - drawn.height) < 2;
})"""
# Any text of a chart that lies outside it, or over another.
CROWDED = """(charts) => charts.flatMap((chart) => {
    const frame = chart.getBoundingClientRect();
    const texts = [...chart.querySelectorAll("text")].filter((text) => text.textContent.trim());
    const boxes = texts.map((text) => text.getBoundingClientRect());
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    return texts.filter((_, i) => boxes[i].left < frame.left - 2 || boxes[i].right > frame.right + 2
        || boxes[i].bottom > frame.bottom + 4 || boxes.some((box, j) => j < i && meet(box, boxes[i])))
        .map((text) => text.textContent);
})"""


@pytest.fixture
def visit(settle):
    def open_scenario(page, scenario, query="", **settings):
        scenario = replace(scenario, settings={**scenario.settings, **settings})
        page.goto(link.link_to(f"/compare{query}", link.pack(scenario)))
        drawn(page)
        return page

    def drawn(page):
        settle(page)
        charts = page.get_by_test_id("stPlotlyChart")
        expect(charts.first).to_be_visible()
        expect(charts.locator(".xtitle")).to_have_count(charts.count())
        page.wait_for_function(FITTED)

    def turn_to(page, title):
        page.locator(".st-key-compare-views").get_by_role("radio", name=title).click()
        drawn(page)

    open_scenario.drawn, open_scenario.turn_to = drawn, turn_to
    return open_scenario


def verdict(page):
    return page.locator(".st-key-verdict")


def saved(button):
    with button.page.expect_download() as download:
        button.click()
    return download.value


def save_chart(page, kind):
    page.get_by_role("button", name="Save the chart").first.click()
    return saved(page.get_by_role("button", name=kind))


def texts_in(download):
    """Each text of a saved SVG, with its style."""
    texts = ElementTree.parse(download.path()).iterfind(".//{*}text")
    return {"".join(text.itertext()): text.get("style") for text in texts}


def test_a_cold_address_shows_the_verdict_and_a_reload_keeps_the_controls(page, visit):
    page.goto("/compare?example=lemma-7:K=16")
    visit.drawn(page)
    expect(verdict(page)).to_contain_text("D = 5.5 samples, against 48")
    visit.turn_to(page, "Same accuracy")
    top, before = page.get_by_test_id("stPlotlyChart").first.bounding_box(), verdict(page).inner_text()
    page.get_by_role("button", name="Pin").click()
    expect(verdict(page)).to_contain_text("Pinned")
    visit.drawn(page)
    page.get_by_role("slider").press("ArrowRight")
    expect(verdict(page)).to_contain_text("Pale marks")
    visit.drawn(page)
    assert page.get_by_test_id("stPlotlyChart").first.bounding_box() == top
    after = verdict(page).locator("strong").inner_text()
    assert after not in before
    expect(page.locator(".st-key-autosave")).to_contain_text("Saved")
    page.reload()
    expect(verdict(page)).to_contain_text(after)
    expect(verdict(page)).to_contain_text("Pale marks")
    expect(page.get_by_role("heading", level=1)).to_have_text("Compare")


@pytest.mark.parametrize(
    ("width", "height", "scheme", "query"),
    [(1280, 720, "dark", "?projector=1"), (390, 844, "light", "")],
    ids=["projector", "phone"],
)
@pytest.mark.slow
def test_every_view_is_readable_and_accessible(new_page, visit, audit, width, height, scheme, query):
    page = new_page(viewport={"width": width, "height": height}, color_scheme=scheme)
    visit(page, mpe_core.load("recommender"), query, runs=10)
    for view in VIEWS.values():
        visit.turn_to(page, view.title)
        charts = page.get_by_test_id("stPlotlyChart")
        assert charts.evaluate_all(CROWDED) == [], view.title
        ink = charts.locator(".xtitle").first.evaluate("(text) => getComputedStyle(text).fill")
        assert ink == verdict(page).evaluate("(text) => getComputedStyle(text).color")
        box = charts.first.bounding_box()
        assert box["x"] + box["width"] <= width and (not query or box["y"] + box["height"] <= height), (
            view.title
        )
        for part in ("pictures", "verdict", "gloss"):
            assert audit(page.locator(f".st-key-{part}")) == []


@pytest.mark.slow
def test_names_stay_text_on_screen_and_in_every_file(page, visit):
    visit(page, ODD)
    assert page.locator(".st-key-chart-intervals .ytick").all_text_contents() == NAMES
    texts = texts_in(save_chart(page, "SVG"))
    assert set(NAMES) < set(texts) and any(text.startswith("In this run") for text in texts)
    page.get_by_role("button", name="Export").click()
    table = Path(saved(page.get_by_role("button", name="Intervals as CSV")).path()).read_text("utf-8-sig")
    assert f'"\'{NAMES[1]}"' in table
    page.keyboard.press("Escape")
    visit.drawn(page)
    visit.turn_to(page, "Which is best?")
    assert f"“{NAMES[1]}” is best" in verdict(page).inner_text().replace("\u2060", "")


@pytest.mark.slow
def test_a_chart_is_saved_for_white_paper_with_what_was_just_typed(new_page, visit):
    page = visit(new_page(color_scheme="dark"), mpe_core.load("funnel"), compare_view="what-if", seed=7)
    page.get_by_role("spinbutton", name="to", exact=True).fill("0.25")
    download = save_chart(page, "SVG")
    texts = texts_in(download)
    assert download.suggested_filename == "true-values-seed-7.svg"
    assert "0.25" in texts and "1" not in texts and "Each policy's true value." in texts
    assert "rgb(31, 35, 51)" in texts["true value"]
    white = Image.open(save_chart(page, "PNG").path()).convert("RGBA")
    assert white.getpixel((0, white.height - 1)) == (255, 255, 255, 255)

    page.get_by_role("button", name="Save the chart").first.click()
    page.get_by_role("checkbox", name="White background").uncheck()
    page.get_by_role("checkbox", name="With its sentence").uncheck()
    page.get_by_role("button", name="PDF").click()
    frame = page.locator("iframe.printed-figure")
    printed = frame.evaluate("(frame) => frame.contentDocument.documentElement.outerHTML")
    clear = Image.open(save_chart(page, "PNG").path()).convert("RGBA")
    assert clear.getpixel((0, clear.height - 1))[3] == 0
    assert "minimal" in printed and "Each policy" not in printed
    page.goto("about:blank")
    page.set_content(printed)
    pdf = page.pdf(prefer_css_page_size=True)
    assert b"/FontFile" in pdf and b"/Subtype /Image" not in pdf


@pytest.mark.slow
def test_long_work_shows_progress_and_gives_way(page, visit):
    visit(page, mpe_core.load("frozen-lake"), compare_view="accuracy", budget_steps=150_000_000)
    views = page.locator(".st-key-compare-views")
    views.get_by_role("radio", name="Same budget").click()
    expect(page.get_by_role("progressbar")).to_be_in_viewport()
    visit.turn_to(page, "Which is best?")
    expect(verdict(page)).to_contain_text("confidence")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    # Had it gone on in the background, this would wait for it and never count samples of its own.
    views.get_by_role("radio", name="Same budget").click()
    expect(page.get_by_test_id("stProgress")).to_contain_text("samples")
    visit.turn_to(page, "Same accuracy")
