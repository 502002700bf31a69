"""Numbers as people read them, in sentences and on charts. web/shared/svg.js follows the same rule."""

_SCALES = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))
_MOST_DIGITS = 14


def numeral(value: float, digits: int = 3) -> str:
    """A number to a few significant digits, with a real minus sign.

    Examples
    --------
    >>> [numeral(value) for value in (-0.012345, 12_345, 1_234_567, 3e-7)]
    ['−0.0123', '12,300', '1.23 million', '3e−7']
    """
    rounded = float(f"{value:.{digits}g}") + 0.0
    size = abs(rounded)
    if not (size == 0 or 1e-4 <= size < 1e15):
        return f"{rounded:.{digits}g}".replace("e-0", "e-").replace("-", "−")
    for scale, name in _SCALES:
        if size >= scale:
            return f"{numeral(rounded / scale, digits)} {name}"
    return f"{rounded:,.15g}".replace("-", "−")


def times(ratio: float) -> str:
    """A ratio of at least 1, such as 1.04×, 3.2× or 120×."""
    return f"{numeral(ratio, 3 if ratio < 1.1 else 2)}×"


def percent(share: float, digits: int = 3) -> str:
    """A share as a percentage. It takes more digits sooner than call a part the whole.

    Examples
    --------
    >>> [percent(share) for share in (0.12345, 0.9996, 1)]
    ['12.3%', '99.96%', '100%']
    """
    written = (numeral(100 * share, count) for count in range(digits, _MOST_DIGITS + 1))
    return next((number for number in written if number != "100"), "100") + "%"


def confidence(delta: float) -> str:
    """1 − δ, unrounded: 95%, or 99.9999999%."""
    return percent(1 - delta, _MOST_DIGITS) if delta >= 1e-12 else f"1 − {numeral(delta)}"


def counted(count: int, one: str, many: str = "") -> str:
    """An exact count with its noun, such as 1 run, or 1,024 policies."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(items: list[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def unit_name(unit: str) -> str:
    """What people are shown for a result's unit of cost. Programs get "steps" where people read "samples"."""
    return "samples" if unit == "steps" else unit
