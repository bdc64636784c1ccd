from functools import partial

import streamlit as st

import lib.ui.models_first  # noqa: F401
from lib.charts import wording
from lib.charts import workshop as charts
from lib.course import runsheets
from lib.experiments import instability
from lib.rooms.store import tidy
from lib.ui import address, cached, controls, facilitator, lesson, room, state
from lib.ui.state import Setting

LENGTH: Setting[int | str] = Setting("minutes", [*runsheets.SHEETS, runsheets.CLUB], 60)

text = lesson.open("workshop")
visit = state.visit()


def enter(invited: str) -> None:
    state.touch()
    with room.noting_trouble():
        visit.progress.room = room.store().join(st.session_state.get("room_code", invited), visit.progress.learner)
        visit.settings().pop("room", None)


def leave() -> None:
    state.touch()
    visit.progress.room = ""


def seated(seed: int) -> None:
    st.markdown(text("seat.joined", code=visit.progress.room))
    lesson.link("quiz", text("seat.quiz"), tab="before")
    lesson.link("tree", text("seat.lessons"))
    lesson.link("quiz", text("seat.club"), tab="papers_before")
    with st.expander(text("seat.split")):
        ticket = instability.ticket(cached.cleveland(), seed)
        st.markdown(text("seat.dealt", ticket=ticket, root=wording.name(text, ticket.root_feature)))
        lesson.scorecard(ticket.scores)
        lesson.link("tree", text("seat.tree"), tab="read", seed=seed)
    st.button(text("seat.leave"), type="tertiary", on_click=leave)


def join() -> None:
    invited = tidy(visit.settings().get("room", ""))
    seed = room.send_answers() if invited in ("", visit.progress.room) else None
    room.notice()
    if seed is not None:
        seated(seed)
        return
    with st.form("join", border=False, width=320):
        st.text_input(text("seat.code"), invited, key="room_code", max_chars=20, autocomplete="off")
        st.form_submit_button(text("seat.join"), type="primary", on_click=enter, args=(invited,))
    st.caption(text("seat.privacy"))


def lead() -> None:
    facilitator.view()


def choose_sheet() -> list[runsheets.Step]:
    def label(length: int | str) -> str:
        return text(
            "plan.club" if length == runsheets.CLUB else "plan.minutes", minutes=runsheets.sheet(length)[-1].end
        )

    return runsheets.sheet(controls.radio(LENGTH, label))


def plan() -> None:
    steps = choose_sheet()
    is_club = LENGTH.value == runsheets.CLUB
    facts = runsheets.club_facts(cached.slow) if is_club else runsheets.facts(cached.tables(), cached.slow)
    st.markdown(text("plan.rhythm"))
    for step in steps:
        with st.container(gap="xsmall"):
            lesson.link(step.page, f"**{charts.step_title(text, step)}**", **step.settings)
            st.html(charts.step_notes(text, step, facts))
    links = [address.link(step.page, **step.settings) for step in steps]
    lesson.download(text("plan.download"), "run-sheet.html", partial(charts.run_sheet, text, steps, facts, links))


def kit() -> None:
    paper = partial(charts.questions_paper, text, choose_sheet(), address.base())
    with st.container(horizontal=True):
        lesson.download(text("kit.handout"), "handout.html", partial(paper, with_answers=False))
        lesson.download(text("kit.key"), "answer-key.html", partial(paper, with_answers=True))
    st.markdown(text("kit.checklist"), anchors=False)


lesson.tabs(join, lead, plan, kit)
