"""One user alone: how long each page takes to answer.

    python -m benchmarks.pages [SCENARIO]... [--controls 5]

"First" is a page's first result for a scenario and seed that the server has not seen on that page. "Warm"
is the median after a control: an edit, a new seed or a slider at a new value. A time runs from the request to
the end of the page's script, so it leaves out the browser's drawing. "First chart" ends at the first look
of a view that is then refined, and is always clock time. The scenarios default to the gallery's.
"""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Awaitable
from statistics import median

import click
import psutil

from benchmarks.server import Server
from benchmarks.timing import print_table
from benchmarks.visitor import seeded, visitor_at
from mpe_core.examples import EXAMPLES
from mpe_ui.compare.views import VIEWS
from mpe_ui.lessons import lessons

# The address and the settings of each place that shows the open scenario.
PLACES: dict[str, tuple[str, dict[str, str]]] = {
    "Draw": ("draw", {}),
    "Policies": ("policies", {}),
    "Rollouts": ("rollouts", {}),
    "Rollouts, episodes only": ("rollouts", {"access": "episodes", "reach_part": "rounds"}),
    **{f"Compare: {view.title}": ("compare", {"compare_view": name}) for name, view in VIEWS.items()},
    "Compare, episodes only": ("compare", {"access": "episodes", "compare_view": "accuracy"}),
}
LESSONS = [f"lessons?lesson={name}" for name in lessons()]
Times = dict[str, float]  # Milliseconds by scenario.


async def measure(server: Server, specs: list[str], controls: int, cpu: bool) -> list[tuple[str, ...]]:
    process, rng = psutil.Process(server.process.pid), random.Random(0)
    first: dict[str, Times] = defaultdict(dict)
    warm: dict[str, Times] = defaultdict(dict)
    first_chart: dict[str, Times] = defaultdict(dict)

    def clock() -> float:
        return sum(process.cpu_times()[:2]) if cpu else time.perf_counter()

    async with visitor_at(server.url) as visitor:

        async def timed(action: Awaitable[None]) -> float:
            began = clock()
            await action
            taken = 1000 * (clock() - began)
            assert not visitor.faults(), visitor.faults()
            return taken

        async def use(place: str, spec: str, address: str) -> None:
            visitor.first_chart, began = 0.0, time.perf_counter()
            first[place][spec] = await timed(visitor.visit(address))
            if visitor.first_chart:
                first_chart[place][spec] = 1000 * (visitor.first_chart - began)
            if visitor.warnings():
                click.echo(f"{place}, {spec}: {visitor.warnings()[0]}", err=True)
            seen: set[tuple[str, str]] = set()
            warm[place][spec] = median(
                [await timed(visitor.use_a_control(rng, seen)) for _ in range(controls)]
            )

        # Once through on another scenario, so that every module has been imported.
        await visitor.arrive("", seeded("lemma-7:K=3", 0))
        for address in ("draw", "policies", "rollouts", "compare", "lessons"):
            await visitor.visit(address)
        for address in ("", *LESSONS):
            await use(f"/{address}", "", address)
        for spec in specs:
            for place, (address, settings) in PLACES.items():
                await visitor.visit("lessons")
                await visitor.open(seeded(spec, rng.randrange(10**6), **settings))
                await use(place, spec, address)
    return [
        (place, *(cell for times in (first_chart, first, warm) for cell in summary(times[place])))
        for place in first
    ]


def summary(times: Times) -> tuple[str, str]:
    if not times:
        return "", ""
    slowest = max(times, key=times.__getitem__)
    return f"{median(times.values()):.0f}", f"{times[slowest]:.0f} ({slowest})" if len(times) > 1 else ""


@click.command(help=__doc__)
@click.argument("scenarios", nargs=-1)
@click.option("--controls", type=click.IntRange(1), default=5, help="How many to use on each page.")
@click.option("--cpu", is_flag=True, help="Count the server's processor time, as on a busy computer.")
def main(scenarios: tuple[str, ...], controls: int, cpu: bool) -> None:
    with Server(STREAMLIT_LOGGER_LEVEL="warning") as server:
        rows = asyncio.run(measure(server, list(scenarios or EXAMPLES), controls, cpu))
    columns = (
        f"{what}, {how}" for what in ("first chart", "first", "warm") for how in ("median ms", "slowest")
    )
    print_table(("page", *columns), rows)


if __name__ == "__main__":
    main()
