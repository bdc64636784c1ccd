"""Work that Streamlit repeats on every run, and need not.

Like `internals.py`, this uses Streamlit's undocumented Python. docs/streamlit.md lists what.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent
from streamlit.runtime.state import SafeSessionState

# How long an element may wait for the rest of its run. Nobody sees so short a delay.
_GATHERING_SECONDS = 0.05
# A run that has already begun holds this only weakly, and would go silent if nothing else held it.
_STREAMLITS_OWN = AppSession._on_scriptrunner_event
_COPY_THE_STATE = vars(SafeSessionState)["filtered_state"].fget


def _read_the_theme_once() -> None:
    """Streamlit reads six sections of its settings again for every run."""
    populate = app_session._populate_theme_msg

    @cache
    def theme(section: str) -> CustomThemeConfig:
        message = CustomThemeConfig()
        populate(message, section)
        return message

    def copy_theme(msg: CustomThemeConfig, section: str = "theme") -> None:
        # Even an empty copy would mark the section as set.
        if theme(section).ByteSize():
            msg.MergeFrom(theme(section))

    app_session._populate_theme_msg = copy_theme


@dataclass
class _Gathered:
    """One session's events, on their way to the event loop. `is_due` once a hand-over has been asked for."""

    events: deque = field(default_factory=deque)
    is_due: bool = False


def _hand_over(session: AppSession, gathered: _Gathered) -> None:
    """On the event loop."""
    # First, so that an event which comes from here on is either taken below or asks for another hand-over.
    gathered.is_due = False
    notify, session._message_enqueued_callback = session._message_enqueued_callback, None
    try:
        while gathered.events:
            arguments, named = gathered.events.popleft()
            session._handle_scriptrunner_event_on_event_loop(*arguments, **named)
    finally:
        session._message_enqueued_callback = notify
        if notify:
            notify()


def _soon(action: Callable[[], None]) -> None:
    asyncio.get_running_loop().call_later(_GATHERING_SECONDS, action)


def _gather_event(session: AppSession, sender: Any, event: ScriptRunnerEvent, **named: Any) -> None:
    """Streamlit wakes its event loop twice for every element. This hands over a run's elements together, in order."""
    gathered = vars(session).setdefault("_gathered", _Gathered())
    gathered.events.append(((sender, event), named))
    hand_over = partial(_hand_over, session, gathered)
    if event != ScriptRunnerEvent.ENQUEUE_FORWARD_MSG:
        session._call_soon_on_event_loop(hand_over)
    elif not gathered.is_due:
        gathered.is_due = True
        session._call_soon_on_event_loop(partial(_soon, hand_over))


class _ReadOnDemand(Mapping[str, Any]):
    """Each control makes Streamlit copy the whole session's state, only to look up its own key."""

    def __init__(self, state: SafeSessionState) -> None:
        self._state = state

    def __getitem__(self, key: str) -> Any:
        return self._state[key]

    def __iter__(self) -> Iterator[str]:
        return iter(_COPY_THE_STATE(self._state))

    def __len__(self) -> int:
        return len(_COPY_THE_STATE(self._state))


@cache
def apply() -> None:
    _read_the_theme_once()
    SafeSessionState.filtered_state = property(_ReadOnDemand)  # type: ignore[assignment, method-assign]
    AppSession._on_scriptrunner_event = _gather_event  # type: ignore[assignment, method-assign]
