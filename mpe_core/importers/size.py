"""How large an MDP becomes when it is unrolled, found without building it."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import msgspec
import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints, spans
from mpe_core.errors import InputError
from mpe_core.importers.mdp import END, Mdp
from mpe_core.importers.names import counts
from mpe_core.importers.policy import Policies

# Upper bounds on what a scenario file spends, in bytes, beside the names and numbers themselves.
FILE_FRAME = 100_000
LAYER_MARK = len("@500")
OUTCOME_FRAME = len('{"to": , "p": }, ')
REWARD_FRAME = len(', "reward": ')
LONGEST_NUMBER = len("-1.2345678901234567e-100")
ENTRY_FRAME = len(": , ")
STATE_FRAME = len("      {}\n")
ENDING = len('"end": [{"to": null}]')
UNIFORM_CHANCE = len('"1/1000"')


class HorizonTooLong(InputError):
    """The user can mend this with a horizon of at most `largest`, or with the `command` that needs none."""

    largest = 0
    command = ""


class Size(NamedTuple):
    policies: int
    layers: int
    states: int
    pairs: int
    outcomes: int
    file_bytes: int

    def check(self) -> None:
        counted = self._asdict()
        del counted["file_bytes"]
        limits.check_size(**counted)
        # What is imported can always be saved and opened again.
        limits.require("bytes in the scenario file, at most", self.file_bytes, limits.FILE_BYTES)

    def __str__(self) -> str:
        sizes = counts(layer=self.layers, state=self.states, outcome=self.outcomes)
        return f"{sizes} and {self.policies:,} {'policy' if self.policies == 1 else 'policies'}"


def reachable(mdp: Mdp, start: Floats) -> Iterator[Ints]:
    """The states of each layer in turn, terminal states included, for as long as some episode goes on."""
    first_outcome = mdp.first_outcome[mdp.first_pair]
    states, outcomes = np.flatnonzero(start), np.diff(first_outcome)
    while len(states):
        yield states
        successors = mdp.successor[spans(first_outcome[states], outcomes[states])]
        states = np.unique(successors[successors != END])


def sizes(mdp: Mdp, start: Floats, own: Policies, added: Sequence[str], discount: float) -> Iterator[Size]:
    """The size at horizon 1, 2, ... Like `reachable`, it ends only if every episode does."""
    names = _widths([*mdp.state_names, None]) + LAYER_MARK
    written = _mdp_bytes(mdp, names, discount) + _policy_bytes(mdp, names[:-1], own, added)
    pairs, outcomes = np.diff(mdp.first_pair), np.diff(mdp.first_outcome[mdp.first_pair])
    # An ending has one action with one outcome.
    per_state = np.column_stack((np.ones_like(written), pairs, outcomes, written)).clip(min=1)
    total = np.array([0, 0, 0, FILE_FRAME + _widths([*own, ""]).sum()])
    starts = np.flatnonzero(start)
    opening = int(len(starts) > 1)
    total += opening * np.array([1, 1, len(starts), (names[starts] + OUTCOME_FRAME + LONGEST_NUMBER).sum()])
    layers = pairwise(chain(reachable(mdp, start), [starts[:0]]))
    for horizon, (states, onward) in enumerate(layers, 1):
        total += per_state[states].sum(axis=0)
        # The terminal states that the last step reaches get a layer after it.
        endings = onward[~mdp.has_rows[onward]]
        depth = horizon + opening + bool(len(endings))
        yield Size(len(own) + len(added), depth, *(total + per_state[endings].sum(axis=0)).tolist())


def fitting(growth: Iterator[Size], horizon: int) -> Size:
    """The size at `horizon`, or a refusal that gives the largest horizon within the limits."""
    for steps, size in enumerate(growth, 1):
        try:
            size.check()
        except InputError as error:
            advice = f"The largest horizon that fits is {steps - 1}." if steps > 1 else "No horizon fits."
            refusal = HorizonTooLong(
                f"Horizon {horizon} does not fit. {advice}\n{error} That is at horizon {steps}."
            )
            refusal.largest = steps - 1
            raise refusal from None
        if steps == horizon:
            break
    return size


def _widths(values: Sequence[str | None]) -> Ints:
    return np.array([len(msgspec.json.encode(value)) for value in values], dtype=np.int64)


def _number_widths(values: Floats) -> Ints:
    text = np.frombuffer(msgspec.json.encode([*values.tolist(), 0]), dtype=np.uint8)
    return np.diff(np.flatnonzero(text == ord(",")), prepend=0) - 1


def _sums(values: Ints, bounds: Ints) -> Ints:
    return np.diff(np.append(0, values).cumsum(dtype=np.int64)[bounds])


def _mdp_bytes(mdp: Mdp, names: Ints, discount: float) -> Ints:
    rewards = REWARD_FRAME + (_number_widths(mdp.reward) if discount == 1 else LONGEST_NUMBER)
    numbers = _number_widths(mdp.probability) + rewards * (mdp.reward != 0)
    outcomes = OUTCOME_FRAME + names[mdp.successor] + numbers
    pairs = _widths(mdp.action_names) + ENTRY_FRAME + _sums(outcomes, mdp.first_outcome)
    return names[:-1] + ENTRY_FRAME + STATE_FRAME + _sums(pairs, mdp.first_pair) + ENDING * ~mdp.has_rows


def _policy_bytes(mdp: Mdp, names: Ints, own: Policies, added: Sequence[str]) -> Ints:
    actions, offered = _widths(mdp.action_names), np.diff(mdp.first_pair)
    longest = np.zeros_like(offered)
    np.maximum.at(longest, np.repeat(np.arange(len(offered)), offered.astype(np.intp)), actions)
    mixing = sum(dict in map(type, policy.choices.values()) for policy in own.values())
    uniform = "uniform" in added
    sure = (len(own) + len(added) - mixing - uniform) * (names + ENTRY_FRAME + longest)
    every_action = names + ENTRY_FRAME + _sums(actions + ENTRY_FRAME, mdp.first_pair)
    mixed = (mixing + uniform) * every_action + offered * (uniform * UNIFORM_CHANCE + mixing * LONGEST_NUMBER)
    return (sure + mixed) * (offered > 1)
