"""The computed sentences, on scenarios whose outcome is known."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binomtest

import mpe_core
from mpe_core.lab.numerals import confidence, listed, numeral, percent
from mpe_core.lab.request import best_method
from mpe_core.lab.spending import bottleneck, share_sure
from mpe_ui.compare.sentences.verdict import repeat_verdict, variance_is_overlooked, verdict
from tests.reference.scenarios import coins, constant_returns, rare_prize


def judged(source, **keywords):
    result = mpe_core.compare(source, **keywords)
    winners = tuple(runs.entry.key for runs in result.winners)
    assert result.winner == (winners[0] if len(winners) == 1 else None)
    return SimpleNamespace(winners=winners, claim=verdict(result).claim, reason=verdict(result).detail)


def test_coupling_wins_lemma_7_by_the_ratio_of_round_costs():
    found = judged("lemma-7:K=16", accuracy=0.005)
    assert found.winners == ("coupled",)
    assert f"{48 / 5.5:.1f}× fewer than monte-carlo" in found.claim
    assert "D = 5.5 samples, against 48 for monte-carlo" in found.reason


def test_coupling_loses_lemma_8_and_the_sentence_says_why():
    found = judged("lemma-8:K=256", budget=200_000)
    assert found.winners and set(found.winners) <= {"round-robin", "mixture"}
    assert "narrower than coupled" in found.claim
    assert "each episode of 9 samples" in found.reason and "D = 38.4" in found.reason


@pytest.mark.parametrize(("source", "why"), [("strangers", "nothing to share"), ("figure-1", "one policy")])
def test_with_nothing_to_share_coupling_ties(source, why):
    found = judged(source, budget=80_000)
    assert set(found.winners) == {"coupled", "monte-carlo"}
    assert why in found.reason


def test_a_tie_of_coupling_with_a_model_is_explained_from_both_sides():
    found = judged("lemma-8:K=64", accuracy=0.05)
    assert set(found.winners) == {"coupled", "mixture"}
    assert "D = 23.8" in found.reason and "interval uses up that saving" in found.reason


@pytest.mark.parametrize("access", ["simulator", "episodes"])
def test_an_adaptive_method_is_suggested_where_it_does_much_better(access):
    scenario, goal = coins([0.002, 0.01], 1000), {"accuracy": 10, "access": access}
    plain = mpe_core.compare(scenario, methods="monte-carlo", **goal)
    better = mpe_core.compare(scenario, methods=best_method(access, False), **goal)
    assert 3 * better.methods[best_method(access, False)].cost[0] < plain.methods["monte-carlo"].cost[0]
    assert variance_is_overlooked(plain) and not variance_is_overlooked(better)
    for other in (coins([0.4, 0.5], 1000), constant_returns()):
        assert not variance_is_overlooked(mpe_core.compare(other, methods="monte-carlo", **goal))


def test_a_win_that_is_owed_to_the_rivals_pilot_says_so():
    found = judged("lemma-8:K=16", accuracy=0.01, methods=["coupled", "round-robin"])
    assert found.winners == ("coupled",)
    assert "round-robin pays for a pilot" in found.reason


@pytest.mark.parametrize(
    ("source", "access", "methods", "why"),
    [
        ("recommender", "episodes", ["monte-carlo", "monte-carlo:paper"], "narrower here than paper"),
        ("figure-1", "simulator", ["coupled", "round-robin:bonus"], "narrower here than bonus"),
        ("lemma-7", "episodes", ["mixture", "reach"], "before its rounds"),
        ("lemma-7", "simulator", ["coupled", "mixture-is"], "weights of up to 16"),
        ("lemma-8", "simulator", ["round-robin", "monte-carlo"], "a round of monte-carlo costs 448"),
    ],
)
def test_the_reason_is_about_the_methods_that_are_compared(source, access, methods, why):
    found = judged(source, accuracy=0.1, methods=methods, access=access)
    assert found.winners == (methods[0],)
    assert why in found.reason


def test_an_interval_is_credited_when_the_rounds_are_no_cheaper():
    found = judged("lottery", accuracy=0.5, methods=["coupled", "monte-carlo:betting"])
    assert found.winners == ("monte-carlo:betting",)
    assert "its interval, betting, adapts" in found.reason


def test_an_unproven_interval_never_wins():
    result = mpe_core.compare(mpe_core.load("lemma-8"), budget=50_000, methods=["mixture:normal", "coupled"])
    assert result.methods["mixture:normal"].widest < result.methods["coupled"].widest
    assert result.winner == "coupled" and verdict(result).claim.startswith("Of the proven methods, coupled")
    assert judged("lemma-8", budget=50_000, methods=["mixture"], interval="normal").winners == ()


def test_nobody_wins_where_there_is_nothing_to_win():
    assert "nothing to estimate" in verdict(mpe_core.compare(constant_returns(), budget=100)).claim
    assert judged("lemma-7", budget=48, methods=["monte-carlo"]).winners == ()


def test_a_broken_promise_is_named_and_a_kept_one_is_not():
    methods = ["round-robin:normal", "coupled"]
    found = repeat_verdict(mpe_core.compare(rare_prize(), budget=300, methods=methods, runs=60))
    assert found.claim.startswith("round-robin:normal (not proven) held in only")
    assert "coupled" not in found.claim


@pytest.mark.parametrize(("hits", "runs"), [(0, 10), (19, 20), (200, 200), (1900, 2000)])
def test_the_error_bar_of_coverage_is_wilsons(hits, runs):
    wilson = binomtest(hits, runs).proportion_ci(method="wilson")
    (one,) = mpe_core.compare(coins([0.5]), budget=10, methods="coupled").methods.values()
    found = replace(one, low=1.0 * (np.arange(runs) >= hits)[:, None], high=np.ones((runs, 1)))
    assert found.coverage_bounds == pytest.approx(tuple(wilson), abs=1e-6)


def test_the_map_points_at_the_odd_policys_coin():
    result = mpe_core.compare(mpe_core.load("lemma-7"), budget=480_000)
    drawing, found = result.truth.drawing, bottleneck(result.truth)
    assert (found.policy, drawing.state_names[drawing.pair_state[found.pair]]) == (0, "s2′")
    assert result.methods["monte-carlo"].draws[found.pair] == 480_000 / 48
    assert share_sure(result.methods["monte-carlo"]) == pytest.approx(2 / 3)
    assert bottleneck(mpe_core.exact(constant_returns())) is None


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (-0.0, "0"),
        (-0.012345, "−0.0123"),
        (12_345, "12,300"),
        (999_999, "1 million"),
        (2.5e9, "2.5 billion"),
        (3e-7, "3e−7"),
        (1e100, "1e+100"),
    ],
)
def test_numerals(value, written):
    assert numeral(value) == written


def test_nothing_short_of_all_is_called_100_percent():
    assert [percent(share) for share in (0.9996, 1 - 1e-9, 1, 0.1 + 0.2 + 0.7)] == [
        "99.96%",
        "99.9999999%",
        "100%",
        "100%",
    ]
    assert [confidence(delta) for delta in (0.07, 0.0001, 1e-12, 1e-30)] == [
        "93%",
        "99.99%",
        "99.9999999999%",
        "1 − 1e−30",
    ]


def test_a_width_that_is_not_proven_is_not_called_proved():
    found = repeat_verdict(
        mpe_core.compare("lemma-8", budget=9000, methods="mixture:normal", runs=10, delta=1e-9)
    )
    assert "that it claimed" in found.detail and "99.9999999%" in found.claim


@pytest.mark.parametrize("source", ["figure-4", "near-twins"])
def test_policies_that_share_nearly_everything_are_not_said_to_share_little(source):
    found = judged(
        source, accuracy=0.05, access="episodes", methods=["monte-carlo", "round-robin", "mixture"]
    )
    assert "in common" not in found.reason and "nothing to share" not in found.reason


def test_a_method_of_ones_own_is_explained_in_its_own_words():
    own = replace(mpe_core.methods.METHODS["coupled"], name="mine", reason="it is thrifty")
    found = judged("lemma-7", accuracy=0.05, methods=[own, "monte-carlo"])
    assert found.reason.startswith("it is thrifty, so a round costs D = 5.5 samples")


def test_lists():
    assert [listed(list("abc"[:n])) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
