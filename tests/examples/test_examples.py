import gymnasium
import numpy as np
import pytest

from mpe_core import InputError, exact, load
from mpe_core.examples import EXAMPLES
from mpe_core.scenario.grid import DIRECTIONS
from mpe_core.scenario.reader import parse


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_is_finished_and_can_be_saved_and_built_again(example):
    for scenario in (example.build(), example.build(**{p.name: p.least for p in example.parameters})):
        assert np.isfinite(exact(scenario).values).all()
        assert parse(scenario.to_json()) == scenario == load(scenario.example)


def test_names_are_read_as_typed():
    assert load(" Lemma-7 : k = 4 , GAP = 1/4 ,") == load("lemma-7:K=4,gap=0.25") != load("lemma-7:K=4")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("lemma7", "Did you mean “lemma-7”"),
        ("xyz", "The examples are"),
        ("lemma-7:S=3", "no parameter “S”. It takes K, gap"),
        ("recommender:K=3", "It takes none"),
        ("lemma-7:16", "name=value"),
        ("lemma-7:K=4,k=8", "twice"),
        ("lemma-7:K=many", "“many” is not a number"),
        ("lemma-7:K=2.5", "whole number"),
        ("lemma-7:K=1025", "from 2 to 1,024, not 1025"),
        ("lemma-7:K=1000000000", "from 2 to 1,024"),
        ("lemma-7:gap=0.6", "from -0.5 to 0.5"),
        ("lemma-8:K=48", "power of two, such as 32"),
    ],
)
def test_a_wrong_name_or_parameter_is_explained(name, message):
    with pytest.raises(InputError, match=message):
        load(name)


@pytest.mark.parametrize(
    ("spec", "environment", "order"),
    [
        ("frozen-lake:K=6,H=12", "FrozenLake-v1", DIRECTIONS),
        ("frozen-lake-8x8:K=3,H=24", "FrozenLake8x8-v1", DIRECTIONS),
        ("cliff:slip=0", "CliffWalking-v1", DIRECTIONS[::-1]),
        ("cliff:slip=2/3", "CliffWalkingSlippery-v1", DIRECTIONS[::-1]),
    ],
)
def test_the_grids_have_the_values_of_gymnasium_s(spec, environment, order):
    scenario, env = load(spec), gymnasium.make(environment).unwrapped
    for policy, ours in zip(scenario.policies.values(), exact(scenario).values, strict=True):
        values = [0] * len(env.P)
        for step in range(len(scenario.layers), 0, -1):
            moves = [env.P[cell][order.index(policy.get(f"{cell}@{step}", "left"))] for cell in sorted(env.P)]
            values = [sum(p * (r + (not done) * values[to]) for p, to, r, done in move) for move in moves]
        assert ours == pytest.approx(env.initial_state_distrib @ values) and ours != 0


def test_the_daring_path_is_best_on_firm_ground_and_worst_when_it_slips():
    assert exact("cliff:slip=0").values.tolist() == [-17, -17, -15, -15, -13]
    assert exact("cliff").values.argmin() == list(load("cliff").policies).index("daring")


@pytest.mark.parametrize("name", ["frozen-lake", "frozen-lake:K=64,seed=3", "frozen-lake:K=32,H=7"])
def test_frozen_lake_s_policies_all_differ_and_can_reach_the_goal(name):
    truth = exact(load(name))
    assert np.unique(truth.occupancy, axis=1).shape == truth.occupancy.shape
    assert (truth.values > 0).all()


def test_the_stories_make_their_points():
    strangers, twins, shop = (exact(load(name)) for name in ("strangers:K=5", "near-twins", "recommender"))
    assert strangers.disagreement.total == strangers.independent_cost == 10
    assert np.ptp(twins.values) == pytest.approx(0.04 * 0.5)
    assert shop.disagreement.total < shop.independent_cost / 3
    assert exact(load("lottery:chance=0.01")).values == pytest.approx([-0.5, -0.25, 0])


def test_a_random_mdp_has_the_asked_shape():
    drawing = exact(load("random:K=5,H=3,width=4,actions=3,branching=2,redraw=0")).drawing
    assert np.diff(drawing.first_state).tolist() == [1, 4, 4]
    assert drawing.degree.tolist() == [2] * 15 + [1] * 12
    assert drawing.twin.tolist() == [0] * 5
    assert load("random:seed=1").layers != load("random:seed=2").layers
