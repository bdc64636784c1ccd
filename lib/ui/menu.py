"""The course's pages, as Streamlit's navigation and links need them."""

from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from lib.course.outline import LESSONS, OPENING, PAGES, PARTS
from lib.text import Text

FOLDER = Path(__file__).resolve().parents[2] / "pages"


@cache
def pages(language: str, hidden: frozenset[str] = frozenset()) -> dict[str, Any]:
    """Cached, because making a page looks at its file. A hidden page is out of the menu, and its URL still works."""
    text = Text(language)

    def page(name: str, **options: Any) -> Any:
        title = text(f"page.{name}")
        numbered = text("numbered", number=LESSONS.index(name) + 1, title=title) if name in LESSONS else title
        return st.Page(FOLDER / f"{name}.py", title=numbered, **options)

    return {
        **{name: page(name, url_path=name, visibility="hidden" if name in hidden else "visible") for name in PAGES[1:]},
        "home": page("home", url_path="start", default=True),
        # The default page has no path of its own, so a hidden twin answers at /home.
        "/home": page("home", url_path="home", visibility="hidden"),
    }


def navigate(language: str, hidden: frozenset[str] = frozenset()) -> Any:
    """Draw the menu, and return the page to run."""
    text, made = Text(language), pages(language, hidden)
    sections = {"": (*OPENING, "/home"), **{text(f"part.{part}"): names for part, names in PARTS.items()}}
    # Copies: Streamlit marks the chosen page and running it clears the mark, and even one visitor's runs can overlap.
    return st.navigation(
        {title: [copy(made[name]) for name in names] for title, names in sections.items()}, expanded=True
    )
