"""Run outside the checkout: the example notebook runs in JupyterLab, offline, and its player moves."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from installed import wait_for
from playwright.sync_api import Page, expect, sync_playwright

NOTEBOOK = Path(__file__).parents[1] / "docs" / "example.ipynb"
OPTIONS = (
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--IdentityProvider.token=check",
    "--expose-app-in-browser",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--ServerApp.log_level=ERROR",
)


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        shutil.copy(NOTEBOOK, folder)
        own = {f"JUPYTER_{part}_DIR": f"{folder}/{part}" for part in ("CONFIG", "DATA", "RUNTIME")}
        command = [sys.executable, "-m", "jupyterlab", f"--port={port}", *OPTIONS]
        server = subprocess.Popen(command, cwd=folder, env=os.environ | own)
        try:
            wait_for(port)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            # Tall enough for every cell, since JupyterLab draws only those in view.
            page = browser.new_page(viewport={"width": 1280, "height": 6000})
            check(page, f"http://127.0.0.1:{port}")
        finally:
            server.terminate()
            server.wait()
    print("The notebook runs from the installed package, and its player moves.")


def check(page: Page, address: str) -> None:
    requested: list[str] = []
    page.on("request", lambda request: requested.append(request.url))
    page.set_default_timeout(180_000)
    expect.set_options(timeout=180_000)
    page.goto(f"{address}/lab/tree/{NOTEBOOK.name}?token=check")
    page.get_by_text("| Idle").wait_for()
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    expect(page.get_by_text("no-repeats passes all")).to_be_visible()
    expect(page.frame_locator("iframe[title='The MDP']").locator("svg").first).to_be_visible()
    player = page.frame_locator("iframe[title='Coupled rollouts']")
    player.get_by_role("button", name="Pause", exact=True).wait_for()
    expect(player.locator(".narration")).not_to_have_text(player.locator(".narration").inner_text())
    assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()
    assert not [url for url in requested if not url.startswith((address, "data:", "blob:"))]


if __name__ == "__main__":
    main()
