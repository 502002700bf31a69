"""Each term and symbol of the lab, written once, and the marking of its first use on a page.

A marked term is a Markdown link whose title is its gloss. web/shell/gloss.js shows that title.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import streamlit as st


class Term(NamedTuple):
    """`meaning` is plain text. `forms` is a pattern for how it is written, if not as its name."""

    name: str
    meaning: str
    symbol: str = ""
    forms: str = ""

    @property
    def heading(self) -> str:
        return f"{self.name}, {self.symbol}" if self.symbol else self.name


SECTIONS = {
    "The problem": (
        Term("episode", "One run from the start state to the end."),
        Term(
            "value",
            "The return that a policy earns in an episode, on average. Policy k has the value vₖ.",
            "vₖ",
            "true values?",
        ),
        Term("number of policies", "How many policies are to be evaluated.", "K"),
        Term(
            "layer", "The states that can come at one time step. Every arrow leads to the next layer or ends."
        ),
        Term("horizon", "The number of layers, and so the most steps that an episode can have.", "H"),
        Term("number of states", "How many states there are. Figure 1 counts only its middle layer.", "S"),
        Term("pair", "A state together with one of its actions.", forms="(?:a|each|every|all) pairs?"),
        Term(
            "occupancy",
            "The probability that policy k plays action a in state s during an episode.",
            "dₖ(s,a)",
        ),
        Term("return range", "The greatest return that the arrows allow, minus the least.", "R"),
        Term(
            "sample",
            "One outcome of one action in one state: a reward and a next state. The unit of cost.",
        ),
        Term(
            "simulator",
            "Gives a sample for any state and action that you name. The paper says generative model.",
            forms="simulators?|generative model",
        ),
        Term(
            "episodes only", "There is no simulator. Every run begins at the start, and episodes are counted."
        ),
        Term("budget", "How many samples or episodes a method may spend."),
    ),
    "Intervals": (
        Term(
            "confidence interval",
            "A range from random data, made by a rule that catches the true value with a stated probability.",
            forms="(?:confidence )?intervals?",
        ),
        Term(
            "half-width",
            "How far an interval reaches on either side of its middle. The wanted one is the accuracy.",
            "ε",
            "half-widths?|accuracy",
        ),
        Term("risk", "The allowed probability that any of the intervals misses its true value.", "δ"),
        Term(
            "share of the risk", "The allowed probability that one given interval misses, usually δ/K.", "α"
        ),
        Term("coverage", "The share of runs in which all intervals held their true values at once."),
        Term(
            "error",
            "The root mean squared distance of an estimate from the true value, over many runs.",
            forms="(?:typical|root mean squared) errors?",
        ),
        Term(
            "standard error", "The typical distance of a measured average from what endless runs would give."
        ),
        Term("bias", "How far an estimate is from the true value on average. More data does not remove it."),
        Term(
            "Hoeffding's inequality",
            "The mean of n independent numbers in a range R is off by ε or more with probability at "
            "most 2·exp(−2nε²/R²).",
            forms="Hoeffding(?:'s inequality|'s)?",
        ),
        Term(
            "union bound",
            "The chance that any of several things happens is at most the sum of their chances.",
        ),
        Term(
            "bonus",
            "A margin for the uncertainty of one pair. A model's interval may add them up.",
            forms="bonus(?:es)?",
        ),
        Term("martingale", "A running total whose next change averages zero, whatever has happened so far."),
        Term("betting", "An interval that adapts to the spread of the returns, and holds whenever you stop."),
        Term("pilot", "A first batch of samples that plans the rest. It is paid for and set aside."),
    ),
    "Ways to collect": (
        Term("Monte Carlo", "Each policy runs episodes of its own, and averages their returns."),
        Term("behaviour policy", "The policy that chose the actions in the data."),
        Term("target policy", "A policy whose value is wanted.", forms="target polic(?:y|ies)"),
        Term(
            "importance sampling",
            "Weights each episode by how much likelier its actions are under the target policy.",
        ),
        Term(
            "uniform mixture",
            "Each episode follows one of the policies, picked at random.",
            forms="(?:uniform )?mixture",
        ),
        Term("round-robin", "The policies take turns, and one model is fitted to all their episodes."),
        Term(
            "round",
            "What a method repeats. It gives each policy one episode; for a mixture, one in all.",
        ),
        Term(
            "coupling",
            "Policies that play the same pair in the same round share one sample.",
            forms="coupl(?:ing|ed)",
        ),
        Term("active set", "The policies that play one action in one state, in one round."),
        Term(
            "expected disagreement",
            "The mean number of samples in a coupled round.",
            "D",
            "(?:expected )?disagreement",
        ),
        Term(
            "pooling",
            "Samples are kept, so that policies share them across rounds too.",
            forms="pool(?:ing|ed)",
        ),
        Term(
            "tape", "The list of one pair's samples. Each policy reads it from the start, and no entry twice."
        ),
        Term(
            "sum of maxima",
            "What a round comes to cost with pooling: each pair's largest occupancy, summed.",
            "Σmax",
        ),
        Term(
            "oracle", "Whatever supplies the samples: a simulator, or episodes that first walk to the state."
        ),
        Term("hold-out", "Episodes that are set aside, to test whether enough states have been found."),
        Term("good set", "The states that Algorithm 4 has seen often enough to know a way there.", "G"),
    ),
}
TERMS = [term for terms in SECTIONS.values() for term in terms]
TAGS = {
    "paper": "As the paper has it.",
    "reconstruction": "Our choice, where the paper leaves one open.",
    "addition": "Not in the paper.",
}
_TEX = {
    "vₖ": "v_k",
    "dₖ(s,a)": "d_k(s,a)",
    "ε": r"\varepsilon",
    "δ": r"\delta",
    "α": r"\alpha",
    "Σmax": r"\Sigma_{\max}",
}


def _words(term: Term) -> str:
    """A pattern that also fits text which `text.markdown` has escaped."""
    forms = re.sub("[-']", r"\\\\?\g<0>", term.forms or f"{term.name}s?")
    return rf"(?<![\w-])(?i:{forms})(?!\w|\\?-)"


def _symbol(symbol: str) -> str:
    """A Latin letter counts only as a formula, since outside one it may be the name of a user's policy."""
    formula = re.escape(f"${_TEX.get(symbol, symbol)}$")
    return formula if symbol[0].isascii() else rf"{formula}|(?<!\w){symbol}(?!\w)"


# Longer names come first, so that "episodes only" is not taken for "episodes".
_SOUGHT = [(_words(term), term) for term in sorted(TERMS, key=lambda term: -len(term.name))]
_SOUGHT += [(_symbol(term.symbol), term) for term in TERMS if term.symbol]
_LEFT_ALONE = r"\\.|\$\$.*?\$\$|\$.*?\$|`.*?`|\[[^\]]*\](?:\(.*?\))?"
_USE = re.compile("".join(f"({pattern})|" for pattern, _ in _SOUGHT) + _LEFT_ALONE, re.DOTALL)


def begin_page() -> None:
    st.session_state["glossed"] = {}


def glossed(markdown: str) -> str:
    """The Markdown, in which each term or symbol that is new to the page shows its gloss."""
    # A term remembers the text that used it first, so a fragment that runs again keeps its marks.
    first = st.session_state.setdefault("glossed", {})
    marked = markdown
    for number, (start, end) in reversed(_first_uses(markdown).items()):
        if first.setdefault(number, markdown) == markdown:
            _, term = _SOUGHT[number]
            marked = (
                marked[:start] + _link(marked[start:end], f"{term.heading}: {term.meaning}") + marked[end:]
            )
    return marked


def tag(origin: str) -> str:
    """Markdown for the badge "paper", "reconstruction" or "addition"."""
    return _link(f":gray-badge[{origin}]", TAGS[origin])


def explained(words: Iterable[str]) -> str:
    """Markdown that spells out each of these names and symbols. A word that is no term is left out."""
    known = {key: term for term in TERMS for key in (term.name, f"{term.name}s", term.symbol) if key}
    meanings = {known[word].heading: known[word].meaning for word in words if word in known}
    return " ".join(f"**{heading}**: {meaning}" for heading, meaning in meanings.items())


@lru_cache(maxsize=1024)
def _first_uses(markdown: str) -> dict[int, tuple[int, int]]:
    uses: dict[int, tuple[int, int]] = {}
    for found in _USE.finditer(markdown):
        if found.lastindex:
            uses.setdefault(found.lastindex - 1, found.span())
    return uses


def _link(shown: str, gloss: str) -> str:
    return f'[{shown}](#gloss "{gloss}")'
