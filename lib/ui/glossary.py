"""The searchable glossary."""

import streamlit as st

from lib.course.glossary import ENTRIES, guessed, named
from lib.text import Text
from lib.ui import controls, lesson, state


def _entry(text: Text, name: str) -> None:
    entry, english = ENTRIES[name], Text("en", text.page)(f"word.{name}.name")
    local, *other_names = text(f"word.{name}.name").split("、")
    others = text.join(filter(None, [*other_names, english if local != english else "", entry.also]))
    heading = text("with_unit", name=f"**{local}**", unit=others) if others else f"**{local}**"
    sentences = [text(f"word.{name}.means"), *([] if entry.taught else [text("untaught")])]
    st.markdown(f"{heading}  \n{text.sentences(sentences)}")
    if entry.page:
        label = text("see" if entry.taught else "nearest", title=text(f"page.{entry.page}"))
        lesson.link(entry.page, label, **entry.link)


def view() -> None:
    text = state.visit().text.of("glossary")
    words = controls.typed(st.text_input, "glossary", text("search"), "", max_chars=500, type="search", live=True)
    found = named(words)
    if not found:
        found = guessed(text, words)
        st.markdown(text("guessed" if found else "nothing"))
    with st.container(key="glossary", gap=None):
        for name in found:
            _entry(text, name)
