"""How soon the finder breaks each false claim, and how much a class of searchers slows other work.

python benchmarks/finder.py [--seeds 20] [--room large]
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import mpe_core
from mpe_core.finder.claims import CLAIMS, Claim
from mpe_core.finder.search import ROOMS, Search
from mpe_core.finder.sketch import SearchBounds
from mpe_ui.homework.hunt import Hunt

MOST_TRIES = 3_000
CLASS = 30


def first_violation(claim: Claim, room: SearchBounds, seed: int) -> tuple[int, float] | None:
    """The tries and the processor seconds that it took."""
    began, search = time.process_time(), Search(claim, room, seed)
    while search.worst.ratio <= 1 and search.tried < MOST_TRIES:
        search.step()
    return (search.tried, time.process_time() - began) if search.worst.ratio > 1 else None


def comparison_seconds() -> float:
    """The median wait for a small comparison, with a pause between one and the next."""
    scenario, waits = mpe_core.load("recommender"), []
    for seed in range(25):
        began = time.perf_counter()
        mpe_core.compare(scenario, budget=10_000, runs=5, seed=seed)
        waits.append(time.perf_counter() - began)
        time.sleep(0.05)
    return median(waits)


def slowdown(searchers: int, room: SearchBounds) -> float:
    """Each searcher has a seed of their own, so that no work is shared."""

    def follow(hunt: Hunt) -> None:
        while hunt.shrinking is None:
            hunt.advance()

    alone = comparison_seconds()
    hunts = [Hunt(CLAIMS["d-within-twice-max"], room, seed, 600) for seed in range(searchers)]
    with ThreadPoolExecutor(searchers) as pool:
        pool.map(follow, hunts)
        beside = comparison_seconds()
        for hunt in hunts:
            hunt.stop_searching()
    return beside / alone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--room", choices=ROOMS, default="large")
    options = parser.parse_args()
    room = ROOMS[options.room]
    print(f"{'claim':28}{'broken':>8}{'median tries':>14}{'most tries':>12}{'median s':>10}{'most s':>8}")
    for claim in (claim for claim in CLAIMS.values() if not claim.true):
        results = [found for seed in range(options.seeds) if (found := first_violation(claim, room, seed))]
        line = f"{claim.name:28}{f'{len(results)}/{options.seeds}':>8}"
        if results:
            tries, seconds = zip(*results, strict=True)
            line += f"{median(tries):14.0f}{max(tries):12}{median(seconds):10.2f}{max(seconds):8.2f}"
        print(line, flush=True)
    for searchers in (1, CLASS):
        print(f"A comparison beside {searchers} searches takes {slowdown(searchers, room):.1f}× as long.")


if __name__ == "__main__":
    main()
