"""The controls that correct a file's reading and set up its audit. They mirror the command's flags."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.audit import visits
from lib.audit.study import Choices, obvious_positive, outcome_values
from lib.reading import dates, sources
from lib.reading.limits import Refusal
from lib.reading.sources import Options
from lib.reading.table import Table
from lib.ui import controls, state
from lib.ui.uploads import SHEET_CHOICE

_PREFIX = "audit_file_"
_MARKS = {"point": "1,234.5", "comma": "1.234,5"}
_KINDS = ("as_number", "as_category", "as_date", "as_text")
_LINES = ("header", "skip_line", "keep_line")
# The group of controls that answers each question of the audit's.
_ANSWERED_IN = {
    **dict.fromkeys(("which_decimal", "which_dates", "which_encoding", "which_extra_column", "encoding"), "misread"),
    **dict.fromkeys(("no_header", "no_line", "one_column", "ragged", "bad_lines", "two_kinds"), "misread"),
    **dict.fromkeys(("which_blank_ids", "which_rows", "which_visit", "no_visit", "rows_need_patient"), "several_rows"),
    **dict.fromkeys(("which_times", "which_ids"), "several_rows"),
    **dict.fromkeys(("ids_need_site", "which_horizon", "nobody_followed", "one_class_by_then"), "more"),
    **dict.fromkeys(("outcome_not_known", "score_code", "date_code", "mixed_dates", "not_risks"), "misread"),
    **dict.fromkeys(("stay_needs", "blank_stays", "unfit_times", "one_clock", "two_zones"), "several_rows"),
}


def group(name: str) -> DeltaGenerator:
    return st.expander(state.visit().text(f"ask.{name}"))


def where_to_answer(refusal: Refusal) -> list[str]:
    text, name = state.visit().text, _ANSWERED_IN.get(refusal.cause)
    return [text("ask.where", group=text(f"ask.{name}"))] if name else []


def _word(name: str, options: Sequence[str], empty: str = "ask.detect") -> str | None:
    text = state.visit().text
    return controls.pick(_PREFIX + name, text(f"ask.{name}"), options, placeholder=text(empty))


def code(name: str, codes: Collection[str]) -> str | None:
    text = state.visit().text
    labels = {each: _MARKS[each] if name == "decimal" else text(f"{name}.{each}") for each in codes}
    return controls.pick(
        _PREFIX + name, text(f"ask.{name}"), list(codes), placeholder=text("ask.detect"), wording=labels.__getitem__
    )


def _typed_list(name: str, hint: str, label: str = "") -> tuple[str, ...]:
    text = state.visit().text
    typed = controls.typed(
        st.text_input, _PREFIX + name, label or text(f"ask.{name}"), "", placeholder=text(hint), max_chars=500
    )
    return tuple(filter(None, map(str.strip, re.split("[,;，、；]", typed))))


def _line_numbers(typed: tuple[str, ...]) -> tuple[int, ...]:
    words = " ".join(typed).split()
    if wrong := [word for word in words if not word.isdecimal()]:
        raise Refusal("bad_lines", value=wrong[0])
    return tuple(map(int, words))


def sheet(visibility: dict[str, bool]) -> str | None:
    shown = [name for name, visible in visibility.items() if visible]
    if len(visibility) < 2:
        return None
    label = state.visit().text("ask.sheet")
    return controls.pick(SHEET_CHOICE, label, list(visibility), shown[0] if len(shown) == 1 else None)


def layout(sheet: str | None, is_text: bool, has_encoding: bool = False) -> Options:
    """The corrections that can be made before any column is known."""
    left, right = st.columns(2)
    chosen: dict[str, Any] = {}
    with left:
        if is_text or has_encoding:
            chosen["encoding"] = _word("encoding", sources.ENCODINGS)
        if is_text:
            chosen["separator"] = code("separator", sources.SEPARATORS.values())
            chosen["extra_column"] = code("extra_column", ("first", "last"))
        chosen |= {"decimal": code("decimal", _MARKS), "dates": code("dates", dates.ORDERS)}
    with right:
        lines = {name: _typed_list(name, "ask.lines") for name in _LINES}
        chosen["missing"] = _typed_list("missing", "ask.words")
        chosen["not_missing"] = _typed_list("not_missing", "ask.real_words")
    chosen |= {name: _line_numbers(typed) for name, typed in lines.items()}
    return Options(sheet, **chosen)


def own_codes(options: Options, names: Sequence[str]) -> Options:
    """Codes for "not known" that hold in one column only."""
    text, pairs = state.visit().text, []
    for name in controls.pick_several(f"{_PREFIX}coded", text("ask.coded"), names):
        label = text("ask.missing_in", column=controls.verbatim(name))
        pairs += [f"{name}={code}" for code in _typed_list(f"missing_in{hash(name)}", "ask.words", label)]
    return replace(options, missing_in=tuple(pairs))


def kinds(options: Options, names: Sequence[str]) -> Options:
    text, chosen = state.visit().text, {}
    for place, name in zip([*st.columns(2), *st.columns(2)], _KINDS, strict=True):
        with place:
            chosen[name] = controls.pick_several(_PREFIX + name, text(f"ask.{name}"), names)
    return replace(options, **chosen)  # type: ignore[arg-type]


def outcome(source: Table) -> Choices | None:
    text = state.visit().text
    name = controls.pick("audit_outcome", text("ask.outcome"), list(source.columns))
    if name is None:
        return None
    outcomes, others = source.columns[name], [other for other in source.columns if other != name]
    values = list(outcome_values(outcomes))
    negative: tuple[str, ...] = ()
    competing: tuple[str, ...] = ()
    scope = hash((name, *values))
    positive = controls.pick_several(f"audit_positive{scope}", text("ask.positive"), values, obvious_positive(outcomes))
    if len(values) > 2:
        rest = [value for value in values if value not in positive]
        negative = controls.pick_several(f"audit_negative{scope}", text("ask.negative"), rest, (), text("ask.the_rest"))
        competing = controls.pick_several(f"audit_competing{scope}", text("ask.competing"), rest, (), text("ask.none"))
    blank_means_no = outcomes.blank is not None and controls.typed(
        st.checkbox, f"audit_blank{scope}", text("ask.blank_means_no"), False
    )
    # No column has an empty name, so that can stand for "none".
    patient = controls.pick(
        "audit_patient",
        text("ask.patient"),
        ["", *others],
        placeholder=text("ask.detect"),
        wording=lambda option: option or text("ask.no_patient"),
    )
    return Choices(
        name,
        positive,
        patient or None,
        negative=negative,
        no_patient=patient == "",
        competing=competing,
        blank_means_no=blank_means_no,
    )


def several_rows(source: Table, choices: Choices) -> Choices:
    visit = visits.visit_column(source)
    labels = [visit.label(value) for value in sorted(set(visit.present.tolist()))] if visit else []
    return replace(
        choices,
        rows=code("rows", ("first", "all")),
        first_visit=_word("first_visit", labels) if labels else None,
        ids=code("ids", ("separate", "shared")),
        blank_ids=code("blank_ids", ("above", "separate")),
    )


def column(role: str, source: Table, choices: Choices) -> str | None:
    text, others = state.visit().text, [name for name in source.columns if name != choices.outcome]
    return controls.pick(f"audit_{role}", text(f"ask.{role}"), others, placeholder=text("ask.none"))


def number(name: str, **limits: float) -> float | None:
    return controls.typed(st.number_input, _PREFIX + name, state.visit().text(f"ask.{name}"), format="%g", **limits)


def follow_up(source: Table, choices: Choices) -> Choices:
    return replace(choices, time=column("time", source, choices), horizon=number("horizon", min_value=0.0, step=1.0))


def questions(source: Table, choices: Choices) -> Choices:
    left, right = st.columns(2)
    with left:
        baseline, date, site = (column(role, source, choices) for role in ("baseline", "date", "site"))
    with right:
        choices = follow_up(source, choices)
        r_squared = number("r_squared", min_value=0.0, max_value=1.0, step=0.01)
    return replace(choices, baseline=baseline, date=date, site=site, r_squared=r_squared)


def trusted(source: Table, choices: Choices) -> Choices:
    others = [name for name in source.columns if name != choices.outcome]
    return replace(choices, keep=controls.pick_several(f"{_PREFIX}keep", state.visit().text("ask.keep"), others))


def threshold() -> float:
    label = state.visit().text("ask.threshold")
    limits = {"min_value": 0.01, "max_value": 99.99, "step": 1.0}
    percent = controls.typed(st.number_input, "audit_threshold", label, 50.0, format="%g", width=320, **limits)
    # Or 7% would be recorded as 0.07000000000000001.
    return round(percent / 100, 10)
