"""`lean` on Taxi, `replay` on the lake, and how soon `reach` refuses.

Run with `python -m benchmarks.large_models`.
"""

import tracemalloc
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import mpe_core
from benchmarks.timing import print_table, seconds

BUDGETS = (10_000, 100_000, 1_000_000)


def taxi() -> Iterator[list[str]]:
    for horizon in (10, 20, 50, 100):
        scenario = mpe_core.from_gymnasium("Taxi-v4", horizon=horizon)
        for budget in BUDGETS:
            runs = (partial(mpe_core.compare, scenario, budget=budget, methods=m) for m in ("pooled", "lean"))
            pooled, lean = (seconds(run, 5) for run in runs)
            yield [str(horizon), f"{budget:,}", f"{pooled:.2f} s", f"{lean:.2f} s", f"{lean / pooled:.1f}×"]


def lake() -> Iterator[list[str]]:
    for spec in ("frozen-lake:K=40", "frozen-lake:K=64", "frozen-lake:K=64,H=50"):
        for accuracy in (0.05, 0.02):
            run = partial(mpe_core.compare, mpe_core.load(spec), accuracy=accuracy, access="episodes")
            plain, replay = (seconds(partial(run, methods=m), 2) for m in ("monte-carlo:betting", "replay"))
            yield [f"`{spec}`", str(accuracy), f"{plain:.2f} s", f"{replay:.2f} s", f"{replay / plain:.1f}×"]


def refusal() -> Iterator[list[str]]:
    scenario = mpe_core.load("frozen-lake:H=500")

    def ask() -> None:
        with suppress(mpe_core.InputError):
            mpe_core.compare(scenario, accuracy=0.001, methods="reach", access="episodes")
            raise AssertionError("It was not refused.")

    first = seconds(ask, 1)
    tracemalloc.start()
    ask()
    yield [
        "`frozen-lake:H=500`, ε = 0.001",
        f"{first:.2f} s",
        f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB",
    ]
    tracemalloc.stop()


def main() -> None:
    print_table(("Taxi's horizon", "budget", "`pooled`", "`lean`", "ratio"), taxi())
    print_table(("scenario", "accuracy", "`monte-carlo:betting`", "`replay`", "ratio"), lake())
    print_table(("`reach` refuses", "time, with building the model", "peak memory"), refusal())


if __name__ == "__main__":
    main()
