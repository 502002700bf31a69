"""What `lean` saves. benchmarks/samples.py measures it on larger scenarios."""

from dataclasses import replace

import numpy as np
import pytest

from mpe_core import InputError, exact, load
from mpe_core.methods.lean.certain import reduced
from mpe_core.scenario.document import Outcome
from tests.reference.laws import assert_mean, assert_rate_at_least
from tests.reference.running import run
from tests.reference.scenarios import arrow, coins, last_coin, rare_prize, scenario_of, small_random


def cost(scenario, key, runs=1):
    drawing = exact(scenario).drawing
    return run(scenario, key, accuracy=0.01 * np.max(drawing.high - drawing.low), runs=runs).cost.mean()


def long_walk(steps=6):
    """Coins that hardly matter, and then one that does."""
    layers = [
        {f"s{i}": {"a": [arrow(f"s{i + 1}", 0.5, 0.01), arrow(f"s{i + 1}", 0.5)]}} for i in range(steps)
    ]
    return scenario_of([*layers, {f"s{steps}": {"a": last_coin(0.3)}}], {"only": {}})


def test_it_needs_a_sixth_of_the_steps_of_either_baseline():
    specs = [
        "lemma-7:K=16",
        "frozen-lake:K=8,H=20",
        "random:K=16,H=10,width=20,actions=3,branching=4,redraw=1",
    ]
    scenarios = list(map(load, specs))
    lean = np.array([cost(scenario, "lean") for scenario in scenarios])
    for baseline in ("coupled:hoeffding", "monte-carlo:betting"):
        gains = np.array([cost(scenario, baseline) for scenario in scenarios]) / lean
        assert np.exp(np.log(gains).mean()) > 6


@pytest.mark.parametrize(
    "scenario", [coins([0.5]), coins([0.02]), coins([0.001]), coins([0.5, 0.1, 0.99]), rare_prize(0.02)]
)
@pytest.mark.slow
def test_it_does_not_lose_where_there_is_nothing_to_share(scenario):
    least = min(cost(scenario, "coupled:hoeffding"), cost(scenario, "monte-carlo:betting", runs=20))
    assert cost(scenario, "lean", runs=20) <= 1.1 * least


def test_draws_go_where_the_spread_is():
    runs = run(long_walk(), "lean", accuracy=0.01)
    assert runs.draws[-1] > 3 * runs.draws[0]
    assert 0 < runs.phases["pilot"][0] < 0.2 * runs.cost[0]


@pytest.mark.slow
def test_corrected_returns_keep_the_coverage():
    runs = run(long_walk(3), "lean", accuracy=0.02, delta=0.3, runs=120)
    assert runs.draws[-1] > 1.5 * runs.draws[0]
    assert_rate_at_least(runs.truth.covered(runs.low, runs.high).all(axis=1), 0.7)


def test_delta_goes_where_the_variance_is():
    alone, among_quiet_ones = (
        run(coins([0.5] + [0.002] * n), "lean", accuracy=0.005, runs=3) for n in (0, 63)
    )
    # An even share, δ/64, would take z² from 3.8 to 11.3.
    assert among_quiet_ones.draws[0] < 2.2 * alone.draws[0]


def test_draws_that_the_drawing_settles_are_not_made():
    layers = [
        {"s": {"a": [arrow("t")]}},
        {"t": {"a": [arrow("u", 0.5, 1), arrow("u", 0.5)]}},
        {"u": {"a": last_coin(0.5, 2, 2)}},
    ]
    runs = run(scenario_of(layers, {"one": {}, "twin": {}}), "lean", budget=1000)
    assert runs.draws.tolist() == [0, 1000, 0]
    assert runs.estimates[0] == pytest.approx(2.5, abs=0.07)


@pytest.mark.parametrize("key", ["lean", "pooled:betting", "pooled:bernstein"])
@pytest.mark.parametrize("scenario", [load("lemma-7"), coins([0.5])])
def test_an_accuracy_out_of_reach_is_refused_at_once(scenario, key):
    with pytest.raises(InputError, match="Too large"):
        run(scenario, key, accuracy=1e-12)


def test_a_vast_rare_prize_is_not_refused():
    """Its variance is tiny, although a bettor's cautious first guess at it is not."""

    class RunningError(Exception):
        pass

    def stop_later(_, told):
        if sum(map(str.isdigit, told)) > 5:  # 100,000 samples
            raise RunningError

    with pytest.raises(RunningError):
        run(coins([1e-9], win=3e4), "lean", accuracy=0.001, progress=stop_later)


def test_choices_that_no_sample_follows_are_averaged_and_not_simulated():
    layers = [
        {"s": {"a": [arrow("t", 0.5, 1), arrow("t", 0.5)], "b": [arrow("t")]}},
        {"t": {"a": [arrow(None, 1, 100)], "b": [arrow(None, 1, -100)]}},
    ]
    either = {"a": 0.25, "b": 0.75}
    scenario = scenario_of(layers, {"tosses": {"s": "a", "t": either}, "sure": {"s": "b", "t": either}})
    runs = run(scenario, "lean", budget=10_000)
    assert runs.estimates[0] == pytest.approx([-49.5, -50], abs=0.02)
    assert runs.half_width[0] == pytest.approx([0.013, 0], abs=0.004)
    assert runs.coverage == 1


@pytest.mark.parametrize("seed", range(8))
def test_averaging_keeps_every_value_within_bounds_that_are_no_wider(seed):
    truth = exact(partly_certain(seed))
    values = truth.state_values[:, np.unique(truth.drawing.twin)]
    (low, high), (least, greatest) = (
        reduced(truth.drawing).return_bounds,
        truth.drawing.distinct[0].return_bounds,
    )
    assert ((least <= low) & (low - 1e-12 <= values) & (values <= high + 1e-12) & (high <= greatest)).all()
    assert_mean(run(partly_certain(seed), "lean", budget=50, runs=40).estimates, truth.values)


def partly_certain(seed):
    """After the first layer, most actions keep only their first outcome."""
    scenario, rng = small_random(seed, horizon=4), np.random.default_rng(seed)
    later = (
        {
            state: {
                a: o if rng.random() < 0.15 else (Outcome(o[0].to, 1, o[0].reward),)
                for a, o in actions.items()
            }
            for state, actions in layer.items()
        }
        for layer in scenario.layers[1:]
    )
    return replace(scenario, layers=(scenario.layers[0], *later))
