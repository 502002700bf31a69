"""Many categorical distributions, sampled in bulk: each pair's outcomes, or a policy's actions at a state."""

from functools import cached_property

import numpy as np

from mpe_core.arrays import Bits, Floats, Ints, spans
from mpe_core.model import bits

GUIDE_ENTRIES = 2**20


class Categoricals:
    """Distribution d has the categories first[d] to first[d + 1] − 1, each with a positive probability."""

    def __init__(self, first: Ints, probability: Floats, guided: bool = True) -> None:
        """A guide table speeds up distributions that are sampled many times."""
        self.first = first
        self.sizes = np.diff(first)
        self._probability = probability
        self._guided = guided
        self._cells = 1 << min(7, max(0, (GUIDE_ENTRIES // len(self.sizes)).bit_length() - 1))

    def sample(self, which: Ints, uniforms: Floats) -> Ints:
        """A category of each distribution in `which`, by inverting it at a number in [0, 1)."""
        if not self._guided:
            return self._invert(which, uniforms)
        cells = (uniforms * self._cells).astype(np.intp)
        cells += which * self._cells
        categories = self._guide.take(cells).astype(np.intp)
        unsure = np.flatnonzero(categories < 0)
        categories[unsure] = self._invert(which[unsure], uniforms[unsure])
        return categories

    def sample_counts(self, rng: np.random.Generator, which: Ints, counts: Ints) -> tuple[Ints, Ints, Ints]:
        """counts[i] samples of which[i], as rows of (i, category, times). A category may recur."""
        sizes = self.sizes[which]
        # Zero marks those that are cheaper to sample one by one than as a multinomial.
        sizes[counts < sizes] = 0
        parts = []
        for size in np.bincount(sizes).nonzero()[0].tolist() or [0]:
            (rows,) = (sizes == size).nonzero()
            if size == 0:
                rows = np.repeat(rows, counts[rows])
                categories = self.sample(which[rows], rng.random(len(rows))) if len(rows) else rows
                parts.append((rows, categories, np.ones(len(rows), dtype=np.int64)))
            elif size == 1:
                parts.append((rows, self.first[which[rows]], counts[rows]))
            else:
                categories = self.first[which[rows]][:, None] + np.arange(size)
                times = rng.multinomial(counts[rows], self._probability.take(categories)).ravel()
                (seen,) = times.nonzero()
                parts.append((rows[seen // size], categories.take(seen), times[seen]))
        if len(parts) == 1:
            return parts[0]
        rows, categories, times = (np.concatenate(column) for column in zip(*parts, strict=True))
        return rows, categories, times

    def sample_bits(self, rng: np.random.Generator, which: Ints, rounds: Bits) -> Bits:
        """A sample of which[i] in each of rounds[i], as a row of rounds for each category of each."""
        sizes = self.sizes[which]
        row = np.repeat(np.arange(len(which)), sizes)
        return bits.sample(rng, row, self._upper[spans(self.first[which], sizes)], rounds.take(row, axis=0))

    @cached_property
    def _upper(self) -> Floats:
        return bits.upper_edges(self._probability, self.sizes)

    @cached_property
    def _edges(self) -> Floats:
        """All cumulative probabilities on one axis, where distribution d covers about [d, d + 1)."""
        return np.concatenate(([0], np.cumsum(self._probability)))

    @cached_property
    def _guide(self) -> np.typing.NDArray[np.int32]:
        """For each distribution and equal cell of [0, 1), its one category there, or −1 if it has several."""
        which = np.repeat(np.arange(len(self.sizes)), self._cells)
        starts = np.tile(np.arange(self._cells), len(self.sizes)) / self._cells
        categories = self._invert(which, starts)
        whole = categories == self._invert(which, starts + 1 / self._cells)
        return np.where(whole, categories, -1).astype(np.int32)

    def _invert(self, which: Ints, uniforms: Floats) -> Ints:
        categories = np.searchsorted(self._edges, self._edges[self.first[which]] + uniforms, side="right") - 1
        return np.minimum(categories, self.first[which + 1] - 1)
