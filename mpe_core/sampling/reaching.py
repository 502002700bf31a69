"""Algorithm 3: an oracle made of episodes. To draw from (s, a), run g(s) until it reaches s, then play a."""

from dataclasses import dataclass

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.coupled import Step
from mpe_core.sampling.environment import Environment
from mpe_core.sampling.oracle import CUT


@dataclass(frozen=True)
class Routes:
    """How to get to each state of G."""

    policies: Floats  # (Z, routes) the target policies, and then any learned ones
    guide: Ints  # (S,) the route to each state, or −1 outside G
    share: Floats  # (S,) about how often that route gets there

    def most_tries(self, horizon: int, eta: float) -> Ints:
        """c_max = ⌈2·ln(100H/η)/d̂(s)⌉, so that giving up is rare beside leaving G."""
        return np.ceil(2 * np.log(100 * horizon / eta) / np.where(self.guide >= 0, self.share, 1)).astype(
            np.int64
        )


class ReachingOracle:
    def __init__(self, drawing: Drawing, environment: Environment, routes: Routes, most_tries: Ints) -> None:
        self.routes = routes
        self.most_tries = most_tries
        self.episodes_spent = np.zeros(0, dtype=np.int64)
        """The episodes spent on each pair of the latest call."""
        self._pair_state = drawing.pair_state
        self._seeker = environment.seeker(routes.policies, routes.guide)

    def draw(self, pairs: Ints) -> Ints:
        states = self._pair_state[pairs]
        inside = self.routes.guide[states] >= 0
        outcomes, self.episodes_spent = np.full(len(pairs), CUT), np.zeros(len(pairs), dtype=np.int64)
        outcomes[inside], self.episodes_spent[inside] = self._seeker.seek(
            pairs[inside], self.most_tries[states[inside]]
        )
        return outcomes


def scores(drawing: Drawing, step: Step) -> Floats:
    """(2, K, rounds) what one layer adds to each policy's lower and upper scores L and U.

    Both get the rewards. A path that the oracle cuts short gets the least return that could have followed
    in L, and the greatest in U, so that they enclose the return that it would have had.
    """
    earned = np.stack([drawing.effects[1].take(step.outcomes)] * 2)
    policies, rounds = np.nonzero(step.outcomes == CUT)
    for score, bound in zip(earned, drawing.return_bounds, strict=True):
        score[policies, rounds] += bound[step.states[policies, rounds], policies]
    return earned
