from collections import Counter

import numpy as np
import pytest

from mpe_core.arrays import offsets
from mpe_core.model.categorical import Categoricals
from tests.reference.laws import assert_law

CHANCES = [[1.0], [0.5, 0.5], [0.002, 0.3, 0.001, 0.697], [1 / 300] * 300, [0.1, 0.2, 0.7]]
FIRST = offsets([len(chances) for chances in CHANCES])


def categoricals(guided=True):
    return Categoricals(FIRST, np.concatenate(CHANCES), guided)


@pytest.mark.parametrize("guided", [True, False])
@pytest.mark.parametrize("which", range(len(CHANCES)))
def test_a_sample_inverts_the_distribution(which, guided):
    uniforms = np.append(np.random.default_rng(0).random(20_000), [0, np.nextafter(1, 0)])
    inside = np.searchsorted(np.cumsum(CHANCES[which])[:-1], uniforms, side="right")
    assert np.array_equal(
        categoricals(guided).sample(np.full(len(uniforms), which), uniforms), FIRST[which] + inside
    )


@pytest.mark.parametrize("count", [1, 3, 1000, 10**12])
def test_counted_samples_have_each_distribution_s_law(count):
    sampled = np.tile(np.arange(len(CHANCES)), 8000 if count < 1000 else 20)
    counts = np.where(np.arange(len(sampled)) % 7, count, 0)
    rows, categories, times = categoricals().sample_counts(np.random.default_rng(0), sampled, counts)
    assert np.array_equal(np.bincount(rows, times, len(sampled)), counts)
    for which in range(1, len(CHANCES)):
        own = sampled[rows] == which
        seen = Counter(dict(enumerate(np.bincount(categories[own] - FIRST[which], times[own]))))
        assert_law(seen, dict(enumerate(CHANCES[which])))


@pytest.mark.parametrize("columns", [2, 40])
@pytest.mark.parametrize("which", [slice(0, 5), slice(1, 3), slice(2, 3), slice(3, 4)])
def test_a_table_of_samples_has_each_cell_s_count_and_law(which, columns):
    rng = np.random.default_rng(0)
    counts = rng.choice([0, 10**12, 3 * 10**12], (which.stop - which.start, columns))
    table = categoricals().sample_table(rng, which, counts)
    assert np.array_equal(np.add.reduceat(table, FIRST[which] - FIRST[which.start]), counts)
    means = np.concatenate([np.outer(*own) for own in zip(CHANCES[which], counts, strict=True)])
    assert (np.abs(table - means) <= 6 * np.sqrt(means)).all()
