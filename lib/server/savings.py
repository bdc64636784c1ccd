"""Work that Streamlit repeats on every run, and need not.

Like `internals.py`, this uses Streamlit's undocumented Python. docs/streamlit.md lists what.
"""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from functools import cache
from typing import Any

import streamlit as st
from streamlit import config
from streamlit.components.v2.bidi_component import main as component
from streamlit.cursor import Cursor, SparseList
from streamlit.navigation import page
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session
from streamlit.runtime.state import SafeSessionState

from lib.server import internals, replay, sending

_COPY_THE_STATE = vars(SafeSessionState)["filtered_state"].fget
_MAKE_PRESENTER = component.make_bidi_component_presenter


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


def _read_each_option_once() -> None:
    """Streamlit takes a lock and looks up an option several times for every element."""
    config.get_option = remembered = cache(config.get_option)
    config.on_config_parsed(remembered.cache_clear, force_connect=True)


def _copy_cursor(cursor: Cursor, memo: dict[int, Any]) -> Cursor:
    """Each fragment makes a deep copy of a dozen cursors. Only a cursor's spinners can be changed in place."""
    twin, spinners = object.__new__(type(cursor)), cursor.transient_elements
    vars(twin).update(vars(cursor), _transient_elements=deepcopy(spinners, memo) if spinners else SparseList())
    return twin


def _present_only_events(events_id: str, *arguments: Any) -> Callable[[Any, Any], Any]:
    """Streamlit defines a new class whenever a component's state is read. That is needed only to add its events."""
    present = _MAKE_PRESENTER(events_id, *arguments)
    return lambda value, session: present(value, session) if session._new_widget_state.get(events_id) else value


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
    SafeSessionState.filtered_state = property(_ReadOnDemand)  # type: ignore[assignment, method-assign]
    Cursor.__deepcopy__ = _copy_cursor  # type: ignore[attr-defined]
    # Every cursor makes a `SparseList[Element]()`, which is slow only because it goes through `typing`.
    SparseList.__class_getitem__ = classmethod(lambda cls, _: cls)  # type: ignore[attr-defined]
    # The menu hashes the name of every page four times in a run.
    page.calc_hash = cache(page.calc_hash)
    component.make_bidi_component_presenter = _present_only_events  # type: ignore[assignment]
    # Streamlit's own code for a fragment calls `st.container` too.
    st.container = replay.container
    if internals.is_serving():
        _read_the_theme_once()
        _read_each_option_once()
        sending.gather()
