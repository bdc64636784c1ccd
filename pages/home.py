import streamlit as st

from lib.charts import flowchart
from lib.course import outline, questions
from lib.experiments import growth
from lib.ui import cached, cases, lesson, menu, state
from lib.ui.record import place

text = lesson.open("home")
progress, hidden = state.visit().progress, state.visit().deployment.hidden
case = state.visit().case
root = cached.quick(growth.growth, case.sample.cohort if case else cached.cleveland(), 2).root


def quiz_link(form: str) -> None:
    marks = questions.marks(form, progress.answers)
    lesson.link("quiz", text(f"marked.{form}", marks=marks) if marks else text(f"more.{form}"), tab=form)


last_read = state.visit().last_read
with st.container(key="start", horizontal=True, gap="small"):
    if "story" not in hidden:
        lesson.link("story", text("start"), scene="meet")
    if last_read and last_read not in hidden:
        # Not `lesson.link`, whose links are shared: these parameters come from the visitor's own address.
        label = text("resume", title=text(f"page.{last_read}"))
        st.page_link(menu.pages(text.language)[last_read], label=label, query_params=place.way_back())
with st.container(gap="xsmall"):
    for page in outline.DOORS[1:]:
        if page not in hidden:
            lesson.link(page, text(f"door.{page}"))
cases.chooser(st.radio, horizontal=True)
lesson.block(flowchart.flowchart, root, frozenset(), frozenset(), True)
st.caption(text("picture", scores=root.scores, patients=root.risk.total))
lesson.define("outcome", "fluoroscopy")

for part, forms in outline.QUIZZES.items():
    pages = outline.PARTS[part]
    if hidden.issuperset(pages):
        continue
    lesson.heading(text(f"part.{part}"))
    st.markdown(text(f"about.{part}", lessons=len(pages), minutes=len(pages) * outline.MINUTES_A_LESSON))
    with st.container(gap="xsmall"):
        quiz_link(forms[0])
        for page in pages:
            title, done = menu.title(text, page), progress.checks_done(page)
            lesson.link(page, text("full.progress", title=title, done=done) if done.count else title)
        quiz_link(forms[1])

for page in ("score_check", "glossary"):
    if page not in hidden:
        lesson.link(page, text(f"more.{page}"))
st.caption(text.sentences([text("kept"), text("standing"), text("not_advice")]))
