"""A participant's phone while the teacher presents, and their records of attendance."""

from contextlib import suppress
from functools import partial

import streamlit as st

from lib.charts import phone, room_papers
from lib.charts.markup import join, tag
from lib.cohorts.case import HEART
from lib.course import taught
from lib.experiments import instability
from lib.rooms.database import RoomError
from lib.rooms.showing import Showing
from lib.rooms.store import Store
from lib.text import Text
from lib.ui import cached, state
from lib.ui.workshop import live, room

_RECORDS_OFFERED = 5


def _attend(showing: Showing) -> int:
    """The browser notes it, so that the record can still be made when the room is gone. Returns when."""
    progress = state.visit().progress
    record, name = progress.record, f"attended-{progress.room}"
    if not record.get(name):
        record.put(name, "room")
    if so_far := showing.taught.for_browser():
        record.put(f"taught-{progress.room}", so_far)
    return record.entries[name].time


def _kept_answers() -> dict[str, int]:
    progress = state.visit().progress
    with suppress(RoomError):
        return room.store().answers(progress.room, progress.learner)
    return {}


def _draw(text: Text, seat: phone.Seat, showing: Showing) -> live.Drawn:
    # The page runs again when the room changes its patients, since this phone's own tree changes with them.
    case = "" if showing.plan.cohort == HEART else showing.plan.cohort
    return (
        live.Drawn(phone.card(text, showing, seat), f"{showing.plan.name} {case}")
        if showing.at
        else live.Drawn("", case)
    )


def follow(showing: Showing, seed: int) -> None:
    """While nobody presents this shows nothing, and waits."""
    current = state.visit()
    ticket = instability.ticket(cached.cohort(), seed)
    seat = phone.Seat(current.progress, ticket, _attend(showing), _kept_answers())
    source = live.Feed(room.store(), Store.showing, current.progress.room)
    live.follow(source, showing, partial(_draw, current.text, seat))


def attendance() -> None:
    current = state.visit()
    record = current.progress.record
    rooms = list(record.under("attended").items())[::-1][:_RECORDS_OFFERED]
    if rooms:
        forms = (
            room_papers.attendance_form(current.text, code, str(plan), when, taught.read(record.text(f"taught-{code}")))
            for code, (plan, when) in rooms
        )
        with st.expander(current.text("attendance.title"), expanded=not current.progress.room):
            live.show(live.Drawn(tag("div", join(forms), css="tr-phone")), key="attendance")
