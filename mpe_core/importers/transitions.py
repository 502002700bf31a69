"""Checks the transitions that a source lists, and remarks on what looks like a slip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Bools, Floats, Ints, offsets
from mpe_core.errors import InputError, closest, did_you_mean, quoted
from mpe_core.importers.mdp import END, Mdp
from mpe_core.importers.names import counts, likeness, skeleton, some
from mpe_core.importers.rounding import sums_to_one
from mpe_core.scenario.numbers import SUM_TOLERANCE

# More than a file of the largest size can list.
TRANSITIONS = 5_000_000
FAULTS_LISTED = 6
COSTS = "Costs are read as negative rewards, so the highest value is the lowest cost."


@dataclass(frozen=True, eq=False)
class Transitions:
    """What a source lists, unchecked. The arrays have an entry for each transition."""

    state_names: Sequence[str]
    action_names: Sequence[str]  # some may be in no transition
    state: Ints
    action: Ints
    successor: Ints  # END if none is named
    probability: Floats
    reward: Floats
    done: Bools | bool = False  # marked as terminated
    line: Ints | None = None

    def place(self, rows: Ints) -> str:
        """Where some transitions of one state and action are, for a message."""
        state, action = self.state_names[self.state[rows[0]]], self.action_names[self.action[rows[0]]]
        lines = "" if self.line is None else f" ({_lines(self.line[rows])})"
        return f"State {quoted(state)}, action {quoted(action)}{lines}"


def checked(rows: Transitions, notes: Sequence[str] = (), costs: bool = False) -> Mdp:
    """The MDP, with repeats of one next state and reward added up and probabilities rescaled to sum to 1."""
    if not len(rows.state):
        raise InputError("There are no transitions to import.")
    pair, first_row = _groups(rows.state, rows.action)
    total = np.bincount(pair, rows.probability).astype(float)
    whole = sums_to_one(pair, rows.probability)
    if faults := list(islice(_faults(rows, pair, total, whole), FAULTS_LISTED + 1)):
        more = ["There are more."] if len(faults) > FAULTS_LISTED else []
        raise InputError("\n".join(faults[:FAULTS_LISTED] + more))

    pair_counts = np.bincount(rows.state[first_row], minlength=len(rows.state_names))
    has_rows = pair_counts > 0
    # A state with no rows ends the episode by itself, and so can keep its name.
    cut = np.append(has_rows, False)[rows.successor] & rows.done
    rows = replace(rows, successor=np.where(cut, END, rows.successor))
    drawn = np.flatnonzero(rows.probability > 0)
    successor, reward = rows.successor[drawn], rows.reward[drawn]
    outcome, first = _groups(pair[drawn], successor, reward)
    owner = pair[drawn][first]
    # A sum that is off by rounding alone is left as it is, so that 0.7 stays 0.7.
    scale = np.where(np.abs(total - 1) > 1e-12, total, 1)
    notes = [*notes, COSTS] if costs else notes
    return Mdp(
        state_names=rows.state_names,
        action_names=[rows.action_names[action] for action in rows.action[first_row].tolist()],
        action_order=[rows.action_names[action] for action in np.unique(rows.action).tolist()],
        first_pair=offsets(pair_counts),
        first_outcome=offsets(np.bincount(owner)),
        successor=successor[first],
        probability=np.minimum(np.bincount(outcome, rows.probability[drawn]) / scale[owner], 1),
        reward=reward[first],
        costs=costs,
        notes=(*notes, *_rounded(rows, pair, total), *_dead_ends(rows, has_rows), *_slips(rows, has_rows)),
    )


def _groups(major: Ints, *minor: Ints | Floats) -> tuple[Ints, Ints]:
    """Each row's group of equal keys, and each group's first row. Groups go by `major`, then as listed."""
    order = np.lexsort((*minor, major))
    opens = np.append(True, np.any([np.diff(key[order]) != 0 for key in (major, *minor)], axis=0))
    first = order[opens]
    listed = np.lexsort((first, major[first]))
    group = np.empty_like(order)
    group[order] = np.argsort(listed)[np.cumsum(opens) - 1]
    return group, first[listed]


def _faults(rows: Transitions, pair: Ints, total: Floats, whole: Bools) -> Iterator[str]:
    outside = ~((rows.probability >= 0) & (rows.probability <= 1 + SUM_TOLERANCE))
    for row in np.argwhere(outside):
        chance = rows.probability[row[0]]
        yield f"{rows.place(row)}: the probability {chance:g} is out of range. Each lies between 0 and 1."
    for row in np.argwhere(~(np.abs(rows.reward) <= limits.REWARD)):
        reward = rows.reward[row[0]]
        yield f"{rows.place(row)}: the reward {reward:g} is not a finite number within ±{limits.REWARD:g}."
    if outside.any():
        return
    for wrong in np.flatnonzero(~whole):
        own = np.flatnonzero(pair == wrong)
        yield f"{rows.place(own)}: the probabilities sum to {total[wrong]:g}, not 1.{_repeats(rows, own)}"


def _rounded(rows: Transitions, pair: Ints, total: Floats) -> Iterator[str]:
    if len(off := np.flatnonzero(np.abs(total - 1) > SUM_TOLERANCE)):
        others = f" So are those of {counts(action=len(off) - 1)} more." if len(off) > 1 else ""
        yield (
            f"{rows.place(np.flatnonzero(pair == off[0]))}: the probabilities sum to {total[off[0]]:g}, "
            f"which is 1 to the digits given. They are rescaled.{others}"
        )


def _repeats(rows: Transitions, own: Ints) -> str:
    if rows.line is None or rows.probability[own].sum() < 1:
        return ""
    _, first = _groups(rows.successor[own], rows.probability[own], rows.reward[own])
    again = np.delete(rows.line[own], first)
    return f" Earlier rows are repeated on {_lines(again)}. Were they pasted twice?" if len(again) else ""


def _lines(lines: Ints) -> str:
    listed = ", ".join(map(str, lines[:10].tolist())) + (", …" if len(lines) > 10 else "")
    return f"line{'s' if len(lines) > 1 else ''} {listed}"


def _dead_ends(rows: Transitions, has_rows: Bools) -> Iterator[str]:
    """Next states that have no rows, unless marked as terminated. One that is like another is refused."""
    entering = np.flatnonzero(~(np.append(has_rows, True)[rows.successor] | rows.done))
    states, first = np.unique(rows.successor[entering], return_index=True)
    if not len(states):
        return
    names = [rows.state_names[state] for state in states]
    live = [rows.state_names[state] for state in np.flatnonzero(has_rows).tolist()]
    alike = {likeness(name): name for name in live}
    for name, row in zip(names, entering[first], strict=True):
        if twin := alike.get(likeness(name)):
            raise InputError(
                f"{rows.place(np.array([row]))} leads to {quoted(name)}, which has no rows, while "
                f"{quoted(twin)} has. Spell them alike, or make them clearly different."
            )
    yield f"These states have no rows, so they end the episode: {some(names, 30)}."
    if rows.line is None:
        return
    for name, line in zip(names[:3], rows.line[entering[first]], strict=False):
        # One number always resembles another.
        if not any(map(str.isdigit, name)) and (offer := did_you_mean(name, live)):
            yield f"Line {line} leads to {quoted(name)}.{offer}"


def _slips(rows: Transitions, has_rows: Bools) -> Iterator[str]:
    """Signs that one name was typed in two ways. The clearest is refused."""
    if rows.line is None:
        return
    unentered = has_rows & ~np.isin(np.arange(len(has_rows)), rows.successor)
    for twins, both in _look_alikes(rows.state_names, rows.state, rows.line):
        offered = [set(rows.action[rows.state == state].tolist()) for state in twins]
        if unentered[twins].any() and offered[0].isdisjoint(offered[1]):
            raise InputError(f"{both} look like one state. Spell them alike, or make them clearly different.")
        yield f"{both} are read as two states. If they are one, spell them alike."
    for _, both in _look_alikes(rows.action_names, rows.action, rows.line):
        yield f"{both} are read as two actions. If they are one, spell them alike."
    # Nothing need lead to the default start, unless it may be another state's name with a slip in it.
    first, *others = rows.state_names
    unentered[0] &= any(len(other) > 2 and other in first for other in others) or (
        not any(map(str.isdigit, first)) and closest(first, others) is not None
    )
    if names := [rows.state_names[state] for state in np.flatnonzero(unentered).tolist()]:
        yield f"No row leads to these states, so an episode can only start there: {some(names)}."


def _look_alikes(names: Sequence[str], column: Ints, line: Ints) -> Iterator[tuple[list[int], str]]:
    seen: dict[str, int] = {}
    listed: list[int] = np.unique(column).tolist()
    matches = ([seen.setdefault(skeleton(names[i]), i), i] for i in listed)
    for twins in islice((match for match in matches if match[0] != match[1]), 3):
        yield twins, " and ".join(f"{quoted(names[i])} (line {line[np.argmax(column == i)]})" for i in twins)
