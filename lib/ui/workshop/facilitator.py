"""The facilitator's live view of a room."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from lib.charts import overfitting as lottery_charts
from lib.charts import room_papers
from lib.charts import workshop as charts
from lib.course import outline, questions
from lib.course.questions import QUESTIONS
from lib.experiments import instability
from lib.rooms.database import RoomError
from lib.rooms.results import Room
from lib.rooms.showing import COMPARISONS
from lib.rooms.store import LIFETIME_HOURS
from lib.server import address
from lib.text import Text
from lib.ui import cached, controls, lesson, state
from lib.ui.record import browser, kept
from lib.ui.state import Setting
from lib.ui.workshop import leading, planning, presenter, room

REFRESH_SECONDS = 2
ASKED = [
    each.name for page in outline.LESSONS for each in questions.select("prediction", "check", "judge", lesson=page)
]
_RETIRED = [name for name, each in QUESTIONS.items() if each.replaced_by in ASKED]
SHOW = Setting("show", (*ASKED, "splits", *COMPARISONS, *_RETIRED), ASKED[0])


def _act(action: Callable[..., None], *arguments: str) -> None:
    state.touch()
    with room.noting_trouble():
        action(*arguments)


def _open() -> None:
    current = state.visit()
    key = room.store().open(current.progress.learner)
    _lead(key)
    if current.case:
        room.store().direct(key, lambda showing: showing.planned(replace(showing.plan, cohort=current.case_name)))


def _lead(key: str) -> None:
    leading.switch(key)
    st.session_state.pop("link_trouble", None)


def _take_offered_key() -> None:
    """A link's key replaces the room being led only once the store has known it. Till then it waits in the record."""
    current = state.visit()
    record = current.progress.record
    key = record.text("offered")
    # A link opened in another tab is not for a tab that has its room already.
    if key and (not leading.is_named() or key in ((current.offered or "?")[:100], current.offered_by_script)):
        try:
            room.store().read(key)
        except RoomError as error:
            if error.cause != "not_host":
                return
            st.session_state["link_trouble"] = "bad_link"
        else:
            _lead(key)
        record.put("offered", "")


def _read() -> Room | None:
    with room.noting_trouble():
        found = room.store().read(leading.key())
        state.show_case(found.showing.plan.cohort)
        return found
    return None


def _label(text: Text, item: str) -> str:
    if item not in QUESTIONS:
        return text(f"show.{item}")
    return text("one_of", name=text(f"page.{QUESTIONS[item].lesson}"), values=text.of("questions")(f"{item}.ask"))


def _splits(live: Room) -> None:
    result = cached.quick(instability.lottery, cached.cohort(), live.seeds)
    st.markdown(state.visit().text("lead.spread", lottery=result))
    lesson.figure(lottery_charts.ticket_spread, result, None)
    lesson.figure(lottery_charts.root_tally, result)


@st.fragment(run_every=REFRESH_SECONDS)
def _results(item: str | None) -> None:
    live, text = _read(), state.visit().text
    if live is None:
        room.notice()
        return
    lesson.heading(text("lead.joined", count=len(live.participants)))
    if item is None:
        return
    if item in QUESTIONS:
        st.html(charts.tally(text, live, QUESTIONS[item]))
    elif item in COMPARISONS:
        before, after = map(live.finished, COMPARISONS[item])
        st.markdown(text("lead.finished", before=before, after=after))
        if item in live.revealed:
            st.html(charts.before_and_after(text, live, COMPARISONS[item]))
    elif item in live.revealed and live.participants:
        _splits(live)
    else:
        st.markdown(text("lead.dealt"))


def _manage(live: Room) -> None:
    text, host, store, cohort = state.visit().text, leading.key(), room.store(), cached.cohort()

    def split_result(seed: int) -> tuple[float, str]:
        ticket = instability.ticket(cohort, seed)
        return ticket.accuracy, ticket.root_feature

    def results() -> str:
        return store.read(host).to_csv(split_result)

    st.caption(text("lead.export_first", hours=max(1, round(live.hours_left))))
    with st.container(horizontal=True):
        lesson.download(text("lead.export"), f"room-{live.code}.csv", results)
        # Without a byte-order mark, Excel misreads Chinese.
        lesson.download(text("lead.for_excel"), f"room-{live.code}-excel.csv", lambda: results().encode("utf-8-sig"))
        lesson.download(
            text("report.download"), f"report-{live.code}.html", lambda: room_papers.report(text, store.read(host))
        )
        with st.popover(text("lead.private")):
            st.markdown(text("lead.private_about"))
            # In the fragment, which a browser never sends to a server, and so to no server's log.
            link = f"{address.for_phones('workshop', tab='lead')}#host={host}"
            st.code(link, language=None, wrap_lines=True)
            st.html(charts.qr_code(link, text("lead.private")))
        st.button(text("lead.another"), key="once_another", on_click=_act, args=(_open,))
        if not live.closed:
            with st.popover(text("lead.close")):
                st.button(text("lead.close_confirm"), on_click=_act, args=(store.close, host))


def _other_rooms() -> None:
    current, codes = state.visit(), {}
    with room.noting_trouble():
        codes = room.store().codes(current.progress.rooms_led())
    with st.container(horizontal=True):
        for key, code in codes.items():
            if key != leading.key():
                st.button(
                    current.text("lead.earlier", code=code),
                    type="tertiary",
                    key=f"to_{code}",
                    on_click=_act,
                    args=(_lead, key),
                )


def _one_at_a_time(live: Room) -> None:
    text = state.visit().text
    # A replaced question is listed only in a room that answered it, or for a link that asks for it.
    listed = [item for item in SHOW.options if item not in _RETIRED or live.answered(item) or item == SHOW.value]
    listed = [item for item in listed if item not in QUESTIONS or QUESTIONS[item].is_asked_on(live.showing.plan.cohort)]
    item = controls.menu(
        replace(SHOW, options=listed, default=listed[0]), partial(_label, text), scope=str(len(listed))
    )
    reveal = (room.store().reveal, leading.key(), item)
    st.button(text("lead.reveal"), disabled=item in live.revealed, on_click=_act, args=reveal)
    _results(item)


def _no_room(trouble: str | None) -> None:
    """While the store is down, the room may well still be there, so nothing offers to replace it."""
    current = state.visit()
    if trouble not in (None, "not_host"):
        st.markdown(current.text("lead.kept"))
        room.offer_retry()
        return
    st.markdown(current.text("lead.intro", hours=LIFETIME_HOURS))
    st.button(
        current.text("lead.open"),
        key="once_open",
        type="primary",
        on_click=browser.once_heard,
        args=(partial(_act, _open),),
    )
    if current.progress.rooms_led():
        _other_rooms()


def present() -> bool:
    """Draws the projector or the second device in the page's place, if one is asked for and the room is presenting."""
    if presenter.VIEW.value not in ("projector", "remote"):
        return False
    _take_offered_key()
    leading.settle()
    live = _read() if leading.key() and presenter.VIEW.value != "plan" else None
    if live is None or not live.showing.at:
        return False
    state.visit().is_presenting = True
    (presenter.on_projector if presenter.VIEW.value == "projector" else presenter.on_remote)(live)
    return True


def view() -> None:
    current = state.visit()
    text, progress = current.text, current.progress
    _take_offered_key()
    leading.settle()
    key = progress.host or progress.record.text("offered")
    live = _read() if key else None
    trouble = st.session_state.get("room_trouble") if key else None
    with st.container():
        room.notice()
        if cause := st.session_state.get("link_trouble"):
            room.explain(cause)
        kept.warn_if_unsaved()
    if live is None:
        _no_room(trouble)
        return
    door, board = st.columns([1, 2], gap="medium")
    link = address.for_phones("workshop", room=live.code)
    if live.closed:
        door.markdown(text("lead.closed", code=live.code))
    else:
        door.html(charts.invitation(text, link, address.link("workshop"), live.code))
        if address.is_private(link):
            door.caption(text("lead.loopback"))
    with board:
        # A link that names what to show opens it.
        settings = current.settings()
        if SHOW.name in settings:
            settings.setdefault(presenter.VIEW.name, "single")
        way = "single" if presenter.VIEW.value == "single" else "plan"
        controls.one_of(
            st.radio,
            "view",
            text("control.view"),
            ("plan", "single"),
            way,
            lambda name: state.replace({"tab": "lead", "view": name}),
            format_func=lambda name: text(f"view.{name}"),
            horizontal=True,
        )
        if way == "single":
            _one_at_a_time(live)
        else:
            _results(None)
            planning.view(live.showing)
    _manage(live)
    _other_rooms()
