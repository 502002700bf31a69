from dataclasses import replace

import numpy as np
import pytest

from mpe_core import exact
from mpe_core.methods.lean.control_variate import ControlVariate, corrected_bounds
from mpe_core.methods.lean.readers import LeanReaders
from mpe_core.sampling.oracle import Simulator
from tests.reference.laws import assert_mean
from tests.reference.scenarios import crossroads, small_random


def control_variate(drawing, guess, draws, room):
    bounds = corrected_bounds(drawing, guess)
    return ControlVariate(draws, guess, *bounds, drawing.low - room, drawing.high + room)


def returns(truth, plan, batches):
    rng, policies = np.random.default_rng(0), np.arange(truth.drawing.n_policies)
    readers = LeanReaders(truth.drawing, Simulator(truth.model, rng), rng, plan)
    rows = [[] for _ in policies]
    for size in batches:
        for group, _, block in readers.returns(policies, size):
            for policy, own in zip(group, block, strict=True):
                rows[policy].extend(own)
    return np.array(rows)


@pytest.mark.parametrize("scenario", [crossroads(), small_random(1), small_random(4)])
@pytest.mark.parametrize("room", [0, 3, 100])
def test_a_bad_guess_leaves_returns_unbiased_and_in_their_range(scenario, room):
    truth, rng = exact(scenario), np.random.default_rng(1)
    guess = truth.state_values + rng.normal(size=truth.state_values.shape)
    plan = control_variate(truth.drawing, guess, rng.integers(1, 5, size=truth.drawing.policy.shape), room)
    sample = returns(truth, plan, [8000] * 4).T
    assert_mean(sample, truth.values)
    assert (plan.floor - 1e-12 <= sample).all()
    assert (sample <= plan.ceiling + 1e-12).all()


def test_with_the_true_values_m_draws_divide_the_variance_by_m():
    truth = exact(crossroads(stochastic=False))
    plan = control_variate(truth.drawing, truth.state_values, np.full(truth.drawing.policy.shape, 4), 100)
    errors = returns(truth, plan, [8000]).T - truth.values
    assert_mean(errors**2, truth.return_variance / 4)
    assert np.array_equal(returns(truth, plan, [100]), returns(truth, plan, [1, 60, 39]))
    plain = returns(truth, replace(plan, draws=np.ones_like(plan.draws)), [8000]).T - truth.values
    assert_mean(plain**2, truth.return_variance)
