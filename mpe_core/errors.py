"""The one error that users are meant to read, and the checks and words that its messages share."""

import difflib
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from numbers import Real


class InputError(ValueError):
    """Bad input. The message is plain text that names the place and the cause."""


@contextmanager
def located(place: str | Callable[[], str]) -> Iterator[None]:
    """An `InputError` from inside begins with the place. Around a loop, a function says how far it got."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place() if callable(place) else place}: {error}",)
        raise


def quoted(name: object) -> str:
    """A user's name or value inside a message, shortened so that it cannot swamp it."""
    text = str(name)
    return f"“{text if len(text) <= 80 else text[:77] + '…'}”"


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name of which this may be a misspelling."""
    by_lower = {word.lower(): word for word in islice(known, 2000) if len(word) <= 80}
    close = difflib.get_close_matches(name[:80].lower(), by_lower, n=1)
    return by_lower[close[0]] if close else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append that offers the closest known name, or nothing."""
    meant = closest(name, known)
    return "" if meant is None else f" Did you mean {quoted(meant)}?"


def check_between(name: str, value: float, least: float, below: float, wanted: str) -> None:
    if not (isinstance(value, Real) and least <= value < below):
        raise InputError(f"The {name} must be {wanted}, not {quoted(value)}.")


def check_whole(name: str, value: float, least: int, greatest: int) -> None:
    if not (isinstance(value, Real) and least <= value <= greatest and value == math.floor(value)):
        raise InputError(
            f"The {name} must be a whole number from {least} to {greatest:,}, not {quoted(value)}."
        )


def check_known(kind: str, name: str, names: Iterable[str]) -> str:
    if name not in names:
        raise InputError(
            f"There is no {kind} {quoted(name)}.{did_you_mean(name, names)} Choose from {', '.join(names)}."
        )
    return name
