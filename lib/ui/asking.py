"""Questions on a page. The first answer counts; later taps let a learner read the other explanations."""

import streamlit as st

from lib.course import questions
from lib.course.questions import Question
from lib.ui import controls, room, state
from lib.ui.state import Setting

_GUESS = Setting("guess", ("ask", "skip"), "ask")


def ask(question: Question, *, label: str | None = None, counts: bool = True, horizontal: bool = False) -> int | None:
    current = state.visit()
    text, progress = current.text.of("questions"), current.progress

    def choose(option: int | None) -> None:
        if option is not None:
            progress.chosen[question.name] = option
            if counts:
                progress.commit(question.name)
                room.send_answers()

    chosen = progress.chosen.get(question.name)
    st.radio(
        label or text(f"{question.name}.ask"),
        question.options,
        index=None,
        format_func=lambda option: text(f"{question.name}.option{option}"),
        horizontal=horizontal,
        **controls.bound(question.name, chosen, choose),
    )
    return chosen


def explanation(question: Question, option: int) -> str:
    text = state.visit().text.of("questions")
    why = text(f"{question.name}.why{option}")
    return text("verdict.right", why=why) if option == question.right else text("verdict.wrong", why=why)


def recap(question: Question, option: int) -> str:
    text = state.visit().text.of("questions")
    said = text("you_said", question=text(f"{question.name}.ask"), option=text(f"{question.name}.option{option}"))
    return f"{said}\n> {explanation(question, option)}"


def _recap_of(question: Question) -> str:
    """Of the latest tap on it, or on the wording that it replaced."""
    current = state.visit()
    answered = questions.as_answered(question, current.progress.chosen)
    if answered is None:
        return ""
    said = recap(answered, current.progress.chosen[answered.name])
    return said if answered is question else current.text.of("questions")("earlier", recap=said)


def ask_and_explain(question: Question) -> None:
    # One frame, so that an explanation appearing does not move the questions after it.
    with st.container(gap="xsmall"):
        if chosen := ask(question):
            st.markdown(f"> {explanation(question, chosen)}")
        elif earlier := _recap_of(question):
            st.markdown(earlier)


def is_waiting() -> bool:
    """Whether the open lesson still holds back the answer to its prediction."""
    current = state.visit()
    [question] = questions.select("prediction", lesson=current.page)
    guessed = questions.as_answered(question, current.progress.chosen)
    return not (guessed or _GUESS.value == "skip" or current.page in current.opened_by_link)


def prediction(lesson: str) -> None:
    text = state.visit().text.of("questions")
    [question] = questions.select("prediction", lesson=lesson)
    with st.container(gap="xsmall"):
        if ask(question, label=text("predict", question=text(f"{question.name}.ask")), horizontal=True):
            # A lesson whose answer is not on its first tab says where it is.
            own = state.visit().text
            st.caption(own("noted") if "noted" in own else text("noted"))
        elif is_waiting():
            st.button(text("skip"), type="tertiary", key="skip", on_click=_GUESS.set, args=("skip",))


def checks(lesson: str) -> None:
    [predicted] = questions.select("prediction", lesson=lesson)
    slot = st.empty()
    if said := _recap_of(predicted):
        slot.markdown(said)
    for question in questions.select("check", lesson=lesson):
        ask_and_explain(question)
    room.notice()
