"""What an episode can earn, found without unrolling."""

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats
from mpe_core.importers.mdp import END, Mdp
from mpe_core.importers.policy import PolicyTable

# Steps × transitions that `return_range` works through, which takes a fraction of a second.
MOST_WORK = 20_000_000
MOST_STEPS = 5_000


def return_range(mdp: Mdp, start: Floats, horizon: int, discount: float) -> tuple[float, float]:
    """The least and greatest discounted return along the arrows. For a very long horizon, wider bounds."""
    first = mdp.first_outcome[mdp.first_pair[:-1][mdp.has_rows]].astype(np.intp)
    exact = min(horizon, MOST_STEPS, max(1, MOST_WORK // len(mdp.reward)))
    rest = min(horizon - exact, 10**18)
    tail = rest if discount == 1 else (1 - discount**rest) / (1 - discount)

    def most(reward: Floats) -> float:
        # The last entry stands for END.
        value = np.append(mdp.has_rows, False) * max(reward.max(), 0) * tail
        for _ in range(exact):
            value[:-1][mdp.has_rows] = np.maximum.reduceat(reward + discount * value[mdp.successor], first)
        return float(value[:-1][start > 0].max())

    return 0 - most(-mdp.reward), most(mdp.reward)


def first_reward(mdp: Mdp, start: Floats, policy: PolicyTable | None = None) -> int | None:
    """The first step at which the policy, or any, can get a reward other than 0. None if it never can."""
    last = min(max((step or 0 for _, step in policy.choices), default=0), limits.LAYERS) if policy else 0
    states, seen, step = set(np.flatnonzero(start).tolist()), {END}, 1
    while states:
        # Once the policy no longer changes with the step, a second visit brings nothing new.
        seen |= states if step > last else set()
        onward = set()
        for state in states:
            choice = policy and policy.at(mdp.state_names[state], step)
            offered = mdp.actions_of(state)
            for action in [choice] if isinstance(choice, str) else choice or offered:
                if any(reward for _, _, reward in offered[action]):
                    return step
                onward |= {successor for successor, _, _ in offered[action]}
        states, step = onward - seen, step + 1
    return None
