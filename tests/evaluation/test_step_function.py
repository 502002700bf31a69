"""`evaluate` and `rank` on a step function."""

import multiprocessing
import pickle
import random
import subprocess
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

from mpe_core import InputError, evaluate, load, rank
from mpe_core.evaluation import open_run, sharing
from tests.evaluation.systems import World, coin_walk
from tests.reference.laws import assert_law, assert_same_law
from tests.reference.running import run_rounds
from tests.reference.scenarios import crossroads

METHODS = ["pooled", "coupled", "monte-carlo"]
COINS = {"low": lambda state: 0.2, "high": lambda state: 0.7 if state == 2 else 0.2}
WALK = {"start": 0, "horizon": 3, "returns": (0, 3)}


def on(world, **options):
    return evaluate(world.step, world.policies, start=world.start, **world.setting, **options)


@pytest.mark.parametrize(
    "method", [METHODS[0], *(pytest.param(m, marks=pytest.mark.slow) for m in METHODS[1:])]
)
def test_each_sampler_is_equal_in_law_to_the_lab_s(method):
    world, rounds, ours = World(crossroads()), 3, []
    for seed in range(700):
        options = {"start": world.start, "accuracy": 0.01, "method": method, "seed": seed, **world.setting}
        run = open_run(world.step, world.policies, **options)
        run._sampler.extend(rounds, np.arange(4))
        ours.append([*run._sampler.data.mean, run.problem.cost])
    lab = run_rounds(crossroads(), method, rounds, runs=700)

    def views(table):
        totals = np.rint(np.array(table)[:, :4] * rounds).T
        return *totals, totals[0] - totals[2], totals[1] - totals[2], np.array(table)[:, 4]

    for mine, theirs in zip(views(ours), views(np.column_stack((lab.estimates, lab.cost))), strict=True):
        assert_same_law(mine, theirs)


@pytest.mark.parametrize("memory", [sharing.MOST_BYTES, 3_000, 0])
def test_pooled_episodes_are_independent_where_one_tape_serves_all_steps(memory, monkeypatch):
    """Also once memory is short. An entry that a policy read twice would show in two episodes' joint law."""
    monkeypatch.setattr(sharing, "MOST_BYTES", memory)

    def step(state, action, rng):
        return 0, float(action), rng.random() < 0.5

    pairs = []
    for seed in range(400):
        policies = {"a": {0: 1}, "b": {0: {0: 0.5, 1: 0.5}}}
        rounds = open_run(step, policies, start=0, horizon=3, returns=(0, 3), budget=999, seed=seed)._sampler
        for _ in range(3):
            rounds._play(np.arange(2), returns := list(np.empty((2, 2))))
            pairs.append(tuple(returns[0]))
    length = {1: 0.5, 2: 0.25, 3: 0.25}
    assert_law(pairs, {(a, b): length[a] * length[b] for a in length for b in length})


@pytest.mark.parametrize("method", METHODS)
def test_the_cost_is_the_calls_and_the_accuracy_is_met(method):
    world = World(crossroads())
    result = on(world, accuracy=0.2, method=method)
    assert (result.cost, result.unit, result.stopped) == (world.calls, "steps", "")
    assert result.half_width.max() <= 0.2
    assert (result.separate_cost > 1.5 * result.cost) == (method != "monte-carlo")
    assert result.to_dict() == on(world, accuracy=0.2, method=method).to_dict()
    assert result.to_dict() != on(world, accuracy=0.2, method=method, seed=1).to_dict()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("budget", [1, 2, 17, 3000])
def test_a_budget_is_nearly_used_and_never_exceeded(method, budget):
    world = World(crossroads())
    result = on(world, budget=budget, method=method)
    assert 0.9 * budget - 5 <= world.calls == result.cost <= budget
    assert ((result.low <= result.estimates) & (result.estimates <= result.high)).all()
    assert on(world, budget=budget, accuracy=1e-3, method=method).stopped == "budget"


def test_the_result_says_when_sharing_gained_nothing():
    assert "gained nothing" in repr(on(World(load("strangers")), budget=2000))
    assert "× as many" in repr(on(World(load("lemma-7")), budget=2000))


def test_a_result_pickles_prints_briefly_and_has_a_frame():
    result = pickle.loads(pickle.dumps(on(World(load("lemma-7:K=40")), accuracy=0.04)))
    assert len(repr(result).splitlines()) <= 15
    assert "<table>" in result._repr_html_()
    assert result.best == "π1"
    assert result.to_frame().set_index("policy").loc["π3", "low"] == result.intervals["π3"][0]


def test_names_that_are_decimals_keep_their_zeros():
    prices = "s,a,to,p,r\n2.50,9.90,2.50,1,4\n2.50,1.1,2.50,1,1\n2.50,1.10,2.50,1,2\n"
    table, options = "state,dear,odd\n2.50,9.90,1.10\n", {"horizon": 1, "returns": (0, 4)}
    assert evaluate(prices, table, budget=200, **options).estimates.tolist() == [4, 2]
    log = "episode,state,action,reward\n1,2.50,9.90,4\n2,2.50,1.10,2\n"
    assert evaluate(log, table, layout="columns", **options).episodes.tolist() == [1, 1]


def test_a_function_is_asked_at_every_visit():
    asked, coin = [], random.Random(0)

    def tossing(state):
        asked.append(state)
        return coin.choice([0.0, 1.0])

    result = evaluate(coin_walk, {"tossing": tossing}, budget=3000, **WALK)
    assert len(asked) >= 3 * result.episodes[0] > 2000
    assert result.estimates[0] == pytest.approx(1.5, abs=0.15)


def test_discounts_starts_and_arrays_of_actions():
    def step(state, action, rng):
        return state, state + action, False

    options = {"horizon": 3, "returns": (0, 4), "discount": 0.5, "accuracy": 0.1}
    policies = {"array": np.array([0, 1]), "json": {"0": 1, "1": 1}, "q": np.array([[2.5, 1.5], [7.5, 0.5]])}
    result = evaluate(step, policies, start=lambda rng: int(rng.integers(2)), **options)
    assert result.policies == ["array", "json", "q"]
    assert result.estimates == pytest.approx(1.75 * np.array([1, 1.5, 0.5]), abs=0.15)


@pytest.mark.parametrize("size", [2, 500])
def test_states_may_be_arrays_and_dictionaries_that_the_step_changes_in_place(size):
    def step(state, action, rng):
        state["at"][0] += 1
        return state, float(state["at"][0] == 3 and rng.random() < action), False

    policies = {"one": lambda state: 0.5, "other": lambda state: 0.5}
    result = evaluate(step, policies, start={"at": np.zeros(size)}, horizon=3, returns=(0, 1), accuracy=0.1)
    assert ((result.low < 0.5) & (result.high > 0.5)).all()
    assert result.separate_cost == 2 * result.cost


@pytest.mark.slow
def test_states_that_never_recur_do_not_fill_the_memory(monkeypatch):
    monkeypatch.setattr(sharing, "MOST_BYTES", 2_000_000)

    def step(state, action, rng):
        return rng.random(), 0.0, False

    tracemalloc.start()
    result = evaluate(
        step, {"a": lambda _: 0, "b": lambda _: 0}, start=0, horizon=50, returns=(0, 1), budget=40_000
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_500_000
    assert result.separate_cost > 1.9 * result.cost


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (lambda: (3, 7.0, True), "outside returns=.0, 3.. It ended at state “2” with action “0.7”"),
        (lambda: (3, np.nan, True), "state “2”, action “0.7”: the reward is nan"),
        (lambda: (np.nan, 0, False), "state “2”, action “0.7”.*NaN"),
        (lambda: (3, 0.0), "state “2”, action “0.7”: it must return"),
        (lambda: (object(), 0, False), "state “2”, action “0.7”.*cannot be a state"),
        (lambda: 1 / 0, "state “2”, action “0.7”: ZeroDivisionError"),
    ],
)
def test_a_failure_names_the_place_and_keeps_what_was_paid_for(answer, told):
    calls = []

    def step(state, action, rng):
        calls.append(state)
        return answer() if len(calls) > 900 and action == 0.7 else coin_walk(state, action, rng)

    with pytest.raises(InputError, match=told) as failure:
        evaluate(step, COINS, accuracy=0.01, **WALK)
    result = failure.value.result
    assert result.cost == len(calls)
    assert result.half_width.max() < 0.3
    assert ("no guarantee" in repr(result)) == ("outside" in told)


@pytest.mark.parametrize(
    ("policy", "told"),
    [
        ({0: 0.5}, "state “1”: it gives no action"),
        (lambda state: [1][state], "state “1”: IndexError"),
        (lambda state: {0: 0.5, 1: 0.6}, "state “0”.*sum to 1"),
        (lambda state: {0: np.nan, 1: 1}, "state “0”.*sum to 1"),
        (lambda state: np.nan, "state “0”.*neither an action"),
        (lambda state: np.array([0.5, 0.5]), "state “0”.*neither an action"),
    ],
)
def test_a_policy_s_mistake_names_it_and_the_state(policy, told):
    with pytest.raises(InputError, match=f"Policy “mine” at {told}"):
        evaluate(coin_walk, {"mine": policy}, budget=100, **WALK)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"returns": (1, 0)}, "low below high"),
        ({"returns": (0, np.inf)}, "finite"),
        ({"horizon": 0}, "horizon"),
        ({"budget": None}, "accuracy or a budget"),
        ({"start": None}, "needs a start"),
        ({"method": "replay"}, "pooled, coupled, monte-carlo"),
        ({"discount": 1.5}, "discount"),
        ({"policies": {}}, "name"),
        ({"policies": coin_walk}, "name"),
        ({"policies": []}, "no policies"),
        (
            {"policies": {"low": COINS["low"], "file": "state,low,high\n0,a,b\n"}},
            "also has a policy named “low”",
        ),
        ({"source": 7}, "must be a step function"),
    ],
)
def test_bad_requests_are_refused(change, told):
    with pytest.raises(InputError, match=told):
        evaluate(**{"source": coin_walk, "policies": COINS, "budget": 10, **WALK, **change})


@pytest.mark.parametrize("call", [evaluate, rank])
def test_ctrl_c_returns_what_is_known_so_far(call):
    calls, shares = [], []

    def step(*arguments):
        calls.append(arguments)
        if len(calls) == 700:
            raise KeyboardInterrupt
        return coin_walk(*arguments)

    twins = COINS | {"high": lambda state: 0.21}
    result = call(step, twins, accuracy=0.001, progress=lambda share, _: shares.append(share), **WALK)
    assert (result.stopped, result.cost) == ("interrupt", 700)
    assert 75 < result.to_frame()["episodes" if call is evaluate else "rounds"].min() < 120
    assert shares == sorted(shares) != []


def test_an_executor_changes_nothing():
    alone = [call(coin_walk, COINS, accuracy=0.2, **WALK).to_dict() for call in (evaluate, rank)]
    with (
        ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool,
        ThreadPoolExecutor(3) as threads,
    ):
        for executor in (pool, threads):
            spread = [
                call(coin_walk, COINS, accuracy=0.2, executor=executor, **WALK) for call in (evaluate, rank)
            ]
            assert [result.to_dict() for result in spread] == alone
        with pytest.raises(InputError, match="top level of a module"):
            evaluate(lambda *arguments: coin_walk(*arguments), COINS, budget=10, executor=pool, **WALK)


def test_ranking_pairs_its_rounds():
    world = World(load("near-twins"))
    paired, apart = (
        rank(world.step, world.policies, start=world.start, accuracy=0.02, method=method, **world.setting)
        for method in (None, "monte-carlo")
    )
    assert paired.request.methods == ("coupled",)
    assert apart.cost > 5 * paired.cost
    assert paired.cost + apart.cost == world.calls


def test_a_step_function_needs_neither_pandas_nor_gymnasium():
    script = (
        "import sys; sys.modules.update(pandas=None, gymnasium=None, scipy=None); import mpe_core\n"
        "step = lambda state, action, rng: (0, action, True)\n"
        "print(mpe_core.evaluate(step, {'a': [1]}, start=0, horizon=1, returns=(0, 2), budget=9).cost)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "9\n"
