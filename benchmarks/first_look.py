"""How soon each view of Compare shows something true on a large scenario.

    python -m benchmarks.first_look [SCENARIO]...

A visitor with the scenario in the autosave opens Compare on a fresh server, and clicks through the views.
The first chart may be the true values, which stand in until a method has a result.
"""

import asyncio
import time
from collections.abc import Awaitable

import click

from benchmarks.server import Server
from benchmarks.timing import print_table
from benchmarks.visitor import seeded, visitor_at
from mpe_ui.compare.views import VIEWS

LARGE = ("random:K=4,H=50,width=1000", "frozen-lake:K=1000,H=20", "random:K=1000,H=5,width=10")


async def measure(url: str, spec: str) -> list[list[str]]:
    scenario = seeded(spec, 0)
    async with visitor_at(url) as visitor:

        async def timed(name: str, action: Awaitable[None]) -> list[str]:
            visitor.first_chart = visitor.first_result = 0
            await action
            assert not visitor.faults() + visitor.warnings(), visitor.faults() + visitor.warnings()
            moments = visitor.first_chart, visitor.first_result, time.perf_counter()
            return [f"`{spec}`", name, *(f"{moment - visitor.asked:.2f}" for moment in moments)]

        rows = [await timed("opening", visitor.arrive("compare", scenario))]
        for view in list(VIEWS.values())[:0:-1]:
            rows.append(await timed(view.title, visitor.choose("setting-compare_view", view.title)))
        return [*rows, await timed("Episodes only", visitor.choose("setting-access", "Episodes only"))]


@click.command(help=__doc__)
@click.argument("scenarios", nargs=-1)
def main(scenarios: tuple[str, ...]) -> None:
    rows = []
    for spec in scenarios or LARGE:
        with Server() as server:
            rows += asyncio.run(measure(server.url, spec))
    print_table(("scenario", "view", "first chart, s", "first result", "end"), rows)


if __name__ == "__main__":
    main()
