"""The lecture hall's first minute: everybody asks for the same thing within two seconds, on a cold server.

    python -m benchmarks.rush [--case link --case lesson …]

The students are sessions on loopback, as in `benchmarks.classroom`. Each case is timed for one student alone,
and then for the class, each on a fresh server.
"""

import asyncio
import re
import shutil
import time
from collections.abc import Awaitable, Callable

import click
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.server import Server
from benchmarks.timing import print_table, seconds
from benchmarks.visitor import Visitor, seeded, visitor_at
from mpe_core.finder.claims import CLAIMS
from mpe_core.finder.search import BOUNDS, Search

ARRIVAL = 2.0
PATIENCE = 120


async def link(visitor: Visitor, _: int) -> float:
    return await timed(visitor.arrive("compare?example=frozen-lake:K=64,H=50"))


async def lesson(visitor: Visitor, _: int) -> float:
    return await timed(visitor.arrive("lessons?lesson=lemma-7"))


async def repeat(visitor: Visitor, number: int) -> float:
    """Until the first chart of results, which may show only some of the runs."""
    began = time.perf_counter()
    await visitor.arrive("compare", seeded("frozen-lake", number, compare_view="repeat"))
    return visitor.first_result - began


async def finder(visitor: Visitor, number: int) -> float:
    await visitor.arrive("lessons?lesson=finder")
    await visitor.press("Search", seed=("finder-seed", number))
    tries = re.search(r"([\d,]+) tries", visitor.words())
    assert tries, visitor.words()
    return float(tries[1].replace(",", ""))


def searched(seed: int, tries: float) -> float:
    """The processor time that these tries take. Some scenarios take ten times as long to try as others."""
    search = Search(next(iter(CLAIMS.values())), BOUNDS["large"], seed)
    return sum(seconds(search.step, 1) for _ in range(int(tries) - 1))


Case = Callable[[Visitor, int], Awaitable[float]]
CASES: dict[str, tuple[Case, int, str]] = {
    "link": (link, 60, "seconds"),
    "lesson": (lesson, 60, "seconds"),
    "repeat": (repeat, 20, "seconds to a first result"),
    "finder": (finder, 20, "tries"),
}


async def timed(action: Awaitable[None]) -> float:
    began = time.perf_counter()
    await action
    return time.perf_counter() - began


async def together(url: str, case: Case, students: int) -> list[float]:
    async def student(number: int) -> float:
        await asyncio.sleep(ARRIVAL * number / students)
        async with visitor_at(url) as visitor:
            found = await asyncio.wait_for(case(visitor, number), PATIENCE)
            assert not visitor.faults() + visitor.warnings(), visitor.faults() + visitor.warnings()
            return found

    return await asyncio.gather(*map(student, range(students)))


def cold_visit() -> tuple[float, float]:
    """The megabytes that Chromium fetches for Compare, as sent and unpacked. The websocket is left out."""
    with Server() as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{server.url}/compare")
        page.locator("[data-test-script-state=notRunning] .js-plotly-plot").first.wait_for()
        sizes = page.evaluate("performance.getEntries().map((e) => [e.encodedBodySize, e.decodedBodySize])")
    sent, unpacked = np.nansum(np.array(sizes, dtype=float), axis=0) / 1e6
    return sent, unpacked


def summary(alone: list[float], in_class: list[float]) -> list[str]:
    return [f"{figure:.3g}" for figure in (*alone, *np.quantile(in_class, (0, 0.5, 0.95)))]


@click.command(help=__doc__)
@click.option(
    "--case", "names", type=click.Choice([*CASES, "bytes"]), multiple=True, default=(*CASES, "bytes")
)
def main(names: tuple[str, ...]) -> None:
    rows = []
    for name in filter(CASES.__contains__, names):
        case, students, unit = CASES[name]
        found = []
        for count in (1, students):
            with Server() as server:
                found.append(asyncio.run(together(server.url, case, count)))
        rows.append((name, students, unit, *summary(*found)))
        if case is finder:
            shares = ([searched(*student) for student in enumerate(each)] for each in found)
            rows.append((name, students, "seconds of search", *summary(*shares)))
    print_table(("case", "students", "unit", "one alone", "least", "median", "p95"), rows)
    if "bytes" in names:
        print("A cold visit to Compare fetches {:.2f} MB, which unpack to {:.2f} MB.".format(*cold_visit()))


if __name__ == "__main__":
    main()
