"""Questions on a page. The first answer counts; later taps let a learner read the other explanations."""

import streamlit as st

from lib.course import questions
from lib.course.questions import Question
from lib.rooms.showing import Showing
from lib.ui import state
from lib.ui.record import kept
from lib.ui.state import Setting
from lib.ui.workshop import room

_GUESS = Setting("guess", ("ask", "skip"), "ask")


def ask(question: Question, *, label: str | None = None, counts: bool = True, horizontal: bool = False) -> int | None:
    current = state.visit()
    text, progress = current.text.of("questions"), current.progress

    def choose(option: int) -> None:
        progress.chosen[question.name] = option
        if counts:
            progress.commit(question.name)

    chosen = progress.chosen.get(question.name)
    kept.radio(
        question.name,
        f"{'counted' if counts else 'ticked'}_{question.name}",
        label or text(f"{question.name}.ask"),
        [text(f"{question.name}.option{option}") for option in question.options],
        chosen,
        choose,
        horizontal=horizontal,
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


def _recap_of(question: Question, showing: Showing) -> str:
    """Of the answer that counts, to it or to the wording that it replaced."""
    current = state.visit()
    text, answered = current.text.of("questions"), questions.as_answered(question, current.progress.answers)
    if answered is None:
        return ""
    if showing.holds_back(answered.name):
        return text("held_for_room")
    option = current.progress.answers[answered.name]
    said = recap(answered, option)
    if current.progress.chosen.get(answered.name, option) != option:
        said += f"\n\n{_which_counts(answered)}"
    return said if answered is question else text("earlier", recap=said)


def _which_counts(question: Question) -> str:
    current = state.visit()
    text = current.text.of("questions")
    return text("first_counts", option=text(f"{question.name}.option{current.progress.answers[question.name]}"))


def ask_and_explain(question: Question, showing: Showing | None = None) -> None:
    showing, answers = showing or room.showing(), state.visit().progress.answers
    # One frame, so that an explanation appearing does not move the questions after it.
    with st.container(gap="xsmall"):
        chosen = ask(question)
        if chosen and not showing.holds_back(question.name):
            changed = f"\n\n{_which_counts(question)}" if answers.get(question.name, chosen) != chosen else ""
            st.markdown(f"> {explanation(question, chosen)}{changed}")
        elif earlier := _recap_of(question, showing):
            st.markdown(earlier)


def is_waiting() -> bool:
    """Whether the open lesson still holds back the answer to its prediction."""
    current = state.visit()
    asked = questions.select("prediction", lesson=current.page, case=current.case_name)
    guessed = all(questions.as_answered(question, current.progress.chosen) for question in asked)
    return not (guessed or _GUESS.value == "skip" or current.page in current.opened_by_link)


def prediction(lesson: str) -> None:
    text = state.visit().text.of("questions")
    asked = questions.select("prediction", lesson=lesson, case=state.visit().case_name)
    if not asked:
        return
    [question] = asked
    with st.container(gap="xsmall"):
        if ask(question, label=text("predict", question=text(f"{question.name}.ask")), horizontal=True):
            # A lesson whose answer is not on its first tab says where it is.
            own = state.visit().text
            st.caption(own("noted") if "noted" in own else text("noted"))
        elif is_waiting():
            st.button(text("skip"), type="tertiary", key="skip", on_click=_GUESS.set, args=("skip",))


def checks(lesson: str) -> None:
    """Under their heading, and what became of the reader's guess."""
    current, showing = state.visit(), room.showing()
    recaps = (
        _recap_of(each, showing) for each in questions.select("prediction", lesson=lesson, case=current.case_name)
    )
    st.markdown("\n".join([f"## {current.text('check')}", *recaps]), anchors=False)
    for question in questions.select("check", lesson=lesson):
        ask_and_explain(question, showing)
    room.notice()
