"""What only the static site does: loading, offline use, new versions, and Python on 32 bits."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.server import ROOT, FileServer
from mpe_core.methods import METHODS
from mpe_ui.static_site import build
from tests.reference import seeded

pytestmark = pytest.mark.static_only
TITLE = ".st-key-scenario-menu"
STORED = """async () => {
    const names = await caches.keys();
    const pages = await Promise.all(names.map((cacheName) => caches.match('./', { cacheName })));
    return names.filter((_, i) => pages[i]).map((name) => name.split(' ')[1]);
}"""


@pytest.fixture
def host(tmp_path):
    (tmp_path / "host").mkdir()
    with FileServer(tmp_path / "host", "/r%C3%A9seau%201/draw") as running:
        running.site = running.folder / "réseau 1" / "draw"
        yield running


@pytest.fixture
def publish(host, tmp_path, monkeypatch):
    """Builds a site whose Policies page runs the given lines, and returns its version."""
    app = tmp_path / "app"
    for name in ("pages", ".streamlit"):
        shutil.copytree(ROOT / name, app / name)
    shutil.copy(ROOT / "app.py", app)
    monkeypatch.setattr(build, "app_path", lambda: app / "app.py")

    def with_page(*lines):
        head = ["import streamlit as st", "from mpe_ui import frame", "frame.begin()"]
        (app / "pages" / "policies.py").write_text("\n".join([*head, *lines]), encoding="utf-8")
        build.build_site(host.site)
        [files] = host.site.glob("lab-*")
        return files.name

    return with_page


def until_stored(page, versions):
    for _ in range(600):
        if page.evaluate(STORED) == versions:
            return
        page.wait_for_timeout(100)
    pytest.fail(f"The browser holds {page.evaluate(STORED)}, not {versions}.")


def test_the_player_moves_while_python_loads_and_a_missing_file_is_named(page, audit, faults):
    held = []
    page.context.route("**/packages.bin", lambda route: held.append(route))
    page.goto("/compare?watch")
    expect(page.frame_locator("#loading iframe").locator(".player")).to_have_attribute("data-layer", "1")
    expect(page.get_by_role("status")).to_contain_text("Loading Python")
    page.wait_for_function("document.querySelector('progress').value > 0.3")
    assert page.get_by_role("progressbar").evaluate("(bar) => bar.value") < 0.9
    assert audit(page.locator("#loading section")) == []
    held[0].fulfill(status=404)
    expect(page.get_by_role("status")).to_contain_text("packages.bin could not be loaded. Reload the page")
    faults[:] = [fault for fault in faults if not fault.startswith(("console", "script"))]


def test_it_works_offline_and_a_new_version_replaces_it_and_keeps_the_work(new_page, settle, host, publish):
    first = publish("st.write('The first version')")
    (host.site / "CNAME").write_text("lab.example.edu")
    page = new_page(base_url=f"{host.url}/", service_workers="allow")
    page.goto("/policies?example=lottery")
    expect(page.get_by_text("The first version")).to_be_visible()
    expect(page.locator("[data-autosave=saved]")).to_be_attached()
    until_stored(page, [first])

    second = publish("st.write('The second version')")
    assert (host.site / "CNAME").exists()
    page.reload()
    expect(page.get_by_text("The second version")).to_be_visible()
    until_stored(page, [first, second])

    page.goto("about:blank")
    host.stop()
    page.goto("/policies?projector=1")
    expect(page.get_by_text("The second version")).to_be_visible()
    expect(page.locator(TITLE)).to_contain_text("A lottery ticket")
    until_stored(page, [second])
    page.get_by_role("link", name="Compare").first.click()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    settle(page)


def test_seeds_give_the_same_numbers_and_memory_runs_out_politely(new_page, settle, host, publish):
    publish(
        Path(seeded.__file__).read_text(encoding="utf-8"),
        "import json, numpy",
        "run, one, many = map(st.button, ('Run', 'One array', 'Many arrays'))",
        "if run: st.text(json.dumps(seeded_runs()))",
        "if one: numpy.zeros(2**28)",
        "if many: [numpy.empty(2**27) for _ in range(5)]",
    )
    page = new_page(base_url=f"{host.url}/")
    page.goto("/policies?example=lottery")
    for button in ("One array", "Many arrays"):
        page.get_by_role("button", name=button).click()
        settle(page)
        expect(page.get_by_text("needs more memory than the browser gives a page")).to_be_visible()
        expect(page.locator(TITLE)).to_contain_text("A lottery ticket")

    page.get_by_role("button", name="Run").click()
    here = seeded.seeded_runs()
    there = json.loads(page.get_by_test_id("stText").inner_text(timeout=300_000))
    assert {case.split()[1] for case, result in here.items() if result} == set(METHODS)
    assert list(there) == list(here)
    assert [case for case in here if there[case] != pytest.approx(here[case], rel=1e-6, abs=1e-9)] == []
