"""Blackjack as a step function, with an endless deck and no bonus for a natural."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

# Ten hits take a hand from 12 to 21 and over, and an ace that falls back to 1 allows that twice.
HORIZON = 20
DEALER_STICKS = 17


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False  # whether an ace counts as 11

    def plus(self, card: int) -> "Hand":
        least = self.total - 10 * self.soft + card
        soft = (self.soft or card == 1) and least <= 11
        return Hand(least + 10 * soft, soft)

    def filled(self, total: int, rng: np.random.Generator) -> "Hand":
        return self if self.total >= total else self.plus(_card(rng)).filled(total, rng)


State = tuple[Hand, int]
"""The player's hand, and the card that the dealer shows."""


def deal(rng: np.random.Generator) -> State:
    """Below 12 no card can hurt, so the player has taken those already."""
    return Hand().filled(12, rng), _card(rng)


def step(state: State, action: str, rng: np.random.Generator) -> tuple[State, int, bool]:
    hand, shown = state
    if action == "hit":
        hand = hand.plus(_card(rng))
        return (hand, shown), -(hand.total > 21), hand.total > 21
    dealer = Hand().plus(shown).filled(DEALER_STICKS, rng).total
    return state, 1 if dealer > 21 else (hand.total > dealer) - (hand.total < dealer), True


def stick_at(total: int) -> Callable[[State], str]:
    return lambda state: "stick" if state[0].total >= total else "hit"


def _card(rng: np.random.Generator) -> int:
    return min(int(13 * rng.random()) + 1, 10)
