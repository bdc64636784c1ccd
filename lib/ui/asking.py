"""Questions on a page. The first answer counts; later taps let a learner read the other explanations."""

import streamlit as st

from lib.course import outline, questions
from lib.course.questions import Question
from lib.rooms.showing import Showing
from lib.server import replay
from lib.ui import state
from lib.ui.record import kept
from lib.ui.state import Setting
from lib.ui.workshop import room

_GUESS = Setting("guess", ("ask", "skip"), "")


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


def _explain(said: str, *, keeps_place: bool = True) -> None:
    """An empty place is kept because a control that changes its position can lose a tap."""
    if said:
        replay.fixed(st.markdown, said)
    elif keeps_place:
        replay.fixed(st.empty)


def ask_and_explain(question: Question, showing: Showing | None = None, *, is_last: bool = False) -> None:
    _explain(_response(question, ask(question), showing or room.showing()), keeps_place=not is_last)


def is_waiting() -> bool:
    """Whether the open lesson still holds back the answer to its prediction."""
    current = state.visit()
    if current.page not in outline.NUMBERED:
        return False
    asked = questions.select("prediction", lesson=current.page, case=current.case_name)
    if all(questions.as_answered(question, current.progress.chosen) for question in asked):
        return False
    return _GUESS.value == "ask" if _GUESS.value else current.page not in current.opened_by_link


def _answer(question: Question) -> str:
    text = state.visit().text.of("questions")
    option, why = (text(f"{question.name}.{part}{question.right}") for part in ("option", "why"))
    return text("shown", option=option, why=why)


def _response(question: Question, chosen: int | None, showing: Showing) -> str:
    """To the option that is chosen now, or else to an answer from before."""
    if not chosen or showing.holds_back(question.name):
        return _recap_of(question, showing)
    is_changed = state.visit().progress.answers.get(question.name, chosen) != chosen
    said = explanation(question, chosen)
    if question.kind == "prediction" and chosen != question.right:
        said = state.visit().text.of("questions")("verdict.wrong", why=_answer(question))
    return f"> {said}" + (f"\n\n{_which_counts(question)}" if is_changed else "")


def prediction(lesson: str) -> None:
    """The guess, and under it the answer."""
    current = state.visit()
    text = current.text.of("questions")
    for question in questions.select("prediction", lesson=lesson, case=current.case_name):
        chosen = ask(question, label=text("predict", question=text(f"{question.name}.ask")), horizontal=True)
        current.awaits_guess = is_waiting()
        if current.awaits_guess:
            st.button(text("skip"), type="tertiary", key="skip", on_click=_GUESS.set, args=("skip",))
            return
        showing = room.showing()
        said = _response(question, chosen, showing)
        if not said and _GUESS.value == "skip" and not showing.holds_back(question.name):
            said = f"> {_answer(question)}"
        # A lesson whose picture for it is not on the first tab says where it is.
        _explain(f"{said}\n\n{current.text('noted')}" if said and "noted" in current.text else said)


def checks(lesson: str) -> None:
    """A tool asks for no guess before it is used, so its prediction comes here."""
    kinds = ("check",) if lesson in outline.NUMBERED else ("prediction", "check")
    current, asked = state.visit(), questions.select(*kinds, lesson=lesson)
    # The room can hold back only what has been answered, and its store is slow to ask.
    is_begun = any(questions.as_answered(question, current.progress.chosen) for question in asked)
    showing = room.showing() if is_begun else Showing()
    replay.fixed(st.markdown, f"## {current.text('check')}", anchors=False)
    for question in asked:
        ask_and_explain(question, showing, is_last=question is asked[-1])
    room.notice()
