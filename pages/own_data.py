from functools import partial

import streamlit as st

from lib.audit import checks, examples, methods, report, study
from lib.audit.checks import Audit
from lib.charts import audit as charts
from lib.reading import table
from lib.server import address, downloads
from lib.ui import audit_form, audit_marks, cached, controls, lesson, own_file, uploads
from lib.ui.state import Setting

EXAMPLE = Setting("example", list(examples.CHOICES), "messy")

text = lesson.open("own_data")


def show_findings(result: Audit) -> None:
    lesson.heading(text("section.findings"))
    for finding in report.findings(text, result):
        with st.container(gap="xsmall"):
            st.html(charts.finding(finding))
            lesson.link(finding.lesson, text("see", title=text(f"page.{finding.lesson}")), tab=finding.tab)
    if not result.findings:
        st.markdown(text("nothing_found"))


def show_results(result: Audit, name: str) -> None:
    st.html(charts.results(text, result) + charts.how_done(text, result, name))
    with st.container(horizontal=True):
        downloads.private(text("download"), "audit.html", partial(charts.download, text, result, name, address.base()))
        downloads.private(text("download_script"), "audit.py", partial(methods.script, result, name))


def inspect(file: uploads.OwnFile, source: table.Table) -> Audit | None:
    choices = audit_form.outcome(source)
    if choices is None:
        return None
    with audit_form.group("several_rows"):
        choices = audit_form.several_rows(source, choices)
    with audit_form.group("more"):
        choices = audit_form.trusted(source, audit_form.questions(source, choices))

    def findings(step: str, chosen: study.Choices) -> Audit:
        with st.container():
            return file.result(step, (source, chosen), lambda: checks.inspect(study.study(source, chosen)))

    unmarked = findings("unmarked", choices)
    st.html(charts.who_counts(text, unmarked))
    marked = audit_marks.marked(unmarked, choices)
    return unmarked if marked == choices else findings("marked", marked)


def examine(file: uploads.OwnFile, source: table.Table) -> None:
    early = inspect(file, source)
    if not early:
        return
    st.markdown(text("before_run"))
    threshold = audit_form.threshold()
    wanted = st.button(text("run"), type="primary") or file.has("audit", early)
    # The findings are drawn before the models start, and again with what the models add.
    verdict, findings = st.container(), st.empty()
    if not file.has("audit", early):
        with findings.container():
            show_findings(early)
    if wanted:
        with verdict:
            bar = st.empty()
            result = file.result("audit", early, partial(checks.complete, early, bar.progress)).at(threshold)
            bar.html(charts.answer(text, result))
        with findings.container():
            show_findings(result)
        show_results(result, file.name)


def yours() -> None:
    own_file.examined_by(examine)


def example() -> None:
    name = controls.radio(EXAMPLE, horizontal=False)
    if name == "leaky" and cached.tables().failure_is_rounded:
        st.caption(text("rounded"))
    result = cached.slow(examples.audited, cached.tables(), name)
    st.html(charts.answer(text, result))
    st.html(charts.how_read(text, result.study.as_read, f"{name}.csv") + charts.who_counts(text, result))
    show_findings(result)
    show_results(result, f"{name}.csv")


lesson.link("score_check", text("to_score_check"))
lesson.tabs(yours, example)
st.caption(text("not_advice"))
