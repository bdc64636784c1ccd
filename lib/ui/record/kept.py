"""Controls whose value lives in the browser's record. `scripts/capture.js` knows them by the `keeps_` in their keys.

A widget's own report is used only until the browser first speaks. After that it could be a stale tab's.
"""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from lib.ui import state


def _arguments(name: str, keeps: str, value: object, changed: Callable[[Any], None]) -> dict[str, Any]:
    """As with `controls.bound`, the widget must also have `value` as its default."""
    current, session = state.visit(), st.session_state
    key = f"{name}__{current.text.page}_{current.text.language}_keeps_{keeps}"
    # The browser may have typed more since it last spoke.
    typing = keeps == f"entry_{current.typing}"
    # A radio that shows nothing reports nothing, so the server cannot know that it missed a value.
    if key not in session or (session[key] != value and not typing) or type(value) is int:
        session[key] = value

    def on_change() -> None:
        state.touch()
        if state.visit().heard is None:
            changed(session[key])

    return {"key": key, "on_change": on_change}


def radio(
    name: str,
    keeps: str,
    label: str,
    options: Sequence[str],
    chosen: int | None,
    changed: Callable[[int], None],
    **style: Any,
) -> None:
    """Options go by number, from 1."""
    arguments = _arguments(name, keeps, chosen, lambda number: changed(number) if number else None)
    numbers = range(1, len(options) + 1)
    st.radio(
        label,
        numbers,
        index=chosen and chosen - 1,
        format_func=lambda number: options[number - 1],
        **arguments,
        **style,
    )


def text(widget: Callable[..., Any], name: str, entry: str, label: str, **style: Any) -> str:
    record = state.visit().progress.record
    value = record.text(entry)
    arguments = _arguments(name, f"entry_{entry}", value, lambda typed: record.put(entry, typed))
    widget(label, value=value, **arguments, **style)
    return value


def whole_number(typed: str) -> int | None:
    return int(typed) if typed.isascii() and typed.isdigit() and len(typed) < 10 else None


def count(name: str, entry: str, label: str) -> None:
    record = state.visit().progress.record

    def changed(number: int | None) -> None:
        record.put(entry, "" if number is None else str(number))

    value = whole_number(record.text(entry))
    arguments = _arguments(name, f"entry_{entry}", value, changed)
    st.number_input(label, min_value=0, max_value=10**9 - 1, value=None, **arguments)


def warn_if_unsaved() -> None:
    if not state.visit().saving:
        st.warning(state.visit().text("unsent.blocked"))
