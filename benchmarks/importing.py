"""Import time against the number of rows. Run with `python -m benchmarks.importing`."""

import io
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import print_table, seconds
from mpe_core.importers import from_table, read_policies
from mpe_core.importers.space import Space
from mpe_core.importers.table import read_table

ACTIONS, SUCCESSORS = 4, 10


def table(rows: int) -> str:
    """Hardly any number repeats, which is the reader's slowest case."""
    rng = np.random.default_rng(0)
    state, action = np.divmod(np.arange(rows) // SUCCESSORS, ACTIONS)
    columns = {
        "state": state,
        "action": action,
        "next state": rng.integers(state.max() + 1, size=rows),
        "probability": rng.dirichlet(np.ones(SUCCESSORS), rows // SUCCESSORS).round(9).ravel(),
        "reward": rng.random(rows).round(9),
    }
    return pd.DataFrame(columns).to_csv(index=False)


def q_table(rows: int) -> str:
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, ACTIONS))).to_csv(index_label="state")


def read_q_table(text: str) -> object:
    return read_policies(text, Space(actions=list(map(str, range(ACTIONS)))), horizon=10)


def measured() -> Iterator[list[str]]:
    # From every state for one step, so that each row becomes an outcome of the scenario.
    whole_import = partial(from_table, horizon=1, start="uniform")
    works: dict[str, tuple[Callable[[str], object], Callable[[int], str], int]] = {
        "read, check and unroll": (whole_import, table, 20_000),
        "read and check": (read_table, table, 100_000),
        "read a Q-table": (read_q_table, q_table, 10_000),
    }
    for title, (work, write, fewest) in works.items():
        times = []
        for rows in (fewest, 10 * fewest):
            text = write(rows)
            times.append(seconds(partial(work, text)))
            ratios = times[-1] / times[0], times[-1] / seconds(partial(parsed_by_pandas, text))
            yield [title, f"{rows:,}", f"{times[-1]:.2f}", *(f"{ratio:.1f}" for ratio in ratios)]


def parsed_by_pandas(text: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(text))


if __name__ == "__main__":
    print_table(["work", "rows", "seconds", "× the smaller table", "× pandas.read_csv"], measured())
