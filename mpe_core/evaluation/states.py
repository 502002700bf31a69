"""A user's states, which may be arrays or dictionaries, as keys of a dictionary."""

import hashlib
import sys
from collections.abc import Hashable, Mapping
from operator import is_
from typing import Any

import numpy as np

# A longer array is known by its digest, so that a picture is a small key too.
LONGEST_TUPLE = 16


def key_of(state: Any) -> Hashable:
    """Equal for equal states. A state that cannot change is its own key."""
    if type(state) is int or type(state) is str:
        return state
    if isinstance(state, np.ndarray):
        if state.size <= LONGEST_TUPLE or state.dtype.hasobject:
            return key_of(state.tolist())
        return state.shape, state.dtype.str, hashlib.blake2b(state.tobytes(), digest_size=16).digest()
    if isinstance(state, list | tuple):
        parts = tuple(map(key_of, state))
        return state if isinstance(state, tuple) and all(map(is_, parts, state)) else parts
    if isinstance(state, Mapping):
        return frozenset((name, key_of(part)) for name, part in state.items())
    # An object that is equal only to itself may be changed in place, under the other policies' feet.
    by_value: Any = type(state).__hash__
    if state is not None and by_value in (None, object.__hash__):
        raise TypeError(
            f"a {type(state).__name__} cannot be a state. Use numbers, text, tuples, frozen dataclasses, "
            "or arrays and dictionaries of those"
        )
    if state != state:
        raise ValueError("the state holds a NaN")
    return state


def bytes_of(state: Any) -> int:
    """About the memory that a state takes."""
    parts = state.values() if isinstance(state, Mapping) else state if isinstance(state, list | tuple) else ()
    return sys.getsizeof(state) + sum(map(bytes_of, parts))
