"""Where `replay` sends its episodes. It plans in a fitted model, which bears on the cost alone.

One episode can serve one policy in one layer and another in the next, so it follows no single policy.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mpe_core.arrays import Bools, Floats, Ints
from mpe_core.model.drawing import Drawing, LayerArrays
from mpe_core.model.passes import greedy_pairs, normalised, pair_occupancy, return_variance
from mpe_core.sampling.waiting import Steer

PRIOR = 0.3  # imagined draws at each pair, spread over its outcomes
# An episode that has moved a path may move it on at later pairs too. This share of that is counted on.
CARRIED = 0.5
_TINY = 1e-300


class FittedModel:
    def __init__(self, drawing: Drawing, seen: Floats) -> None:
        self.drawing = drawing
        self.probability = normalised(drawing, seen + PRIOR / drawing.degree[drawing.outcome_pair])
        self.occupancy = pair_occupancy(drawing, self.probability)
        self.reach = drawing.per_state(self.occupancy).max(axis=1)[drawing.pair_state]
        """(Z,) how often the policy that does so most gets to the pair's state."""

    @cached_property
    def returns(self) -> tuple[Floats, Floats]:
        """Their means and their standard deviations, each (K,)."""
        unit = self.drawing.return_range  # Squares of the rewards themselves might underflow.
        scaled = replace(self.drawing, reward=self.drawing.reward / unit)
        rewards = np.bincount(self.drawing.outcome_pair, self.probability * self.drawing.reward)
        return rewards @ self.occupancy, unit * np.sqrt(return_variance(scaled, self.probability))


class Steering:
    """A draw that moves a path earns a price: the squared share of its pair's draws that are missing."""

    def __init__(self, model: FittedModel, waiting: Floats, started: Ints, needs_draw: Bools) -> None:
        missing = (pair_occupancy(model.drawing, model.probability, waiting) * needs_draw).max(axis=1)
        in_all = np.maximum((model.occupancy * started).max(axis=1), missing)
        self._model, self._price = model, (missing / (in_all + _TINY)) ** 2
        self._queue = (waiting * needs_draw).max(axis=1)
        self.episodes_needed = max(float(missing[layer.pairs].sum()) for layer in model.drawing.layers)
        """At least, since an episode plays one pair in each layer."""
        self.episodes_enough = float((missing / (model.reach + _TINY)).sum())
        """About at most, since so many would do if each episode served one pair."""

    def plan(self, episodes: int) -> Steer:
        """Backward induction, for an episode that has just moved a path and for one that has not.

        The second earns only where paths wait already. Otherwise episodes would head for paths that are
        still held up behind them.
        """
        drawing, probability = self._model.drawing, self._model.probability
        finds_path = np.minimum(self._queue / (episodes * self._model.reach + _TINY), 1)
        with_path, without, useful = np.empty((3, drawing.n_pairs))
        value, useful_at = np.zeros((drawing.end + 1, 2)), np.zeros(drawing.end + 1)
        for layer in reversed(drawing.layers):
            pairs, chance = layer.pairs, probability[layer.outcomes]
            empty, carrying = layer.per_pair(chance[:, None] * value[layer.successor]).T
            gain = self._price[pairs] + CARRIED * (carrying - empty)
            with_path[pairs], without[pairs] = empty + gain, empty
            value[layer.states, 0] = layer.per_state(empty + finds_path[pairs] * gain, np.maximum)
            value[layer.states, 1] = layer.per_state(empty + gain, np.maximum)
            # How many episodes the queues further on can use. Otherwise a whole batch might head for one.
            useful[pairs] = np.minimum(
                layer.per_pair(useful_at[layer.successor] / chance, np.maximum), episodes
            )
            useful_at[layer.states] = layer.per_state(np.maximum(useful[pairs], self._queue[pairs]))

        def steer(layer: LayerArrays, standing: Ints, queue: Ints) -> Ints:
            """A state's episodes serve its queues, and the rest head for queues further on."""
            onward, state = without[layer.pairs], layer.pair_state - layer.states.start
            best = greedy_pairs(layer, onward[:, None])[:, 0] - layer.pairs.start
            played = _best_first(
                layer,
                standing,
                queue * (with_path[layer.pairs] >= onward[best][state]),
                with_path[layer.pairs],
            )
            room = np.maximum(np.ceil(useful[layer.pairs]).astype(np.int64) - played, 0)
            played += _best_first(layer, standing - layer.per_state(played), room, onward)
            played[best] += standing - layer.per_state(played)
            return played

        return steer


def _best_first(layer: LayerArrays, episodes: Ints, room: Ints, worth: Floats) -> Ints:
    """Each state's episodes, given to its pairs in the order of their worth and as far as they have room."""
    state = layer.pair_state - layer.states.start
    order = np.lexsort((-worth, state))
    before = np.cumsum(room[order]) - room[order]
    before -= layer.per_state(before, np.minimum)[state]
    given = np.empty_like(room)
    given[order] = np.minimum(np.maximum(episodes[state] - before, 0), room[order])
    return given
