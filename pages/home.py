import streamlit as st

from lib.charts import flowchart
from lib.course import outline, questions
from lib.experiments import growth
from lib.ui import cached, lesson, state

text = lesson.open("home")
progress = state.visit().progress
root = cached.quick(growth.growth, cached.cleveland(), 2).root

last_read = state.visit().last_read
with st.container(key="start", horizontal=True, gap="small"):
    lesson.link("story", text("start"), scene=1)
    if last_read:
        lesson.link(last_read, text("resume", title=text(f"page.{last_read}")))
lesson.block(flowchart.flowchart, root, frozenset(), frozenset(), True)
st.caption(text("picture", scores=root.scores))
lesson.define("disease", "fluoroscopy")

lesson.heading(text("full.title"))
st.markdown(text("full.about", lessons=len(outline.LESSONS), minutes=len(outline.LESSONS) * outline.MINUTES_A_LESSON))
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
