"""The facilitator's live view of a room."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from lib.charts import overfitting as lottery_charts
from lib.charts import workshop as charts
from lib.course import outline, questions
from lib.course.questions import QUESTIONS
from lib.experiments import instability
from lib.rooms.results import Room
from lib.rooms.store import LIFETIME_HOURS
from lib.text import Text
from lib.ui import address, cached, controls, lesson, room, state
from lib.ui.state import Setting

REFRESH_SECONDS = 2
ASKED = [
    each.name for page in outline.LESSONS for each in questions.select("prediction", "check", "judge", lesson=page)
]
_REPLACED = [name for name, each in QUESTIONS.items() if each.replaced_by in ASKED]
_QUIZZES = {"quiz": outline.QUIZZES["trees"], "papers_quiz": outline.QUIZZES["papers"]}
SHOW = Setting("show", (*ASKED, "splits", *_QUIZZES, *_REPLACED), ASKED[0])


def _act(action: Callable[..., None], *arguments: str) -> None:
    state.touch()
    with room.noting_trouble():
        action(*arguments)


def _open() -> None:
    progress = state.visit().progress
    progress.host = room.store().open(progress.learner)


def _read() -> Room | None:
    with room.noting_trouble():
        return room.store().read(state.visit().progress.host)
    return None


def _label(text: Text, item: str) -> str:
    if item not in QUESTIONS:
        return text(f"show.{item}")
    return text("one_of", name=text(f"page.{QUESTIONS[item].lesson}"), values=text.of("questions")(f"{item}.ask"))


def _splits(live: Room) -> None:
    result = cached.quick(instability.lottery, cached.cleveland(), live.seeds)
    st.markdown(state.visit().text("lead.spread", lottery=result))
    lesson.figure(lottery_charts.ticket_spread, result, None)
    lesson.figure(lottery_charts.root_tally, result)


@st.fragment(run_every=REFRESH_SECONDS)
def _results(item: str) -> None:
    text, live = state.visit().text, _read()
    if live is None:
        room.notice()
        return
    lesson.heading(text("lead.joined", count=len(live.participants)))
    if item in QUESTIONS:
        st.html(charts.tally(text, live, QUESTIONS[item]))
    elif item in _QUIZZES:
        before, after = map(live.finished, _QUIZZES[item])
        st.markdown(text("lead.finished", before=before, after=after))
        if item in live.revealed:
            st.html(charts.before_and_after(text, live, _QUIZZES[item]))
    elif item in live.revealed and live.participants:
        _splits(live)
    else:
        st.markdown(text("lead.dealt"))


def _manage(live: Room) -> None:
    text, host, store, cohort = state.visit().text, state.visit().progress.host, room.store(), cached.cleveland()

    def split_result(seed: int) -> tuple[float, str]:
        ticket = instability.ticket(cohort, seed)
        return ticket.accuracy, ticket.root_feature

    st.caption(text("lead.export_first", hours=max(1, round(live.hours_left))))
    with st.container(horizontal=True):
        lesson.download(text("lead.export"), f"room-{live.code}.csv", lambda: store.read(host).to_csv(split_result))
        with st.popover(text("lead.private")):
            st.markdown(text("lead.private_about"))
            st.code(address.link("workshop", tab="lead", host=host), language=None, wrap_lines=True)
        if live.closed:
            st.button(text("lead.another"), on_click=_act, args=(_open,))
        else:
            with st.popover(text("lead.close")):
                st.button(text("lead.close_confirm"), on_click=_act, args=(store.close, host))


def view() -> None:
    text, progress = state.visit().text, state.visit().progress
    live = _read() if progress.host else None
    room.notice()
    if live is None:
        st.markdown(text("lead.intro", hours=LIFETIME_HOURS))
        st.button(text("lead.open"), type="primary", on_click=_act, args=(_open,))
        return
    door, board = st.columns([1, 2], gap="medium")
    link = address.link("workshop", room=live.code)
    if live.closed:
        door.markdown(text("lead.closed"))
    else:
        door.html(charts.invitation(text, link, address.link("workshop"), live.code))
        if address.is_private(link):
            door.caption(text("lead.loopback"))
    with board:
        # A replaced question is listed only in a room that answered it, or for a link that asks for it.
        listed = [item for item in SHOW.options if item not in _REPLACED or live.answered(item) or item == SHOW.value]
        item = controls.menu(replace(SHOW, options=listed), partial(_label, text), scope=str(len(listed)))
        st.button(
            text("lead.reveal"),
            disabled=item in live.revealed,
            on_click=_act,
            args=(room.store().reveal, progress.host, item),
        )
        _results(item)
    _manage(live)
