"""Loading a scenario file, against `json.loads` of its text. Run with `python -m benchmarks.loading`."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gymnasium

import mpe_core
from benchmarks.timing import print_table, seconds
from mpe_core.importers import from_gymnasium
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of


def scenarios() -> Iterator[tuple[str, Scenario]]:
    for horizon in (10, 30, 100):
        yield f"Taxi, horizon {horizon}", from_gymnasium(gymnasium.make("Taxi-v4"), horizon=horizon)
    for spec in ("frozen-lake:K=64,H=100", "random:K=16,H=40,width=200,branching=4"):
        yield spec, mpe_core.load(spec)


def load_anew(path: Path) -> None:
    truth_of.cache_clear()
    mpe_core.load(path)


def measured(path: Path) -> Iterator[list[str]]:
    for name, scenario in scenarios():
        text = scenario.to_json()
        del scenario
        path.write_text(text, encoding="utf-8")
        plain, loading = seconds(partial(json.loads, text), 5), seconds(partial(load_anew, path), 5)
        yield [name, f"{len(text) / 1e6:.1f}", f"{loading:.2f}", f"{loading / plain:.1f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print_table(["scenario", "MB", "seconds", "× json.loads"], measured(Path(folder) / "scenario.json"))
