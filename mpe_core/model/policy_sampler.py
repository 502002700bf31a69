"""The policies in the form that samplers need: from (policy, state) to the pair that is played."""

import numpy as np

from mpe_core.arrays import Floats, Ints, offsets
from mpe_core.model.categorical import Categoricals

ENDED = -1  # In place of a pair or an outcome: the episode was already over.


class PolicySampler:
    def __init__(self, policy: Floats, pair_state: Ints, first_state: Ints) -> None:
        self._stride = int(first_state[-1]) + 1
        owner, pairs = np.nonzero(policy.T)
        # The end of the episode is a state with the one action ENDED, after each policy's real states.
        ends = np.searchsorted(owner, np.arange(policy.shape[1]), side="right")
        sizes = np.bincount(
            owner * self._stride + pair_state[pairs], minlength=policy.shape[1] * self._stride
        )
        sizes[self._stride - 1 :: self._stride] = 1
        self._pairs = np.insert(pairs, ends, ENDED)
        self._actions = Categoricals(offsets(sizes), np.insert(policy[pairs, owner], ends, 1.0))
        self._only = self._pairs[self._actions.first[:-1]]
        random = (sizes.reshape(-1, self._stride)[:, :-1] > 1).any(axis=0)
        self.stochastic: list[bool] = np.logical_or.reduceat(random, first_state[:-1]).tolist()
        """For each layer, whether some policy is stochastic there."""

    def play(self, policies: Ints, states: Ints, uniforms: Floats | None = None) -> Ints:
        """The pair that each policy plays in its state. A stochastic layer needs `uniforms`."""
        which = states + policies * self._stride
        if uniforms is None:
            return self._only.take(which)
        return self._pairs[self._actions.sample(which.ravel(), uniforms.ravel())].reshape(which.shape)

    def play_counts(
        self, rng: np.random.Generator, policies: Ints, states: Ints, counts: Ints
    ) -> tuple[Ints, Ints, Ints]:
        """Rows of (i, pair, times) for counts[i] episodes of policies[i] in states[i]."""
        rows, chosen, times = self._actions.sample_counts(rng, states + policies * self._stride, counts)
        return rows, self._pairs[chosen], times
