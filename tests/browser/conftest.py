"""A real lab and a real Chromium. A test fails on any error in the page or request to elsewhere.

The lab is a server, or with `python -m pytest tests/browser --lab static` the static site under a sub-path.
In `page.goto("/draw")`, the slash stands for the lab's address.
"""

import os
import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import Error, Page, expect, sync_playwright

from benchmarks.server import ROOT, FileServer, Server
from mpe_ui.static_site.build import build_site

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE = 60_000
SUB_PATH = "/rl/week9"
IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('.st-key-toolbar, [data-testid=stException]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')"""
# The static lab's Python may be too busy to say that it is running. It answers requests in their order.
ANSWERED = """async () => !window.__streamlit
    || (await fetch(__streamlit.BACKEND_BASE_URL + '_stcore/health')).ok"""
# With no graphics card, drawing the static lab's loading screen takes time from Python's start.
UNSEEN_LOADING = """addEventListener('DOMContentLoaded', () => {
    if (!location.search.includes('watch')) document.querySelector('#loading')?.replaceChildren() })"""
STILL = """() => [document, ...[...document.querySelectorAll('*')].flatMap((part) => part.shadowRoot ?? [])]
    .every((root) => !root.querySelector('[data-autosave=saving]')
        && !root.getAnimations().some((change) => change.transitionProperty === 'opacity'
            && !change.effect.target.closest('.player')))"""
expect.set_options(timeout=PATIENCE)


def pytest_addoption(parser):
    parser.addoption("--lab", choices=("server", "static"), default="server", help="Which kind to test.")


def pytest_configure(config):
    config.addinivalue_line("markers", "server_only(reason): does not apply to the static site")
    config.addinivalue_line("markers", "static_only: concerns the static site alone")
    if is_static(config) and np.lib.NumpyVersion(np.__version__) < "2.5.0":
        raise pytest.UsageError(
            "The site's numbers are those of NumPy 2.5 or later, which needs Python 3.12."
        )


def is_static(config):
    return config.getoption("lab", "server") == "static"


def pytest_runtest_setup(item):
    if not is_static(item.config):
        if item.get_closest_marker("static_only"):
            pytest.skip("Needs --lab static.")
    elif mark := item.get_closest_marker("server_only"):
        pytest.skip(f"Server only: {mark.args[0]}")
    elif "own_server" in item.fixturenames:
        pytest.skip("Server only: it starts or stops a server of its own.")


def give_up(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        try:
            chromium = playwright.chromium.launch(executable_path=path)
        except Error as error:
            give_up(f"No Chromium (try `playwright install chromium`): {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(browser, pytestconfig, tmp_path_factory):
    """The lab under test, at `server.url`."""
    if is_static(pytestconfig):
        lab = FileServer(tmp_path_factory.mktemp("host"), SUB_PATH)
        build_site(lab.folder / SUB_PATH[1:])
    else:
        lab = Server()
    with lab:
        yield lab


@pytest.fixture
def own_server(browser):
    """A server that no page has visited, and that the test may stop and start."""
    with Server() as running:
        yield running
        for context in browser.contexts:
            for tab in context.pages:
                tab.goto("about:blank")


@pytest.fixture
def faults():
    """What went wrong in the test's pages. A test that causes a fault on purpose removes it."""
    found = []
    yield found
    assert not found


@pytest.fixture
def new_page(browser, server, faults, monkeypatch):
    """Opens a page in a browser profile of its own. Keywords are those of Playwright's `new_context`."""
    contexts = []
    goto = Page.goto
    monkeypatch.setattr(Page, "goto", lambda page, url, **how: goto(page, re.sub("^/", "./", url), **how))

    def note_console(message):
        if message.type == "warning":
            print(message.text)  # The static lab's Python logs here.
        # At a page's own address, Streamlit first looks for its server under that path.
        probing = "/_stcore/" in message.location["url"] and "404" in message.text
        if message.type == "error" and not probing:
            faults.append(f"console: {message.text} ({message.location['url'][:200]})")

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(f"outside request: {request.url}")

    def open_page(**options):
        defaults = {"base_url": f"{server.url}/", "viewport": {"width": 1280, "height": 720}}
        defaults["service_workers"] = "block"  # Each profile would store the whole site.
        context = browser.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.add_init_script(UNSEEN_LOADING)
        context.on("console", note_console)
        context.on("request", note_request)
        context.on("weberror", lambda event: faults.append(f"script: {event.error}"))
        return context.new_page()

    yield open_page
    for context in contexts:
        for tab in context.pages:
            faults.extend(tab.get_by_test_id("stException").all_inner_texts())
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def settle():
    """`settle(page)` waits until the app has loaded and the page's script has run to its end."""

    def wait(page):
        for _ in range(2):
            page.wait_for_timeout(150)
            page.wait_for_function(IDLE)
            page.wait_for_function(ANSWERED)
            page.wait_for_function(IDLE)
        assert not page.get_by_test_id("stException").all_inner_texts()

    return wait


@pytest.fixture
def audit():
    """`audit(locator)` lists what axe finds serious in that part of the page."""
    if not AXE.exists():
        give_up("No axe-core (try `npm ci`).")

    def run(part):
        part.page.evaluate(AXE.read_text(encoding="utf-8"))
        # A part that is fading in has too little contrast for a moment.
        part.page.wait_for_function(STILL)
        found = part.evaluate("(part) => axe.run(part).then(({ violations }) => violations)")
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        return [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]

    return run
