import numpy as np
import pytest

from mpe_core import InputError, exact, limits
from mpe_core.importers import Remark, from_arrays, from_table, read_model, read_policies
from mpe_core.importers.matrices import read_arrays
from mpe_core.importers.returns import return_range
from mpe_core.importers.size import HorizonTooLong
from mpe_core.importers.unroll import BASELINES, Unrolling


def random_arrays(rng, states, actions):
    P = rng.random((actions, states, states)) * (rng.random((actions, states, states)) < 0.3)
    P[:, :, rng.integers(states)] += 0.1
    return P / P.sum(axis=2, keepdims=True), rng.normal(size=P.shape)


@pytest.mark.parametrize("seed", range(20))
def test_values_and_sizes_of_random_mdps(seed, values):
    rng = np.random.default_rng(seed)
    states, actions, horizon = rng.integers(1, 7, 3)
    P, R = random_arrays(rng, states, actions)
    start, plan, discount = rng.dirichlet(np.ones(states)), rng.integers(actions, size=states), rng.random()
    best = even = own = np.zeros(states)
    for _ in range(horizon):
        best, even, own = ((P * (R + discount * v)).sum(axis=2) for v in (best, even, own))
        best, even, own = best.max(axis=0), even.mean(axis=0), own[plan, np.arange(states)]

    mdp = read_arrays(P, R)
    policies = read_policies({"own": plan}, mdp.space, horizon=horizon)
    unrolling = Unrolling(mdp, policies, horizon=horizon, start=start, discount=discount, add=BASELINES)
    scenario = unrolling.build()
    assert values(scenario) == pytest.approx(
        {"own": start @ own, "optimal": start @ best, "uniform": start @ even}
    )
    arrows = [len(outcomes) for _, _, offered in scenario.states() for outcomes in offered.values()]
    drawing = exact(scenario).drawing
    assert return_range(mdp, start, horizon, discount) == pytest.approx((drawing.low[-1], drawing.high[-1]))
    size = unrolling.size
    assert size.layers == len(scenario.layers) == horizon + (states > 1)
    assert (size.states, size.pairs, size.outcomes) == (len(scenario.layer_of), len(arrows), sum(arrows))


def test_only_reachable_states_are_kept(garden):
    assert [list(layer) for layer in from_table(garden, horizon=2).layers] == [["dry@1"], ["dry@2", "lush@2"]]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("lush", 4),
        ("uniform", 2.25),
        ("dry=20%, lush=4/5", 3.3),
        ("dry=0,2; lush=0,8", 3.3),
        ({"lush": 1}, 4),
    ],
)
def test_starts(start, expected, garden, values):
    assert values(from_table(garden, horizon=1, start=start))["optimal"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "lsuh"}, "no state “lsuh” to start from. Did you mean “lush”"),
        ({"start": "dry=0.5"}, "sum to 0.5"),
        ({"start": "dry=2,lush=-1"}, "between 0 and 1"),
        ({"horizon": 0}, "horizon must be a whole number"),
        ({"horizon": 2.5}, "horizon must be a whole number"),
        ({"horizon": 10**30}, "largest horizon that fits is 500"),
        ({"horizon": 500, "start": "uniform"}, "largest horizon that fits is 499"),
        ({"discount": float("nan")}, "discount must be a number from 0 to 1"),
        ({"variations": 5000}, "policies"),
    ],
)
def test_bad_options(options, message, garden):
    with pytest.raises(InputError, match=message):
        from_table(garden, **{"horizon": 2} | options)


@pytest.mark.parametrize(("discount", "variations"), [(1, 0), (0.9, 0), (1, 200)])
def test_the_largest_horizon_fits_in_a_file(discount, variations, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2_000_000)
    P, R = random_arrays(np.random.default_rng(0), 30, 3)
    options = {"discount": discount, "variations": variations}
    with pytest.raises(HorizonTooLong) as refusal:
        from_arrays(P, R, horizon=500, **options)
    largest = refusal.value.largest
    assert 1_400_000 < len(from_arrays(P, R, horizon=largest, **options).to_json().encode()) <= 2_000_000
    with pytest.raises(HorizonTooLong):
        from_arrays(P, R, horizon=largest + 1, **options)


def test_variations_are_seeded_and_differ_at_the_given_share(garden):
    scenario = from_table(garden, horizon=10, variations=3, share=0.2, seed=1)
    best = scenario.policies["optimal"]
    for number in (1, 2, 3):
        assert sum(scenario.policies[f"variation {number}"][state] != best[state] for state in best) == 2
    assert scenario == from_table(garden, horizon=10, variations=3, share=0.2, seed=1)
    assert scenario != from_table(garden, horizon=10, variations=3, share=0.2, seed=2)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("state,lazy,keen\ndry,idle,water\nlush,,idle\n", {"lazy": 1, "keen": 1.75}),
        ("Plans\n\nlazy;STATE;note\nidle;dry;cheap\n", {"lazy": 1}),
        (",lazy\ndry,idle\n", {"lazy": 1}),
        ("state,once\ndry@1,water\ndry,idle\n", {"once": 2.125}),
        ('state;torn\ndry;{"idle": "1/2", "water": 0.5}\n', {"torn": 1.09375}),
        ("state,optimal\ndry,idle\n", {"optimal": 1}),
    ],
)
def test_policy_tables(table, expected, garden, values):
    found = values(from_table(garden, horizon=2, policies=table))
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("state,p\ndyr,idle\n", r"“p” at state “dyr” \(line 2\): there is no such state. Did you mean “dry”"),
        ("state,p\ndry,idle\nlush,water\n", r"line 3\): there is no action “water”. The state offers “idle”"),
        ("state,p\ndry,idle\ndry,water\n", "listed twice, first on line 2"),
        ("state,p,p\ndry,idle,idle\n", "repeats the name “p”"),
        ("state,p\nlush,idle\n", "“p” can reach state “dry@1” and chooses no action"),
        ('state;p\ndry;{"idle": 0.5}\n', "sum to 0.5"),
        ("idle\n", "has 1 row, and the model has 2 states"),
    ],
)
def test_bad_policy_tables(table, message, garden):
    with pytest.raises(InputError, match=message):
        from_table(garden, horizon=2, policies=table)


def test_nothing_is_added_to_the_users_policies_unless_asked_for(garden):
    def names(**options):
        return list(from_table(garden, horizon=2, **options).policies)

    own = {"optimal": {"dry": "idle"}}
    assert names() == names(policies={}) == ["optimal", "uniform"]
    assert names(policies=own) == ["optimal"]
    assert names(policies=own, variations=1) == ["optimal", "variation 1"]
    assert names(policies=own, add=["uniform", "optimal"]) == ["optimal (yours)", "optimal", "uniform"]
    with pytest.raises(InputError, match="Did you mean “uniform”"):
        names(add=["unifrom"])


FUNNEL = "s,a,to,p,r,done\nvisit,ask,cart,0.5,0,\nvisit,ask,lost,0.5,0,\ncart,ask,paid,1,8,true\n"


@pytest.mark.parametrize(
    ("horizon", "layers"),
    [(1, [["visit@1"], ["lost@2"]]), *((h, [["visit@1"], ["cart@2", "lost@2"], ["paid@3"]]) for h in (2, 9))],
)
def test_terminal_states_keep_their_names(horizon, layers, values):
    mdp = read_model(FUNNEL)
    unrolling = Unrolling(mdp, read_policies(None, mdp.space, horizon=horizon), horizon=horizon)
    scenario = unrolling.build()
    assert [list(layer) for layer in scenario.layers] == layers
    assert (unrolling.size.layers, unrolling.size.states) == (len(layers), sum(map(len, layers)))
    assert values(scenario)["optimal"] == (4 if horizon > 1 else 0)


def test_a_horizon_that_leaves_every_value_at_zero_gets_a_hint():
    corridor = (
        "s,a,to,p,r\n0,jump,0,1,0\n0,run,3,1,0\n0,walk,1,1,0\n1,walk,2,1,0\n2,walk,3,1,0\n3,walk,3,1,1\n"
    )
    for horizon, policies, advice in [
        (1, None, "needs a horizon of 2"),
        (3, {"slow": {0: "walk"}}, "needs a horizon of 4"),
        (2, {"late": {0: "run", "0@1": "jump"}}, "needs a horizon of 3"),
        (3, {"stuck": {0: "jump"}}, "A longer horizon does not help"),
    ]:
        with pytest.warns(Remark, match=f"every value is 0.*{advice}"):
            assert not exact(from_table(corridor, horizon=horizon, policies=policies)).values.any()
    assert "every value" not in from_table(corridor, horizon=4, policies={"slow": {0: "walk"}}).description


def test_a_model_too_large_to_unroll_is_sent_on_to_evaluate(garden, tmp_path):
    (tmp_path / "garden.csv").write_text(garden)
    with pytest.raises(HorizonTooLong) as refusal:
        from_table(tmp_path / "garden.csv", horizon=1000, start="lush")
    assert str(refusal.value).endswith(
        "garden.csv --policies POLICIES --start lush --horizon 1000 --returns=-995,4000 --budget 1000000"
    )


def test_return_ranges_hold_at_horizons_too_long_to_work_through(garden):
    low, high = return_range(read_model(garden), np.array([0.0, 1.0]), 10**9, 1)
    assert low <= 5 - 10**9 and high == 4 * 10**9


def test_remarks_are_warnings_at_the_callers_line():
    with pytest.warns(Remark, match="end the episode: “lost”") as caught:
        from_table(FUNNEL, horizon=2)
    assert caught[0].filename == __file__
