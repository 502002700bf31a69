from collections import Counter

import numpy as np
import pytest

from mpe_core.model import bits
from tests.reference.laws import assert_law


def unpacked(rows):
    return np.unpackbits(rows.view(np.uint8), axis=1, bitorder="little").astype(bool)


# The last two dice are decided among the ties alone, past the places that are compared in bulk.
@pytest.mark.parametrize(
    "chances", [(0.5, 0.5), (0.1, 0.2, 0.7), (1 / 3,) * 3, (0.001, 0.002, 0.997), (0.5005, 0.001, 0.4985)]
)
def test_each_rolled_round_gets_one_face_with_its_probability(chances):
    rng, sides = np.random.default_rng(0), len(chances)
    rolled = rng.random((1, 64 * 20_000)) < 0.8
    upper = bits.upper_edges(np.array(chances), np.array([sides]))
    faces = bits.sample(rng, np.zeros(sides, dtype=int), upper, bits.pack(rolled).repeat(sides, axis=0))
    assert np.array_equal(unpacked(faces).sum(axis=0), rolled[0])
    assert_law(Counter(dict(enumerate(bits.count(faces).tolist()))), dict(enumerate(chances)))


@pytest.mark.parametrize(
    ("dice", "law"),
    [
        ([0, 0, 0, 0], {(1, 1): 0.3, (0, 1): 0.0005, (0, 0): 0.6995}),
        ([0, 0, 1, 1], {(1, 1): 0.09015, (1, 0): 0.20985, (0, 1): 0.21035, (0, 0): 0.48965}),
    ],
)
def test_dice_with_one_number_share_it_and_others_are_independent(dice, law):
    everywhere = bits.pack(np.ones((4, 64 * 10_000), dtype=bool))
    faces = bits.sample(np.random.default_rng(0), np.array(dice), np.array([0.3, 1, 0.3005, 1]), everywhere)
    first, second = unpacked(faces)[::2]
    assert_law(Counter({(a, b): np.sum((first == a) & (second == b)) for a in (0, 1) for b in (0, 1)}), law)


def test_a_union_joins_the_chosen_rows_of_each_target():
    rng = np.random.default_rng(0)
    rows, chosen = rng.integers(2**63, size=(60, 3), dtype=np.uint64), rng.permutation(60)[:40]
    targets = rng.permutation(np.append(np.arange(9), rng.integers(5, size=31)))
    expected = [np.bitwise_or.reduce(rows[chosen[targets == target]]) for target in range(9)]
    assert np.array_equal(bits.Union(targets, chosen).of(rows), expected)
