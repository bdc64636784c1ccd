"""A visitor's place in a workshop room. Whatever goes wrong here, the lessons go on."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import streamlit as st

from lib.rooms import store as rooms
from lib.rooms.database import RoomError
from lib.rooms.showing import Showing
from lib.server import deployment
from lib.ui import state

_RETRY_SECONDS = 5


def store() -> rooms.Store:
    return rooms.Store(deployment.rooms_path())


@contextmanager
def noting_trouble() -> Iterator[None]:
    """Keeps a RoomError for the next `notice`."""
    try:
        yield
    except RoomError as error:
        st.session_state["room_trouble"] = error.cause
        if error.cause == "ended":
            state.visit().progress.lose_room()


def explain(cause: str) -> None:
    limits = {"hours": rooms.LIFETIME_HOURS, "minutes": rooms.WRONG_CODE_MINUTES, "people": rooms.MAX_PARTICIPANTS}
    st.warning(state.visit().text.of("workshop")(f"trouble.{cause}", **limits))


def notice(unless: str = "") -> None:
    if (cause := st.session_state.pop("room_trouble", unless)) != unless:
        explain(cause)


@st.fragment(run_every=_RETRY_SECONDS)
def _retry_after(drawn_at: float) -> None:
    if time.monotonic() - drawn_at > 1:
        state.touch()
        st.rerun()


def offer_retry() -> None:
    """While the store is down. The page also tries again by itself, so that a projector or a phone comes back."""
    st.button(state.visit().text("lead.retry"), on_click=state.touch)
    _retry_after(time.monotonic())


def _to_send() -> tuple[str, str, dict[str, int]]:
    progress = state.visit().progress
    return progress.room, progress.learner, dict(progress.answers)


def send_answers() -> int | None:
    """Sends them all, which makes up for any that a failed store missed. Returns the seed that the room dealt."""
    sending = _to_send()
    if sending[0]:
        with noting_trouble():
            seed = store().answer(*sending)
            state.visit().delivered = sending
            # Trouble from an earlier try, on a page that did not show it, is over.
            if st.session_state.get("room_trouble") == "store":
                del st.session_state["room_trouble"]
            return seed
    return None


def is_unsent() -> bool:
    """Whether the room may lack some of this visitor's answers."""
    code, _, answers = sending = _to_send()
    return bool(code and answers) and state.visit().delivered != sending


def deliver() -> None:
    if is_unsent():
        send_answers()


def showing() -> Showing:
    """Of this visitor's room. It has nothing on screen if there is no room, or the store cannot say."""
    if code := state.visit().progress.room:
        with suppress(RoomError):
            return store().showing(code)
    return Showing()
