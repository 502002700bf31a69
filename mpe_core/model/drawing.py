"""What a method may know: states, arrows, rewards and policies. It holds no transition probability.

States (S), state-action pairs (Z) and outcomes (O) are numbered in the document's order, so each
layer is a slice of each. State number S stands for the end of the episode. K is the number of policies.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpe_core.arrays import Bits, Bools, Floats, Ints, scramble
from mpe_core.model.policy_sampler import PolicySampler


class LayerArrays:
    """One layer's slices, and the sums over them that forward and backward passes are made of."""

    def __init__(self, drawing: "Drawing", depth: int) -> None:
        self.depth = depth
        first, last = drawing.first_state[depth : depth + 2].tolist()
        self.states = slice(first, last)
        self.pairs = slice(int(drawing.first_pair[first]), int(drawing.first_pair[last]))
        bounds = drawing.first_outcome[self.pairs.start : self.pairs.stop + 1]
        self.outcomes = slice(int(bounds[0]), int(bounds[-1]))
        self.pair_state = drawing.pair_state[self.pairs]
        self.outcome_pair = drawing.outcome_pair[self.outcomes]
        self.local_pair = self.outcome_pair - self.pairs.start
        self.successor = drawing.successor[self.outcomes]
        self.reward = drawing.reward[self.outcomes, None]
        self.pays = bool(self.reward.any())
        self._pair_starts = drawing.first_pair[self.states] - self.pairs.start
        self._outcome_starts = bounds[:-1] - bounds[0]
        self._by_successor = np.argsort(self.successor, kind="stable")
        self._targets, self._target_starts = np.unique(self.successor[self._by_successor], return_index=True)

    def per_pair(self, of_outcomes: NDArray[Any], how: np.ufunc = np.add) -> NDArray[Any]:
        """Rows for this layer's outcomes, reduced to a row per pair."""
        return how.reduceat(of_outcomes, self._outcome_starts)

    def per_state(self, of_pairs: NDArray[Any], how: np.ufunc = np.add) -> NDArray[Any]:
        """Rows for this layer's pairs, reduced to a row per state."""
        return how.reduceat(of_pairs, self._pair_starts)

    def pair_bounds(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """The least and greatest return from each of this layer's pairs, given those from every state."""
        return (
            self.per_pair(self.reward + low.take(self.successor, 0), np.minimum),
            self.per_pair(self.reward + high.take(self.successor, 0), np.maximum),
        )

    def deliver(self, flow: NDArray[Any], at_states: NDArray[Any]) -> None:
        """Add the rows that flow along this layer's outcomes to the states where they arrive."""
        arriving = np.add.reduceat(flow.take(self._by_successor, 0), self._target_starts)
        at_states[self._targets] = at_states.take(self._targets, 0) + arriving


@dataclass(frozen=True, eq=False)
class Drawing:
    state_names: Sequence[str]  # (S,)
    action_names: Sequence[str]  # (Z,)
    policy_names: Sequence[str]  # (K,)
    first_state: Ints  # (H + 1,) of each layer
    first_pair: Ints  # (S + 1,) of each state
    first_outcome: Ints  # (Z + 1,) of each pair; outcomes of probability 0 are left out
    successor: Ints  # (O,)
    reward: Floats  # (O,)
    policy: Floats  # (Z, K): the probability that policy k, at the pair's state, plays its action

    @property
    def end(self) -> int:
        """The number of states, which also stands for the end of the episode."""
        return len(self.state_names)

    @property
    def n_pairs(self) -> int:
        return len(self.action_names)

    @property
    def n_policies(self) -> int:
        return len(self.policy_names)

    @property
    def horizon(self) -> int:
        return len(self.first_state) - 1

    @cached_property
    def degree(self) -> Ints:
        """(Z,) how many outcomes each pair has."""
        return np.diff(self.first_outcome)

    @cached_property
    def pair_state(self) -> Ints:
        return np.repeat(np.arange(self.end), np.diff(self.first_pair))

    @cached_property
    def outcome_pair(self) -> Ints:
        return np.repeat(np.arange(self.n_pairs), self.degree)

    @cached_property
    def layers(self) -> list[LayerArrays]:
        return [LayerArrays(self, depth) for depth in range(self.horizon)]

    @cached_property
    def policy_sampler(self) -> PolicySampler:
        return PolicySampler(self.policy, self.pair_state, self.first_state)

    @cached_property
    def effects(self) -> tuple[Ints, Floats]:
        """`successor` and `reward` with two more entries, so that the outcomes −1 and −2 end the episode."""
        return np.append(self.successor, [self.end, self.end]), np.append(self.reward, [0, 0])

    @cached_property
    def return_bounds(self) -> tuple[Floats, Floats]:
        """lo_k(s) and hi_k(s), each (S + 1, K): the least and greatest return along the arrows from s."""
        low, high = np.zeros((2, self.end + 1, self.n_policies))
        for layer in reversed(self.layers):
            low[layer.states], high[layer.states] = self._state_bounds(layer, *layer.pair_bounds(low, high))
        return low, high

    @property
    def low(self) -> Floats:
        return self.return_bounds[0][0]

    @property
    def high(self) -> Floats:
        return self.return_bounds[1][0]

    @property
    def span(self) -> Floats:
        """(K,) R_k, the greatest return minus the least."""
        return self.high - self.low

    @property
    def return_range(self) -> float:
        """The greatest R_k. It is 0 if every return is certain."""
        return float(self.span.max())

    def per_state(self, of_pairs: Floats) -> Floats:
        """Rows for all pairs, added up to a row per state."""
        return np.add.reduceat(of_pairs, self.first_pair[:-1])

    def per_layer(self, of_pairs: Floats) -> Floats:
        """Rows for all pairs, added up to a row per layer."""
        return np.add.reduceat(of_pairs, self.first_pair[self.first_state[:-1]])

    @cached_property
    def pair_bounds(self) -> tuple[Floats, Floats]:
        """The least and greatest return, each (Z, K), when policy k goes on after playing the pair."""
        low, high = zip(*(layer.pair_bounds(*self.return_bounds) for layer in self.layers), strict=True)
        return np.concatenate(low), np.concatenate(high)

    @cached_property
    def pair_span(self) -> Floats:
        """(Z, K) c_k(s,a), how far a draw at the pair can move the return. At 0, the draw tells nothing."""
        low, high = self.pair_bounds
        return (high - low) * ~self.sure[:, None]

    @cached_property
    def sure(self) -> Bools:
        """(Z,) the pairs whose outcomes are all alike, so that a draw tells nothing."""
        first = self.first_outcome[self.outcome_pair]
        alike = (self.successor == self.successor[first]) & (self.reward == self.reward[first])
        return np.logical_and.reduceat(alike, self.first_outcome[:-1])

    @cached_property
    def behaviour(self) -> Bits:
        """(S + 1, K) a hash that two policies share at s if they act alike wherever they can get from s."""
        hashes = np.zeros((self.end + 1, self.n_policies), dtype=np.uint64)
        for layer in reversed(self.layers):
            labels = scramble(np.arange(layer.outcomes.start + 1, layer.outcomes.stop + 1, dtype=np.uint64))
            onward = layer.per_pair(scramble(hashes[layer.successor] + labels[:, None]))
            chances = self.policy[layer.pairs]
            hashes[layer.states] = layer.per_state(scramble(onward + chances.view(np.uint64)) * (chances > 0))
        return hashes

    @cached_property
    def twin(self) -> Ints:
        """(K,) for each policy, the first policy that is equal to it."""
        _, first, group = np.unique(self.behaviour[0], return_index=True, return_inverse=True)
        return first[group]

    @cached_property
    def distinct(self) -> tuple["Drawing", Ints]:
        """This drawing with equal policies kept once, and each policy's column in it."""
        kept, column = np.unique(self.twin, return_inverse=True)
        return self.with_policies(kept), column

    def with_policies(self, kept: Ints) -> "Drawing":
        """This drawing with some of its policies, given in order."""
        if len(kept) == self.n_policies:
            return self
        return self.with_table(self.policy.take(kept, 1), [self.policy_names[k] for k in kept])

    def with_table(self, policy: Floats, names: Sequence[str] = ()) -> "Drawing":
        """This drawing with other policies."""
        other = replace(self, policy_names=names or [""] * policy.shape[1], policy=policy)
        other.__dict__.update(layers=self.layers, effects=self.effects)  # Neither depends on the policies.
        return other

    def viewed_as(self, kind: type["Drawing"]) -> "Drawing":
        """The same arrays, as a subclass that bounds the returns in another way."""
        other = kind(*(getattr(self, field.name) for field in fields(self)))
        other.__dict__.update(layers=self.layers, sure=self.sure)
        return other

    def _state_bounds(self, layer: LayerArrays, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """From the bounds of a layer's pairs to those of its states."""
        plays = self.policy[layer.pairs] > 0
        return (
            layer.per_state(np.where(plays, low, np.inf), np.minimum),
            layer.per_state(np.where(plays, high, -np.inf), np.maximum),
        )
