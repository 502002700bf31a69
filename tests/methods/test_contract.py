"""What every method owes, with each of its intervals. A new entry of METHODS is tested here by itself."""

import re
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from mpe_core import InputError, compare, exact, load
from mpe_core.lab.comparison import new_task
from mpe_core.lab.request import Request
from mpe_core.methods import INTERVALS, METHODS
from mpe_core.sampling.environment import Environment
from tests.reference.laws import assert_mean
from tests.reference.running import access_for, keys, run
from tests.reference.scenarios import coins, constant_returns, crossroads, small_random

EVERY = keys()
AT_A_BUDGET = keys(lambda method, _: method.price)
# The model-based estimates are biased at small budgets, by design.
FROM_RETURNS = keys(lambda method, interval: method.price and interval.name in ("hoeffding", "betting"))


def test_defaults_are_proven_and_the_others_say_that_they_are_not():
    assert all(method.intervals[0].proven for method in METHODS.values())
    assert {name for name, interval in INTERVALS.items() if not interval.proven} == {"batches", "normal"}


@pytest.mark.parametrize("key", EVERY)
def test_the_seed_decides_the_result_whatever_runs_beside_it(key):
    scenario, options = crossroads(), {"accuracy": 0.8, "seed": 7, "access": access_for(key)}
    alone = run(scenario, key, runs=2, **options).to_dict()["runs"]
    beside = compare(scenario, methods=["mixture", "monte-carlo", key], **options).to_dict()["methods"][key]
    assert beside["runs"] == alone[:1]
    assert alone[1] != alone[0] != run(scenario, key, **options | {"seed": 8}).to_dict()["runs"][0]


@pytest.mark.parametrize("key", AT_A_BUDGET)
@pytest.mark.parametrize("scenario", [crossroads(), load("lemma-8:K=16")], ids=["crossroads", "lemma-8"])
def test_a_budget_is_met_on_average(scenario, key):
    assert run(scenario, key, budget=10_000, runs=5).cost.mean() == pytest.approx(10_000, rel=0.03)


@pytest.mark.parametrize("key", keys(lambda method, _: method.price and method.fits("episodes")))
def test_a_budget_of_episodes_is_met_exactly(key):
    assert run(crossroads(), key, budget=1000, access="episodes").cost == [1000]


@pytest.mark.parametrize("key", EVERY)
@pytest.mark.parametrize("scenario", [crossroads(), small_random(5)], ids=["crossroads", "random"])
def test_a_fixed_accuracy_is_delivered_inside_the_range(scenario, key):
    runs, drawing = run(scenario, key, accuracy=0.4, runs=3), exact(scenario).drawing
    assert runs.half_width.max() <= 0.4
    assert ((drawing.low <= runs.low) & (runs.low <= runs.high) & (runs.high <= drawing.high)).all()
    assert np.abs(runs.estimates - exact(scenario).values).max() <= 0.8


@pytest.mark.parametrize("key", keys(lambda _, interval: interval.stopping == "pilot" and interval.proven))
@pytest.mark.parametrize("example", ["lemma-7:K=16", "figure-4:K=4"])
def test_a_pilot_costs_at_most_half_as_much_again(example, key):
    piloted = run(load(example), key, accuracy=0.03, runs=3)
    assert (piloted.phases["pilot"] > 0).all()
    assert run(load(example), key, budget=int(piloted.cost.mean() / 1.5), runs=3).widest > 0.03


@pytest.mark.parametrize("key", AT_A_BUDGET)
@pytest.mark.parametrize("scenario", [crossroads(), load("lemma-8:K=64")], ids=["crossroads", "lemma-8"])
def test_too_small_a_budget_is_refused_with_the_least_that_works(scenario, key):
    with pytest.raises(InputError, match="least") as refusal:
        run(scenario, key, budget=0)
    least = int(re.findall(r"\d[\d,]*", str(refusal.value))[-1].replace(",", ""))
    assert run(scenario, key, budget=least).rounds >= 1
    with pytest.raises(InputError, match="least"):
        run(scenario, key, budget=least - 1)


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if not method.price])
def test_a_method_that_needs_an_accuracy_says_so(name):
    with pytest.raises(InputError, match="fixed accuracy"):
        run(crossroads(), name, budget=10_000)


@pytest.mark.parametrize("key", FROM_RETURNS)
@pytest.mark.parametrize(("budget", "runs"), [(30, 150), (30_000, 12)])
def test_estimates_from_returns_are_unbiased(key, budget, runs):
    assert_mean(run(crossroads(), key, budget=budget, runs=runs).estimates, exact(crossroads()).values)


@pytest.mark.parametrize("name", ["round-robin", "mixture"])
def test_estimates_from_a_model_are_consistent(name):
    assert run(crossroads(), name, budget=10**12).error.max() < 2e-5


@pytest.mark.parametrize("key", EVERY)
def test_a_sure_return_gets_a_point(key):
    runs = run(constant_returns(), key, accuracy=0.2)
    assert runs.estimates == pytest.approx(0.7)
    assert runs.half_width.max() < 1e-12
    assert runs.coverage == 1


@pytest.mark.parametrize("key", keys(lambda _, interval: interval.name != "paper"))
@pytest.mark.parametrize("scale", [2.0**330, 2.0**-300])
def test_the_unit_of_the_rewards_does_not_matter(key, scale):
    plain = run(coins([0.3, 0.6], win=1, loss=-1), key, accuracy=0.3)
    scaled = run(coins([0.3, 0.6], win=scale, loss=-scale), key, accuracy=0.3 * scale)
    assert scaled.cost == plain.cost
    assert np.array([scaled.low, scaled.high]) / scale == pytest.approx(np.array([plain.low, plain.high]))


@pytest.mark.parametrize("key", EVERY)
def test_a_method_learns_the_probabilities_from_paid_samples_alone(key):
    """It runs the same behind a screen that shows only the world's meter and its public calls."""
    request = Request(accuracy=0.8, methods=(key,), access=access_for(key))
    (entry,) = request.entries()
    open_task, task = (new_task(exact(crossroads()), request, entry, run=0) for _ in range(2))
    offered = {name: getattr(task.world, name) for name in dir(task.world) if not name.startswith("_")}
    assert [name for name, member in offered.items() if not callable(member)] == ["meter"]
    if isinstance(task.world, Environment):
        assert offered.keys() == {"meter", "reset", "step", "step_layer", "seeker"}
    screened = entry.method.run(replace(task, world=SimpleNamespace(**offered)))
    assert np.array_equal(screened.low, entry.method.run(open_task).low)
    assert task.world.meter.spent(request.unit).total() > 0


@pytest.mark.parametrize(
    "key", keys(lambda method, interval: method.price and interval.proven and interval.name != "paper")
)
def test_a_range_too_small_to_square_keeps_its_width(key):
    plain, tiny = (run(coins([0.3, 0.6], win=win), key, budget=300) for win in (1, 2.0**-700))
    assert tiny.half_width * 2.0**700 == pytest.approx(plain.half_width)


@pytest.mark.parametrize("key", EVERY)
@pytest.mark.parametrize(("win", "loss", "accuracy"), [(1e100, 0, 1e-60), (1e16 + 2, 1e16, 0.1)])
def test_an_accuracy_finer_than_floating_point_is_refused(key, win, loss, accuracy):
    with pytest.raises(InputError, match=r"neighbouring numbers|over 10\^18 rounds"):
        run(coins([0.5], win, loss), key, accuracy=accuracy)


def test_the_engine_loads_neither_streamlit_nor_plotly():
    script = (
        "import importlib, pkgutil, sys, mpe_core\n"
        "for module in pkgutil.walk_packages(mpe_core.__path__, 'mpe_core.'):\n"
        "    importlib.import_module(module.name)\n"
        "print(sorted({'mpe_core.methods.lean', 'mpe_ui', 'streamlit', 'plotly'} & sys.modules.keys()))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "['mpe_core.methods.lean']"
