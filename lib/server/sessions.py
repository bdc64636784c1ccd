"""Emptying a session once its visitor has gone, and with it any file of theirs.

Streamlit drops an expired session only when another comes or goes, and then leaves it to the garbage collector.
"""

import ctypes
import gc
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import streamlit as st

from lib.server import budget, downloads, guard, internals

_TICK_SECONDS = 1
# A collection holds up everyone's reruns, so a busy server makes few.
_COLLECT_SECONDS = 20
_TRIM_TICKS = 30


@dataclass
class _Session:
    close: Callable[[], None]
    last_seen: float


_sessions: dict[str, _Session] = {}
_sweeping = threading.Lock()


def _close_expired(patience: float) -> bool:
    now, closed = time.monotonic(), False
    for session_id, session in _sessions.copy().items():
        with guard.carrying_on("emptying a session"):
            if internals.is_connected(session_id):
                session.last_seen = now
            elif now - session.last_seen > patience + _TICK_SECONDS:
                budget.release(session_id)
                _sessions.pop(session_id).close()
                downloads.forget(session_id)
                closed = True
            else:
                downloads.unpublish(session_id)
    return closed


def _give_memory_back() -> None:
    """glibc keeps what a thread freed for that thread's next need: 100 MB after the largest upload."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _sweep(patience: float) -> None:
    due, collected = False, 0.0
    for tick in count(1):
        time.sleep(_TICK_SECONDS)
        if due and (not _sessions or time.monotonic() - collected > _COLLECT_SECONDS):
            gc.collect()
            due, collected = False, time.monotonic()
        if tick % _TRIM_TICKS == 0:
            with guard.carrying_on("giving memory back"):
                _give_memory_back()
        due |= _close_expired(patience)


def watch() -> None:
    """At the start of each run."""
    session_id = internals.session_id()
    if session_id not in _sessions and internals.is_serving() and (close := internals.closer(session_id)):
        _sessions[session_id] = _Session(close, time.monotonic())
        if _sweeping.acquire(blocking=False):
            patience = st.get_option("server.disconnectedSessionTTL")
            threading.Thread(target=_sweep, args=(patience,), name="sessions", daemon=True).start()
