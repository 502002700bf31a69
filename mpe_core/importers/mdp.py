"""An MDP as its owner has it: states that recur, no layers, no horizon. Every source is read into one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np

from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.importers.names import counts, in_order, is_whole, parts
from mpe_core.importers.space import Space

END = -1


@dataclass(frozen=True, eq=False)
class Mdp:
    """Checked transitions, grouped by state and then by action."""

    state_names: Sequence[str]  # (S,)
    action_names: Sequence[str]  # (Z,) of each state-action pair
    action_order: Sequence[str]  # (A,) each action once, as the source lists them
    first_pair: Ints  # (S + 1,) a state with no rows has no pairs
    first_outcome: Ints  # (Z + 1,)
    successor: Ints  # (O,) a state or END; the episode ends there unless the state has rows
    probability: Floats  # (O,)
    reward: Floats  # (O,)
    notes: tuple[str, ...]  # what the reader took for granted, for the user to check
    start: Floats | None = None  # (S,) the source's own start distribution
    discount: float | None = None  # the source's own discount
    costs: bool = False  # the source gave costs, which are negated here
    keys: Mapping[str, Any] = field(default_factory=dict)  # the states of a Python table, by name
    rows: tuple[str, ...] = ()  # the map of a Gymnasium lake
    title: str = ""
    arguments: Sequence[str] = ("FILE",)  # the words that give the source to `mpe-lab evaluate`

    @cached_property
    def number(self) -> dict[str, int]:
        return {name: state for state, name in enumerate(self.state_names)}

    @cached_property
    def has_rows(self) -> Bools:
        return np.diff(self.first_pair) > 0

    @cached_property
    def space(self) -> Space:
        spans = pairwise(self.first_pair.tolist())
        return Space(
            actions=in_order(self.action_order),
            states=in_order(self.state_names),
            axes=len(coordinates) if all(map(is_whole, coordinates := parts(self.state_names[0]))) else 1,
            offered={name: self.action_names[slice(*next(spans))] for name in self.state_names},
            keys=self.keys,
            costs=self.costs,
        )

    def noting(self, *notes: str) -> "Mdp":
        return replace(self, notes=(*self.notes, *notes))

    def actions_of(self, state: int) -> dict[str, list[tuple[int, float, float]]]:
        """The (successor, probability, reward) of each action's outcomes."""
        pairs = slice(self.first_pair[state], self.first_pair[state + 1])
        bounds = self.first_outcome[pairs.start : pairs.stop + 1].tolist()
        columns = (self.successor, self.probability, self.reward)
        rows = zip(*(column[bounds[0] : bounds[-1]].tolist() for column in columns), strict=True)
        sizes = zip(self.action_names[pairs], pairwise(bounds), strict=True)
        return {action: list(islice(rows, end - first)) for action, (first, end) in sizes}

    def summary(self) -> str:
        sizes = counts(
            state=len(self.state_names), action=len(self.action_order), transition=len(self.successor)
        )
        return f"{sizes}; rewards from {self.reward.min():g} to {self.reward.max():g}"
