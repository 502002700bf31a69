import csv
import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mpe_core import InputError, exact, load, rank
from mpe_core.intervals.differences import Differences
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.paths import independent_returns
from tests.reference.enumeration import return_law
from tests.reference.laws import assert_law, assert_rate_at_least
from tests.reference.scenarios import coins, constant_returns, crossroads, last_coin, rare_prize, scenario_of

METHODS = ["coupled", "monte-carlo"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("scenario", "accuracy"),
    [
        pytest.param(coins([0.5, 0.5, 0.5]), 0.1, id="a tie"),
        pytest.param(coins([0.399, 0.5, 0.399, 0.5]), 0.1, id="just too far behind a tie"),
        pytest.param(rare_prize(0.03), 0.01, id="rare reward"),
        pytest.param(crossroads(), 0.2, id="stochastic and equal policies"),
    ],
)
def test_the_named_policy_and_its_leads_are_right_often_enough(scenario, accuracy, method):
    ranking = rank(scenario, accuracy=accuracy, delta=0.2, method=method, runs=40)
    values = exact(scenario).values
    leads = [(values[run.best] - values, run.lead.T) for run in ranking.runs]
    assert_rate_at_least([lead.max() >= 0 and lead.min() >= -accuracy for lead, _ in leads], 0.8)
    assert_rate_at_least([((low <= lead) & (lead <= high)).all() for lead, (low, high) in leads], 0.8)
    assert all(low.min() >= -accuracy for _, (low, _) in leads)


def test_bounds_on_differences_hold_at_all_times():
    drawing, rng = exact(coins([0.5, 0.45], win=3, loss=-1)).drawing, np.random.default_rng(0)
    held, widths = [], []
    for _ in range(200):
        differences = Differences(drawing, 0.3, 0.3)
        for _ in range(8):
            returns = 4.0 * (rng.random(40) < [[0.5], [0.45]]) - 1
            differences.add(np.arange(2), returns, np.ones(40, dtype=int))
            differences.restake()
        low, high = differences.lower[0, 1], -differences.lower[1, 0]
        held.append(low <= 0.2 <= high)
        widths.append(high - low)
    assert_rate_at_least(held, 0.7)
    assert np.mean(widths) < 0.4


def test_pairing_needs_a_twentieth_of_the_steps_on_near_twins():
    paired, apart = (rank(load("near-twins"), accuracy=0.004, method=m, runs=5).mean_cost for m in METHODS)
    assert apart > 20 * paired


def test_pairing_gains_nothing_between_strangers():
    paired, apart = (rank(load("strangers"), accuracy=0.05, method=m, runs=20).mean_cost for m in METHODS)
    assert 0.6 < apart / paired < 1.6


def test_losers_are_dropped_and_ties_stay_open():
    ranking = rank(coins([0.1, 0.6, 0.6]), accuracy=0.02)
    run = ranking.runs[0]
    assert run.rounds[0] < run.rounds[run.best] / 10
    assert run.cost == run.rounds.sum()
    assert ranking.places[0, 0] > 1
    assert ranking.places[1:, 0].tolist() == [1, 1]
    rows = list(csv.DictReader(io.StringIO(ranking.to_csv())))
    assert [row["policy"] for row in rows][::2] == [f"p{run.best}", "p0"]


@pytest.mark.parametrize("scenario", [coins([0.5]), constant_returns(), load("lemma-7:K=2,gap=0.5")])
def test_what_the_drawing_settles_costs_nothing(scenario):
    assert rank(scenario, accuracy=1).to_dict()["runs"][0]["cost"] == 0


def test_independent_rounds_have_the_product_law():
    scenario, rng = crossroads(), np.random.default_rng(0)
    truth = exact(scenario)
    ((returns, _),) = independent_returns(truth.drawing, Environment(truth.model, rng), rng, 20_000)
    first, twin = (return_law(scenario, scenario.policies[name]) for name in ("first", "twin"))
    law = {(a, b): first[a] * twin[b] for a in first for b in twin}
    assert_law(map(tuple, returns[[0, 3]].T.tolist()), law)


@pytest.mark.parametrize("method", ["pooled", "lean"])
def test_methods_whose_episodes_cannot_be_paired_are_refused(method):
    with pytest.raises(InputError, match="paired"):
        rank(load("near-twins"), accuracy=0.1, method=method)


def test_too_close_to_tell_is_not_the_same_as_not_settled():
    """The winner is shown not to trail long before a rare, large loss of the last policy is seen."""
    actions = {"a": last_coin(0.5, 0.01), "b": last_coin(0.5, 0.01), "risky": last_coin(0.999, 0, -1000)}
    ranking = rank(scenario_of([{"s": actions}], {name: {"s": name} for name in actions}), accuracy=0.02)
    best, other = ranking.runs[0].best, 1 - ranking.runs[0].best
    assert (ranking.too_close[best, other], ranking.unsettled[best, other]) == (True, False)
    assert (ranking.too_close[best, 2], ranking.unsettled[best, 2]) == (False, True)
    assert "too close to tell" in repr(ranking)
    assert repr(ranking).splitlines()[-1].split()[::3] == ["risky", "not"]


def test_a_ranking_is_at_home_in_a_notebook(tmp_path):
    (tmp_path / "twins.json").write_text(load("near-twins").to_json(), "utf-8")
    options = {"policies": ["π4", "π1"], "accuracy": 0.01, "runs": 3}
    ranking = pickle.loads(pickle.dumps(rank("near-twins", **options)))
    with ThreadPoolExecutor(2) as executor:
        assert rank(tmp_path / "twins.json", executor=executor, **options).to_dict() == ranking.to_dict()
    assert (ranking.best, ranking.order) == ("π4", ["π4", "π1"])
    assert ranking.to_frame()["policy"].tolist() == ranking.order
    assert len(repr(ranking).splitlines()) == 4
    assert "<table>" in ranking._repr_html_()
