"""From a visitor's upload to a table, for the pages that check their own data."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.audit import account
from lib.charts import audit as charts
from lib.reading import layout, sources, table
from lib.reading.limits import Refusal
from lib.ui import audit_form, shell, state, uploads


def refuse(place: DeltaGenerator, refusal: Refusal) -> None:
    text = state.visit().text
    place.html(charts.message(text.sentences([account.refusal(text, refusal), *audit_form.where_to_answer(refusal)])))


def _read(file: uploads.OwnFile) -> table.Table | None:
    """The reading, or why there is none, stands above the controls that correct it."""
    text = state.visit().text
    sheet = audit_form.sheet(file.result("sheets", None, partial(sources.visibility, file.data)))
    file.turn_to(sheet)
    shown, options = st.container(), sources.Options(sheet)
    try:
        with audit_form.group("misread"):
            kind = sources.format_of(file.data)
            options = audit_form.layout(sheet, kind == "text", has_encoding=kind in ("stata", "spss"))
            names = file.result("names", options, partial(table.names, file.data, options))
            options = audit_form.kinds(audit_form.own_codes(options, names), names)
        with shown:
            is_new = not file.has("table", options)
            source = file.result("table", options, partial(table.read, file.data, options))
            if is_new:
                uploads.weigh(file, source)
    except Refusal as refusal:
        refuse(shown, refusal)
        if lines := file.result("lines", options, partial(layout.first_lines, file.data, options)):
            shown.html(charts.lines(text, lines))
        return None
    shown.html(charts.how_read(text, source, file.name))
    return source


def examined_by(examine: Callable[[uploads.OwnFile, table.Table], None]) -> None:
    """Takes a file and reads it. A question from `examine` is shown where it arose."""
    text = state.visit().text
    st.warning(text("privacy"))
    allowed = state.visit().deployment.uploads
    shell.show_faults()
    st.expander(text("local.title"), expanded=not allowed).markdown(text("local.how"))
    if not allowed:
        st.markdown(text("upload.off"))
    elif file := uploads.uploader():
        try:
            if source := _read(file):
                examine(file, source)
        except Refusal as refusal:
            refuse(st.container(), refusal)
