"""How many samples `lean` and pairing save. Run with `python -m benchmarks.samples`."""

from collections.abc import Iterator
from statistics import geometric_mean

import mpe_core
from benchmarks.timing import print_table

RANDOM = "random:K=16,H=10,width=20,actions=3,branching=4"
SEEDED = ("frozen-lake:K=8,H=20", "frozen-lake:K=16,H=50", f"{RANDOM},redraw=0.1", f"{RANDOM},redraw=1")
GROUPS = {
    "used to choose nothing": (
        "lemma-7:K=64,gap=0.3",
        *(f"{spec},seed=11" for spec in SEEDED),
        "gymnasium:FrozenLake8x8-v1",
        "gymnasium:CliffWalkingSlippery-v1",
    ),
    "used to choose the constants": ("lemma-7:K=16", *SEEDED),
    "the rest of the gallery": (
        "recommender",
        "lemma-8",
        "figure-1",
        "figure-4",
        "near-twins",
        "strangers",
        "lottery",
    ),
}
HORIZON = 30  # of the imported ones, which have the policies `optimal` and `uniform`
BASELINES = ("coupled:hoeffding", "coupled:betting", "monte-carlo:betting")
SHARES = (0.01, 0.05)  # of the range of returns
RACES = {
    "near-twins": 0.004,
    "recommender": 0.01,
    "frozen-lake": 0.01,
    "lemma-7": 0.01,
    "lemma-8": 0.004,
    "strangers": 0.01,
}
RUNS = 3


def steps(spec: str, share: float) -> list[float]:
    """The mean samples of each baseline and then of `lean`. Copies of a policy are left out for all."""
    imported = spec.startswith("gymnasium:")
    scenario = mpe_core.from_file(spec, horizon=HORIZON) if imported else mpe_core.load(spec)
    drawing, _ = mpe_core.exact(scenario).drawing.distinct
    result = mpe_core.compare(
        scenario,
        policies=drawing.policy_names,
        accuracy=share * drawing.return_range,
        methods=(*BASELINES, "lean"),
        runs=RUNS,
        seed=1,
    )
    return [float(runs.cost.mean()) for runs in result.methods.values()]


def savings(specs: tuple[str, ...], share: float) -> Iterator[list[str]]:
    gains = []
    for spec in specs:
        *theirs, ours = steps(spec, share)
        gains.append([cost / ours for cost in theirs])
        yield [f"`{spec.replace(RANDOM, 'random:…')}`", f"{ours:,.0f}", *(f"{g:.1f}×" for g in gains[-1])]
    yield ["geometric mean", "", *(f"**{geometric_mean(g):.1f}×**" for g in zip(*gains, strict=True))]


def races() -> Iterator[list[str]]:
    for spec, accuracy in RACES.items():
        apart, paired = (
            mpe_core.rank(mpe_core.load(spec), accuracy=accuracy, method=method, runs=20).mean_cost
            for method in ("monte-carlo", "coupled")
        )
        yield [f"`{spec}`", str(accuracy), f"{apart:,.0f}", f"{paired:,.0f}", f"{apart / paired:.1f}×"]


def main() -> None:
    for share in SHARES:
        print(f"Samples for a half-width of {share:.0%} of the range, and how many times more others need:\n")
        for title, specs in GROUPS.items():
            print_table((title, "`lean`", *(f"`{name}`" for name in BASELINES)), savings(specs, share))
    print_table(("which is best", "ε", "monte-carlo", "coupled", "gain"), races())


if __name__ == "__main__":
    main()
