"""Rows of bits that say in which rounds something happens, 64 rounds to a word."""

import numpy as np

from mpe_core.arrays import Bits, Bools, Floats, Ints, offsets, opens, scramble

PLACES = 7  # binary places that are compared for all rounds at once; the few ties are then settled singly


def pack(marks: Bools) -> Bits:
    return np.packbits(marks, axis=1, bitorder="little").view(np.uint64)


def count(rows: Bits) -> Ints:
    return np.bitwise_count(rows).sum(axis=1, dtype=np.uint32).astype(np.int64)


def upper_edges(probability: Floats, sizes: Ints) -> Floats:
    """For back-to-back distributions, each category's cumulative probability. Only last ones have 1."""
    first, total = offsets(sizes), np.append(0, np.cumsum(probability))
    upper = np.minimum(total[1:] - np.repeat(total[first[:-1]], sizes), np.nextafter(1, 0))
    upper[first[1:] - 1] = 1
    return upper


def sample(rng: np.random.Generator, which: Ints, upper: Floats, rounds: Bits) -> Bits:
    """A row for each category: the rounds, among its row of `rounds`, in which it comes up.

    Categories with the same entry in the sorted `which` share a random number. `rounds` is overwritten.
    """
    inner = np.flatnonzero(upper < 1)
    if len(inner):
        rounds[inner] = below = _below(rng, which[inner], upper[inner], rounds[inner])
        rounds[inner + 1] &= ~below
    return rounds


def _below(rng: np.random.Generator, which: Ints, edges: Floats, tied: Bits) -> Bits:
    """Whether each round's random number is below the edge: it is if it has the 0 where they first differ."""
    source = opens(which).cumsum() - 1
    remainder, leading = np.modf(edges * 2**PLACES)
    edge_zeros = (leading.astype(np.uint64) >> np.arange(PLACES, dtype=np.uint64)[::-1, None] & 1) - 1
    below = np.zeros_like(tied)
    for edge_zero in edge_zeros[..., None]:
        zero = rng.bit_generator.random_raw((source[-1] + 1, tied.shape[1])).take(source, axis=0)
        differs = zero ^ edge_zero
        differs &= tied
        tied ^= differs
        differs &= zero
        below |= differs
    words = np.flatnonzero(tied != 0)
    marks = np.unpackbits(tied.take(words).view(np.uint8), bitorder="little").view(bool)
    ties = np.flatnonzero(marks)
    row, word = np.divmod(words[ties >> 6], tied.shape[1])
    rounds = (source[row] * tied.shape[1] + word) * 64 + (ties & 63) + rng.integers(2**62)
    marks[ties] = scramble(rounds.view(np.uint64)) < remainder[row] * 2.0**64
    below.ravel()[words] |= pack(marks[None])[0]
    return below


class Union:
    """Joins rows of bits, or the `chosen` ones, into a row for each target. Every target has at least one."""

    def __init__(self, targets: Ints, chosen: Ints | None = None) -> None:
        # Turn j brings each target's j-th row. With the busiest targets first, a turn is one slice.
        sizes = np.bincount(targets)
        self._place = np.argsort(np.argsort(-sizes, kind="stable"))
        order = np.argsort(targets, kind="stable")
        turn = np.arange(len(order)) - np.repeat(offsets(sizes)[:-1], sizes)
        order = order[np.lexsort((self._place[targets[order]], turn))]
        self._order = order if chosen is None else chosen[order]
        self._turns = offsets(np.bincount(turn)).tolist()

    def of(self, rows: Bits) -> Bits:
        rows = rows.take(self._order, axis=0)
        for start, stop in zip(self._turns[1:], self._turns[2:], strict=False):
            rows[: stop - start] |= rows[start:stop]
        return rows.take(self._place, axis=0)
