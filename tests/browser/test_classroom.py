"""The app under the benchmarks' simulated students."""

import asyncio
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.server import Server
from benchmarks.visitor import seeded, visitor_at

pytestmark = pytest.mark.server_only("many visitors share one server, and talk to its socket.")


class PlainStreamlit(Server):
    def arguments(self):
        return ["-m", "streamlit", "run", "app.py", f"--server.port={self.port}", "--server.headless=true"]


def run(coroutine):
    """Playwright has this thread's event loop."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_a_class_can_arrive_together_at_a_server_that_has_just_started():
    async def student(url, page, seed):
        async with visitor_at(url) as visitor:
            await visitor.arrive(page, seeded("recommender", seed))
            return visitor.faults()

    async def everybody(url):
        pages = 2 * ["compare", "rollouts", "", "compare", "draw", "policies", "lessons"]
        return await asyncio.gather(*(student(url, page, seed) for seed, page in enumerate(pages)))

    with PlainStreamlit() as server:
        assert not any(run(everybody(server.url)))


def test_a_simulated_student_can_use_a_control_on_every_page(server):
    async def tour():
        complaints = {}
        async with visitor_at(server.url) as visitor:
            await visitor.arrive("", seeded("lemma-7:K=3", 1))
            for address in ("draw", "policies", "rollouts", "compare", "lessons?lesson=coverage"):
                await visitor.visit(address)
                await visitor.use_a_control(random.Random(0))
                complaints[address] = visitor.faults() + visitor.warnings()
            await visitor.visit("rollouts?example=nonsense")
            return complaints, visitor.faults()

    complaints, provoked = run(tour())
    assert not any(complaints.values()), complaints
    assert "There is no example" in provoked[0]
