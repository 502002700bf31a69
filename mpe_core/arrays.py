"""Array types, and the few array idioms that the engine shares.

In the browser NumPy's default integer has 32 bits, and overflows without a word. So an index is `intp`,
which is what NumPy returns and `reduceat` demands, and a count of samples or rounds is always made `int64`.
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]  # Indices too: a type checker sees a 64-bit platform.
Bools = NDArray[np.bool_]
Bits = NDArray[np.uint64]

# Once a block this large has been freed, glibc keeps smaller ones for reuse (M_MMAP_THRESHOLD in mallopt(3)).
# Otherwise each chunk's arrays are new pages from the system, and `coupled` takes up to half as long again.
np.empty(2**24, dtype=np.uint8)


def offsets(sizes: Ints | list[int]) -> Ints:
    """Where each of some back-to-back blocks starts, and then where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, dtype=np.intp)
    np.add.accumulate(sizes, out=bounds[1:])
    return bounds


def spans(starts: Ints, sizes: Ints) -> Ints:
    """The ranges start, start + 1, ... of the given sizes, one after another."""
    bounds = offsets(sizes)
    return (starts - bounds[:-1]).repeat(sizes) + np.arange(bounds[-1])


def scramble(bits: Bits) -> Bits:
    """SplitMix64's output function (Steele, Lea and Flood 2014): a well-mixed hash of each entry."""
    bits = bits * 0x9E3779B97F4A7C15
    bits ^= bits >> 30
    bits *= 0xBF58476D1CE4E5B9
    bits ^= bits >> 27
    bits *= 0x94D049BB133111EB
    bits ^= bits >> 31
    return bits


def opens(column: NDArray[Any]) -> Bools:
    """Where a run of equal entries begins."""
    begins = np.empty(len(column), dtype=bool)
    begins[:1], begins[1:] = True, column[1:] != column[:-1]
    return begins


def distinct(keys: Ints, size: int) -> tuple[Ints, Ints]:
    """The sorted distinct values of `keys`, which lie in range(size), and each key's index among them."""
    if size > 128 * keys.size:
        values, index = np.unique(keys, return_inverse=True)
        return values, index.reshape(keys.shape)
    # Tables are 2 to 4 times as fast as that. A sparse one takes twice as long to scan as the keys to sort.
    # In the browser NumPy sorts without vector instructions, 35 times more slowly.
    if size > 16 * keys.size and sys.platform != "emscripten":
        ordered = np.sort(keys.astype(np.uint32), axis=None)
        values = ordered[opens(ordered)].astype(np.intp)
    else:
        seen = np.zeros(size, dtype=bool)
        seen[keys] = True
        (values,) = seen.nonzero()
    table = np.empty(size, dtype=np.min_scalar_type(len(values)))  # Small enough to stay in the cache.
    table[values] = np.arange(len(values), dtype=table.dtype)
    return values, table.take(keys).astype(np.intp)


def stable_order(keys: Ints, size: int) -> Ints:
    """The stable argsort of keys in range(size). NumPy sorts 16-bit keys in linear time."""
    return (keys.astype(np.uint16) if size <= 2**16 else keys).argsort(kind="stable")
