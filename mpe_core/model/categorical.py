"""Many categorical distributions, sampled in bulk: each pair's outcomes, or a policy's actions at a state."""

from functools import cached_property

import numpy as np

from mpe_core.arrays import Bits, Floats, Ints, offsets, spans
from mpe_core.model import bits

# A guide table has about so many cells for each edge between categories, so that few samples land on one.
CELLS_PER_EDGE, MOST_CELLS = 64, 2**20
# Up to so many categories in all, one multinomial call is quicker than sorting the distributions by size.
FEW_CATEGORIES = 2**11


class Categoricals:
    """Distribution d has the categories first[d] to first[d + 1] − 1, each with a positive probability."""

    def __init__(self, first: Ints, probability: Floats, guided: bool = True) -> None:
        """A guide table speeds up distributions that are sampled many times."""
        self.first = first
        self.sizes = np.diff(first)
        self._narrowest = self.sizes.min()
        self._probability = probability
        self._guided = guided

    def sample(self, which: Ints, uniforms: Floats) -> Ints:
        """A category of each distribution in `which`, by inverting it at a number in [0, 1)."""
        if not self._guided:
            return self._invert(which, uniforms)
        cells, first_cell, guide = self._guide
        cell = (uniforms * cells.take(which)).astype(np.intp)
        cell += first_cell.take(which)
        categories = guide.take(cell).astype(np.intp)
        (unsure,) = (categories < 0).nonzero()
        categories[unsure] = self._invert(which[unsure], uniforms[unsure])
        return categories

    def sample_counts(self, rng: np.random.Generator, which: Ints, counts: Ints) -> tuple[Ints, Ints, Ints]:
        """counts[i] samples of which[i], as rows of (i, category, times). A category may recur."""
        sizes = self.sizes.take(which)
        widest = sizes.max(initial=1)
        if widest == 1 or widest * len(which) <= FEW_CATEGORIES:
            return self._multinomials(rng, which, counts, widest)
        # Fewer samples than categories are cheaper to take one by one.
        singly = np.flatnonzero(counts < sizes)
        sizes[singly], singly = 0, singly.repeat(counts[singly])
        parts = [
            (singly, self.sample(which[singly], rng.random(len(singly))), np.ones(len(singly), np.int64))
        ]
        for size in (np.bincount(sizes)[1:].nonzero()[0] + 1).tolist():
            (group,) = (sizes == size).nonzero()
            rows, categories, times = self._multinomials(rng, which[group], counts[group], size)
            parts.append((group[rows], categories, times))
        rows, categories, times = (np.concatenate(column) for column in zip(*parts, strict=True))
        return rows, categories, times

    def sample_table(self, rng: np.random.Generator, which: slice, counts: Ints) -> Ints:
        """counts[i, j] samples of the i-th distribution in `which`, as (categories, columns) counts."""
        first, last, width = self.first.item(which.start), self.first.item(which.stop), counts.shape[1]
        small = (last - first) * width <= 2 * FEW_CATEGORIES
        if small and self.sizes[which].max() * len(counts) == last - first:
            # A small table with rows of one size is drawn whole. That saves a sixth of a run on the lake.
            chances = self._probability[first:last].reshape(len(counts), 1, -1)
            return rng.multinomial(counts, chances).transpose(0, 2, 1).copy().reshape(-1, width)
        (cells,) = (counts.ravel() > 0).nonzero()
        own, columns = np.divmod(cells, width)
        rows, categories, times = self.sample_counts(rng, own + which.start, counts.take(cells))
        table = np.zeros((last - first) * width, dtype=np.int64)
        np.add.at(table, (categories - first) * width + columns[rows], times)
        return table.reshape(-1, width)

    def _multinomials(
        self, rng: np.random.Generator, which: Ints, counts: Ints, width: int
    ) -> tuple[Ints, Ints, Ints]:
        if width == 1:
            (rows,) = counts.nonzero()
            return rows, self.first[which[rows]], counts[rows]
        # Smaller distributions are padded in front, since the last column gets whatever rounding leaves.
        categories = self.first[1:].take(which)[:, None] + np.arange(-width, 0)
        chances = self._probability.take(categories)
        if self._narrowest < width:
            chances *= categories >= self.first.take(which)[:, None]
        times = rng.multinomial(counts, chances).ravel()
        (seen,) = (times > 0).nonzero()
        return seen // width, categories.take(seen), times.take(seen)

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
    def _guide(self) -> tuple[Floats, Ints, np.typing.NDArray[np.int32]]:
        """Each distribution's number of equal cells and its first one, and each cell's category.

        A cell in which two categories meet has −1.
        """
        edges = self.sizes - 1
        cells = edges * min(CELLS_PER_EDGE, max(MOST_CELLS // max(edges.sum(), 1), 1)) + 1
        first_cell, which = offsets(cells), np.arange(len(cells)).repeat(self.sizes)
        ends = first_cell[which] + (self._upper * cells[which]).astype(np.intp)
        guide = np.arange(len(which), dtype=np.int32).repeat(np.diff(ends, prepend=0))
        guide[ends[self._upper < 1]] = -1
        return cells.astype(float), first_cell, guide

    def _invert(self, which: Ints, uniforms: Floats) -> Ints:
        categories = self._edges.searchsorted(self._edges[self.first[which]] + uniforms, side="right")
        return np.minimum(categories, self.first[1:][which]) - 1
