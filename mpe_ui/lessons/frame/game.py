"""Lemma 7's game: guess from the mixture's data whether π1's coin leans up or down."""

import zlib
from dataclasses import dataclass
from math import sqrt

import streamlit as st

from mpe_core.lab.demonstrations.odd_one_out import Seen, deal
from mpe_core.lab.numerals import counted
from mpe_ui.lessons.frame.parts import Picture
from mpe_ui.lessons.frame.pictures import show_finding

MOST_COINS = 160


@dataclass
class Score:
    played: int = 0
    won: int = 0
    guess: int = 0
    """The sign guessed in the game on show, or 0 while it is open."""

    def make_guess(self, guess: int, sign: int) -> None:
        if not self.guess:
            self.guess, self.played, self.won = guess, self.played + 1, self.won + (guess == sign)

    def next_game(self) -> None:
        self.guess = 0


def game(K: int, gap: float, budget: int) -> Picture:
    names = {1: f"½ + {gap}", -1: f"½ − {gap}"}

    def show(key: str, finding: str) -> None:
        score = st.session_state.setdefault(f"game-{K}-{budget}", Score())
        number = score.played - bool(score.guess)
        sign, seen = deal(K, gap, budget, zlib.crc32(f"{K} {budget} {number}".encode()))
        show_finding(key, finding)
        with st.container(key="game", border=True, gap="xsmall"):
            _show_coins("The mixture", seen["mixture"])
            with st.container(horizontal=True, vertical_alignment="center"):
                for guess, name in names.items():
                    st.button(
                        f"It is {name}",
                        on_click=score.make_guess,
                        args=(guess, sign),
                        disabled=bool(score.guess),
                    )
                st.button("New coin", on_click=score.next_game, disabled=not score.guess, type="primary")
            if score.guess:
                verdict = "Right" if score.guess == sign else "Wrong"
                st.markdown(
                    f"**{verdict}: it was {names[sign]}.** You have won {score.won} of {score.played}."
                )
                _show_coins("At the same cost, coupling", seen["coupled"])

    return show


def _show_coins(who: str, seen: Seen) -> None:
    tosses = seen.wins + seen.losses
    st.markdown(
        f"{who} tossed it {counted(tosses, 'time')}: **{seen.wins:,}** paid, **{seen.losses:,}** did not."
        if tosses
        else f"{who} never tossed the coin."
    )
    coins = '<i class="paid"></i>' * seen.wins + "<i></i>" * seen.losses if tosses <= MOST_COINS else ""
    size = min(8 / sqrt(tosses + 1), 2.6)
    st.html(f'<div class="lesson-coins" style="--size: {size:.2f}rem">{coins}</div>')
