"""A model that Import reads, as a step function. Nothing is unrolled, so its size does not matter."""

from bisect import bisect
from collections.abc import Hashable
from itertools import accumulate
from typing import Any

import numpy as np

from mpe_core.errors import InputError, quoted
from mpe_core.importers.mdp import END, Mdp
from mpe_core.importers.names import name_of, some
from mpe_core.importers.start import Start, start_distribution

_Answer = tuple[Any, float, bool]


class ModelSampler:
    """States are what a policy function expects: numbers, tuples or names."""

    def __init__(self, mdp: Mdp, start: Start | None) -> None:
        self._mdp = mdp
        self._states = [mdp.space.key(name) for name in mdp.state_names]
        self._number = {state: number for number, state in enumerate(self._states)}
        # An episode that starts where it has ended earns nothing, and a step function cannot say so.
        chances = start_distribution(mdp, start)
        if len(ended := np.flatnonzero(chances * ~mdp.has_rows)):
            name = mdp.state_names[ended[0]]
            raise InputError(f"The start state {quoted(name)} has no rows. Leave it out.")
        self._starts = np.flatnonzero(chances).tolist()
        self._start_edges = np.cumsum(chances[self._starts])[:-1].tolist()
        self._outcomes: dict[Hashable, tuple[list[float], list[_Answer]]] = {}

    def start(self, rng: np.random.Generator) -> Any:
        return self._states[self._starts[bisect(self._start_edges, rng.random())]]

    def __call__(self, state: Any, action: Hashable, rng: np.random.Generator) -> _Answer:
        edges, answers = self._outcomes.get((state, action)) or self._listed(state, action)
        return answers[bisect(edges, rng.random())]

    def _listed(self, state: Any, action: Hashable) -> tuple[list[float], list[_Answer]]:
        mdp = self._mdp
        offered = mdp.actions_of(self._number[state])
        if not (outcomes := offered.get(mdp.space.action(name_of(action)) or "")):
            raise InputError(f"there is no such action. The state offers {some(list(offered))}.")
        edges = list(accumulate(chance for _, chance, _ in outcomes))[:-1]
        answers = [(self._states[to], gain, to == END or not mdp.has_rows[to]) for to, _, gain in outcomes]
        self._outcomes[state, action] = edges, answers
        return edges, answers
