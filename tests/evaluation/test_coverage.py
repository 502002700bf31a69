"""On every source the intervals hold at once, in hundreds of runs at a δ so large that a leak would show."""

import random

import numpy as np
import pytest

from mpe_core import evaluate, rank
from tests.evaluation.systems import World, as_csv, logged
from tests.reference.laws import assert_rate_at_least
from tests.reference.scenarios import arrow, coins, crossroads, last_coin, rare_prize, scenario_of

DELTA, RUNS = 0.3, 200
SAMPLERS = ["pooled", "coupled", "monte-carlo", "replay", "replay with markov", "episodes"]


def sampled(call, world, sampler, **options):
    options |= {"delta": DELTA, **world.setting}
    if sampler in ("pooled", "coupled", "monte-carlo"):
        return call(world.step, world.policies, start=world.start, method=sampler, **options)
    method = "monte-carlo" if sampler == "episodes" else "replay"
    return call(world.environment(), world.policies, method=method, markov="markov" in sampler, **options)


def assert_covers(world, results):
    assert_rate_at_least([world.covers(result) for result in results], 1 - DELTA)


def tossing_its_own_coins(world):
    """The same policies as functions, which pick their actions unseen."""
    rng = random.Random(0)

    def function(table):
        return lambda s: (
            table[s] if isinstance(table[s], str) else rng.choices([*table[s]], table[s].values())[0]
        )

    world.policies = {name: function(table) for name, table in world.policies.items()}
    return world


CASES = {
    "own coins": (lambda: tossing_its_own_coins(World(crossroads())), {"budget": 250}),
    "negative rewards": (lambda: World(coins([0.5, 0.99], win=-1, loss=-5)), {"accuracy": 0.6}),
    "rare reward": (lambda: World(rare_prize(0.01)), {"budget": 200}),
}


@pytest.mark.slow
@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("case", CASES)
def test_a_step_function_and_an_environment(case, sampler):
    world, options = CASES[case][0](), CASES[case][1]
    assert_covers(world, [sampled(evaluate, world, sampler, seed=seed, **options) for seed in range(RUNS)])


@pytest.mark.parametrize("sampler", ["pooled", "replay with markov"])
def test_half_the_width_would_not_cover(sampler):
    world = World(coins([0.5] * 8))
    results = [sampled(evaluate, world, sampler, seed=seed, budget=240) for seed in range(80)]
    assert_covers(world, results)
    with pytest.raises(AssertionError, match="against a rate"):
        assert_rate_at_least(
            [(abs(r.estimates - 0.5) <= r.half_width / 2.5).all() for r in results], 1 - DELTA
        )


@pytest.mark.slow
def test_hidden_state_is_safe_by_default_and_not_under_a_false_promise():
    """The first action decides what the last one pays, and the observation between them does not show it."""
    layers = [
        {"start": {"a": [arrow("good")], "b": [arrow("bad")]}},
        {
            "good": {"x": last_coin(0.9), "y": last_coin(0.9)},
            "bad": {"x": last_coin(0.1), "y": last_coin(0.1)},
        },
    ]
    routes = ("ax", "ay", "bx", "by")
    world = World(scenario_of(layers, {r: {"start": r[0], "good": r[1], "bad": r[1]} for r in routes}))
    policies = {route: {"start": route[0], "fog": route[1]} for route in routes}
    env = world.environment(lambda state: state if state == "start" else "fog")

    def results(source, runs, **options):
        options |= {"delta": DELTA, **world.setting}
        return [evaluate(source(seed), policies, seed=seed, **options) for seed in range(runs)]

    def log(seed):
        return as_csv(
            logged(env, lambda state, _, rng: rng.choice("ab" if state == "start" else "xy"), 120, seed)
        )

    assert_covers(world, results(lambda _: env, RUNS, budget=120))
    assert_covers(world, results(log, RUNS))
    with pytest.raises(AssertionError, match="against a rate"):
        assert_covers(world, results(log, 40, markov=True))


def greedy_logger(world):
    """Repeats the first action while it pays, and later in an episode follows the last reward of all."""

    def choose(state, rows, rng):
        actions = list(world.states[state])
        return actions[0] if rows and rows[-1][3] > 0 and rng.random() < 0.9 else rng.choice(actions)

    return choose


LOGS = {
    "adaptive": lambda world: {"choose": greedy_logger(world)},
    "cut off": lambda world: {
        "choose": greedy_logger(world),
        "cut": lambda row: row[0] % 3 == 0 and row[3] > 0,
    },
    "never b at v": lambda world: {
        "choose": lambda s, _, rng: "a" if s == "v" else rng.choice([*world.states[s]])
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("markov", [False, True])
@pytest.mark.parametrize("kind", LOGS)
def test_logs(kind, markov):
    world, results = World(crossroads()), []
    for seed in range(RUNS):
        rows = logged(world.environment(), episodes=80, seed=seed, **LOGS[kind](world))
        results.append(
            evaluate(as_csv(rows), world.policies, markov=markov, delta=DELTA, seed=seed, **world.setting)
        )
    assert_covers(world, results)
    assert np.mean([result.half_width.min() for result in results]) < 1.2  # The range alone gives 2.


@pytest.mark.slow
@pytest.mark.parametrize("sampler", ["coupled", "monte-carlo", "replay", "replay with markov", "episodes"])
def test_ranking_names_a_good_policy_and_bounds_its_leads(sampler):
    world = World(coins([0.19, 0.5, 0.19, 0.45]))
    values, held = world.truth.values, []
    for seed in range(RUNS // 2):
        run = sampled(rank, world, sampler, accuracy=0.3, seed=seed).runs[0]
        lead, (low, high) = values[run.best] - values, run.lead.T
        assert low.min() >= -0.3
        held.append(((low <= lead) & (lead <= high)).all())
    assert_rate_at_least(held, 1 - DELTA)
