"""Which policy is best along a sweep, and where that changes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mpe_core.arrays import Bools, Floats
from mpe_core.lab.sweep import Sweep

# Values that lie on straight lines at so many points are taken to do so between them.
ENOUGH_FOR_A_LINE = 5


@dataclass(frozen=True)
class BestPolicy:
    """A policy that no other beats, until the next one takes over."""

    policy: int
    since: tuple[float, float]
    """It becomes best between these values, which are equal if the place is known exactly."""


def best_policies(result: Sweep) -> list[BestPolicy]:
    """From the least value to the greatest, for a sweep that keeps the same policies."""
    points = sorted(result.points, key=lambda point: point.value)
    at, values = [point.value for point in points], np.array([point.true_values for point in points])
    rounding = 1e-9 * np.abs(values).max()
    shares = (np.array(at) - at[0]) / (at[-1] - at[0] or 1)
    straight = np.abs(values - values[0] - np.outer(shares, values[-1] - values[0])).max() <= rounding
    if result.linear or (straight and len(at) >= ENOUGH_FOR_A_LINE):
        places = (
            (policy, at[0] + share * (at[-1] - at[0]))
            for policy, share in _upper_envelope(values[0], values[-1] - values[0], rounding)
        )
        return [BestPolicy(policy, (place, place)) for policy, place in places]
    best = values >= values.max(axis=1, keepdims=True) - rounding
    return [
        BestPolicy(int(always.argmax()), (at[max(first - 1, 0)], at[first]))
        for first, _, always in stretches(best)
    ]


def stretches(best: Bools) -> Iterator[tuple[int, int, Bools]]:
    """Cuts the rows into the fewest stretches that each have a column which is true throughout.

    Each comes as its first row, its last row and those columns. A tie that comes or goes is thus no change.
    """
    first = 0
    while first < len(best):
        so_far = np.logical_and.accumulate(best[first:])
        length = int(so_far.any(axis=1).sum())
        yield first, first + length - 1, so_far[length - 1]
        first += length


def _upper_envelope(start: Floats, slope: Floats, rounding: float) -> Iterator[tuple[int, float]]:
    """The highest of the lines start + slope·t for t from 0 to 1, each with the t from which it is."""
    t = 0.0
    while True:
        now = start + slope * t
        top = int(np.argmax(np.where(now >= now.max() - rounding, slope, -np.inf)))
        yield top, t
        passing = start + slope > start[top] + slope[top] + 2 * rounding
        if not passing.any():
            return
        t = float(np.min((start[top] - start[passing]) / (slope[passing] - slope[top])))
