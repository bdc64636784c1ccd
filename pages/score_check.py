import streamlit as st

from lib.reading.table import Table
from lib.score_check import example as invented
from lib.score_check.check import Overall
from lib.score_check.records import gather
from lib.ui import cached, lesson, own_file, uploads
from lib.ui.score_check import form, results

text = lesson.open("score_check")


def examine(file: uploads.OwnFile, source: Table) -> None:
    if chosen := form.choices(source):
        overall = file.result("score", (source, chosen), lambda: Overall(gather(source, *chosen)).worked_out())
        # A threshold belongs to one score, and goes with the file's other choices.
        results.view(overall, file.name, f"audit_alerting{hash(chosen[1].score)}")


def yours() -> None:
    own_file.examined_by(examine)


def example() -> None:
    st.info(text("invented"))
    results.view(cached.slow(invented.checked), invented.NAME, "example_alerting", is_invented=True)


lesson.tabs(yours, example)
st.caption(text("not_advice"))
