"""The story's player on a page."""

import streamlit as st

from lib.story import package
from lib.story.facts import Facts
from lib.ui import cached, state

_PLAYER = st.components.v2.component("story", js=package.script("page"), css=package.styles())


def _telling() -> str:
    """The player starts afresh when this changes."""
    current = state.visit()
    return f"{current.text.language} {current.case_name}"


def play(facts: Facts) -> None:
    text = state.visit().text
    data = {
        "story": cached.drawing(package.payload, text, facts),
        "telling": _telling(),
        "scene": st.query_params.get(state.SCENE),
    }
    _PLAYER(key="story", data=data)


def present(facts: Facts, scene: int, frame: int | None) -> None:
    """One frame, for a teacher whose Next turns the pages. None is a slider's opening."""
    text = state.visit().text
    story = cached.drawing(package.payload, text, facts)
    _PLAYER(key="story", data={"story": story, "telling": _telling(), "scene": scene, "frame": frame, "led": True})
