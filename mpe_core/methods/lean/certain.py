"""What the drawing settles without a sample.

Where no sample that is still to come can change a policy's return, only its own choices can, and their
probabilities are known. So the rest of the return is replaced by its mean (Rao-Blackwellisation). That keeps
the policy's value, narrows its range, and ends the episode early.
"""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.model.drawing import Drawing


class _Reduced(Drawing):
    @cached_property
    def return_bounds(self) -> tuple[Floats, Floats]:
        """As a `Drawing`'s, but both are the mean where every pair that is played has a certain return."""
        low, high = np.zeros((2, self.end + 1, self.n_policies))
        for layer in reversed(self.layers):
            chances = self.policy[layer.pairs]
            least = layer.per_pair(layer.reward + low[layer.successor], np.minimum)
            greatest = layer.per_pair(layer.reward + high[layer.successor], np.maximum)
            uncertain = layer.per_state((least < greatest) & (chances > 0), np.logical_or)
            mean = layer.per_state(chances * least)
            least = layer.per_state(np.where(chances > 0, least, np.inf), np.minimum)
            greatest = layer.per_state(np.where(chances > 0, greatest, -np.inf), np.maximum)
            mean = mean.clip(least, greatest)
            low[layer.states], high[layer.states] = np.where(uncertain, [least, greatest], mean)
        return low, high


_kept: WeakKeyDictionary[Drawing, Drawing] = WeakKeyDictionary()


def reduced(drawing: Drawing) -> Drawing:
    """The drawing with equal policies kept once, and with the bounds that are left after averaging."""
    if drawing not in _kept:
        _kept[drawing] = drawing.distinct[0].viewed_as(_Reduced)
    return _kept[drawing]
