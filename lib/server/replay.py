"""Parts of a page that many visitors see. Streamlit builds their messages once, and the same ones are then sent again.

Every visitor shares what is kept here, so a visitor's own text or file never comes through it.
Like `internals.py`, this uses Streamlit's undocumented Python. docs/streamlit.md lists what.
"""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import streamlit as st
from streamlit.cursor import Cursor
from streamlit.delta_generator import DeltaGenerator
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.forward_msg_cache import create_reference_msg
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

_MOST_BYTES = 8 * 2**20
# About what a message and its key take up, beside the message's content.
_OVERHEAD_BYTES = 2000


class _Recording(NamedTuple):
    """`steps` says how far the messages move each cursor."""

    messages: Sequence[ForwardMsg]
    steps: Sequence[int]


class _Recordings:
    """Starts afresh when it is full, since a recording takes only a millisecond to make again."""

    def __init__(self) -> None:
        self.by_key: dict[Hashable, _Recording] = {}
        self._bytes, self._lock = 0, threading.Lock()

    def keep(self, key: Hashable, recording: _Recording) -> None:
        size = sum(message.ByteSize() + _OVERHEAD_BYTES for message in recording.messages)
        with self._lock:
            if self._bytes + size > _MOST_BYTES:
                self.by_key, self._bytes = {}, 0
            self.by_key[key] = recording
            self._bytes += size


_RECORDINGS = _Recordings()


def _run_to_replay_in() -> ScriptRunContext | None:
    """None outside a run. Also None within a recording, which must see every message being built."""
    context = get_script_run_ctx()
    is_recording = context is not None and "enqueue" in vars(context)
    return None if is_recording else context


def _place(cursors: Sequence[Cursor]) -> Hashable:
    """A message names its page, its fragment and its position, so each place needs a recording of its own."""
    run = ThreadState.get()
    return run.active_script_hash, run.fragment_id, *(tuple(cursor.delta_path) for cursor in cursors)


@contextmanager
def _recording(context: ScriptRunContext, key: Hashable, cursors: Sequence[Cursor]) -> Iterator[None]:
    """Nothing is kept of a run that is cut short."""
    messages: list[ForwardMsg] = []
    send, starts = context.enqueue, [cursor.index for cursor in cursors]

    def send_and_keep(message: ForwardMsg) -> None:
        send(message)
        messages.append(message)

    vars(context)["enqueue"] = send_and_keep
    try:
        yield
    finally:
        del vars(context)["enqueue"]
    steps = [cursor.index - start for cursor, start in zip(cursors, starts, strict=True)]
    _RECORDINGS.keep(key, _Recording(messages, steps))


def _send(context: ScriptRunContext, recording: _Recording) -> None:
    for message in recording.messages:
        is_in_the_browser = message.hash in context.cached_message_hashes and message.metadata.cacheable
        context._enqueue(create_reference_msg(message) if is_in_the_browser else message)


def fixed(draw: Callable[..., object], *arguments: Hashable, **options: Hashable) -> None:
    """Draws words, links and pictures that depend on the arguments alone. `draw` must make no control."""
    if (context := _run_to_replay_in()) is None:
        draw(*arguments, **options)
        return
    # A style sheet goes among the page's hidden elements, which have their own cursor.
    cursors: Any = st._main._active_dg._cursor, st._event._cursor
    key = draw, arguments, *options.items(), _place(cursors)
    if recording := _RECORDINGS.by_key.get(key):
        _send(context, recording)
        for cursor, steps in zip(cursors, recording.steps, strict=True):
            for _ in range(steps):
                cursor.lock_element()
        return
    with _recording(context, key, cursors):
        controls = context.shared.widget_ids_this_run.snapshot()
        draw(*arguments, **options)
        if controls != context.shared.widget_ids_this_run.snapshot():
            raise TypeError(f"{draw.__name__} makes a control, which would not work when it is sent again.")


def container(**options: Any) -> DeltaGenerator:
    """Like `st.container`. Only the empty frame is sent again, so anything may go into it."""
    if (context := _run_to_replay_in()) is None:
        return st._main.container(**options)
    parent = st._main._active_dg
    cursor: Any = parent._cursor
    key = container, *options.items(), _place([cursor])
    recording, name = _RECORDINGS.by_key.get(key), options.get("key")
    # A name that is used twice is left for Streamlit to refuse.
    if recording and (name is None or context.shared.widget_user_keys_this_run.check_and_add(name)):
        _send(context, recording)
        frame = DeltaGenerator(cursor.root_container, cursor.open_block(), parent, "flex_container")
        frame._form_data, frame._creating_fragment_id = parent._form_data, ThreadState.get().fragment_id
        return frame
    with _recording(context, key, [cursor]):
        return st._main.container(**options)
