"""The bridge to `scripts/bridge.js`. The browser stores a tap or a keystroke first, and tells this side afterwards."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from lib.charts import scripts
from lib.ui import state
from lib.ui.record import place
from lib.ui.workshop import room

MAX_RECORD = 500_000
SCRIPTS = Path(__file__).with_name("scripts")
_BRIDGE = st.components.v2.component("browser", js=scripts.bundle(SCRIPTS / "bridge.js"))


def _take_message(told: object) -> None:
    current = state.visit()
    if not isinstance(told, dict) or told.get("stamp") == current.heard:
        return
    current.heard, current.typing = told.get("stamp"), str(told.get("typing"))
    current.saving, current.offered_by_script = bool(told.get("saving")), told.get("offered")
    for stored in (told.get("earlier"), told.get("record")):
        if isinstance(stored, str) and len(stored) <= MAX_RECORD:
            current.progress.merge(stored)
    action, current.awaiting_record = current.awaiting_record, None
    if action:
        action()


def once_heard(action: Callable[[], None]) -> None:
    """For the callback of a button that needs the record, and is drawn before it has arrived.

    `scripts/actions.js` holds every other early tap, but on a slow connection a button can load before it does.
    """
    current = state.visit()
    state.touch()
    # Only a browser reports its address.
    if current.heard is None and st.context.url:
        current.awaiting_record = action
    else:
        action()


def _on_told() -> None:
    state.touch()
    _take_message(st.session_state["browser"].get("told"))


def sync() -> None:
    current = state.visit()
    room.deliver()
    current.synced = current.heard, (record := current.progress.dump())
    data = {
        "session": current.token,
        "heard": current.heard,
        "record": record,
        "wanted": current.awaiting_record is not None,
        "unsent": room.is_unsent(),
        "words": {name: current.text(f"unsent.{name}") for name in ("waiting", "unsaved", "room", "reload")},
        "language": current.text.language,
        "place": place.to_keep(),
    }
    sent = _BRIDGE(key="browser", data=data, on_told_change=_on_told, on_place_change=state.touch)
    # A browser that reconnects to a new session brings its last message, which sets off no callback.
    _take_message(sent.get("told"))


def is_behind() -> bool:
    """Whether the browser has spoken, or progress has changed, since `sync` last ran."""
    current = state.visit()
    return current.synced != (current.heard, current.progress.dump())
