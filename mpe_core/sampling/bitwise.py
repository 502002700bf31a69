"""Coupled rounds as bits, for when only each policy's total return matters.

A pair's active set is non-empty in the union of its players' rounds, and a policy gets an outcome in the
rounds that it shares with that outcome. A place is a state and a policy, as state · K + policy.
"""

import numpy as np

from mpe_core.arrays import Bits, Floats, Ints, offsets, spans
from mpe_core.model import bits
from mpe_core.model.drawing import Drawing
from mpe_core.sampling.oracle import Simulator

LEAST_ENTRIES = 2**16  # policies × rounds; fewer do not repay the set-up
MOST_EFFORT = 300  # per policy and layer, in rows of flows; past this, paths are faster
SAMPLING_EFFORT = 8  # for each outcome that is sampled
CHUNK_WORDS = 2**18


def bitwise_totals(
    drawing: Drawing, simulator: Simulator, rng: np.random.Generator, states: Ints, rounds: Ints
) -> Floats | None:
    """(K,) the rewards to come in rounds[j] rounds from states[:, j], or None if paths would be faster."""
    policies, total = drawing.n_policies, int(rounds.sum())
    if total * policies < LEAST_ENTRIES or total < 512:
        return None
    places, row = np.unique(states * policies + np.arange(policies)[:, None], return_inverse=True)
    going = np.count_nonzero(places < drawing.end * policies)
    if (stages := _stages(drawing, places[:going])) is None:
        return None
    # Marking the starts takes a word for each policy and round, which would outweigh a narrow model's rows.
    rows = max([16 * policies, *(stage.rows for stage in stages)])
    size = 64 * max(CHUNK_WORDS // rows, 16)
    totals, ends, row = np.zeros(policies), np.cumsum(rounds), row.reshape(states.shape)
    for done in range(0, total, size):
        now = np.arange(min(size, total - done), dtype=np.int64)
        marks = np.zeros((len(places), -(-len(now) // 64) * 64), dtype=bool)
        column = np.searchsorted(ends, done + now, side="right")
        marks.ravel()[row.take(column, axis=1) * marks.shape[1] + now] = True
        at_places = bits.pack(marks[:going])
        for stage in stages:
            at_places = stage.advance(simulator, rng, at_places, totals)
    return totals


def _stages(drawing: Drawing, places: Ints) -> list["_Stage"] | None:
    """Rows are kept for all that could happen, while a path follows only what does."""
    stages: list[_Stage] = []
    allowed = MOST_EFFORT * drawing.n_policies
    spare = 2 * allowed
    while len(places):
        stages.append(_Stage(drawing, places))
        places = stages[-1].onward
        if (spare := spare + allowed - stages[-1].effort) < 0:
            return None
    return stages


class _Stage:
    """One layer: from places to plays (pair and policy), to flows (outcome and policy), to places."""

    def __init__(self, drawing: Drawing, places: Ints) -> None:
        states, policies = np.divmod(places, drawing.n_policies)
        choices = np.diff(drawing.first_pair)[states]
        place, pairs = np.repeat(np.arange(len(places)), choices), spans(drawing.first_pair[states], choices)
        chances = drawing.policy[pairs, policies[place]]
        self._place, pairs = place[chances > 0], pairs[chances > 0]
        self._state = states[self._place]
        self._upper = bits.upper_edges(chances[chances > 0], np.bincount(self._place))
        self._pairs, pair = np.unique(pairs, return_inverse=True)
        self._sets = bits.Union(pair)

        degree, first_row = drawing.degree[pairs], offsets(drawing.degree[self._pairs])
        self._play, self._outcome = np.repeat(np.arange(len(pairs)), degree), spans(first_row[pair], degree)
        outcomes, owners = spans(drawing.first_outcome[pairs], degree), policies[self._place[self._play]]
        self._paying = np.flatnonzero(drawing.reward[outcomes])
        self._payee, self._reward = owners[self._paying], drawing.reward[outcomes[self._paying]]
        going = np.flatnonzero(drawing.successor[outcomes] != drawing.end)
        arrivals = drawing.successor[outcomes[going]] * drawing.n_policies + owners[going]
        self.onward, arrival = np.unique(arrivals, return_inverse=True)
        self._arrivals = bits.Union(arrival, going)
        self.rows = len(outcomes)
        self.effort = self.rows + SAMPLING_EFFORT * int(first_row[-1] + np.count_nonzero(self._upper < 1))

    def advance(
        self, simulator: Simulator, rng: np.random.Generator, at_places: Bits, totals: Floats
    ) -> Bits:
        playing = bits.sample(rng, self._state, self._upper, at_places.take(self._place, axis=0))
        flows = simulator.draw_bits(self._pairs, self._sets.of(playing)).take(self._outcome, axis=0)
        flows &= playing.take(self._play, axis=0)
        np.add.at(totals, self._payee, self._reward * bits.count(flows.take(self._paying, axis=0)))
        return self._arrivals.of(flows)
