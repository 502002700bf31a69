"""Where an episode starts: one state, or a distribution over them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.errors import InputError, did_you_mean, located, quoted
from mpe_core.importers.mdp import Mdp
from mpe_core.importers.names import name_of
from mpe_core.scenario.numbers import SUM_TOLERANCE, parse_number

Start = str | int | Mapping[Any, float | str] | Sequence[float] | Floats


def start_distribution(mdp: Mdp, start: Start | None = None) -> Floats:
    """(S,) from a state, `"uniform"`, `"a=0.3, b=0.7"`, a mapping, or a probability for each state number.

    The default is the source's own start, and otherwise the first state listed.
    """
    if start is None and mdp.start is not None:
        return mdp.start
    if start is None:
        start = mdp.state_names[int(mdp.has_rows.argmax())]
    if isinstance(start, str) and start == "uniform" and start not in mdp.number:
        return mdp.has_rows / mdp.has_rows.sum()
    chances = np.zeros(len(mdp.state_names))
    for key, chance in _weights(mdp, start):
        name, state = quoted(name_of(key)), mdp.space.state(name_of(key))
        if state not in mdp.number:
            raise InputError(f"There is no state {name} to start from.{did_you_mean(state, mdp.number)}")
        with located(f"The start probability of {name}"):
            value = parse_number(str(chance))
        if not 0 <= value <= 1 + SUM_TOLERANCE:
            raise InputError(f"The start probability of {name} is {value:g}. Each lies between 0 and 1.")
        chances[mdp.number[state]] += value
    if abs(chances.sum() - 1) > SUM_TOLERANCE:
        raise InputError(f"The start probabilities sum to {chances.sum():g}, not 1.")
    if not chances[mdp.has_rows].any():
        name = mdp.state_names[int(chances.argmax())]
        raise InputError(f"The start state {quoted(name)} has no rows, so there is nothing to decide.")
    return chances / chances.sum()


def start_in_words(mdp: Mdp, start: Floats) -> str:
    first, *others = np.flatnonzero(start).tolist()
    return f"one of {len(others) + 1:,} states" if others else f"state {quoted(mdp.state_names[first])}"


def _weights(mdp: Mdp, start: Start) -> list[tuple[Any, Any]]:
    if isinstance(start, Mapping):
        return list(start.items())
    if isinstance(start, str) and "=" in start and name_of(start) not in mdp.number:
        # With semicolons between the entries, names and decimals may hold commas.
        entries = [
            entry.rpartition("=") for entry in start.split(";" if ";" in start else ",") if entry.strip()
        ]
        return [(name, chance) if equals else (chance, "") for name, equals, chance in entries]
    if isinstance(start, np.ndarray):
        return _weights(mdp, start.tolist())
    if isinstance(start, list) or (isinstance(start, tuple) and name_of(start) not in mdp.number):
        return [(state, chance) for state, chance in enumerate(start) if chance != 0]
    return [(start, 1)]
