"""The page that lists the terms and symbols."""

import streamlit as st

from mpe_ui import glossary, text
from mpe_ui.lessons.frame.parts import CustomPage
from mpe_ui.lessons.frame.pictures import markdown_table


def show() -> None:
    st.markdown("On any page, a word with a dotted line shows its meaning when you point, tap or tab to it.")
    sections = {
        heading: {term.heading: term.meaning for term in terms}
        for heading, terms in glossary.SECTIONS.items()
    }
    for heading, meanings in (sections | {"Tags": glossary.TAGS}).items():
        st.header(heading)
        rows = ((f"**{name}**", text.markdown(meaning)) for name, meaning in meanings.items())
        st.container(key=f"terms-{heading}").markdown(markdown_table(("term", "meaning"), rows))


LESSON = CustomPage(13, "Glossary", "Every term and symbol that the lab uses, in a sentence.", show)
