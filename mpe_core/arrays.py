"""Array types, and the few array idioms that the engine shares.

In the browser NumPy's default integer has 32 bits, and overflows without a word. So an index is `intp`,
which is what NumPy returns and `reduceat` demands, and a count of samples or rounds is always made `int64`.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]  # Indices too: a type checker sees a 64-bit platform.
Bools = NDArray[np.bool_]
Bits = NDArray[np.uint64]


def offsets(sizes: Ints | list[int]) -> Ints:
    """Where each of some back-to-back blocks starts, and then where the last one ends."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.intp)))


def spans(starts: Ints, sizes: Ints) -> Ints:
    """The ranges start, start + 1, ... of the given sizes, one after another."""
    bounds = offsets(sizes)
    return np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])


def scramble(bits: Bits) -> Bits:
    """SplitMix64's output function (Steele, Lea and Flood 2014): a well-mixed hash of each entry."""
    bits = bits * np.uint64(0x9E3779B97F4A7C15)
    bits ^= bits >> np.uint64(30)
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(27)
    bits *= np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def distinct(keys: Ints, size: int) -> tuple[Ints, Ints]:
    """The sorted distinct values of `keys`, which lie in range(size), and each key's index among them."""
    if size > 64 * keys.size:
        values, index = np.unique(keys, return_inverse=True)
        return values, index.reshape(keys.shape)
    # Ticking keys off in a table is several times faster than sorting them.
    seen = np.zeros(size, dtype=bool)
    seen[keys] = True
    values = np.flatnonzero(seen)
    table = np.empty(size, dtype=np.intp)
    table[values] = np.arange(len(values))
    return values, table.take(keys)


def stable_order(keys: Ints, size: int) -> Ints:
    """The stable argsort of keys in range(size). NumPy sorts 16-bit keys in linear time."""
    return np.argsort(keys.astype(np.uint16) if size <= 2**16 else keys, kind="stable")
