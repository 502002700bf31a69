"""Which words are marked, and that the lessons count their cost in one word."""

import re

import pytest

from mpe_ui import glossary, text
from mpe_ui.lessons.frame.lecture import taught


@pytest.fixture(autouse=True)
def _page(monkeypatch):
    monkeypatch.setattr(glossary.st, "session_state", {})


def marked(markdown):
    return re.findall(r'\[([^][]*)\]\(#gloss ".*?"\)', glossary.glossed(markdown))


def test_only_the_first_use_on_a_page_is_marked():
    first = r"Samples, a sample, $K$ and $\delta$ with episodes only."
    assert marked(first) == ["Samples", "$K$", r"$\delta$", "episodes only"]
    assert marked("More samples, δ and a **round**.") == ["round"]
    assert len(marked(first)) == 4, "A fragment that runs again keeps its marks."
    glossary.begin_page()
    assert marked("More samples.") == ["samples"]


@pytest.mark.parametrize(
    "markdown",
    [
        r"$$\text{sample} \delta$$",
        r"$2\delta$",
        "`round`",
        "[a sample](#x)",
        "Policy D, around K",
        "round-trip",
    ],
)
def test_formulas_code_links_and_names_are_left_alone(markdown):
    assert glossary.glossed(markdown) == markdown


def test_escaped_text_is_marked_whole():
    assert marked(text.markdown("round-robin costs $5, and [a tape] $6")) == [r"round\-robin", "tape"]


def test_each_term_is_written_once_and_finds_itself():
    for written in ([t.name for t in glossary.TERMS], [t.symbol for t in glossary.TERMS if t.symbol]):
        assert len(set(written)) == len(written)
    for term in glossary.TERMS:
        glossary.begin_page()
        assert term.meaning in glossary.glossed(
            {"value": "true value", "error": "typical error", "pair": "a pair"}.get(term.name, term.name)
        )
        assert not set('"$*\\') & set(term.meaning)


def test_names_and_symbols_are_spelled_out():
    assert re.findall(r"\*\*(.*?)\*\*", glossary.explained(["samples", "D", "no term", "sample"])) == [
        "sample",
        "expected disagreement, D",
    ]


def test_no_lesson_calls_a_sample_a_draw():
    for lesson in taught().values():
        said = [lesson.summary]
        for beat in lesson.beats:
            said += [beat.heading, beat.text, *(slider.label for slider in beat.sliders)]
        assert not re.search(r"(?i)\b(draws?|steps)\b", " ".join(said))
