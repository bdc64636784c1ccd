from functools import partial

import streamlit as st

from lib import takehome
from lib.charts import data as charts
from lib.charts import wording
from lib.cohorts import files, patients, support
from lib.cohorts.columns import HEART_DISEASE, HEART_FAILURE, SUPPORT
from lib.cohorts.tables import to_csv
from lib.takehome import roster
from lib.ui import cached, controls, lesson, state
from lib.ui.state import Setting

COHORT = Setting("cohort", (*files.NAMES, support.NAME), "heart_disease")

text = lesson.open("data")
if state.visit().settings().get("tab") == "glossary":
    # Links to the glossary as a tab of this page still open it.
    lesson.moved("glossary")
tables = cached.tables()


def say_if_rounded() -> None:
    if tables.failure_is_rounded:
        st.caption(text("rounded"))


def cohorts() -> None:
    st.markdown(text("cohorts"))
    lesson.block(charts.cohorts, tables, cached.seriously_ill())
    say_if_rounded()
    everyone = patients.hospital(tables, "cleveland")
    st.markdown(text("dropped.reading", kept=len(cached.cleveland()), total=len(everyone)))
    lesson.block(charts.dropped, everyone)


def columns() -> None:
    side, picture, _ = lesson.stage()
    with side:
        name = controls.radio(COHORT)
        cohort, dictionary = {
            "heart_disease": (cached.cleveland(), HEART_DISEASE),
            "heart_failure": (cached.heart_failure(), HEART_FAILURE),
            support.NAME: (cached.seriously_ill(), SUPPORT),
        }[name]
        feature = controls.menu(
            Setting("column", cohort.features, cohort.features[0]), partial(wording.name, text), scope=name
        )
    with picture:
        lesson.figure(charts.distribution, cohort, feature)
    if name == "heart_failure":
        say_if_rounded()
    lesson.block(charts.dictionary, dictionary)


def download() -> None:
    with st.container(horizontal=True):
        for name, table in files.by_name(tables, cached.study(), files.bundled_breast()).items():
            lesson.download(text("get.table", name=text(f"cohort.{name}")), f"{name}.csv", partial(to_csv, table))
        lesson.download(text("get.notebook"), "tree_rounds.ipynb", partial(takehome.notebook, text, tables))
    st.markdown(text("get.about"))
    st.markdown(text("get.by_hand"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=200):
            seed = controls.number(state.SEED)
        for name in (*COHORT.options, "rotterdam"):
            label = text("get.roster", name=text(f"cohort.{name}"))
            lesson.download(label, f"{name}_seed_{seed}.csv", partial(roster.as_csv, tables, name, seed))
    say_if_rounded()
    st.markdown(text("sources"), anchors=False)


lesson.tabs(cohorts, columns, download)
st.caption(text("not_advice"))
