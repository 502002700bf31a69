"""What each lesson says in words, held against the engine."""

import re

import numpy as np
import pytest

from mpe_core import compare, exact, load
from mpe_core.lab.demonstrations.running import run_rounds
from mpe_core.lab.forecast import expected_cost
from mpe_core.lab.theory import squared_error_rate
from mpe_ui.lessons import (
    basics,
    bonuses,
    coupling,
    coverage,
    episodes,
    fewer_samples,
    figure_4,
    lemma_7,
    lemma_8,
    off_policy,
)
from mpe_ui.lessons.close_reading import figures, guarantees, round_robin
from mpe_ui.lessons.frame.episode_costs import episode_cost, episode_run


def numbers(result):
    return [
        float(found.replace(",", "")) for found in re.findall(r"(?<![\w.])\d[\d,]*(?:\.\d+)?", result.finding)
    ]


@pytest.mark.parametrize(
    ("prediction", "answer"),
    [
        (basics.GUESS, "Four times as many"),
        (off_policy.GUESS, "It grows about 20 times"),
        (coverage.GUESS, "About half the time"),
        (coupling.GUESS, "About 5"),
        (bonuses.GUESS, "It gets several times wider"),
        (lemma_7.GUESS, "It grows about 16 times"),
        (lemma_8.GUESS, "Round-robin, several times fewer"),
        (episodes.GUESS, "Far more"),
        (figure_4.GUESS, "They triple"),
        (round_robin.GUESS, "It is several times larger"),
        (fewer_samples.FEWER, "A third or less"),
        (fewer_samples.BEST, "Over 10 times"),
    ],
)
def test_the_answer_is_the_one_that_the_lesson_explains(prediction, answer):
    assert prediction.answer == answer
    assert prediction.measure() == pytest.approx(prediction.options[answer], rel=1)


def test_sharing_out_delta_keeps_all_intervals_at_a_logarithmic_price():
    for K in coverage.POLICIES.values:
        assert coverage.all_hold(K, coverage.SHARED) >= 0.95
        assert 0.95**K <= coverage.all_hold(K, coverage.WHOLE) < 0.97**K
        assert coverage.episodes_each(K, 0.05) == np.ceil(np.log(2 * K / 0.05) / (2 * 0.05**2))


@pytest.mark.parametrize("K", [2, 64])
def test_disagreement_grows_from_h_toward_kh(K):
    truths = [exact(coupling.disagreement(K, share).scenario) for share in (0.0, 0.3, 1.0)]
    same, alike, apart = (truth.disagreement.total for truth in truths)
    assert pytest.approx(same) == 5
    assert same < alike < apart <= 5 * K
    assert run_rounds(truths[1], "coupled", 5_000).cost[0] / 5_000 == pytest.approx(alike, rel=0.02)


@pytest.mark.parametrize("rounds", coupling.FEW_ROUNDS.values)
def test_the_measured_calls_stay_under_the_bound(rounds):
    _, least, most, mean, bound = numbers(coupling.calls(rounds))
    assert least < mean < most < bound


def test_bonuses_pay_root_s_and_one_bound_does_not():
    def growth(method):
        return bonuses.half_width(method, 256, 65_536) / bonuses.half_width(method, 4, 65_536)

    assert growth(bonuses.BONUS) == pytest.approx(8, rel=0.15)
    assert growth(bonuses.MARTINGALE) == pytest.approx(1, rel=0.01)
    for S in (4, 256):
        both = [
            run_rounds(exact(load(f"figure-1:S={S}")), m, 4_096, 200)
            for m in (bonuses.BONUS, bonuses.MARTINGALE)
        ]
        assert np.array_equal(both[0].estimates, both[1].estimates)
        assert both[0].error[0] == pytest.approx(0.5 / 64, rel=0.2)


def test_the_mixture_starves_the_odd_policy():
    for K in lemma_7.POLICIES.values:
        for method in lemma_7.RIVALS:
            assert lemma_7.measured_error(method, K, 122_880) == pytest.approx(
                lemma_7.error(method, K, 122_880), rel=0.3
            )
        ratio = lemma_7.error("mixture", K, 122_880) / lemma_7.error("coupled", K, 122_880)
        assert ratio**2 == pytest.approx(3 * K / 5.5, rel=0.04)
    assert lemma_7.chance("mixture", 1024, 768) < 0.53 < 0.99 < lemma_7.chance("coupled", 1024, 768)


def test_the_crowd_of_lemma_7_is_one_policy():
    assert lemma_7.lemma(1024).drawing.twin.tolist() == [0] + [1] * 1023
    assert numbers(lemma_7.copies_once(16)) == pytest.approx([48 / 5.5, 6 / 5.5], rel=0.01)


def test_the_verdict_of_lemma_8_depends_on_the_rewards():
    for K in (256, 1024):
        assert "round-robin wins" in lemma_8.race(K, lemma_8.GRADED).finding
        assert "coupled wins" in lemma_8.race(K, lemma_8.COINS).finding
    for K in lemma_8.POLICIES.values:
        for method in lemma_8.RIVALS:
            for rewards in lemma_8.REWARDS.values:
                measured, error = lemma_8.measured_rate(method, K, rewards)
                assert abs(measured - lemma_8.rate(method, K, rewards)) < 4.5 * error


def test_pooling_brings_d_down_to_the_sum_of_maxima():
    assert numbers(lemma_8.gap(1024)) == pytest.approx([1024, 61.1875, 21], rel=0.001)
    _, pooled, coupled, *_ = numbers(lemma_8.pooling(64))
    assert (pooled, coupled) == pytest.approx((13, 23.75), rel=0.02)


def test_g_grows_until_the_last_phase_on_the_slider():
    found = [numbers(episodes.finding_states(each)) for each in episodes.PHASE.values]
    sizes = [row[0] for row in found]
    assert sizes == sorted(sizes)
    assert sizes[0] < sizes[-1]
    assert [leave <= may for *_, leave, may in found] == [False] * (len(found) - 1) + [True]
    assert episodes.search().found.phases[-1].episodes == episodes.PHASE.values[-1]


def test_giving_up_fools_only_the_printed_version():
    _, printed, runs, ours, *_ = numbers(episodes.giving_up(64))
    assert (printed, ours) == (0, runs)
    _, printed, runs, ours, *_ = numbers(episodes.giving_up(1024))
    assert printed == ours == runs


def test_the_pipeline_is_dear_until_epsilon_is_small():
    for K in episodes.POLICIES.values:
        assert 5 < episodes.overhead(K, 0.1) < episodes.overhead(K, 0.2) < 30
        assert episodes.overhead(K, 0.1, "replay") < 1
    assert episodes.overhead(256, 0.005) < 1
    assert "never" in episodes.paying_off(4).finding


def test_learning_the_way_removes_k_from_the_rounds():
    for K in figure_4.POLICIES.values:
        for method in figure_4.THEOREMS:
            assert figure_4.measured_per_round(method, K) == pytest.approx(
                figure_4.per_round(method, K), rel=0.15
            )
        assert figure_4.per_round("reach-explore", K) < 10
        assert figure_4.per_round("reach", K) > K
    assert [numbers(figure_4.the_way(method))[-1] for method in figure_4.THEOREMS] == [25, 100]
    scenario = load("figure-4:K=64")
    learning = episode_run(scenario, "reach-explore", 0.05).phases["learning to reach them"][0]
    assert learning < 0.1 * episode_cost(scenario, "reach-explore", 0.05)
    assert episode_cost(scenario, "monte-carlo", 0.05) < episode_cost(scenario, "reach-explore", 0.05)


def test_the_close_reading_finds_what_it_says():
    assert "fails" in round_robin.round_robin_bound(round_robin.SIZE.start).finding
    size, printed, derived, measured = numbers(round_robin.round_robin_bound(64))
    assert (size, printed, derived) == pytest.approx((64, 8_128, 63_504), rel=0.001)
    assert measured == pytest.approx(derived, rel=0.2)
    *_, without, policies, _, with_squares = numbers(guarantees.rounds_needed(32))
    assert without < policies / 2 < policies == with_squares
    assert numbers(guarantees.oracle_bias(64))[-2] == pytest.approx(0.318, abs=0.04)
    assert numbers(figures.lemma_7_disagreement(1024))[1:] == [2, 5.5]
    *_, easy, hard = numbers(figures.lemma_7_gap())
    assert hard / easy == pytest.approx(32**2, rel=0.15)
    assert numbers(figures.lemma_8_factor())[1:] == pytest.approx([11, 4, 61.1875 / 11, 32], rel=0.04)
    assert [numbers(figures.figure_4_branches(way))[-1] for way in figures.READING.values] == [
        150,
        100,
    ]
    *_, plain, coupled = numbers(guarantees.hoeffding_constants(10))
    assert (plain, coupled) == pytest.approx((400, 800 * np.log(480) / np.log(160)), rel=0.01)


def test_the_factor_of_lemma_8_is_d_over_h():
    truth = exact(load("lemma-8:K=256"))
    ratio = squared_error_rate(truth, "coupled").mean() / squared_error_rate(truth, "round-robin").mean()
    assert ratio == pytest.approx(truth.disagreement.total / truth.drawing.horizon)


def test_each_saving_shows_where_the_lesson_says():
    assert fewer_samples.gain_over_coupling(fewer_samples.LAKE, 0.01) > 3
    _, coupling_gain, pooling_gain, betting_gain, _ = fewer_samples.savings("strangers", 0.01).gains
    assert max(coupling_gain, pooling_gain, betting_gain) < 1.01
    *_, hoeffding, betting = numbers(fewer_samples.betting(0.01))
    assert betting < hoeffding / 3
    scenario = load("lemma-7:K=4")
    lean = compare(scenario, accuracy=0.01, methods="lean").methods["lean"]
    assert np.flatnonzero(lean.draws).tolist() == [2, 3]
    assert lean.cost[0] < expected_cost(exact(scenario), "pooled", 0.01)


def test_pairing_gains_most_when_storms_are_rare():
    gains = [
        fewer_samples.races("monte-carlo", storm).mean_cost / fewer_samples.races("coupled", storm).mean_cost
        for storm in (0.04, 1.0)
    ]
    assert gains[0] > 10 > 4 > gains[1]
    assert fewer_samples.races("coupled", 0.04).right == 1
