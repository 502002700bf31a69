"""How soon the finder breaks each false claim.

python benchmarks/finder.py [--seeds 20] [--bounds large]
"""

import argparse
import time
from statistics import median

from mpe_core.finder.claims import CLAIMS, Claim
from mpe_core.finder.compact import SearchBounds
from mpe_core.finder.search import BOUNDS, Search

MOST_TRIES = 3_000


def first_violation(claim: Claim, bounds: SearchBounds, seed: int) -> tuple[int, float] | None:
    """The tries and the processor seconds that it took."""
    began, search = time.process_time(), Search(claim, bounds, seed)
    while search.worst.ratio <= 1 and search.tried < MOST_TRIES:
        search.step()
    return (search.tried, time.process_time() - began) if search.worst.ratio > 1 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--bounds", choices=BOUNDS, default="large")
    options = parser.parse_args()
    bounds = BOUNDS[options.bounds]
    print(f"{'claim':28}{'broken':>8}{'median tries':>14}{'most tries':>12}{'median s':>10}{'most s':>8}")
    for claim in (claim for claim in CLAIMS.values() if not claim.true):
        results = [found for seed in range(options.seeds) if (found := first_violation(claim, bounds, seed))]
        line = f"{claim.name:28}{f'{len(results)}/{options.seeds}':>8}"
        if results:
            tries, seconds = zip(*results, strict=True)
            line += f"{median(tries):14.0f}{max(tries):12}{median(seconds):10.2f}{max(seconds):8.2f}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
