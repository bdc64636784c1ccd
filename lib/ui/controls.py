"""Widgets for settings. A control's label is the catalogue's `control.<name>`, and its options `<name>.<option>`."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from lib.ui import state
from lib.ui.state import Setting

T = TypeVar("T")
Wording = Callable[[Any], str]


def bound(name: str, value: object, changed: Callable[[Any], None], scope: str = "") -> dict[str, Any]:
    """The arguments that make a widget show `value` and report to `changed`.

    A widget remembers its choice by label, so each language, case and `scope` of its options gets its own.
    Give it `value` as its default too: a browser that first draws it during the next run sees only the default.
    """
    current = state.visit()
    case = f"_{current.case.name}_" if current.case and name != state.COHORT else ""
    key = f"{name}__{current.text.page}_{current.text.language}{case}{scope}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def on_change() -> None:
        nonlocal value
        state.touch()
        # A lagging browser still reports a widget that has left the page, and Streamlit takes that for a change.
        if st.session_state[key] != value:
            value = st.session_state[key]
            changed(value)

    return {"key": key, "on_change": on_change}


def one_of(
    widget: Callable[..., Any],
    name: str,
    label: str,
    options: Sequence[Any],
    value: object,
    changed: Callable[[Any], None],
    scope: str = "",
    **style: Any,
) -> None:
    """A radio or a list. A value that is no option stands for "not answered yet"."""
    index = options.index(value) if value in options else None
    widget(label, options, index=index, **bound(name, None if index is None else value, changed, scope), **style)


def _label(setting: Setting, label: str | None) -> str:
    return label or state.visit().text(f"control.{setting.name}")


def _wording(setting: Setting, wording: Wording | None) -> Wording:
    text = state.visit().text
    return wording or (lambda option: text(f"{setting.name}.{option}"))


def slider(
    setting: Setting[T], wording: Wording = str, *, suffix: str = "", label: str | None = None, scope: str = ""
) -> T:
    value, options = setting.value, setting.options
    arguments = {"label": _label(setting, label), "value": value, **bound(setting.name, value, setting.set, scope)}
    if isinstance(options, range):
        st.slider(min_value=options[0], max_value=options[-1], format="%d" + suffix.replace("%", "%%"), **arguments)
    elif len(options) > 1:
        st.select_slider(options=options, format_func=wording, **arguments)
    return value


def radio(
    setting: Setting[T],
    wording: Wording | None = None,
    *,
    label: str | None = None,
    horizontal: bool = True,
    disabled: bool = False,
) -> T:
    value = setting.value
    style: dict[str, Any] = {"format_func": _wording(setting, wording), "horizontal": horizontal, "disabled": disabled}
    one_of(st.radio, setting.name, _label(setting, label), setting.options, value, setting.set, **style)
    return value


def menu(
    setting: Setting[T],
    wording: Wording | None = None,
    *,
    label: str | None = None,
    scope: str = "",
    disabled: bool = False,
) -> T:
    value = setting.value
    # Without a filter box, a phone does not open its keyboard over the list.
    style: dict[str, Any] = {"format_func": _wording(setting, wording), "filter_mode": None, "disabled": disabled}
    one_of(st.selectbox, setting.name, _label(setting, label), setting.options, value, setting.set, scope, **style)
    return value


def typed(widget: Callable[..., Any], name: str, label: str, empty: Any = None, **options: Any) -> Any:
    """A box whose content outlasts a change of tab, page or language."""
    kept = state.visit().typed
    widget(
        label,
        value=kept.get(name, empty),
        **options,
        **bound(name, kept.get(name, empty), lambda value: kept.update({name: value})),
    )
    return kept.get(name, empty)


def verbatim(words: str) -> str:
    """A user's own words for a label, which is Markdown. Only inside a code span is nothing a link or an image."""
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    return f"{fence} {' '.join(words.split())} {fence}"


def pick(
    name: str,
    label: str,
    options: Sequence[str],
    default: str | None = None,
    placeholder: str = "",
    wording: Wording = str,
) -> str | None:
    """One of a user's own words. It stays out of the URL, and a list's options are not read as Markdown."""
    kept = state.visit().typed
    value = kept[name] if kept.get(name) in options else default
    arguments = bound(name, value, lambda chosen: kept.update({name: chosen}))
    st.selectbox(
        label,
        options,
        index=None,
        format_func=wording,
        placeholder=placeholder or state.visit().text("choose"),
        **arguments,
    )
    return value


def pick_several(
    name: str, label: str, options: Sequence[str], default: Sequence[str] = (), placeholder: str = ""
) -> tuple[str, ...]:
    kept = state.visit().typed
    values = [value for value in kept.get(name, default) if value in options]
    arguments = bound(name, values, lambda chosen: kept.update({name: chosen}))
    st.multiselect(
        label, options, placeholder=placeholder or state.visit().text("choose"), select_all=False, **arguments
    )
    return tuple(values)


def number(setting: Setting[int]) -> int:
    """In a closed popover it would keep reporting its old value, so a change from elsewhere replaces it."""
    value, session, name = setting.value, st.session_state, f"{setting.name}_box"
    last, boxes = session.get(name, (value, 0))
    session[name] = value, (boxes := boxes + (last != value))

    def changed(number: int) -> None:
        session[name] = number, boxes
        setting.set(number)

    label, arguments = (
        state.visit().text(f"control.{setting.name}"),
        bound(setting.name, value, changed, str(boxes or "")),
    )
    st.number_input(label, min_value=setting.options[0], max_value=setting.options[-1], value=value, **arguments)
    return value


def switch(name: str, default: bool = False) -> Setting[int]:
    return Setting(name, range(2), int(default))


def toggle(setting: Setting[int]) -> bool:
    value = bool(setting.value)
    st.toggle(
        state.visit().text(f"control.{setting.name}"),
        value,
        **bound(setting.name, value, lambda on: setting.set(int(on))),
    )
    return value


def pills(
    label: str, switches: dict[str, Setting[int]], wording: Wording, *, disabled: bool = False
) -> tuple[str, ...]:
    """Several switches as one control. Returns the names of those that are on."""

    def changed(names: list[str]) -> None:
        for name, setting in switches.items():
            setting.set(int(name in names))

    chosen = [name for name, setting in switches.items() if setting.value]
    st.pills(
        label,
        list(switches),
        selection_mode="multi",
        default=chosen,
        format_func=wording,
        disabled=disabled,
        **bound("pills", chosen, changed),
    )
    return tuple(chosen)


def jump(label: str, setting: Setting[T], value: T | None, *, to_top: bool = False) -> None:
    """A button that moves a setting; greyed out when there is nowhere to go. `to_top` scrolls to the top of its tab."""
    key, nowhere = f"then_to_top_{setting.name}" if to_top else None, value is None or value not in setting.options
    st.button(label, key=key, on_click=setting.set, args=(value,), disabled=nowhere)
