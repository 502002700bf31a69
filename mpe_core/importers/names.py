"""Names of states and actions, as tables and programs spell them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mpe_core.errors import quoted

_WHOLE_WITH_POINT = re.compile(r"-?\d{1,15}(\.\d+([eE][+-]?\d{1,2})?|[eE][+-]\d\d)")
_BRACKETED = re.compile(r"[(\[](.*,.*)[)\]]")
_NUMPY_SCALAR = re.compile(r"np\.\w+\((.*?)\)")
_INVISIBLE = re.compile("[\0\u200b\ufeff]")
_SPARE_ZEROS = re.compile(r"^(-?\d+\.\d*[1-9])0+$")


def tidy(text: str) -> str:
    """One spelling for texts that look the same: accents composed, nothing blank around."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text).strip())


def name_of(key: object) -> str:
    """The name of a Python or JSON value: 5, 5.0 and NumPy's 5 are all `5`; a list is named as a tuple."""
    if isinstance(key, str):
        return tidy(key)
    if isinstance(key, tuple | list):
        return f"({', '.join(map(name_of, key))})"
    return whole(str(key)) if isinstance(key, float | np.floating) and key.is_integer() else str(key)


def whole(name: str) -> str:
    """`3` for `3.0` or `3.00e+00`, which is how pandas and NumPy write an index among floats."""
    if _WHOLE_WITH_POINT.fullmatch(name) and float(name).is_integer():
        return str(int(float(name)))
    return name


def is_whole(name: str) -> bool:
    return re.fullmatch(r"-?[0-9]{1,18}", name) is not None


def value_of(name: str) -> Any:
    """What a Python program calls a state or action of this name: a number, a tuple, or else the text."""
    if len(entries := parts(name)) > 1:
        return tuple(map(value_of, entries))
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?", name):
        return float(name) if "." in name else int(name)
    return {"True": True, "False": False}.get(name, name)


def in_order(names: Iterable[str]) -> list[str]:
    """Each name once: by number if all are whole numbers, and otherwise as first listed."""
    listed = list(dict.fromkeys(names))
    return sorted(listed, key=int) if all(map(is_whole, listed)) else listed


def parts(name: str) -> list[str]:
    """The entries of a tuple such as `(14,10,True)` or `[14, 10, 1.0]`. Any other name is its one entry."""
    if not (bracketed := _BRACKETED.fullmatch(name)):
        return [whole(name)]
    entries = (entry.strip(" '\"") for entry in _NUMPY_SCALAR.sub(r"\1", bracketed[1]).split(","))
    return [{"true": "1", "false": "0"}.get(entry.lower(), whole(entry)) for entry in entries if entry]


def canonical(name: str) -> str:
    """One spelling for the ways in which programs print one number or tuple."""
    entries = parts(name)
    return _SPARE_ZEROS.sub(r"\1", entries[0]) if len(entries) == 1 else name_of(entries)


def skeleton(name: str) -> str:
    """Equal for names that differ only by a likely slip: case, width, spacing or a final full stop."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def likeness(name: str) -> str:
    """Like `skeleton`, but blind to brackets, underscores and leading zeros too: `S_02` is like `s2`."""
    words = re.findall(r"(?:(?<!\w)-)?\d+(?:\.\d+)?|[^\s\d_,.()\[\]\"-]", canonical(name))
    return "".join(f"{word.lstrip('0')};" if word[-1].isdigit() else skeleton(word) for word in words) or name


def counts(**sizes: int) -> str:
    """Such as "1 state, 1,024 actions"."""
    return ", ".join(f"{size:,} {noun}{'s' * (size != 1)}" for noun, size in sizes.items())


def some(names: Sequence[str], most: int = 8) -> str:
    """The first few names, for a message."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest
