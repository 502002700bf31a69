"""The rollout player's frame rate in Chromium, against that of an idle page.

    python -m benchmarks.frames [--seconds 6]

The player runs at double speed from its exported file, which holds the same code as the page.
"""

import shutil
from collections.abc import Iterator

import click
import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.timing import print_table
from mpe_core import exact, load
from mpe_core.recording.rounds import record
from mpe_ui.graph.files import player_file

SPECS = ("lemma-7:K=2", "lemma-8:K=256", "frozen-lake:K=8", "frozen-lake:K=256", "random:H=50,width=20,K=16")
ON_MAP = ("frozen-lake-8x8:K=64,H=100", "cliff")
# A map is busiest once the policies have spread out.
SPREAD_OUT = 90
FRAME_TIMES = """async (seconds) => {
  const times = [await new Promise(requestAnimationFrame)];
  while (times.at(-1) - times[0] < 1000 * seconds) times.push(await new Promise(requestAnimationFrame));
  return times;
}"""


def frame_gaps(page: Page, seconds: float) -> tuple[float, float]:
    """Frames a second, and the 95th percentile of the time between frames in milliseconds."""
    gaps = np.diff(page.evaluate(FRAME_TIMES, seconds))
    return 1000 / gaps.mean(), float(np.quantile(gaps, 0.95))


def rows(browser: Browser, seconds: float) -> Iterator[tuple[object, ...]]:
    for spec in (*SPECS, *ON_MAP):
        scenario = load(spec)
        file = player_file(scenario, record(exact(scenario)))
        for graphs in (1, 2):
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            idle, _ = frame_gaps(page, seconds / 3)
            page.set_content(file)
            page.get_by_role("switch", name="separate").set_checked(graphs == 2)
            if scenario.view:
                page.get_by_role("switch", name="Map").set_checked(spec in ON_MAP)
            if spec == ON_MAP[0]:
                page.get_by_role("slider", name="Step").fill(str(SPREAD_OUT))
                page.get_by_role("button", name="Play").click()
            page.get_by_label("Speed").select_option("2")
            frame_gaps(page, 0.5)
            rate, slow = frame_gaps(page, seconds)
            page.close()
            yield (
                spec + " on its map" * (spec in ON_MAP),
                graphs,
                f"{rate:.1f}",
                f"{rate / idle:.2f}",
                f"{slow:.1f}",
                len(file) // 1000,
            )


@click.command(help=__doc__)
@click.option("--seconds", default=6.0, help="How long each case plays.")
def main(seconds: float) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        header = "scenario", "graphs", "frames a second", "share of idle", "p95 gap, ms", "file, kB"
        print_table(header, rows(browser, seconds))


if __name__ == "__main__":
    main()
