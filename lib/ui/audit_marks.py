"""The audit's step where the user says which columns are known at the moment of prediction."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lib.audit.checks import Audit
from lib.audit.study import Choices
from lib.charts import markup
from lib.ui import controls, state

_SHOWN = 6
_MARK = "audit_mark_"
_ANSWERS = ("known", "later")


def _ask(audit: Audit, name: str) -> None:
    current = state.visit()
    text = current.text
    why = text("known.suspect") if name in audit.leaks else text("known.alone", auc=audit.strength(name))
    controls.one_of(
        st.radio,
        f"{_MARK}{list(audit.study.table.columns).index(name)}",
        f"{controls.verbatim(name)} {why}",
        _ANSWERS,
        current.typed.get(_MARK + name),
        partial(current.typed.__setitem__, _MARK + name),
        format_func=lambda answer: text(f"known.{answer}"),
        horizontal=True,
    )


def marked(audit: Audit, choices: Choices) -> Choices:
    """`audit` is of the table with nothing marked, so that the list keeps its order as the user goes down it."""
    text, kept, names = state.visit().text, state.visit().typed, audit.to_mark
    st.html(
        markup.tag(
            "div", markup.tag("h2", text("section.known")), markup.tag("p", text("known.about")), css="tr-report"
        )
    )
    with st.container(key="marks"):
        with st.container(horizontal=True):
            for name in names[:_SHOWN]:
                _ask(audit, name)
        if rest := names[_SHOWN:]:
            # A table can have 300 columns, so these are drawn only on request.
            fold = st.expander(text("known.more", count=len(rest)), key="more_marks", on_change=state.touch)
            if fold.open:
                with fold, st.container(horizontal=True):
                    for name in rest:
                        _ask(audit, name)
    rest_known = controls.typed(st.checkbox, "audit_rest_known", text("known.rest"), False)
    known, later = ([name for name in names if kept.get(_MARK + name) == answer] for answer in _ANSWERS)
    return replace(
        choices, keep=tuple(dict.fromkeys([*choices.keep, *known])), drop=tuple(later), rest_known=rest_known
    )
