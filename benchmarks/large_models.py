"""`lean` on Taxi, `replay` on the lake, and how soon too much is refused.

Run with `python -m benchmarks.large_models`.
"""

import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import mpe_core
from benchmarks.timing import print_table, seconds
from mpe_core.examples import parse_spec
from mpe_core.scenario import link
from mpe_core.scenario.reader import parse
from mpe_ui.state import origin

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


def refusals() -> Iterator[list[str]]:
    lake, coin = mpe_core.load("frozen-lake:H=500"), mpe_core.load("lottery")
    lists = ",".join(["[[]]"] * 9_900_000)
    nested = link.packer('{"format": 1, "layers": [], "view": {"a": [')(lists + "]}}")
    named = replace(coin, policies={"x" * 10**6: {}}).to_json()
    requests: dict[str, Callable[[], object]] = {
        "`reach` on `frozen-lake:H=500`, ε = 0.001": partial(
            mpe_core.compare, lake, accuracy=0.001, methods="reach", access="episodes"
        ),
        "`?example=frozen-lake:K=1024,H=500`": partial(origin.built, *parse_spec("frozen-lake:K=1024,H=500")),
        "a link to 49.5 MB of nested lists": partial(link.unpack, nested),
        "a policy's name of 1 MB": partial(parse, named),
    }
    for name, request in requests.items():
        first = seconds(partial(expect_refusal, request), 1)
        tracemalloc.start()
        expect_refusal(request)
        yield [name, f"{first:.2f} s", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"]
        tracemalloc.stop()


def expect_refusal(request: Callable[[], object]) -> None:
    with suppress(mpe_core.InputError):
        request()
        raise AssertionError("It was not refused.")


def main() -> None:
    print_table(("Taxi's horizon", "budget", "`pooled`", "`lean`", "ratio"), taxi())
    print_table(("scenario", "accuracy", "`monte-carlo:betting`", "`replay`", "ratio"), lake())
    print_table(("refused", "time", "peak memory"), refusals())


if __name__ == "__main__":
    main()
