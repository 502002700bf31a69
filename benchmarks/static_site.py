"""The static site against a bare start of Pyodide, and against a server.

    python -m benchmarks.static_site [--visits 3]

Every visit has a new browser profile, and the files come from `python -m http.server` on this computer.
"""

import gzip
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.frames import frame_gaps
from benchmarks.server import FileServer, Server
from benchmarks.timing import print_table
from benchmarks.visitor import seeded
from mpe_core.examples import EXAMPLES
from mpe_core.scenario import link
from mpe_ui.static_site import parts
from mpe_ui.static_site.build import build_site

# The site's own worker, up to the point where it would start the lab.
LAB_START = 'python.pyimport("mpe_ui.static_site.pyodide.bridge")'
BARE_START = (
    """python.runPython("import numpy, streamlit") ?? (postMessage({ bare: true }), python.globals)"""
)
BARE = """(address) => new Promise((done) => {
  new Worker(address, { type: "module" }).onmessage = ({ data }) => data.bare && done();
})"""
LIVE = "[data-test-script-state=notRunning] .st-key-toolbar"
# Resolves with the milliseconds from the page's next request until it shows the whole answer.
ANSWER = """(live) => { window.answer = new Promise((done) => {
  const said = () => document.querySelector(".st-key-gloss")?.textContent;
  const [before, { send }] = [said(), WebSocket.prototype];
  WebSocket.prototype.send = function (bytes) {
    const began = performance.now();
    (WebSocket.prototype.send = send).call(this, bytes);
    const whole = () => !document.querySelector(".st-key-verdict")?.textContent.includes("So far")
      && document.querySelectorAll("[data-stale=false] .js-plotly-plot").length === 2;
    const look = () => said() !== before && whole() && document.querySelector(live)
      ? done(performance.now() - began) : setTimeout(look, 4);
    look();
  };
}) }"""


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720}, service_workers="block")
    page.set_default_timeout(300_000)
    return page


def first_visit(browser: Browser, url: str) -> tuple[float, float, float]:
    """Seconds until the player is playing, until the Start page is live, and until all of it is drawn."""
    with new_page(browser) as page:
        began, times = time.perf_counter(), []
        page.goto(url, wait_until="commit")
        player = page.frame_locator("#loading iframe").locator(".token").first
        for sign in (player, page.locator(".st-key-idea h1"), page.locator(LIVE)):
            sign.wait_for()
            times.append(time.perf_counter() - began)
        return times[0], times[1], times[2]


def bare_start(browser: Browser, url: str) -> float:
    with new_page(browser) as page:
        began = time.perf_counter()
        page.goto(f"{url}/icon.svg")
        page.evaluate(BARE, f"{url}/bare.js")
        return time.perf_counter() - began


def control_times(browser: Browser, url: str) -> list[float]:
    """For each example, the median time in which Compare answers its slider, in milliseconds."""
    with new_page(browser) as page:
        found = []
        page.goto(f"{url}/compare")
        page.locator(".js-plotly-plot").first.wait_for()
        for name in EXAMPLES:
            scenario = seeded(name, 1, compare_view="budget")
            page.evaluate("(code) => { location.hash = 's=' + code }", link.pack(scenario))
            page.locator(".st-key-scenario-menu", has_text=scenario.title[:10]).wait_for()
            times = []
            for _ in range(4):
                page.locator(LIVE).wait_for()
                page.wait_for_timeout(300)
                page.evaluate(ANSWER, LIVE)
                page.get_by_role("slider").first.press("ArrowRight")
                times.append(page.evaluate("window.answer"))
            found.append(median(times[1:]))
        return found


def rows(browser: Browser, host: FileServer, visits: int) -> Iterator[tuple[str, str, str]]:
    build_site(host.folder / "lab", tell=lambda _: None)
    size = sum(len(gzip.compress(path.read_bytes())) for path in host.folder.rglob("*") if path.is_file())
    yield "every file of the site, gzipped", f"{size / 1e6:.1f} MB", "20 MB"

    [files] = host.folder.glob("lab/lab-*")
    worker = (files / "worker.js").read_text(encoding="utf-8")
    assert LAB_START in worker
    # "stock" has Pyodide's standard library as it is published, which is not compiled.
    for name in ("stock", "compiled"):
        shutil.copytree(files, host.folder / name, ignore=shutil.ignore_patterns("static"))
        (host.folder / name / "bare.js").write_text(worker.replace(LAB_START, BARE_START), encoding="utf-8")
    shutil.copy(parts.prepared(print) / "pyodide" / "python_stdlib.zip", host.folder / "stock")
    trials = [
        (
            *first_visit(browser, f"{host.url}/lab/"),
            *(bare_start(browser, f"{host.url}/{name}") for name in ("stock", "compiled")),
        )
        for _ in range(visits)
    ]
    moving, live, whole, stock, compiled = map(median, zip(*trials, strict=True))
    yield "the player moves", f"{moving:.2f} s", "1 s"
    yield "the Start page is live, and drawn to its foot", f"{live:.1f} s, {whole:.1f} s", ""
    for name, bare, target in (("as published", stock, "1.3×"), ("compiled like the site's", compiled, "")):
        ratios = f"{live / bare:.2f}×, {whole / bare:.2f}× of {bare:.1f} s"
        yield f"against a bare start, with the standard library {name}", ratios, target

    with Server() as server:
        served = control_times(browser, server.url)
    static = control_times(browser, f"{host.url}/lab")
    slower = {name: a / b for name, a, b in zip(EXAMPLES, static, served, strict=True)}
    worst = max(slower, key=slower.__getitem__)
    yield "Compare's slider, static and on a server", f"{median(static):.0f} ms, {median(served):.0f} ms", ""
    yield (
        "their ratio, median and worst",
        f"{median(slower.values()):.1f}×, {slower[worst]:.1f}× ({worst})",
        "3×",
    )

    with new_page(browser) as page:
        page.goto(f"{host.url}/lab/rollouts?example=frozen-lake")
        page.locator(LIVE).wait_for()
        frame_gaps(page, 2)
        yield "the player on the lake, frames a second", f"{frame_gaps(page, 5)[0]:.1f}", "60"


@click.command(help=__doc__)
@click.option("--visits", type=click.IntRange(1), default=3, help="How many starts of each kind to time.")
def main(visits: int) -> None:
    with TemporaryDirectory() as folder, FileServer(Path(folder)) as host, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_table(("what", "measured", "target"), rows(browser, host, visits))


if __name__ == "__main__":
    main()
