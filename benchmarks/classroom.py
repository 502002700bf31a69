"""A class on one laptop: many real sessions against one server, on loopback.

    python -m benchmarks.classroom [--students 30 --students 100] [--seconds 60] [--heavy] [--classes 1]

Each student has a seed of their own and acts every five seconds on average: uses a control, turns to another
page or lesson, or opens another example. A time runs from the request to the end of the page's script.
The students run in this process, on the same cores as the server. Python keeps freed memory for its next
use, so it takes several classes in a row to see whether the memory of those who left is used again.
"""

import asyncio
import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

import click
import numpy as np
import psutil
from websockets.exceptions import WebSocketException

from benchmarks.pages import LESSONS
from benchmarks.server import Server
from benchmarks.timing import print_table
from benchmarks.visitor import Visitor, seeded, visitor_at
from mpe_core import Scenario, exact
from mpe_core.examples import EXAMPLES
from mpe_core.lab.request import Request
from mpe_ui.compare.views import VIEWS
from mpe_ui.server import effort
from mpe_ui.server.scheduler import CAP

PAGES = {"": 1, "draw": 2, "policies": 2, "rollouts": 3, "compare": 4, "lessons": 3}
# Half of the students on Compare stay with its first view.
VIEW_WEIGHTS = [len(VIEWS) - 1] + [1] * (len(VIEWS) - 1)
PAUSE = 5.0
PATIENCE = 60.0
# The app keeps a closed session for two minutes in case its browser comes back. Here, for less.
LINGER = 3
HEAVY_EXAMPLE = "frozen-lake:K=64,H=50"


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)

    async def time(self, visitor: Visitor, action: Awaitable[None]) -> None:
        start = time.perf_counter()
        await asyncio.wait_for(action, PATIENCE)
        for name in ("all", f"/{visitor.page}"):
            self.seconds[name].append(time.perf_counter() - start)
        self.errors.update(visitor.faults())

    def milliseconds(self, page: str, quantile: float) -> str:
        return f"{1000 * np.quantile(self.seconds[page], quantile):.0f}" if self.seconds[page] else "–"


async def student(url: str, number: int, until: float, tally: Tally, pause: float = PAUSE) -> None:
    rng = random.Random(number)

    def address() -> str:
        page = rng.choices(list(PAGES), list(PAGES.values()))[0]
        return rng.choice(LESSONS) if page == "lessons" else page

    def scenario() -> Scenario:
        view = rng.choices(list(VIEWS), VIEW_WEIGHTS)[0]
        return seeded(rng.choice(list(EXAMPLES)), rng.randrange(10**6), compare_view=view)

    await asyncio.sleep(rng.uniform(0, pause))
    try:
        async with visitor_at(url) as visitor:
            await tally.time(visitor, visitor.arrive(address(), scenario()))
            while time.monotonic() + (rest := rng.uniform(0.5, 1.5) * pause) < until:
                await asyncio.sleep(rest)
                match rng.choices(("control", "page", "example"), (3, 2, 1))[0]:
                    case "control":
                        await tally.time(visitor, visitor.use_a_control(rng))
                    case "page":
                        await tally.time(visitor, visitor.visit(address()))
                    case "example":
                        await tally.time(visitor, visitor.open(scenario()))
    except (OSError, WebSocketException) as error:
        tally.errors[f"{type(error).__name__}: {error}"] += 1


async def heavy_student(url: str, budget: int, until: float, tally: Tally) -> None:
    """Lowers the budget until Compare accepts it, and asks again as soon as it answers."""
    async with visitor_at(url) as visitor:
        await visitor.arrive("compare", seeded("recommender", 0))
        with suppress(TimeoutError):
            async with asyncio.timeout(until - time.monotonic()):
                for seed in range(10**6):
                    began = time.perf_counter()
                    await visitor.open(seeded(HEAVY_EXAMPLE, seed, budget_steps=budget))
                    tally.errors.update(visitor.faults())
                    if visitor.warnings():
                        budget = int(0.92 * budget)
                    else:
                        tally.seconds["all"].append(time.perf_counter() - began)


def heaviest_budget() -> int:
    """Near the cap for the comparison alone. The page's other charts add to it."""
    truth, budget = exact(seeded(HEAVY_EXAMPLE, 0)), 10**6
    while effort.seconds(truth, Request(budget=int(1.1 * budget))) < 0.9 * CAP:
        budget = int(1.1 * budget)
    return budget


async def prepare(url: str) -> None:
    """The lecturer has been through every page and lesson once."""
    async with visitor_at(url) as visitor:
        await visitor.arrive("", seeded("recommender", 0))
        for address in (*PAGES, *LESSONS):
            await visitor.visit(address)


async def lecture(server: Server, students: range, seconds: float, heavy: bool) -> Counter[str]:
    """Prints the figures, and returns the errors."""
    process = psutil.Process(server.process.pid)

    def with_workers(measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += measure(each)
        return total

    def megabytes() -> int:
        return round(with_workers(lambda each: each.memory_info().rss) / 1e6)

    def processor_seconds() -> float:
        return with_workers(lambda each: sum(each.cpu_times()[:4]))

    alone, crowd, hog = Tally(), Tally(), Tally()
    budget = heaviest_budget()
    await prepare(server.url)
    await student(server.url, 10**6 + students.start, time.monotonic() + seconds / 4, alone, pause=0)
    before = peak = megabytes()
    until, worked = time.monotonic() + seconds, processor_seconds()
    everybody = [student(server.url, number, until, crowd) for number in students]
    running = asyncio.gather(*everybody, *([heavy_student(server.url, budget, until, hog)] if heavy else []))
    while not running.done():
        await asyncio.sleep(0.2)
        peak = max(peak, megabytes())
    await running
    worked = processor_seconds() - worked
    await asyncio.sleep(LINGER + 1)
    # Streamlit drops expired sessions when another one ends.
    await student(server.url, 0, 0, Tally(), pause=0)
    await asyncio.sleep(2)

    actions = len(crowd.seconds["all"])
    errors = alone.errors + crowd.errors + hog.errors
    print(
        f"## {len(students)} students{' and a heavy one' * heavy}, {seconds:g} s: {errors.total()} errors\n"
    )
    rows = [
        (
            page,
            len(times),
            crowd.milliseconds(page, 0.5),
            crowd.milliseconds(page, 0.95),
            alone.milliseconds(page, 0.95),
        )
        for page, times in sorted(crowd.seconds.items())
    ]
    print_table(("page", "actions", "p50 ms", "p95 ms", "p95 ms of one user alone"), rows)
    print(f"Processor: {worked / seconds:.0%} of a core, {1000 * worked / actions:.0f} ms an action.")
    print(f"Memory: {before} MB before, {peak} MB at most, {megabytes()} MB after all have left.")
    if heavy:
        print(
            f"The heavy student had {len(hog.seconds['all'])} answers, p50 {hog.milliseconds('all', 0.5)} ms."
        )
    for message, count in errors.most_common(5):
        print(f"{count} × {message[:200]}")
    return errors


@click.command(help=__doc__)
@click.option("--students", type=click.IntRange(1), multiple=True, default=(30, 100), show_default=True)
@click.option("--seconds", type=click.FloatRange(PAUSE, 600), default=60, show_default=True)
@click.option("--heavy", is_flag=True, help="Add a student who keeps sending the heaviest allowed request.")
@click.option(
    "--classes", type=click.IntRange(1), default=1, help="How many classes use each server in turn."
)
def main(students: tuple[int, ...], seconds: float, heavy: bool, classes: int) -> None:
    failed = False
    for size in students:
        with Server(
            STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL=str(LINGER), STREAMLIT_LOGGER_LEVEL="warning"
        ) as server:
            for first in range(0, classes * size, size):
                failed |= bool(asyncio.run(lecture(server, range(first, first + size), seconds, heavy)))
    sys.exit(failed)


if __name__ == "__main__":
    main()
