"""Turns a budget into rounds, so that it is met on average. Stopping when it ran out would bias estimates."""

from math import ceil, floor

import numpy as np

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.lab.numerals import counted, unit_name
from mpe_core.methods.method import Method
from mpe_core.sampling.oracle import Simulator
from mpe_core.truth import Truth

_SEED = (0xB0D6, 0xE7)
# Rounds that cost next to nothing still take time, so a budget buys only so many.
LEAST_PRICE = 0.05
_ROUNDING = 1 + 1e-12


def round_cost(truth: Truth, method: Method, unit: str) -> float:
    """The mean cost of a round, once there are many."""
    assert method.price, "Only a method with a price runs in rounds of a known cost."
    return (
        method.price.episodes(truth)
        if unit == "episodes" and method.price.episodes
        else method.price.steps(truth)
    )


def mean_cost(truth: Truth, method: Method, unit: str, rounds: int) -> float:
    """Where no formula is known, from trial runs on the lab's own seed. They are charged to nobody."""
    if not (method.price and method.price.simulate):
        return rounds * round_cost(truth, method, unit)
    rng = np.random.default_rng(_SEED)
    simulator = Simulator(truth.model, rng)
    repeats = max(min(ceil(4_000 / rounds), 2_000_000 // truth.size, 400 // truth.drawing.horizon, 40), 1)
    for _ in range(repeats):
        method.price.simulate(truth.drawing, simulator, rng, rounds)
    return simulator.meter.steps.total() / repeats


def rounds_for(truth: Truth, method: Method, unit: str, budget: int) -> int:
    cost = max(round_cost(truth, method, unit), LEAST_PRICE)
    rounds = min(floor(budget / cost * _ROUNDING), limits.SAMPLES)
    if method.price and method.price.simulate and _most_excess(truth, rounds) > 0.02 * budget:
        # The cost per round falls as rounds grow, so this comes down on the answer from above.
        for _ in range(6):
            spent = mean_cost(truth, method, unit, max(rounds, 1))
            if spent <= 1.002 * budget or not rounds:
                break
            rounds = max(floor(rounds * budget / spent), int(rounds > 1))
    return rounds


def _most_excess(truth: Truth, rounds: int) -> float:
    """About a bound on how far the tapes' longest readers run past their means.

    It is σ·√(2·ln m) for a tape, where σ² = n·d and m policies are within 2σ of reading it furthest.
    """
    if rounds <= 100:
        return np.inf
    visits = rounds * truth.occupancy[truth.played]
    most = visits.max(axis=1, keepdims=True)
    rivals = np.count_nonzero((visits > 0) & (visits >= most - 2 * np.sqrt(most)), axis=1)
    return float(np.sqrt(2 * most[:, 0] * np.log(rivals)).sum())


def refuse_small_budget(truth: Truth, methods: list[Method], unit: str, budget: int) -> InputError:
    least = {
        m.name: ceil(max(mean_cost(truth, m, unit, 1), round_cost(truth, m, unit), LEAST_PRICE) / _ROUNDING)
        for m in methods
    }
    dearest = max(least, key=least.__getitem__)
    return InputError(
        f"A budget of {counted(budget, unit_name(unit)[:-1])} does not pay for one round of {dearest}. "
        f"The least that would do is {least[dearest]}."
    )
