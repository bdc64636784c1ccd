from dataclasses import replace
from functools import partial

import streamlit as st

from lib.charts import room_papers, wording
from lib.charts import workshop as charts
from lib.course import outline, runsheets
from lib.experiments import instability
from lib.rooms.showing import Showing
from lib.rooms.store import tidy
from lib.server import address
from lib.ui import cached, cases, controls, lesson, state
from lib.ui.record import browser
from lib.ui.state import Setting
from lib.ui.workshop import facilitator, follower, room

LENGTH: Setting[int | str] = Setting("minutes", [*runsheets.SHEETS, *runsheets.MEETINGS], 60)

text = lesson.open("workshop")
visit = state.visit()
# A link on paper opens in the paper's language.
IN_LANGUAGE = {} if text.language == "en" else {"lang": text.language}


def enter(invited: str) -> None:
    state.touch()
    with room.noting_trouble():
        visit.progress.join(room.store().join(st.session_state.get("room_code", invited), visit.progress.learner))
        visit.settings().pop("room", None)


def leave() -> None:
    state.touch()
    visit.progress.room = ""


def seated(seed: int) -> None:
    showing = room.showing()
    state.show_case(showing.plan.cohort)
    st.markdown(text("seat.joined", code=visit.progress.room))
    part = runsheets.PART_OF_MEETING.get(showing.plan.name, "trees")
    lesson.link("quiz", text("seat.quiz"), tab=outline.QUIZZES[part][0])
    lesson.link(outline.PARTS[part][0], text("seat.lessons"))
    with st.expander(text("seat.split")):
        ticket = instability.ticket(cached.cohort(), seed)
        st.markdown(text("seat.dealt", ticket=ticket, root=wording.name(visit.text, ticket.root_feature)))
        lesson.scorecard(ticket.scores)
        lesson.link("tree", text("seat.tree"), tab="read", seed=seed)
    st.button(text("seat.leave"), type="tertiary", on_click=leave)
    follower.follow(replace(showing, at=""), seed)


def own_seat() -> int | None:
    """The seed that the room dealt, unless the link invites them to another room."""
    return room.send_answers() if tidy(visit.settings().get("room", "")) in ("", visit.progress.room) else None


def follow() -> bool:
    """Takes the page's place while this visitor's room is presenting."""
    showing = room.showing() if visit.settings().get("tab", "join") == "join" else Showing()
    if not showing.at or (seed := own_seat()) is None:
        return False
    state.show_case(showing.plan.cohort)
    with st.container(key="following"):
        follower.follow(showing, seed)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", key="away"):
        lesson.link("home", text("seat.wander"))
        if visit.progress.host:
            lesson.link("workshop", text("tab.lead"), tab="lead")
        st.button(text("seat.leave"), type="tertiary", key="to_leave", on_click=leave)
    return True


def join() -> None:
    invited = tidy(visit.settings().get("room", ""))
    seed = own_seat()
    with st.container():
        # Someone who has just scanned a code would take the end of their last room for the end of this one.
        room.notice(unless="ended" if invited else "")
    if seed is not None:
        seated(seed)
    elif visit.progress.room and invited in ("", visit.progress.room):
        room.offer_retry()
    else:
        ask_for_code(invited)
    follower.attendance()


def ask_for_code(invited: str) -> None:
    join_now = partial(enter, invited)
    with st.form("join", border=False, width=320):
        st.text_input(text("seat.code"), invited, key="room_code", max_chars=20, autocomplete="off")
        st.form_submit_button(text("seat.join"), type="primary", on_click=browser.once_heard, args=(join_now,))
    st.caption(text("seat.privacy"))


def lead() -> None:
    facilitator.view()


def choose_sheet() -> list[runsheets.Step]:
    cases.chooser(st.radio, horizontal=True)
    return runsheets.sheet(controls.radio(LENGTH, lambda length: room_papers.plan_name(text, str(length))))


def plan() -> None:
    steps = choose_sheet()
    facts = runsheets.facts_for(LENGTH.value, cached.tables(), cached.slow, visit.case)
    st.markdown(text("plan.rhythm"))
    for step in steps:
        with st.container(gap="xsmall"):
            lesson.link(step.page, f"**{charts.step_title(text, step)}**", **step.settings)
            st.html(charts.step_notes(visit.text, step, facts))
    links = [
        address.link(step.page, **step.settings, **runsheets.naming(visit.case_name), **IN_LANGUAGE) for step in steps
    ]
    lesson.download(text("plan.download"), "run-sheet.html", partial(charts.run_sheet, visit.text, steps, facts, links))


def kit() -> None:
    link = address.link("", **runsheets.naming(visit.case_name), **IN_LANGUAGE)
    paper = partial(charts.questions_paper, visit.text, choose_sheet(), link, case=visit.case_name)
    with st.container(horizontal=True):
        lesson.download(text("kit.handout"), "handout.html", partial(paper, with_answers=False))
        lesson.download(text("kit.key"), "answer-key.html", partial(paper, with_answers=True))
    st.markdown(text("kit.checklist"), anchors=False)


if not (facilitator.present() or follow()):
    lesson.tabs(join, lead, plan, kit)
