"""A visitor's own file. It lives in their session alone, and only so much work on files runs at once."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from lib.charts import markup
from lib.reading import limits
from lib.reading.limits import Refusal
from lib.server import budget, downloads, internals
from lib.server.weight import weight
from lib.ui import state

T = TypeVar("T")
PATIENCE_SECONDS = 90
# The start of the name of every choice about a file.
_CHOICES = "audit_"
SHEET_CHOICE = "audit_file_sheet"
# A text file and the table read from it, as a multiple of the file's size.
_ONCE_READ = 2.7
TURN = threading.Semaphore(1)


@dataclass(eq=False)
class OwnFile:
    """`worked` keeps the latest result of each step, with the settings that it was for.

    `put_by` has the choices that were made for each sheet other than the open `sheet`.
    """

    name: str
    data: bytes
    worked: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    sheet: str | None = None
    put_by: dict[str | None, dict[str, Any]] = field(default_factory=dict)

    def turn_to(self, sheet: str | None) -> None:
        """A choice belongs to one sheet, and is there again when the user comes back to it."""
        if sheet != self.sheet:
            self.put_by[self.sheet] = _take_choices()
            state.visit().typed |= self.put_by.pop(sheet, {}) | {SHEET_CHOICE: sheet}
            self.sheet = sheet

    def has(self, step: str, settings: Hashable) -> bool:
        return step in self.worked and self.worked[step][0] == settings

    def result(self, step: str, settings: Hashable, work: Callable[[], T]) -> T:
        if not self.has(step, settings):
            with _turn():
                try:
                    self.worked[step] = settings, work()
                except Refusal as refusal:
                    self.worked[step] = settings, Refusal(refusal.cause, **refusal.values)
        result = self.worked[step][1]
        if isinstance(result, Refusal):
            raise Refusal(result.cause, **result.values)
        return result


@contextmanager
def _turn() -> Iterator[None]:
    text, deadline = state.visit().text, time.monotonic() + PATIENCE_SECONDS
    with st.spinner(text("working")):
        while not TURN.acquire(timeout=0.2):
            state.give_way()
            if time.monotonic() > deadline:
                raise Refusal("busy")
        try:
            yield
        finally:
            TURN.release()


def current() -> OwnFile | None:
    return st.session_state.get("own_file")


def _uploader_key() -> str:
    return f"upload{st.session_state.get('uploads', 0)}"


def _drop_streamlits_copy() -> None:
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    internals.remove_uploads()


def _take_choices() -> dict[str, Any]:
    typed = state.visit().typed
    return {name: typed.pop(name) for name in list(typed) if name.startswith(_CHOICES)}


def _take(key: str) -> None:
    state.touch()
    # A lagging browser reports the previous uploader again, and its file has been dropped.
    if key == _uploader_key() and (file := st.session_state[key]):
        has_room = budget.claim(internals.session_id(), round(_ONCE_READ * file.size))
        st.session_state["no_room"] = not has_room
        if has_room:
            _forget_file()
            st.session_state["own_file"] = OwnFile(file.name, file.getvalue())
        _drop_streamlits_copy()


def weigh(file: OwnFile, table: object) -> None:
    """A workbook can unpack to far more than its size suggested. If there is no room for it after all, it goes."""
    if not budget.claim(internals.session_id(), len(file.data) + weight(table)):
        _clear()
        st.session_state["no_room"] = True
        st.rerun()


def _clear() -> None:
    state.touch()
    _forget_file()
    st.session_state["no_room"] = False
    budget.release(internals.session_id())


def _forget_file() -> None:
    st.session_state.pop("own_file", None)
    # The choices hold the file's column names, and say nothing about the next file.
    _take_choices()
    downloads.withdraw()


def uploader() -> OwnFile | None:
    """The file is moved out of the widget, which would forget it on a change of page or language."""
    text, key = state.visit().text, _uploader_key()
    label = text("upload.label", megabytes=limits.MAX_MEGABYTES, rows=limits.MAX_ROWS, columns=limits.MAX_COLUMNS)
    st.html(f'<style>:root {{ --upload: "{text("upload.button")}"; }}</style>')
    st.file_uploader(label, key=key, on_change=_take, args=(key,))
    # The browser turns a large file away by itself, so only the style sheet can know when to show this.
    st.html(
        markup.tag("p", text("upload.refused", limit=limits.MAX_MEGABYTES), css="tr-message tr-refused", role="alert")
    )
    with st.container():
        if st.session_state.get("no_room"):
            st.html(markup.tag("p", text("upload.no_room"), css="tr-message", role="alert"))
    if current():
        st.button(text("upload.clear"), on_click=_clear)
    return current()
