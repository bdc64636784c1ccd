import streamlit as st

from lib.charts import flowchart
from lib.course import outline, questions
from lib.experiments import growth
from lib.ui import cached, lesson, state

text = lesson.open("home")
progress = state.visit().progress
root = cached.quick(growth.growth, cached.cleveland(), 2).root

with st.container(key="start"):
    lesson.link(outline.SHORT_ROUTE[0], text("start"))
lesson.block(flowchart.flowchart, root, frozenset(), frozenset(), True)
st.caption(text("picture", scores=root.scores))
lesson.define("disease", "fluoroscopy")
st.markdown(text("outcomes"), anchors=False)

short, full = st.columns(2, gap="medium")
with short:
    lesson.heading(text("short.title"))
    st.markdown(text("short.about"))
    with st.container(gap="xsmall"):
        for page in outline.SHORT_ROUTE:
            lesson.link(page, text.of(page)("title"))
with full:
    lesson.heading(text("full.title"))
    st.markdown(
        text("full.about", lessons=len(outline.LESSONS), minutes=len(outline.LESSONS) * outline.MINUTES_A_LESSON)
    )
    with st.container(gap="xsmall"):
        for number, page in enumerate(outline.LESSONS, start=1):
            title, done = text("numbered", number=number, title=text(f"page.{page}")), progress.checks_done(page)
            lesson.link(page, text("full.progress", title=title, done=done) if done.count else title)

lesson.heading(text("more.title"))
with st.container(gap="xsmall"):
    for form in questions.FORMS:
        marks = questions.marks(form, progress.answers)
        lesson.link("quiz", text(f"marked.{form}", marks=marks) if marks else text(f"more.{form}"), tab=form)
    lesson.link("workshop", text("more.workshop"))
    lesson.link("own_data", text("more.own_data"))
st.caption(text.sentences([text("kept"), text("standing"), text("not_advice")]))
