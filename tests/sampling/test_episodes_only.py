"""The environment, and the paper's Algorithms 3 and 4 on top of it."""

from math import ceil, log

import numpy as np
import pytest

from mpe_core import exact, load
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.oracle import CUT
from mpe_core.sampling.preprocessing import constants, preprocess
from mpe_core.sampling.reaching import ReachingOracle, Routes
from tests.reference.enumeration import episodes, start_of
from tests.reference.laws import assert_rate_at_least, assert_same_law
from tests.reference.literal import Literal
from tests.reference.scenarios import arrow, crossroads, last_coin, scenario_of, small_random


def environment_of(scenario, seed=0):
    return Environment(exact(scenario).model, np.random.default_rng(seed))


def test_an_episode_steps_only_from_where_it_stands():
    environment = environment_of(crossroads())
    environment.reset(5)
    environment.step(np.array([0]), np.array([5]))
    assert (environment.meter.episodes.total(), environment.meter.steps.total()) == (5, 5)
    for pair in (0, 6):
        with pytest.raises(RuntimeError):
            environment.step(np.array([pair]), np.array([1]))


@pytest.mark.parametrize(
    ("guide", "pair", "most_tries"),
    [("first", ("w", "a"), 3), ("third", ("u", "a"), 6), ("second", ("x", "a"), 1)],
)
def test_seeking_in_bulk_is_resetting_and_stepping(guide, pair, most_tries):
    scenario = crossroads()
    drawing, environment = exact(scenario).drawing, environment_of(scenario)
    pairs = [(state, action) for _, state, actions in scenario.states() for action in actions]
    # Other states have another guide, which must not matter.
    guides = np.array(
        [list(scenario.policies).index(guide) if s == pair[0] else 1 for s in scenario.layer_of]
    )
    seeker = environment.seeker(drawing.policy, guides)
    outcomes, tries = seeker.seek(np.full(20_000, pairs.index(pair)), np.full(20_000, most_tries))
    assert environment.meter.episodes.total() == tries.sum()

    listed = [outcome for state, action in pairs for outcome in scenario.actions_of(state)[action]]
    ours = [
        (None if o == CUT else listed[o], n) for o, n in zip(outcomes.tolist(), tries.tolist(), strict=True)
    ]
    literal = Literal(scenario)
    assert_same_law(ours, [literal.seek(guide, pair, most_tries) for _ in range(6000)])


def test_the_oracle_gives_up_outside_g_at_no_cost():
    scenario = crossroads()
    drawing, environment = exact(scenario).drawing, environment_of(scenario)
    routes = Routes(drawing.policy, np.array([0, -1, -1, -1, -1]), np.array([1.0, 0, 0, 0, 0]))
    assert routes.most_tries(3, 0.05)[0] == ceil(2 * log(100 * 3 / 0.05))
    outcomes = ReachingOracle(drawing, environment, routes, routes.most_tries(3, 0.05)).draw(
        np.array([0, 2, 7])
    )
    assert (outcomes == CUT).tolist() == [False, True, True]
    assert environment.meter.episodes.total() == 1


@pytest.mark.parametrize(("states", "policies", "eta", "delta"), [(5, 16, 0.05, 0.1), (200, 1, 0.001, 0.01)])
def test_the_constants_of_algorithm_4(states, policies, eta, delta):
    def ell(phases):
        return log(4 * (states + 1) * policies * phases / delta)

    least = next(i for i in range(1, 99) if 2 ** (i - 1) >= 80 * states * ell(i) / eta)
    assert constants(states, policies, eta, delta) == pytest.approx((ell(least), least))


def long_tail():
    """Two policies over states of falling probability, so that G must leave some out."""

    def fan(ratio):
        return [arrow(f"m{i}", ratio**i * (1 - ratio) / (1 - ratio**30)) for i in range(30)]

    layers = [{"s": {"a": fan(0.6), "b": fan(0.85)}}, {f"m{i}": {"a": last_coin()} for i in range(30)}]
    return scenario_of(layers, {"steep": {"s": "a"}, "flat": {"s": "b"}})


@pytest.mark.parametrize("scenario", [long_tail(), load("figure-4:K=16"), small_random(2, horizon=4)])
def test_lemma_9(scenario):
    """Each policy leaves G with probability at most η, and g(s) reaches s nearly as often as any policy.

    The lemma promises 1/36 as often, which even a poor choice of g would meet here. We ask for 1/2.
    """
    eta, delta, truth = 0.1, 0.1, exact(scenario)
    paths = [episodes(scenario, policy, start_of(scenario)) for policy in scenario.policies.values()]
    visits = np.add.reduceat(truth.occupancy, truth.drawing.first_pair[:-1])
    held = []
    for seed in range(30):
        rng = np.random.default_rng([1, seed])
        guide = preprocess(truth.drawing, environment_of(scenario, seed), rng, eta, delta).phases[-1].guide
        kept = np.flatnonzero(guide >= 0)
        inside = {truth.drawing.state_names[s] for s in kept}
        leaving = max(sum(p for p, pairs, _ in own if {s for s, _ in pairs} - inside) for own in paths)
        held.append(leaving <= eta and (visits[kept, guide[kept]] >= visits[kept].max(axis=1) / 2).all())
    assert_rate_at_least(held, 1 - delta)


def test_a_step_of_a_whole_layer_is_paid_for_and_needs_its_episodes_there():
    truth = exact("lemma-7:K=3")
    environment, first = Environment(truth.model, np.random.default_rng(0)), truth.drawing.layers[0]
    counts = np.ones((len(first.pair_state), 2), dtype=np.int64)
    environment.reset(counts.size)
    assert environment.step_layer(first, counts).sum() == environment.meter.steps.total() == counts.size
    with pytest.raises(RuntimeError, match="where it stands"):
        environment.step_layer(first, counts)
