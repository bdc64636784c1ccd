"""Sending a run's messages together. Streamlit wakes its event loop twice for each, and then looks at every session.

Like `internals.py`, this uses Streamlit's undocumented Python. docs/streamlit.md lists what.
"""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime, SessionClientDisconnectedError
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import RerunData, ScriptRunnerEvent

# How long an element may wait for the rest of its run. Nobody sees so short a delay.
_GATHERING_SECONDS = 0.05
# Streamlit drops a connection that has 500 messages waiting.
_MOST_AT_ONCE = 200
# Kept alive for the run that began before `gather`. That run has only a weak reference to this method.
_ORIGINAL_EVENT_HANDLER = AppSession._on_scriptrunner_event
_REQUEST_RERUN = AppSession.request_rerun
_CREATE_RUNNER = AppSession._create_scriptrunner


@dataclass
class _Gathered:
    """One session's events, on their way to the event loop. `is_scheduled` while a hand-over is coming."""

    events: deque = field(default_factory=deque)
    is_scheduled: bool = False
    timer: asyncio.TimerHandle | None = None


def _send_queued(session: AppSession) -> list[ForwardMsg]:
    """On the event loop.

    This also stands in for `flush_browser_queue`. It returns nothing for Streamlit's own sender to send, because with
    two senders one message could overtake another.
    """
    runtime, queue = Runtime.instance(), session._browser_queue
    if queue.is_empty() or not (connection := runtime._session_mgr.get_active_session_info(session.id)):
        return []
    messages = queue.flush()
    try:
        for message in messages[:_MOST_AT_ONCE]:
            runtime._send_message(connection, message)
    except SessionClientDisconnectedError:
        runtime.disconnect_session(session.id, client=connection.client)
    # This wakes Streamlit's own sender, which comes back here for them.
    for message in messages[_MOST_AT_ONCE:]:
        session._enqueue_forward_msg(message)
    return []


def _hand_over(session: AppSession, gathered: _Gathered) -> None:
    """On the event loop."""
    # First, so that an event which comes from here on is either taken below or asks for another hand-over.
    gathered.is_scheduled = False
    if gathered.timer:
        gathered.timer.cancel()
    if not gathered.events:
        return
    wake_the_sender, session._message_enqueued_callback = session._message_enqueued_callback, None
    try:
        while gathered.events:
            sender, event, named = gathered.events.popleft()
            if event is ScriptRunnerEvent.SCRIPT_STARTED:
                # A new run empties the queue, and the last run may have set a control's value there.
                _send_queued(session)
            session._handle_scriptrunner_event_on_event_loop(sender, event, **named)
    finally:
        session._message_enqueued_callback = wake_the_sender
    _send_queued(session)
    session.on_flushed_messages_sent()


def _hand_over_soon(session: AppSession, gathered: _Gathered) -> None:
    """On the event loop."""
    gathered.is_scheduled = True
    gathered.timer = asyncio.get_running_loop().call_later(_GATHERING_SECONDS, _hand_over, session, gathered)


def _gathered_in(session: AppSession) -> _Gathered:
    return vars(session).get("_gathered") or vars(session).setdefault("_gathered", _Gathered())


def _gather_event(session: AppSession, sender: Any, event: ScriptRunnerEvent, **named: Any) -> None:
    """On the run's own thread."""
    gathered = _gathered_in(session)
    gathered.events.append((sender, event, named))
    if event is ScriptRunnerEvent.SHUTDOWN:
        session._call_soon_on_event_loop(partial(_hand_over, session, gathered))
    elif not gathered.is_scheduled:
        gathered.is_scheduled = True
        session._call_soon_on_event_loop(partial(_hand_over_soon, session, gathered))


def _is_on_the_event_loop() -> bool:
    with suppress(RuntimeError):
        return bool(asyncio.get_running_loop())
    return False


def catch_up(session: AppSession) -> None:
    """Sends what has been gathered, so that it stays ahead of whatever the event loop does next."""
    # Only `server.runOnSave` asks for a run from another thread.
    if _is_on_the_event_loop():
        _hand_over(session, _gathered_in(session))


def _request_rerun(session: AppSession, client_state: Any) -> None:
    """With `runner.fastReruns`, Streamlit is about to drop the runner, and to ignore what is left of its events."""
    catch_up(session)
    _REQUEST_RERUN(session, client_state)


def _create_runner(session: AppSession, request: RerunData) -> None:
    """The last runner may have ended since the request came, and Streamlit will now ignore its events too."""
    catch_up(session)
    if _is_on_the_event_loop():
        # Scheduled now, so that a short run need not interrupt the event loop until it ends.
        _hand_over_soon(session, _gathered_in(session))
    _CREATE_RUNNER(session, request)


def gather() -> None:
    AppSession._on_scriptrunner_event = _gather_event  # type: ignore[assignment, method-assign]
    AppSession.request_rerun = _request_rerun  # type: ignore[assignment, method-assign]
    AppSession._create_scriptrunner = _create_runner  # type: ignore[assignment, method-assign]
    AppSession.flush_browser_queue = _send_queued  # type: ignore[assignment, method-assign]
