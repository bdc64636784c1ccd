from collections.abc import Callable

import streamlit as st

from lib.course import outline, questions
from lib.ui import asking, controls, lesson, state
from lib.ui.record import browser
from lib.ui.state import Setting
from lib.ui.workshop import room

text = lesson.open("quiz")
progress = state.visit().progress
wording = text.of("questions")


def hand_in(form: str) -> None:
    state.touch()
    progress.hand_in(form)


def sit(form: str) -> None:
    paper = questions.select(form)
    for number, question in enumerate(paper, start=1):
        asking.ask(question, label=text("item", number=number, ask=wording(f"{question.name}.ask")), counts=False)
    left = sum(question.name not in progress.chosen for question in paper)
    st.button(
        text("hand_in"), key=f"keeps_handed_{form}", type="primary", disabled=left > 0, on_click=hand_in, args=(form,)
    )
    if left:
        st.caption(text("left", count=left))


def review(form: str) -> None:
    if room.showing().holds_back(questions.select(form)[0].name):
        st.markdown(text("held_for_room"))
        return
    first, second = (questions.marks(name, progress.answers) for name in outline.QUIZZES[open_part])
    if first and second:
        st.markdown(text("compared", before=first, after=second))
    else:
        st.markdown(text("result.before" if first else "result.after", marks=first or second))
    for asked in questions.select(form):
        question = questions.as_answered(asked, progress.answers) or asked
        option = progress.answers[question.name]
        verdict = "right" if option == question.right else "wrong"
        with st.container(gap="xsmall"):
            with st.expander(text(f"review.{verdict}", topic=text(f"topic.{question.topic}"))):
                st.markdown(asking.recap(question, option))
                if verdict == "wrong":
                    st.markdown(text("answer", option=wording(f"{question.name}.option{question.right}")))
            lesson.link(question.lesson, text("see", title=text(f"page.{question.lesson}")))


def take(form: str) -> None:
    (review if questions.marks(form, progress.answers) else sit)(form)
    room.notice()


def quiz_tab(form: str) -> Callable[[], None]:
    """A tab goes by the name of its function."""

    def body() -> None:
        take(form)

    body.__name__ = form
    return body


hidden = state.visit().deployment.hidden
parts = [part for part in outline.QUIZZES if not hidden.issuperset(outline.PARTS[part])] or list(outline.QUIZZES)
forms = [form for part in parts for form in outline.QUIZZES[part]]
FORM = Setting("tab", forms, forms[0])
[open_part] = [part for part in parts if FORM.value in outline.QUIZZES[part]]
if len(parts) > 1:
    controls.one_of(
        st.selectbox,
        "part",
        text("control.part"),
        parts,
        open_part,
        lambda part: FORM.set(outline.QUIZZES[part][0]),
        format_func=lambda part: text(f"part.{part}"),
        filter_mode=None,
        width=360,
    )
lesson.tabs(*map(quiz_tab, outline.QUIZZES[open_part]), setting=FORM)
with st.popover(text("erase.title"), type="tertiary"):
    if progress.room:
        st.caption(text("erase.room"))
    st.button(text("erase.confirm"), on_click=browser.once_heard, args=(progress.start_again,))
st.caption(text.sentences([text("caveat"), text("not_advice")]))
