"""How each method's cost compares with Monte Carlo's, as the accuracy gets finer."""

from collections import defaultdict
from math import inf

from mpe_core.lab.curves import Point, overtaking
from mpe_core.lab.numerals import listed, numeral
from mpe_core.lab.request import Entry
from mpe_core.lab.results import TIE


def against_monte_carlo(curves: list[tuple[Entry, list[Point]]]) -> str:
    """Some sentences in plain text, or none if there is no curve."""
    crossings, groups = [], defaultdict(list)
    for entry, curve in curves:
        found = overtaking(curve)
        if not found.measured:
            crossings.append(
                f"{entry.label} may overtake it at ε ≈ {numeral(found.accuracy, 2)} (extrapolated)."
            )
        elif 0 < found.accuracy < inf:
            crossings.append(f"{entry.label} overtakes it at ε ≈ {numeral(found.accuracy, 2)}.")
        elif len(curve) == 1:
            groups["Run at one accuracy only, which shows no trend"].append(entry.label)
        elif found.accuracy:
            groups["Ahead at every accuracy tried"].append(entry.label)
        elif min(point.ratio for point in curve) <= TIE:
            groups["Ahead or level at times, with no lasting lead"].append(entry.label)
        else:
            groups["Behind at every accuracy tried"].append(entry.label)
    return " ".join([*crossings, *(f"{what}: {listed(names)}." for what, names in groups.items())])
