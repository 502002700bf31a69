"""What `markov=True` could have saved on an environment, judged from a run without that promise."""

from collections import Counter, defaultdict
from collections.abc import Hashable

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.evaluation.paths import Path

MOST_COUNTS = 2**21

StateAtStep = tuple[int, Hashable]
Move = tuple[int, Hashable, Hashable]


class Overlap:
    """The paths' moves by step, state and action, whatever their histories."""

    def __init__(self, policies: int) -> None:
        self._policies = policies
        # Each policy's visits, and where the real episodes went on to, with None for their end.
        self._moves: dict[Move, tuple[list[int], Counter[StateAtStep | None]]] = {}

    @property
    def has_room(self) -> bool:
        return len(self._moves) * (self._policies + 80) < MOST_COUNTS

    def add(self, pair: Move, paths: list[Path], after: StateAtStep | None) -> None:
        if pair not in self._moves:
            self._moves[pair] = [0] * self._policies, Counter()
        visits, onward = self._moves[pair]
        onward[after] += 1
        for k, _, _ in paths:
            visits[k] += 1

    def episodes_needed(self, paths: Floats) -> float:
        """For paths[k] paths of each policy, with perfect steering.

        A pair must be played as often as its most frequent policy plays it. Where that leaves a state short
        of episodes, the pairs that lead there make up for it.
        """
        starts = sum((np.array(visits) for (step, _, _), (visits, _) in self._moves.items() if step == 0), 0)
        most = {
            pair: (visits * paths / np.maximum(starts, 1)).max() for pair, (visits, _) in self._moves.items()
        }
        arrivals: Counter[StateAtStep | None] = Counter()
        short: dict[StateAtStep | None, float] = defaultdict(float)
        for pair, (_, onward) in self._moves.items():
            arrivals.update(onward)
            for after, n in onward.items():
                short[after] -= most[pair] * n / onward.total()
        for pair, (_, onward) in sorted(self._moves.items(), key=lambda move: -move[0][0]):
            extra = sum(max(short[after], 0) * n / arrivals[after] for after, n in onward.items())
            short[pair[:2]] += most[pair] + extra * onward.total() / max(onward.total() - onward[None], 1)
        begun: Counter[StateAtStep] = Counter()
        for pair, (_, onward) in self._moves.items():
            begun[0, pair[1]] += onward.total() * (pair[0] == 0)
        # Nobody steers where episodes begin, so the neediest start states decide, noise aside.
        begun, episodes = +begun, begun.total()
        resets = [short[place] * episodes / n for place, n in begun.items()]
        return float(np.quantile(resets, 0.8, weights=list(begun.values()), method="inverted_cdf"))
