"""What the drawing settles without a sample.

Where no sample that is still to come can change a policy's return, only its own choices can, and their
probabilities are known. So the rest of the return is replaced by its mean (Rao-Blackwellisation). That keeps
the policy's value, narrows its range, and ends the episode early.
"""

from weakref import WeakKeyDictionary

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.model.drawing import Drawing, LayerArrays


class _Reduced(Drawing):
    def _state_bounds(self, layer: LayerArrays, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """Both are the mean where every pair that is played has a certain return."""
        chances, (least, greatest) = self.policy[layer.pairs], super()._state_bounds(layer, low, high)
        uncertain = layer.per_state((low < high) & (chances > 0), np.logical_or)
        mean = layer.per_state(chances * low).clip(least, greatest)
        return np.where(uncertain, least, mean), np.where(uncertain, greatest, mean)


_kept: WeakKeyDictionary[Drawing, Drawing] = WeakKeyDictionary()


def reduced(drawing: Drawing) -> Drawing:
    """The drawing with equal policies kept once, and with the bounds that are left after averaging."""
    if drawing not in _kept:
        _kept[drawing] = drawing.distinct[0].viewed_as(_Reduced)
    return _kept[drawing]
