"""What changes along a sweep: the best policy, and the best method."""

import numpy as np

from mpe_core.errors import quoted
from mpe_core.lab.best_policy import best_policies, stretches
from mpe_core.lab.numerals import listed, numeral, percent
from mpe_core.lab.results import CLEAR_GAIN
from mpe_core.lab.sweep import Sweep
from mpe_ui.charts.rows import shortened
from mpe_ui.compare.sentences.verdict import Verdict

MOST_STRETCHES = 4


def sweep_verdict(result: Sweep) -> Verdict:
    """A whole-number parameter may change the policies themselves, so then it is about the methods alone."""
    parameter, least, greatest = result.parameter, min(result.values), max(result.values)
    name = f"the {parameter.meaning}" if parameter.meaning.startswith(parameter.name) else parameter.name
    if least == greatest:
        opening = f"With {name} at {_at(least)}"
    else:
        opening = f"As {name} varies from {_at(least)} to {_at(greatest)}"
    if parameter.whole:
        return Verdict(f"{opening}, {_methods(result)}")
    return Verdict(f"{opening}, {_policies(result)}", f"among the methods, {_methods(result)}", joint=";")


def _policies(result: Sweep) -> str:
    first, *later = best_policies(result)
    names = [quoted(shortened(result.policy_names[one.policy])) for one in (first, *later)]
    if not later:
        return f"no policy beats {names[0]}" + " at any value tried" * (not result.linear)
    places = [
        f"at {numeral(low, 3)}" if low == high else f"between {_at(low)} and {_at(high)}"
        for low, high in (one.since for one in later)
    ]
    if len(later) >= MOST_STRETCHES:
        return f"the best policy changes {len(later)} times, first from {names[0]} to {names[1]} {places[0]}"
    changes = listed([f"to {name} {place}" for name, place in zip(names[1:], places, strict=True)])
    return f"the best policy changes from {names[0]} {changes}"


def _methods(result: Sweep) -> str:
    entries = [entry for entry in result.request.entries() if entry.interval.proven]
    points = sorted((point for point in result.points if point.winners), key=lambda point: point.value)
    if not points:
        return "none wins, as no proven interval is narrower than the possible returns"
    if len(entries) == 1:
        return f"{entries[0].label} has no proven rival"
    labels = np.array([entry.label for entry in entries])
    every = "at every value tried" + " that has a winner" * (len(points) < len(result.points))
    wins = np.array([[entry.key in point.winners for entry in entries] for point in points])
    if always := labels[wins.all(axis=0)].tolist():
        verb = "tie" if len(always) > 1 else "wins" if wins.sum() == len(points) else "wins or ties"
        return f"{listed(always)} {verb} {every}"
    # Methods that are nearly level trade places by luck, which is no change of winner.
    scores = np.array([[point.scores[entry.key] for entry in entries] for point in points])
    margin = CLEAR_GAIN if result.request.accuracy else CLEAR_GAIN**0.5
    near = scores <= margin * scores.min(axis=1, keepdims=True)
    if level := labels[near.all(axis=0)].tolist():
        verb = "are" if len(level) > 1 else "is"
        return f"{listed(level)} {verb} within {percent(margin - 1, 2)} of the best {every}"
    leads = [
        f"{listed(labels[leaders].tolist())} {'from' if last > first else 'at'} {_at(points[first].value)}"
        + f" to {_at(points[last].value)}" * (last > first)
        for first, last, leaders in stretches(near)
    ]
    if len(leads) > MOST_STRETCHES:
        return f"the lead changes {len(leads) - 1} times"
    return f"the lead changes (best or nearly so: {'; '.join(leads)})"


def _at(value: float) -> str:
    return numeral(value, 6)
