"""How often all K intervals hold when a run stops by itself. Run with `python -m benchmarks.coverage`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

import click
from scipy import stats

from benchmarks.timing import print_table
from mpe_core import Scenario, compare, exact, load
from mpe_core.examples.figures import numbered
from mpe_core.scenario.document import Outcome

EARLY_STOPPING = ("monte-carlo:betting", "coupled:betting", "pooled:betting", "lean")
EPISODES_ONLY = ("reach", "reach-explore", "replay", "mixture-is", "monte-carlo:bernstein")
# The later tables take longer per run, and get this share of the runs.
LATER_SHARE = 0.1
SIGNIFICANCE = 1e-3

# A name, the scenario, and the accuracy as a share of the widest range of returns.
Case = tuple[str, Scenario, float]


def coins(count: int, chance: float) -> Scenario:
    """Each policy has a coin of its own, so their misses are independent: the worst case for all K."""
    coin = (Outcome(None, chance, 1), Outcome(None, 1 - chance))
    actions = {f"a{k}": coin for k in range(count)}
    return Scenario(({"s": actions},), numbered([{"s": action} for action in actions]))


def constant_returns() -> Scenario:
    """One return is sure. The other never varies in practice, although its drawing allows 0 and 1."""
    seeming = (Outcome(None, 1, 0.7), Outcome(None, 1e-12, 0), Outcome(None, 1e-12, 1))
    actions = {"a0": (Outcome(None, reward=0.7),), "a1": seeming}
    return replace(coins(2, 0.5), layers=({"s": actions},))


def hard_cases() -> list[Case]:
    return [
        ("one fair coin", coins(1, 0.5), 0.1),
        ("256 fair coins", coins(256, 0.5), 0.2),
        ("reward with probability 0.001", coins(1, 0.001), 0.002),
        ("constant returns", constant_returns(), 0.1),
    ]


def sharing_cases() -> list[Case]:
    """Policies share draws here, and the accuracy is fine enough for `lean` to plan from a pilot."""
    return [(name, load(name), 0.04) for name in ("recommender", "random")]


def episodes_cases() -> list[Case]:
    names = ("figure-1", "lemma-7", "lemma-8:K=16", "figure-4", "frozen-lake:K=4,H=12", "random", "lottery")
    return [(name, load(name), 0.1) for name in names]


def rows(
    cases: list[Case], methods: Sequence[str], access: str, runs: int, delta: float, seed: int
) -> Iterator[list[str]]:
    for name, scenario, share in cases:
        drawing = exact(scenario).drawing
        accuracy = share * drawing.return_range
        result = compare(
            scenario, accuracy=accuracy, delta=delta, methods=methods, access=access, runs=runs, seed=seed
        )
        yield [name, f"{accuracy:.3g}", *(cell(own.coverage, runs, delta) for own in result.methods.values())]


def cell(coverage: float, runs: int, delta: float) -> str:
    refuted = stats.binom.cdf(round(coverage * runs), runs, 1 - delta) < SIGNIFICANCE
    return f"**{coverage:.3f}, too low**" if refuted else f"{coverage:.3f}"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--runs", default=2000, type=click.IntRange(1), help="For each cell of the first table.")
@click.option("--delta", default=0.05, type=click.FloatRange(0, 1, min_open=True, max_open=True))
@click.option("--seed", default=0, type=click.IntRange(0))
def main(runs: int, delta: float, seed: int) -> None:
    fewer = ceil(LATER_SHARE * runs)
    print(f"The share of runs in which all intervals held. The promise is at least {1 - delta:g}.\n")
    for title, cases, methods, access, count in (
        ("Early stopping", hard_cases(), EARLY_STOPPING, "simulator", runs),
        ("Early stopping with shared draws", sharing_cases(), EARLY_STOPPING, "simulator", fewer),
        ("Episodes only", episodes_cases(), EPISODES_ONLY, "episodes", fewer),
    ):
        print(f"{title}, {count:,} runs:\n")
        header = ["scenario", "ε", *(f"`{method}`" for method in methods)]
        print_table(header, rows(cases, methods, access, count, delta, seed))


if __name__ == "__main__":
    main()
