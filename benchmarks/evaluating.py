"""What `evaluate` and `replay` save, and how quick they are. Run with `python -m benchmarks.evaluating`."""

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from statistics import geometric_mean
from typing import Any

import gymnasium
import numpy as np

import mpe_core
from benchmarks.samples import RANDOM, SEEDED
from benchmarks.timing import print_table, seconds
from mpe_core.examples import EXAMPLES

HORIZON = 100
# The environment, its options, the episodes of Q-learning, the range of returns and the accuracy.
TASKS: dict[str, tuple[str, dict[str, Any], int, tuple[float, float], float]] = {
    "slippery CliffWalking": ("CliffWalking-v1", {"is_slippery": True}, 2_000, (-10_000, 0), 50),
    "rainy Taxi": ("Taxi-v4", {"is_rainy": True}, 8_000, (-1_000, 20), 3),
}


class TableSimulator:
    """A toy-text environment's table as a step function."""

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        env: Any = gymnasium.make(name, **options).unwrapped
        self.table, self._starts = env.P, np.flatnonzero(env.initial_state_distrib).tolist()

    def start(self, rng: np.random.Generator) -> int:
        return self._starts[int(rng.random() * len(self._starts))]

    def step(self, state: int, action: int, rng: np.random.Generator) -> tuple[int, float, bool]:
        left = rng.random()
        for outcome in self.table[state][action]:
            if (left := left - outcome[0]) < 0:
                break
        return int(outcome[1]), outcome[2], outcome[3]


@cache
def checkpoints(task: str) -> tuple[TableSimulator, dict[str, dict[int, int]]]:
    """Twenty greedy policies from the second half of a run of Q-learning."""
    name, options, episodes, _, _ = TASKS[task]
    simulator, rng = TableSimulator(name, options), np.random.default_rng(0)
    q = {state: [0.0] * len(actions) for state, actions in simulator.table.items()}
    kept = {}
    for episode in range(1, episodes + 1):
        state = simulator.start(rng)
        for _ in range(2 * HORIZON):
            own = q[state]
            action = int(rng.integers(len(own))) if rng.random() < 0.1 else own.index(max(own))
            state, reward, done = simulator.step(state, action, rng)
            own[action] += 0.1 * (reward + 0.99 * max(q[state]) * (not done) - own[action])
            if done:
                break
        if episode > episodes / 2 and episode % (episodes // 40) == 0:
            kept[f"episode {episode}"] = {state: own.index(max(own)) for state, own in q.items()}
    return simulator, kept


def on_checkpoints(task: str, method: str) -> Any:
    simulator, policies = checkpoints(task)
    *_, returns, accuracy = TASKS[task]
    return mpe_core.evaluate(
        simulator.step,
        policies,
        start=simulator.start,
        horizon=HORIZON,
        returns=returns,
        accuracy=accuracy,
        method=method,
    )


def on_blackjack(accuracy: float, **options: Any) -> Any:
    policies = {f"stick at {n}": partial(lambda n, hand: int(hand[0] < n), n) for n in range(12, 22)}
    env = gymnasium.make("Blackjack-v1")
    return mpe_core.evaluate(env, policies, horizon=20, returns=(-1, 1), accuracy=accuracy, **options)


def savings() -> Iterator[list[str]]:
    runs: dict[str, Callable[..., Any]] = {task: partial(on_checkpoints, task) for task in TASKS}
    runs["Blackjack, markov=True"] = partial(on_blackjack, 0.05, markov=True)
    runs["Blackjack"] = partial(on_blackjack, 0.05)
    for title, run in runs.items():
        apart, ours = run(method="monte-carlo"), run(method=None)
        yield [title, ours.method, f"{apart.cost:,}", f"{ours.cost:,}", f"{apart.cost / ours.cost:.1f}×"]


def plain_loop(task: str, episodes: list[int]) -> None:
    name, options, *_ = TASKS[task]
    env = gymnasium.make(name, max_episode_steps=HORIZON, **options)
    env.reset(seed=0)
    for policy, count in zip(checkpoints(task)[1].values(), episodes, strict=True):
        for _ in range(count):
            (state, _), done, total = env.reset(), False, 0.0
            while not done:
                state, reward, terminated, truncated, _ = env.step(policy[state])
                total, done = total + float(reward), terminated or truncated


def speed() -> Iterator[list[str]]:
    """The plain loop plays a tenth of the episodes that the intervals needed, and is scaled up."""
    for task in TASKS:
        result, (simulator, _), rng = (
            on_checkpoints(task, "pooled"),
            checkpoints(task),
            np.random.default_rng(0),
        )
        whole = seconds(partial(on_checkpoints, task, "pooled"), 1)
        call = seconds(lambda: [simulator.step(0, 0, rng) for _ in range(100_000)], 1) / 100_000  # noqa: B023
        plain = 10 * seconds(partial(plain_loop, task, (result.episodes // 10).tolist()), 1)
        own = (whole - call * result.cost) / result.separate_cost
        yield [task, f"{own * 1e6:.2f} µs", f"{whole:.1f} s", f"{plain:.1f} s", f"{plain / whole:.1f}×"]


def slow_step(state: int, action: int, rng: np.random.Generator) -> tuple[int, float, bool]:
    time.sleep(0.001)
    return int(rng.integers(5)), float(rng.random() < 0.3 + action / 10), False


def workers() -> Iterator[list[str]]:
    cluster = import_module("distributed").Client

    policies = {f"π{k}": {state: int(state < k) for state in range(5)} for k in range(5)}

    def timed(executor: Executor | None) -> tuple[float, Any]:
        began = time.perf_counter()
        result = mpe_core.evaluate(
            slow_step, policies, start=0, horizon=5, returns=(0, 5), accuracy=0.05, executor=executor
        )
        return time.perf_counter() - began, result.to_dict()

    alone, expected = timed(None)
    with (
        ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool,
        cluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client,
    ):
        for title, executor in (("process pool", pool), ("local Dask cluster", client.get_executor())):
            list(
                executor.map(slow_step, [0] * 8, [0] * 8, [np.random.default_rng()] * 8)
            )  # Starts the workers.
            spread, found = timed(executor)
            assert found == expected
            yield [title, f"{found['cost']:,}", f"{alone:.1f} s", f"{spread:.1f} s", f"{alone / spread:.2f}×"]


def in_the_lab(specs: tuple[str, ...], seed: int) -> Iterator[list[str]]:
    """Episodes to a half-width of 2% of the range."""
    gains = []
    for spec in specs:
        scenario = mpe_core.load(spec)
        run = partial(mpe_core.compare, scenario, access="episodes", seed=seed, runs=3)
        accuracy = 0.02 * mpe_core.exact(scenario).drawing.return_range
        result = run(accuracy=accuracy, methods=("monte-carlo", "monte-carlo:betting", "replay"))
        *theirs, ours = (runs.cost.mean() for runs in result.methods.values())
        gains.append([cost / ours for cost in theirs])
        yield [f"`{spec.replace(RANDOM, 'random:…')}`", f"{ours:,.0f}", *(f"{g:.2f}×" for g in gains[-1])]
    yield ["geometric mean", "", *(f"**{geometric_mean(g):.2f}×**" for g in zip(*gains, strict=True))]


def lab() -> None:
    header = ("replay", "gain on monte-carlo", "gain on monte-carlo:betting")
    print_table(("the five targets", *header), in_the_lab(("figure-4", *SEEDED), 0))
    others = ("figure-4:K=12,gap=0.2", *(f"{spec},seed=11" for spec in SEEDED))
    print_table(("other seeds", *header), in_the_lab(others, 1))
    print_table(("the gallery", *header), in_the_lab(tuple(EXAMPLES), 1))


def lab_speed() -> Iterator[list[str]]:
    for spec in ("frozen-lake:K=40,H=50", "frozen-lake:K=64,H=50", "frozen-lake:K=64,H=20"):
        run = partial(mpe_core.compare, mpe_core.load(spec), accuracy=0.02, access="episodes")
        apart, ours = (seconds(partial(run, methods=name), 2) for name in ("monte-carlo:betting", "replay"))
        yield [f"`{spec}`", f"{apart:.2f} s", f"{ours:.2f} s", f"{ours / apart:.1f}×"]


PARTS: dict[str, Callable[[], None]] = {
    "savings": lambda: print_table(("task", "method", "monte-carlo", "ours", "gain"), savings()),
    "speed": lambda: print_table(
        ("task", "own time a policy-step", "evaluate", "plain loop", "gain"), speed()
    ),
    "workers": lambda: print_table(("two workers", "calls", "alone", "spread", "gain"), workers()),
    "lab": lab,
    "lab-speed": lambda: print_table(("time", "monte-carlo:betting", "replay", "ratio"), lab_speed()),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
