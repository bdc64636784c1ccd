"""The course's pages, as Streamlit's navigation and links need them."""

from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from lib.course.outline import DECLARED, DOORS, NUMBERED, PAGES, PARTS, QUIZZES
from lib.text import Text

FOLDER = Path(__file__).resolve().parents[2] / "pages"


def title(text: Text, page: str) -> str:
    words = text(f"page.{page}")
    return text("numbered", number=NUMBERED.index(page) + 1, title=words) if page in NUMBERED else words


def _page(name: str, words: str, is_listed: bool) -> Any:
    path = {"url_path": "start", "default": True} if name == "home" else {"url_path": name}
    return st.Page(FOLDER / f"{name}.py", title=words, visibility="visible" if is_listed else "hidden", **path)


@cache
def pages(language: str, hidden: frozenset[str] = frozenset()) -> dict[str, Any]:
    """Cached, because making a page looks at its file. A hidden page is out of the menu, and its URL still works."""
    text = Text(language)
    return {
        **{name: _page(name, title(text, name), name not in hidden) for name in PAGES},
        # The default page has no path of its own, so a hidden twin answers at /home.
        "/home": st.Page(FOLDER / "home.py", title=text("page.home"), url_path="home", visibility="hidden"),
    }


def _part_of(page: str) -> str:
    return DECLARED[page].part if page in NUMBERED else "more"


@cache
def _sections(language: str, hidden: frozenset[str], part: str) -> dict[str, list[Any]]:
    """The four doors, and then the lessons of the open part. Elsewhere, each part is one entry, its first lesson."""
    text = Text(language)
    # The second tool behind "Check your data" would be one entry too many beside a part's lessons.
    top = DOORS if part in QUIZZES else (*DOORS[:-1], "score_check", DOORS[-1])
    if part in QUIZZES:
        listed = {name: title(text, name) for name in PARTS[part]}
    else:
        listed = {"story": title(text, "story")} | {PARTS[each][0]: text(f"part.{each}") for each in QUIZZES}
        listed |= {name: title(text, name) for name in PARTS["more"] if name not in top}
    unlisted = [_page(name, title(text, name), False) for name in PAGES if name not in (*top, *listed)]
    return {
        "": [*(pages(language, hidden)[name] for name in (*top, "/home")), *unlisted],
        text(f"part.{part}"): [_page(name, words, name not in hidden) for name, words in listed.items()],
    }


def navigate(language: str, hidden: frozenset[str] = frozenset(), last: str = "") -> Any:
    """Draw the menu, and return the page to run.

    Only drawing the menu tells which page is wanted. So it is drawn for the `last` page, and again if that was wrong.
    """

    def draw(part: str) -> Any:
        # Copies: Streamlit marks the chosen page and running it clears the mark, and one visitor's runs can overlap.
        sections = {words: list(map(copy, made)) for words, made in _sections(language, hidden, part).items()}
        return st.navigation(sections, expanded=True)

    page = draw(_part_of(last))
    return page if _part_of(page.url_path) == _part_of(last) else draw(_part_of(page.url_path))
