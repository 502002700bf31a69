"""`check_method` passes the lab's methods, and names what is wrong with a broken one."""

from dataclasses import replace

import numpy as np
import pytest

from mpe_core import check_method
from mpe_core.intervals import Estimate
from mpe_core.methods import METHODS

PLAIN = METHODS["monte-carlo"]


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.slow
def test_the_labs_methods_pass(name):
    result = check_method(METHODS[name], runs=20)
    assert result.passed, result


def too_narrow(task):
    estimate = PLAIN.run(task)
    return Estimate.around(estimate.values, estimate.half_width / 2)


def too_wide(task):
    estimate = PLAIN.run(task)
    return Estimate.around(estimate.values, estimate.half_width * 2)


def overspends(task):
    return PLAIN.run(replace(task, rounds=2 * task.rounds))


def own_randomness(task):
    estimate = PLAIN.run(task)
    return replace(estimate, values=estimate.values + 1e-9 * np.random.default_rng().random())


def peeks(task):
    assert task.world._Environment__rng
    return PLAIN.run(task)


@pytest.mark.parametrize(
    ("run", "broken"),
    [
        (too_narrow, "it covers 16 fair coins"),
        (too_wide, "an accuracy is reached"),
        (overspends, "a budget is met"),
        (own_randomness, "the seed decides"),
        (peeks, "it learns from paid samples"),
    ],
)
def test_a_broken_promise_is_named_and_no_other(run, broken):
    result = check_method(replace(PLAIN, name="mine", run=run, intervals=PLAIN.intervals[:1]), runs=20)
    assert not result and broken in repr(result)
    assert all(check.passed or check.promise.startswith(broken) for check in result.checks)
