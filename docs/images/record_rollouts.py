"""Records rollouts.gif from the running app: python -m docs.images.record_rollouts

The page's clock is held and moved on frame by frame, so a slow computer makes the same picture.
"""

import io
import shutil
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.server import Server

FILE = Path(__file__).with_name("rollouts.gif")
# In milliseconds: a frame in motion, the pause for a sentence, and the pause at a round's end.
FRAME, READING, ENDING = 60, 800, 2200
FRAMES_IN_A_STEP = 13
FRAMING = "padding: 0.6rem 0.8rem; --player-height: 32rem"


def frames(page: Page) -> Iterator[tuple[Image.Image, int]]:
    """One round step by step, and then the estimates closing in. Each picture comes with its duration."""
    player = page.locator(".player")

    def picture() -> Image.Image:
        return Image.open(io.BytesIO(page.screenshot(clip=player.bounding_box()))).convert("RGB")

    page.get_by_role("button", name="Pause").dispatch_event("click")
    page.keyboard.press("Home")
    yield picture(), READING
    while player.get_attribute("data-beat") != "done":
        page.keyboard.press("ArrowRight")
        for frame in range(1, FRAMES_IN_A_STEP + 1):
            page.clock.run_for(FRAME)
            yield picture(), FRAME if frame < FRAMES_IN_A_STEP else READING
    yield picture(), ENDING - READING
    rounds = page.get_by_role("slider", name="Round")
    last = int(rounds.get_attribute("max") or 0)
    for index in range(last % 4, last + 1, 4):
        rounds.fill(str(index))
        rounds.blur()
        yield picture(), 5 * FRAME if index < last else 2 * ENDING


def main() -> None:
    with Server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1180, "height": 700})
        page.clock.install(time=0)
        page.goto(f"{server.url}/rollouts?example=recommender")
        page.get_by_role("button", name="Save as HTML").wait_for(timeout=120_000)
        page.locator(".player").evaluate("(player, style) => (player.style = style)", FRAMING)
        page.wait_for_timeout(1000)
        page.clock.pause_at(3600)
        pictures, durations = zip(*frames(page), strict=True)
    # With one palette for all frames, only the pixels that change are stored.
    width, height = pictures[0].size
    sample = Image.new("RGB", (width, 3 * height))
    for row, picture in enumerate((pictures[len(pictures) // 2], pictures[-8], pictures[-1])):
        sample.paste(picture, (0, row * height))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    first.save(FILE, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    print(
        f"{FILE.name}: {len(pictures)} frames, {sum(durations) / 1000:.0f} s, {FILE.stat().st_size:,} bytes"
    )


if __name__ == "__main__":
    main()
