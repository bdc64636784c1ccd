from functools import partial

import streamlit as st

import lib.ui.models_first  # noqa: F401
from lib.audit import examples, report, sources, study, table
from lib.audit.checks import Audit, audit
from lib.audit.limits import Refusal
from lib.charts import audit as charts
from lib.ui import address, cached, config, controls, lesson, uploads
from lib.ui.state import Setting

EXAMPLE = Setting("example", list(examples.CHOICES), "messy")

text = lesson.open("own_data")


def show(result: Audit, name: str) -> None:
    lesson.heading(text("section.findings"))
    for finding in report.findings(text, result):
        with st.container(gap="xsmall"):
            st.html(charts.finding(finding))
            lesson.link(finding.lesson, text("see", title=text(f"page.{finding.lesson}")), tab=finding.tab)
    if not result.findings:
        st.markdown(text("nothing_found"))
    st.html(charts.results(text, result))
    lesson.download(text("download"), "audit.html", partial(charts.download, text, result, name, address.base()))


def read(file: uploads.OwnFile) -> table.Table:
    names = file.result("sheets", None, partial(sources.sheets, file.data))
    sheet = controls.pick("audit_sheet", text("ask.sheet"), names, names[0]) if len(names) > 1 else None
    marks = {"1,234.5": "point", "1.234,5": "comma"}
    with st.expander(text("ask.misread")):
        encoding = controls.pick(
            "audit_encoding", text("ask.encoding"), sources.ENCODINGS, placeholder=text("ask.detect")
        )
        mark = controls.pick("audit_mark", text("ask.decimal"), list(marks), placeholder=text("ask.detect"))
    options = sources.Options(sheet, encoding, marks.get(mark or ""))
    return file.result("table", options, partial(table.read, file.data, options))


def choose(source: table.Table) -> study.Choices | None:
    outcome = controls.pick("audit_outcome", text("ask.outcome"), list(source.columns))
    if outcome is None:
        return None
    column, others = source.columns[outcome], [name for name in source.columns if name != outcome]
    values, obvious = list(study.outcome_values(column)), study.obvious_positive(column)
    positive = controls.pick_several(f"audit_positive{hash((outcome, *values))}", text("ask.positive"), values, obvious)
    patient = controls.pick("audit_patient", text("ask.patient"), others)
    return study.Choices(outcome, positive, patient, controls.pick_several("audit_drop", text("ask.drop"), others))


def examine(file: uploads.OwnFile) -> None:
    def work() -> Audit:
        bar = st.progress(0.0)
        result = audit(chosen, bar.progress)
        bar.empty()
        return result

    with st.container():
        source = read(file)
    st.html(charts.how_read(text, source, file.name))
    if choices := choose(source):
        chosen = study.study(source, choices)
        if st.button(text("run"), type="primary") or file.has("audit", (source, choices)):
            with st.container():
                result = file.result("audit", (source, choices), work)
            show(result, file.name)


def yours() -> None:
    st.warning(text("privacy"))
    allowed = config.is_on("TREE_ROUNDS_UPLOADS")
    st.expander(text("local.title"), expanded=not allowed).markdown(text("local.how"))
    if not allowed:
        st.markdown(text("upload.off"))
    elif file := uploads.uploader():
        try:
            examine(file)
        except Refusal as refusal:
            st.html(charts.message(report.refusal(text, refusal)))


def example() -> None:
    name = controls.radio(EXAMPLE, horizontal=False)
    if name == "leaky" and cached.tables().failure_is_rounded:
        st.caption(text("rounded"))
    result = cached.slow(examples.audited, cached.tables(), name)
    st.html(charts.how_read(text, result.study.table, f"{name}.csv"))
    show(result, f"{name}.csv")


lesson.tabs(yours, example)
st.caption(text("not_advice"))
