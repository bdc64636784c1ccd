"""HTML that follows the room without a rerun, since a hundred reruns at once would take seconds.

One thread watches the store, and sends each screen its new HTML. `scripts/live.js` puts it in place.
"""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from lib.charts import scripts
from lib.charts.markup import tag
from lib.rooms import database
from lib.rooms.database import RoomError
from lib.rooms.store import Store
from lib.server import guard, internals
from lib.ui import state

_TICK_SECONDS = 0.1
# A file's times are coarse, and rooms expire with no write, so an unchanged store is still read this often.
_SURE_SECONDS = 1
_SCRIPT = Path(__file__).with_name("scripts") / "live.js"
_SCREEN = st.components.v2.component("live", js=scripts.bundle(_SCRIPT), isolate_styles=False)


class Feed(NamedTuple):
    """`read` is a method of the store, and `key` its argument. Screens with the same source share one reading."""

    store: Store
    read: Callable[[Store, str], Any]
    key: str


class Drawn(NamedTuple):
    """`page` stands for everything around the HTML. When it changes, the browser asks for a rerun."""

    html: str
    page: str = ""


@dataclass
class _Screen:
    source: Feed
    draw: Callable[[Any], Drawn]
    script_hash: str
    value: object
    drawn: Drawn
    is_new: bool = True


_screens: dict[str, _Screen] = {}
_watching = threading.Lock()


def _send(session_id: str, screen: _Screen, read_at: float) -> None:
    signal = json.dumps({**screen.drawn._asdict(), "at": read_at}, ensure_ascii=False).replace("<", "\\u003c")
    internals.push_html(session_id, screen.script_hash, tag("span", signal, css="tr-signal", hidden="hidden"))


def _refresh(source: Feed, screens: dict[str, _Screen]) -> None:
    read_at = time.time()
    try:
        value = source.read(source.store, source.key)
    except RoomError as error:
        # A store that is down leaves the screen as it is.
        if error.cause not in ("ended", "not_host"):
            return
        value = None
    for session_id, screen in screens.items():
        screen.is_new = False
        if value != screen.value:
            screen.value = value
            with guard.carrying_on("drawing a screen of a room"):
                drawn = Drawn("", "ended") if value is None else screen.draw(value)
                if drawn != screen.drawn:
                    screen.drawn = drawn
                    _send(session_id, screen, read_at)


def _has_changed(path: Path, seen: dict[Path, object]) -> bool:
    now = None
    with suppress(OSError):
        now = database.fingerprint(path), time.monotonic() // _SURE_SECONDS
    changed, seen[path] = seen.get(path) != now, now
    return changed


def _look(seen: dict[Path, object]) -> None:
    by_source: dict[Feed, dict[str, _Screen]] = {}
    for session_id, screen in _screens.copy().items():
        if internals.is_connected(session_id):
            by_source.setdefault(screen.source, {})[session_id] = screen
        else:
            _screens.pop(session_id, None)
    changed = {path: _has_changed(path, seen) for path in {source.store.path for source in by_source}}
    # The phones go first.
    for source, screens in sorted(by_source.items(), key=lambda pair: -len(pair[1])):
        if changed[source.store.path] or any(screen.is_new for screen in screens.values()):
            with guard.carrying_on("reading a room"):
                _refresh(source, screens)


def _watch() -> None:
    seen: dict[Path, object] = {}
    while True:
        time.sleep(_TICK_SECONDS)
        with guard.carrying_on("watching the rooms"):
            _look(seen)


def forget() -> None:
    """At the start of each run. A page that still wants news calls `follow` again."""
    _screens.pop(internals.session_id(), None)


def show(drawn: Drawn, key: str = "live") -> None:
    _SCREEN(key=key, data={**drawn._asdict(), "at": time.time(), "follows": key == "live"}, on_stale_change=state.touch)


def follow(source: Feed, value: object, draw: Callable[[Any], Drawn]) -> None:
    """Draws `value`, and draws again whenever the source gives another. `draw` runs outside the page's run."""
    drawn, session_id = draw(value), internals.session_id()
    show(drawn)
    if internals.is_connected(session_id):
        _screens[session_id] = _Screen(source, draw, internals.main_script_hash(), value, drawn)
        if _watching.acquire(blocking=False):
            threading.Thread(target=_watch, name="rooms", daemon=True).start()


# Its name in earlier releases.
Source = Feed
