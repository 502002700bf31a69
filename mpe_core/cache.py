"""The one way to size an LRU cache whose values differ greatly in size."""

from collections.abc import Callable
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


def lru_by_size(size: Callable[[T], int], *, total: int, fewest: int, most: int) -> "LRUCache[Any, T]":
    """Keeps values up to a `total` size, but never more than `most`, and the `fewest` latest in any case."""
    return LRUCache(total, lambda value: min(max(size(value), total // most), total // fewest))
