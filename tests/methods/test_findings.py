"""The results that the lessons and the docs rest on."""

from math import ceil, log

import numpy as np
import pytest

from mpe_core import InputError, compare, exact, load
from mpe_core.lab.comparison import new_task
from mpe_core.lab.request import Request
from mpe_core.methods.reach import held_out_steps, reach, reach_as_printed
from mpe_core.sampling import paths
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.preprocessing import held_out_episodes
from tests.reference.running import run
from tests.reference.scenarios import coins, crossroads


def test_lemma_7_coupling_has_a_third_of_the_error_on_the_odd_one_out():
    names = ["coupled", "pooled", "mixture", "round-robin", "monte-carlo"]
    methods = compare(load("lemma-7:K=16"), budget=122_880, methods=names, runs=400).methods
    errors = [1000 * methods[name].error[0] for name in names]
    assert errors == pytest.approx([3.3, 3.2, 9.7, 9.7, 9.7], rel=0.15)


def test_lemma_8_round_robin_has_a_third_of_the_squared_error():
    methods = compare(
        load("lemma-8:K=64"), budget=100_000, methods=["coupled", "round-robin"], runs=300
    ).methods
    coupled, round_robin = (np.mean(runs.error**2) for runs in methods.values())
    assert coupled / round_robin == pytest.approx(3.4, rel=0.3)


def test_figure_1_bonuses_make_a_wide_interval_of_a_good_estimate():
    options = {"budget": 1024, "access": "episodes", "runs": 20}
    assert run(load("figure-1:S=64"), "mixture:bonus", **options).widest > 0.48
    assert run(load("figure-1:S=64"), "monte-carlo", **options).widest == pytest.approx(0.04245, abs=1e-5)


def test_a_planned_run_takes_the_least_number_of_rounds_that_hoeffding_allows():
    rounds = ceil(2**2 * log(2 * 3 / 0.1) / (2 * 0.05**2))
    assert run(coins([0.2, 0.5, 0.7], win=2), "coupled", accuracy=0.05, delta=0.1).cost == [3 * rounds]


def test_betting_reaches_a_fine_accuracy_on_heavily_weighted_returns():
    runs = run(load("lemma-7:K=1024"), "mixture-is:betting", accuracy=0.01)
    assert runs.widest <= 0.01 and runs.coverage == 1


def test_equal_policies_get_equal_estimates_from_shared_rounds():
    estimates = run(crossroads(), "coupled", budget=500, runs=5).estimates
    assert np.array_equal(estimates[:, 0], estimates[:, 3])


def test_figure_1_giving_up_biases_reach_as_printed_and_ours_covers():
    truth, request = (
        exact(load("figure-1:S=64")),
        Request(accuracy=0.1, methods=("reach",), access="episodes"),
    )

    def estimates(method):
        return [
            method(new_task(truth, request, request.entries()[0], run), most_tries=64) for run in range(20)
        ]

    printed = estimates(reach_as_printed)
    # The middle draw finds its state within 64 tries of chance 1/64, or the path ends unpaid.
    assert np.mean([e.values for e in printed]) == pytest.approx(0.5 * (1 - (63 / 64) ** 64), abs=0.025)
    assert not any(truth.covered(e.low, e.high) for e in printed)
    assert all(truth.covered(e.low, e.high) for e in estimates(reach))


@pytest.mark.parametrize(("policies", "with_given_routes"), [(16, 23.84), (64, 71.76)])
def test_figure_4_learned_routes_keep_the_episodes_per_round_from_growing(policies, with_given_routes):
    accuracy, delta = 0.02, 0.05
    rounds = ceil(log(4 * policies / delta) / (2 * (0.75 * accuracy) ** 2))

    def per_round(name):
        runs = run(load(f"figure-4:K={policies}"), name, accuracy=accuracy, delta=delta, runs=2)
        return runs.phases["rounds"].mean() / rounds

    assert per_round("reach") == pytest.approx(with_given_routes, rel=0.1)
    assert per_round("reach-explore") == pytest.approx(9.5, rel=0.12)


def test_the_pipeline_s_hold_out_on_figure_2():
    runs = run(load("lemma-7:K=16"), "reach", accuracy=0.1, delta=0.1)
    assert runs.phases["hold-out"] == [35_664]
    assert runs.phases["rounds"][0] == pytest.approx(3849, rel=0.15)


def test_a_hold_out_too_large_to_keep_is_refused_before_any_episode():
    def never(*_):
        raise AssertionError

    with pytest.raises(InputError, match="held-out steps"):
        run(load("frozen-lake:H=200"), "reach", accuracy=0.001, progress=never)


@pytest.mark.parametrize("name", ["frozen-lake:K=3,H=30", "lemma-8:K=16", "recommender", "random:H=8"])
def test_the_held_out_steps_are_foreseen_within_a_small_factor(name):
    truth, rng = exact(load(name)), np.random.default_rng(0)
    accuracy, environment = 0.05 * truth.drawing.return_range, Environment(truth.model, rng)
    episodes = held_out_episodes(truth.drawing, 0.025, 0.05)
    branches, held = paths.roots(environment, np.full(truth.drawing.n_policies, episodes)), 0
    while len(branches.counts):
        branches, _ = paths.grow(truth.drawing, environment, rng, branches)
        held += len(branches.counts)
    assert 0.97 * held <= held_out_steps(truth, accuracy, 0.05) <= 2.5 * held
