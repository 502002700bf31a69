"""`evaluate` on environments and on logs."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from mpe_core import InputError, evaluate, load, rank
from mpe_core.evaluation import open_run, overlap, paths
from tests.evaluation.systems import Environment, World, as_csv, coin_walk, logged
from tests.reference.enumeration import return_law
from tests.reference.laws import assert_law
from tests.reference.scenarios import crossroads

COLUMNS = ["episode", "state", "action", "reward", "done"]
THRESHOLDS = {f"stick at {n}": lambda hand, n=n: int(hand[0] < n) for n in range(12, 22)}


def uniform_log(world, episodes=300, **options):
    return logged(
        world.environment(), lambda s, _, rng: rng.choice([*world.states[s]]), episodes, 0, **options
    )


@pytest.mark.parametrize("markov", [False, True])
def test_paths_are_independent_episodes_of_their_policy(markov):
    """As in the lab's replay, which is held to the same law. Paths that swapped outcomes would fail this."""
    scenario = crossroads()
    world = World(scenario)
    run = open_run(world.environment(), world.policies, budget=20_000, markov=markov, **world.setting)
    assert run.evaluate().separate_cost > 1.3 * 20_000
    for returns, policy in zip(run._sampler.data.returns, scenario.policies.values(), strict=True):
        law = return_law(scenario, policy)
        pairs = np.array(returns)[:4000].reshape(-1, 2).tolist()
        assert_law(map(tuple, pairs), {(a, b): law[a] * law[b] for a in law for b in law})


@pytest.mark.parametrize("method", ["replay", "monte-carlo"])
def test_the_cost_is_the_episodes_begun(method):
    world = World(crossroads())
    for options in ({"budget": 1}, {"budget": 333}, {"accuracy": 0.25}):
        result = evaluate(
            env := world.environment(), world.policies, method=method, **options, **world.setting
        )
        assert (
            (result.unit, result.cost)
            == ("episodes", env.resets)
            == ("episodes", options.get("budget", env.resets))
        )
    assert result.half_width.max() <= 0.25
    assert (
        result.to_dict() == evaluate(env, world.policies, method=method, **options, **world.setting).to_dict()
    )


def test_the_result_says_what_the_promise_would_have_saved():
    """Each policy differs from the others at one step, so their histories part and their states do not."""
    env = Environment(
        lambda state, action, rng: (state + 1, float(state == 5 and rng.random() < 0.5), False), 0
    )
    policies = {k: lambda state, k=k: int(state == k) for k in range(6)}
    plain, promised = (
        evaluate(env, policies, horizon=6, returns=(0, 1), accuracy=0.08, markov=markov)
        for markov in (False, True)
    )
    assert "gained nothing" in repr(plain)
    assert "markov=True could cut" in repr(plain)
    assert promised.cost < plain.cost / 2
    assert plain.markov_cost == pytest.approx(promised.cost, rel=0.5)


def test_where_states_never_recur_replay_is_monte_carlo_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(paths, "MOST_PLACES", 500)
    monkeypatch.setattr(overlap, "MOST_COUNTS", 20_000)
    env = Environment(
        lambda x, action, rng: (rng.random(), float(x < 0.5) / 8, False), lambda rng: rng.random()
    )
    policies = {
        "left": lambda x: int(x < 0.5),
        "right": lambda x: int(x > 0.4),
        "twin": lambda x: int(x < 0.5),
    }
    options = {"horizon": 8, "returns": (0, 1), "accuracy": 0.03, "markov": True}
    apart = evaluate(env, policies, method="monte-carlo", **options)
    tracemalloc.start()
    shared = evaluate(env, policies, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert shared.half_width.max() <= 0.03
    assert shared.cost < 1.15 * apart.cost
    assert peak < 1_500_000


@pytest.mark.parametrize(
    ("error", "told"),
    [(OSError("unplugged"), "state “1”, action “0.5”: OSError: unplugged"), (KeyboardInterrupt, "")],
)
def test_a_failure_or_ctrl_c_keeps_the_episodes_so_far(error, told):
    def step(state, action, rng):
        if env.resets == 200 and state == 1:
            raise error
        return coin_walk(state, action, rng)

    env = Environment(step, 0)
    try:
        result = evaluate(env, {"half": lambda _: 0.5}, horizon=2, returns=(0, 2), accuracy=0.001)
    except InputError as failure:
        assert told in str(failure)
        result = failure.result
    assert (result.cost, result.episodes[0], result.stopped) == (200, 199, "error" if told else "interrupt")


def test_gymnasium_with_wrappers_truncation_and_arrays():
    gymnasium = pytest.importorskip("gymnasium")
    cliff = gymnasium.wrappers.TransformReward(
        gymnasium.make("CliffWalking-v1", max_episode_steps=3), lambda r: 2 * r
    )
    options = {"horizon": 9, "returns": (-600, 0), "budget": 40}
    q_table = np.tile([1.5, 0.25, 0, 0], (48, 1))
    assert evaluate(cliff, {"up": q_table, "right": [1] * 48}, **options).estimates.tolist() == [-6, -600]
    with pytest.raises(InputError, match="“lost” at state “36”: the environment has no action 4"):
        evaluate(cliff, {"lost": lambda _: 4}, **options)
    with pytest.raises(InputError, match=r"“right” has the return -600, outside"):
        evaluate(cliff, {"right": lambda _: 1}, **options | {"returns": (-500, 0)})
    pole = evaluate(
        "gymnasium:CartPole-v1", {"lean": lambda x: int(x[2] > 0)}, horizon=10, returns=(0, 10), budget=5
    )
    assert pole.estimates.tolist() == [10]


@pytest.mark.slow
def test_blackjack_needs_far_fewer_episodes_with_the_promise():
    pytest.importorskip("gymnasium")
    options = {"horizon": 20, "returns": (-1, 1), "accuracy": 0.04, "markov": True}
    shared, apart = (
        evaluate("gymnasium:Blackjack-v1", THRESHOLDS, method=m, **options) for m in (None, "monte-carlo")
    )
    assert apart.cost >= 1.8 * shared.cost
    assert ((shared.low < apart.high) & (apart.low < shared.high)).all()


@pytest.mark.slow
@pytest.mark.parametrize("task", ["slippery CliffWalking", "rainy Taxi"])
def test_pooling_twenty_checkpoints_takes_a_fifth_of_the_calls(task):
    pytest.importorskip("gymnasium")
    from benchmarks.evaluating import on_checkpoints

    assert on_checkpoints(task, "monte-carlo").cost >= 5 * on_checkpoints(task, "pooled").cost


def test_ranking_an_environment_drops_the_losers():
    world = World(load("lemma-7:K=4,gap=0.3"))
    ranking = rank(env := world.environment(), world.policies, accuracy=0.05, markov=True, **world.setting)
    assert (ranking.best, ranking.cost, ranking.to_dict()["unit"]) == ("π1", env.resets, "episodes")
    assert ranking.cost < 1500
    short = rank(env, world.policies, accuracy=0.05, budget=20, **world.setting)
    assert (short.stopped, short.cost) == ("budget", 20)
    assert "leads so far" in repr(short)


def test_a_log_reads_alike_from_a_frame_and_from_files_as_people_save_them(tmp_path):
    world = World(crossroads())
    rows = [(e, s, a, r / 2, done) for e, s, a, r, done in uniform_log(world)]
    frame = pd.DataFrame(rows, columns=COLUMNS)
    expected = evaluate(frame, world.policies, **world.setting).to_dict()
    assert (expected["unit"], expected["cost"]) == ("episodes", 300)
    frame.to_csv(tmp_path / "pandas.csv")
    renamed = frame.rename(columns={"state": "Observation", "episode": "Episode ID", "done": "terminated"})
    renamed.to_csv(tmp_path / "excel.csv", sep=";", decimal=",", index=False, encoding="utf-16")
    for source in (
        tmp_path / "pandas.csv",
        str(tmp_path / "excel.csv"),
        frame.drop(columns="done"),
        frame.set_index("episode"),
    ):
        assert evaluate(source, world.policies, **world.setting).to_dict() == expected


def test_a_csv_s_numbers_and_tuples_reach_the_policies_as_such():
    log = 'episode,state,action,reward\n1,"(14, 10, False)",1.0,0\n2,"[9,2,0]",0,1\n1,"(20,10,0)",0,-1\n'
    table = np.zeros((32, 11, 2), dtype=int)
    table[14] = 1
    policies = {
        "function": lambda hand: int(hand[0] == 14),
        "array": table,
        "names": {"(14,10,0)": "1", (9, 2, 0): 0, (20, 10, 0): 0},
    }
    result = evaluate(log, policies, horizon=5, returns=(-1, 1))
    assert (result.episodes.tolist(), result.estimates.tolist()) == ([2, 2, 2], [0, 0, 0])


def test_a_policy_that_the_log_covers_poorly_gets_a_wide_interval_and_the_place():
    world = World(crossroads(stochastic=False))
    rows = logged(world.environment(), lambda s, _, rng: rng.choice("ab") if s == "s" else "a", 2000, 0)
    result = evaluate(as_csv(rows), world.policies, **world.setting)
    assert world.covers(result)
    assert result.half_width[0] < 0.15 < 1 < result.half_width[2]
    assert ("v", "b") in [shortage[:2] for shortage in result.ran_out["third"]]
    assert "For “third” the data ran out at state “v”, action “b”" in repr(result)


def test_the_last_row_of_a_cut_off_episode_counts_as_unknown():
    """Half of the episodes end at once with 1, and the others are cut off. Dropping those would claim 1."""
    rows = [(episode, "s", "a", episode % 2, episode % 2 == 1) for episode in range(400)]
    options = {"policies": {"only": lambda _: "a"}, "returns": (0, 1)}
    low, high = evaluate(as_csv(rows), horizon=2, **options).intervals["only"]
    assert (0.4 < low < 0.5, high) == (True, 1)
    assert evaluate(as_csv(rows), horizon=1, **options).high[0] < 0.6


def test_a_log_says_what_the_promise_would_have_given():
    env = Environment(
        lambda state, action, rng: (state + 1, float(state == 5 and rng.random() < 0.5), state == 5), 0
    )
    log = as_csv(logged(env, lambda _, __, rng: rng.randrange(2), 1000, 0))
    plain, promised = (
        evaluate(log, {"zeros": [0] * 6}, horizon=6, returns=(0, 1), markov=m) for m in (False, True)
    )
    assert plain.markov_half_width == promised.half_width < plain.half_width / 3
    assert "markov=True would narrow" in repr(plain)


@pytest.mark.parametrize(
    ("log", "told"),
    [
        ("episode,state,reward\n1,s,0\n", "no column “action”"),
        ("episode,state,action,reward\n", "no rows"),
        ("episode,state,action,reward\n1,s,a,0\n1,,a,0\n", "Line 3 of the log: the state is missing"),
        ("episode,state,action,reward\n1,s,a,nan\n", "Line 2 of the log: the reward is missing"),
        ("episode,state,action,reward\n1,s,a,1o\n", "Line 2 of the log: “1o” is not a number"),
        ("episode,state,action,reward,done\n1,s,a,0,maybe\n", "Line 2.*neither true nor false"),
        ("episode,state,action,reward,done\n1,s,a,0,1\n1,s,a,0,1\n", "Line 3.*goes on after its end"),
        ("episode,step,state,action,reward\n1,0,s,a,0\n1,2,s,a,0\n", "Line 3.*follows step 0"),
        ("episode,state,action,reward\n7,s,b,5\n", "Episode “7” of the log has the return 5"),
        (
            pd.DataFrame([(1, "s", "a", np.nan, True)], columns=COLUMNS),
            "Row 0 of the log: the reward is missing",
        ),
    ],
    ids=lambda case: case[:20] if isinstance(case, str) else "frame",
)
def test_a_bad_log_is_refused_with_the_place(log, told):
    with pytest.raises(InputError, match=told):
        evaluate(log, {"only": lambda _: "a"}, horizon=3, returns=(0, 1))


def test_a_log_takes_no_accuracy():
    with pytest.raises(InputError, match="read whole"):
        evaluate("episode,state,action,reward\n1,s,a,0\n", {"a": {}}, horizon=1, returns=(0, 1), accuracy=0.1)
