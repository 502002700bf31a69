"""A recording is a true account of coupled rounds, and steering it changes only what it should."""

import math

import numpy as np
import pytest

from mpe_core import InputError, exact
from mpe_core.examples import EXAMPLES, build_example
from mpe_core.recording.rounds import MOST_KEPT, kept_numbers, record
from mpe_core.scenario.document import Outcome, Scenario


def walk(drawing, layers):
    """Each policy's return, after checking that its path follows the arrows and its own choices."""
    states, returns = [0] * drawing.n_policies, np.zeros(drawing.n_policies)
    for moves in layers:
        going = [k for k, state in enumerate(states) if state != drawing.end]
        assert sorted(k for move in moves for k in move.members) == going
        for pair, outcome, members, _ in moves:
            assert drawing.outcome_pair[outcome] == pair
            for k in members:
                assert drawing.pair_state[pair] == states[k]
                assert drawing.policy[pair, k] > 0
                states[k] = drawing.successor[outcome]
                returns[k] += drawing.reward[outcome]
    assert set(states) == {drawing.end}
    return returns


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_statistics_are_those_of_the_rounds_on_show(name):
    truth = exact(build_example(name))
    drawing, returns, draws = truth.drawing, [], []
    for kept in record(truth, 3, numbers=range(1, 16)).kept:
        returns.append(walk(drawing, kept.coupled))
        walk(drawing, kept.separate)
        pairs = [move.pair for moves in kept.coupled for move in moves]
        assert len(pairs) == len(set(pairs))
        assert all(move.cost == len(move.members) for moves in kept.separate for move in moves)
        draws.append(len(pairs))
        assert kept.after.mean_cost == pytest.approx(np.mean(draws))
        assert kept.after.intervals.estimate == pytest.approx(np.mean(returns, axis=0))


def test_a_long_recording_closes_in_on_the_known_answers():
    last = record(exact(build_example("lemma-7:K=16,gap=0.1"))).kept[-1].after
    assert last.rounds == 10_000
    assert last.mean_cost == pytest.approx(5.5, abs=0.02)
    assert last.intervals.estimate[:2] == pytest.approx([0.6, 0.5], abs=0.02)
    assert last.intervals.high - last.intervals.low == pytest.approx(2 * math.sqrt(math.log(640) / 20_000))
    apart = last.separate_intervals
    assert apart.high - apart.low == pytest.approx(2 * math.sqrt(math.log(640) / 20_000 * 48 / 5.5), rel=0.01)
    assert len(set(apart.estimate[1:])) > 5, "Equal policies get their own luck when run separately."


def test_a_newcomer_sees_the_policies_part_and_meet_in_the_first_round():
    sets = [len(moves) for moves in record(exact(build_example("recommender")), numbers=[1]).kept[0].coupled]
    assert sets[0] == 1
    assert sets[-1] < max(sets)


def test_the_seed_decides():
    truth = exact(build_example("lottery:chance=0.5"))
    first, again, other = ([s.coupled for s in record(truth, seed).kept] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("seed", range(6))
def test_steering_keeps_the_past_and_the_statistics(seed):
    truth = exact(build_example("lottery:chance=0.000001"))
    recording = record(truth, seed, numbers=[1, 2, 3])
    sampled = recording.kept[1].coupled
    assert recording.steered(1, []) == sampled
    steered = recording.steered(1, [("draw", "wait", 0)])
    assert steered[0] == sampled[0]
    assert walk(truth.drawing, steered)[0] == 49
    assert recording.kept[-1].after.intervals.estimate[0] == -1


def test_an_impossible_outcome_cannot_be_chosen():
    arrows = (Outcome(None, 0, 100), Outcome(None, 0.999999, 1), Outcome(None, 0.000001, 2))
    truth = exact(Scenario(({"s": {"a": arrows}},), {"only": {}}))
    recording = record(truth, numbers=[1])
    for choice, earned in [(("s", "a", 0), 1), (("s", "a", 2), 2), (("s", "b", 2), 1), (("t", "a", 2), 1)]:
        assert walk(truth.drawing, recording.steered(0, [choice])) == [earned]


@pytest.mark.parametrize("rounds", [1, 2, 7, 99, 175, 10**9])
def test_kept_rounds_rise_from_the_first_to_the_last(rounds):
    numbers = kept_numbers(exact(build_example("lemma-7")).drawing, rounds)
    assert numbers == sorted(set(numbers))
    assert (numbers[0], numbers[-1]) == (1, min(rounds, 10_000))
    assert len(numbers) <= MOST_KEPT


def test_a_round_too_large_to_animate_is_refused():
    layers = tuple({f"s{h}": {"go": (Outcome(f"s{h + 1}" if h < 99 else None),)}} for h in range(100))
    with pytest.raises(InputError, match="102,400 policies × layers"):
        record(exact(Scenario(layers, {f"p{k}": {} for k in range(1024)})))


def test_the_statistics_before_a_kept_round_lack_that_round_alone():
    truth = exact(build_example("recommender"))
    first, second, late = record(truth, numbers=[1, 2, 500]).kept
    assert (first.before, second.before, late.before.rounds) == (None, None, 499)
    cost = 500 * late.after.mean_cost - 499 * late.before.mean_cost
    assert cost == pytest.approx(sum(map(len, late.coupled)))
    returns = 500 * late.after.intervals.estimate - 499 * late.before.intervals.estimate
    assert returns == pytest.approx(walk(truth.drawing, late.coupled), abs=1e-9)
