"""Coupled rounds as counts: rounds that have gone alike so far are one column with a multiplicity.

While few arrangements occur, the time does not depend on the number of rounds. A column that would
split into more columns than it has rounds goes on round by round, as paths or as bits.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mpe_core.arrays import Bools, Floats, Ints, offsets
from mpe_core.model.drawing import Drawing, LayerArrays
from mpe_core.model.policy_sampler import ENDED
from mpe_core.sampling.bitwise import bitwise_totals
from mpe_core.sampling.coupled import CHUNK, active_sets, add_rewards, chunk_sizes, coupled_steps
from mpe_core.sampling.oracle import Simulator

MOST_ENTRIES = 2**21
MOST_TO_MERGE = 2**11
COLUMN_IN_BITS = 16


class Columns(NamedTuple):
    states: Ints  # (K, columns)
    returns: Floats  # (K, columns)
    rounds: Ints  # (columns,)

    def pick(self, columns: Ints) -> "Columns":
        return Columns(self.states.take(columns, 1), self.returns.take(columns, 1), self.rounds[columns])


def coupled_returns(
    drawing: Drawing, simulator: Simulator, rng: np.random.Generator, rounds: int, averaged: bool = False
) -> Iterator[tuple[Floats, Ints]]:
    """Blocks of the policies' returns (K, columns), with the number of rounds that each column stands for.

    If `averaged`, a column may be the mean of its rounds.
    """
    shape = (drawing.n_policies, 1)
    columns = Columns(np.zeros(shape, dtype=np.intp), np.zeros(shape), np.array([rounds], dtype=np.int64))
    for layer in drawing.layers:
        counted = _worth_counting(drawing, layer, columns, COLUMN_IN_BITS if averaged else 1)
        if not counted.all():
            rest = columns.pick(np.flatnonzero(~counted))
            onward = bitwise_totals(drawing, simulator, rng, rest.states, rest.rounds) if averaged else None
            if onward is None:
                yield from _one_by_one(drawing, simulator, rng, layer, rest)
            else:
                yield rest.returns + onward[:, None] / rest.rounds.sum(), rest.rounds
            if not counted.any():
                return
            columns = columns.pick(np.flatnonzero(counted))
        columns = _merge(_split(drawing, simulator, layer, columns))
    yield columns.returns, columns.rounds


def _one_by_one(
    drawing: Drawing, simulator: Simulator, rng: np.random.Generator, layer: LayerArrays, columns: Columns
) -> Iterator[tuple[Floats, Ints]]:
    ends, done = np.cumsum(columns.rounds), 0
    for size in chunk_sizes(int(ends[-1]), drawing.n_policies):
        chunk = columns.pick(np.searchsorted(ends, np.arange(done, done + size), side="right"))
        steps = coupled_steps(drawing, simulator, rng, size, resume=(layer.depth, chunk.states))
        yield add_rewards(drawing, steps, chunk.returns), np.ones(size, dtype=np.int64)
        done += size


def _sets(drawing: Drawing, layer: LayerArrays, columns: Columns) -> tuple[Ints, Ints, Ints, Ints]:
    """Each active set's pair, column and number of outcomes, and each policy's set."""
    played = drawing.policy_sampler.play(np.arange(drawing.n_policies)[:, None], columns.states)
    pairs, keys, membership = active_sets(layer, played)
    return pairs, keys % len(columns.rounds), np.where(pairs == ENDED, 0, drawing.degree[pairs]), membership


def _worth_counting(drawing: Drawing, layer: LayerArrays, columns: Columns, price: int) -> Bools:
    """Which columns to split, if a new column takes as long as `price` rounds played singly."""
    rounds = int(columns.rounds.sum())
    if rounds * drawing.n_policies <= CHUNK // 4 or drawing.policy_sampler.stochastic[layer.depth]:
        return np.zeros(len(columns.rounds), dtype=bool)
    _, column, degree, _ = _sets(drawing, layer, columns)
    ways = np.exp2(np.minimum(np.bincount(column, np.log2(np.maximum(degree, 1))), 100)).round()
    ways = np.minimum(ways, columns.rounds)
    counted = (2 * price * ways <= columns.rounds) | (2 * price * ways.sum() <= rounds)
    fits = ways[counted].sum() * drawing.n_policies <= MOST_ENTRIES
    return counted & (fits and columns.rounds[counted].sum() > 0.75 * rounds)


def _split(drawing: Drawing, simulator: Simulator, layer: LayerArrays, columns: Columns) -> Columns:
    """One layer's draws. A column's sets take turns, each splitting the column by a multinomial."""
    pairs, column, degree, membership = _sets(drawing, layer, columns)
    simulator.draw_counts(pairs[degree == 1], columns.rounds[column[degree == 1]])
    branching = np.flatnonzero(degree > 1)
    branching = branching[np.argsort(column[branching], kind="stable")]
    per_column = np.bincount(column[branching], minlength=len(columns.rounds))
    first = offsets(per_column)

    origin, rounds = np.arange(len(columns.rounds)), columns.rounds
    turns = []
    for turn in range(per_column.max()):
        due, resting = np.flatnonzero(per_column[origin] > turn), np.flatnonzero(per_column[origin] <= turn)
        row, drawn, times = simulator.draw_counts(pairs[branching[first[origin[due]] + turn]], rounds[due])
        parent = np.concatenate((due[row], resting))
        turns.append((parent, np.concatenate((drawn, resting))))
        origin, rounds = origin[parent], np.concatenate((times, rounds[resting]))

    outcomes = np.where(degree == 0, ENDED, drawing.first_outcome[pairs])[membership].take(origin, 1)
    if turns:
        by_turn, line = np.empty((len(turns), len(origin)), dtype=np.intp), np.arange(len(origin))
        for turn, (parent, drawn) in reversed(list(enumerate(turns))):
            by_turn[turn], line = drawn[line], parent[line]
        set_turn = np.full(len(pairs), -1)
        set_turn[branching] = np.arange(len(branching)) - first[column[branching]]
        own_turn = set_turn[membership].take(origin, 1)
        np.copyto(outcomes, np.take_along_axis(by_turn, own_turn, 0), where=own_turn >= 0)
    successor, reward = drawing.effects
    return Columns(successor.take(outcomes), columns.returns.take(origin, 1) + reward.take(outcomes), rounds)


def _merge(columns: Columns) -> Columns:
    if not 16 < len(columns.rounds) <= MOST_TO_MERGE:
        return columns
    keys = np.ascontiguousarray(np.concatenate((columns.states, columns.returns.view(np.int64))).T)
    _, kept, group = np.unique(
        keys.view(f"V{keys[0].nbytes}").ravel(), return_index=True, return_inverse=True
    )
    return columns.pick(kept)._replace(rounds=np.bincount(group, columns.rounds).astype(np.int64))
