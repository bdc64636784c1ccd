"""Changing a room's plan. A change that would interrupt a class, or lose a teacher's questions, is asked about first.

A `place` is where on the page a fault or a question is shown.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st

from lib.course import plans
from lib.course.plans import Plan, PlanError
from lib.rooms.showing import Showing
from lib.ui import state
from lib.ui.workshop import leading, presenter

LIMITS = {
    "questions": plans.MAX_QUESTIONS,
    "ask": plans.MAX_ASK,
    "option": plans.MAX_OPTION,
    "options": plans.MAX_OPTIONS,
    "kilobytes": plans.MAX_FILE_KILOBYTES,
}
Change = Callable[[Plan], Plan]


class _Proposal(NamedTuple):
    room_key: str
    place: str
    change: Change


def make(change: Change) -> None:
    presenter.direct(lambda showing: showing.planned(change(showing.plan)))


@contextmanager
def noting_fault(place: str) -> Iterator[None]:
    state.touch()
    try:
        yield
    except PlanError as error:
        st.session_state[f"fault_{place}"] = error.cause


def show_fault(place: str) -> None:
    with st.container():
        if cause := st.session_state.pop(f"fault_{place}", None):
            st.warning(state.visit().text(f"fault.{cause}", **LIMITS))


def _costs(showing: Showing, plan: Plan) -> list[str]:
    costs = {
        "restarts": plan.name != showing.plan.name and showing.index > 0,
        "patients": plan.cohort != showing.plan.cohort and showing.index > 0,
        "loses": not set(showing.plan.questions) <= set(plan.questions),
    }
    return [name for name, applies in costs.items() if applies]


def propose(place: str, change: Change) -> None:
    """Judged by the room as stored, since the teacher's other device may have moved it."""

    def unless_costly(showing: Showing) -> Showing:
        plan = change(showing.plan)
        if not _costs(showing, plan):
            return showing.planned(plan)
        st.session_state["proposal"] = _Proposal(leading.key(), place, change)
        return showing

    st.session_state.pop("proposal", None)
    presenter.direct(unless_costly)


def _decide(agreed: bool) -> None:
    state.touch()
    if (proposal := st.session_state.pop("proposal", None)) and agreed:
        make(proposal.change)


def ask(place: str, showing: Showing) -> None:
    text, proposal = state.visit().text, st.session_state.get("proposal")
    with st.container():
        if proposal and (proposal.room_key, proposal.place) == (leading.key(), place):
            costs = [text(f"confirm.{cost}") for cost in _costs(showing, proposal.change(showing.plan))]
            st.warning(text.sentences([*costs, text("confirm.ask")]))
            with st.container(horizontal=True):
                st.button(text("confirm.no"), on_click=_decide, args=(False,))
                st.button(text("confirm.yes"), on_click=_decide, args=(True,))
