"""Every call into Streamlit's undocumented Python. docs/streamlit.md lists them, with what the browser's side needs."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.RootContainer_pb2 import RootContainer
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.secrets import Secrets
from streamlit.runtime.state.safe_session_state import SafeSessionState

from lib.server import sending

# Among the page's hidden elements, just after its style sheet.
_SIGNAL_PATH = (RootContainer.EVENT, 1)


def is_serving() -> bool:
    """False in a command, and in a test of a page, which has only a mock of the server."""
    return Runtime.exists() and type(Runtime.instance()) is Runtime


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    return is_serving() and Runtime.instance().is_active_session(session)


def main_script_hash() -> str:
    context = get_script_run_ctx()
    return context.pages_manager.main_script_hash if context else ""


def browser_url() -> str:
    """As the browser sent it. `st.context.url` would cut a page's name off the end of /heart-workshop."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.context_info.url if context and context.context_info else ""


def came_by_back_or_forward() -> bool:
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def means_no_secrets_file(error: StreamlitSecretNotFoundError) -> bool:
    """The same error stands for a file that cannot be read."""
    return error.error_id == "no-secrets-found"


def stop_copying_secrets(prefix: str) -> list[str]:
    """Streamlit writes its secrets over the environment. Returns the names with `prefix` that it has read already."""

    def sparing(change: Callable[[str, object], None]) -> object:
        return staticmethod(lambda name, value: None if name.startswith(prefix) else change(name, value))

    for method in ("_maybe_set_environment_variable", "_maybe_delete_environment_variable"):
        setattr(Secrets, method, sparing(getattr(Secrets, method)))
    return [name for name in st.secrets._secrets or {} if name.startswith(prefix)]


def keep_downloads(seconds: float) -> None:
    """Streamlit drops a file made on a click after two runs of anyone's page, which in a busy room take no time."""
    if not is_serving() or "_get_inactive_file_ids" in vars(manager := Runtime.instance().media_file_mgr):
        return
    unused, first_seen = manager._get_inactive_file_ids, WeakKeyDictionary[object, float]()

    def long_unused() -> set[str]:
        # By its metadata, which are new each time that the same file is made again.
        now, files = time.monotonic(), manager._file_metadata
        return {each for each in unused() if now - first_seen.setdefault(files[each], now) > seconds}

    manager._get_inactive_file_ids = long_unused  # type: ignore[method-assign]


@cache
def finish_callbacks() -> None:
    """The browser's next message would end a run in the middle of a press's callback, and the press would be lost."""
    run_callbacks = SafeSessionState.on_script_will_rerun

    def uninterrupted(state: SafeSessionState, *arguments: Any, **options: Any) -> None:
        give_way = state._yield_callback
        object.__setattr__(state, "_yield_callback", lambda: None)
        try:
            run_callbacks(state, *arguments, **options)
        finally:
            object.__setattr__(state, "_yield_callback", give_way)

    SafeSessionState.on_script_will_rerun = uninterrupted  # type: ignore[assignment, method-assign]


def remove_uploads() -> None:
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def remove_downloads(is_meant: Callable[[bytes], bool]) -> None:
    """Stops serving the files whose content `is_meant`. Safe to call from any thread."""
    if not is_serving():
        return
    manager = Runtime.instance().media_file_mgr
    with manager._lock:
        for file_id in list(manager._file_metadata):
            if (file := manager.read_file(file_id)) and is_meant(file.content):
                manager._delete_file(file_id)


def forget_gone_controls() -> None:
    """Streamlit keeps the callbacks of every control that a visitor has ever seen, and all that they refer to."""
    if context := get_script_run_ctx():
        drawn, session = context.shared.widget_ids_this_run.snapshot(), context.session_state._state
        with context.session_state._lock:
            # One that still has a value is left until Streamlit has dropped that, at the end of this run.
            controls, keys = session._new_widget_state, session._key_id_mapper
            for gone in controls.widget_metadata.keys() - drawn - controls.states.keys() - session._old_state.keys():
                del controls.widget_metadata[gone]
                key = keys.id_key_mapping.pop(gone, "")
                if keys._key_id_mapping.get(key) == gone:
                    del keys._key_id_mapping[key]


def push_html(session_id: str, script_hash: str, html: str) -> None:
    """Puts a hidden element on a visitor's page with no rerun."""
    session = Runtime.instance().get_app_session(session_id)
    if session is None:
        return
    message = ForwardMsg()
    message.delta.new_element.html.body = html
    message.metadata.delta_path[:] = _SIGNAL_PATH
    message.metadata.active_script_hash = script_hash

    def send() -> None:
        # If it arrived ahead of a run that is under way, the browser would clear it as a leftover.
        sending.catch_up(session)
        session._enqueue_forward_msg(message)

    session._call_soon_on_event_loop(send)


def closer(session_id: str) -> Callable[[], None] | None:
    """For a connected session, a way to empty it later from any thread, unless its visitor is back by then."""
    runtime = Runtime.instance()
    session = runtime.get_app_session(session_id)
    if session is None:
        return None

    def close() -> None:
        if not runtime.is_active_session(session_id):
            runtime.close_session(session_id)
            # Once it has expired, the runtime no longer finds it, though it still holds it.
            session.shutdown()
            session.session_state.clear()
            session._fragment_storage.clear()

    return lambda: session._call_soon_on_event_loop(close)
