"""The language, page, tab, seed and case that a returning reader left off in. `docs/stored.md` describes the format."""

import json
import re
from contextlib import suppress

import streamlit as st

from lib.course.outline import LESSONS
from lib.text import LANGUAGES
from lib.ui import state

_VERSION = 1
_READ = ("story", *LESSONS)


def _word(stored: object) -> str:
    return stored if isinstance(stored, str) and re.fullmatch(r"[\w-]{1,30}", stored, re.ASCII) else ""


def recall() -> None:
    """Take in what the browser kept, once. Whatever this visit has chosen comes first."""
    stored, current = st.session_state.get("browser", {}).get("place"), state.visit()
    if not isinstance(stored, str) or current.place_recalled:
        return
    current.place_recalled = True
    with suppress(ValueError, RecursionError):
        place = json.loads(stored)
        if isinstance(place, dict) and place.get("version") == _VERSION:
            if not state.LANGUAGE.value and place.get("lang") in tuple(LANGUAGES):
                state.LANGUAGE.set(place["lang"])
            if not current.last_read and place.get("page") in _READ:
                current.last_read, current.last_seed = place["page"], _word(place.get("seed"))
                current.last_case = _word(place.get("cohort"))
                if tab := _word(place.get("tab")):
                    current.by_page.setdefault(place["page"], {"tab": tab})


def way_back() -> dict[str, str]:
    """The parameters that open the last page read as it was left."""
    current = state.visit()
    shared = {"seed": current.last_seed, state.COHORT: current.last_case}
    own = current.by_page.get(current.last_read, {})
    # Coming back must not give away an answer that was never guessed.
    asking = {"guess": "ask"} if own and current.last_read not in current.opened_by_link else {}
    return asking | own | {name: code for name, code in shared.items() if code}


def to_keep() -> dict[str, object]:
    """Only what this visit knows, so that the browser keeps the rest."""
    current = state.visit()
    if current.page in _READ:
        current.last_read, current.last_seed = current.page, current.shared.get("seed", "")
        current.last_case = current.shared.get(state.COHORT, "")
    known = {"page": current.last_read, "lang": state.LANGUAGE.value}
    return {"version": _VERSION, **{name: value for name, value in known.items() if value}}
