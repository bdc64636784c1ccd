"""The bridge to `browser.js`, which keeps a learner's progress in their own browser."""

import secrets
from pathlib import Path

import streamlit as st

from lib.ui import place, room, state

MAX_RECORD = 20_000
_BRIDGE = st.components.v2.component("browser", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"))


def sync() -> None:
    current, session = state.visit(), st.session_state
    stored = session.get("browser", {}).get("stored")
    if isinstance(stored, str) and stored != session.get("merged"):
        session["merged"] = stored
        current.progress.merge(stored[:MAX_RECORD])
        # An answer may have been given before the browser said which room this is.
        room.send_answers()
    session["record"] = current.progress.dump()
    data = {
        "session": session.setdefault("session", secrets.token_hex(8)),
        "merged": session.get("merged"),
        "record": session["record"],
        "language": current.text.language,
        "place": place.to_keep(),
    }
    _BRIDGE(
        key="browser",
        data=data,
        on_stored_change=state.touch,
        on_connected_change=state.touch,
        on_place_change=state.touch,
    )


def is_behind() -> bool:
    """Whether progress has changed since `sync` last ran."""
    return st.session_state["record"] != state.visit().progress.dump()
