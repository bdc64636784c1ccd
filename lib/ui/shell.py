"""What surrounds every page: the menu, the style sheet, and the row with the patients and the language."""

import re
import threading
from contextlib import nullcontext
from functools import cache
from pathlib import Path

import streamlit as st

from lib.charts import markup
from lib.course.outline import ANY_CASE, NUMBERED
from lib.server import deployment, guard, internals, replay, savings, sessions, warmup
from lib.text import LANGUAGES, Text
from lib.ui import cached, cases, controls, menu, state
from lib.ui.ready import show
from lib.ui.record import browser, place
from lib.ui.workshop import live

# Time for a slow phone to fetch a file, or for its owner to answer the browser's question about it.
_DOWNLOAD_SECONDS = 120
_run = threading.local()


def is_running() -> bool:
    return getattr(_run, "inside", False)


@cache
def _styles(with_rooms: bool) -> str:
    sheets = ("shell.css", "workshop/room.css") if with_rooms else ("shell.css",)
    own = "".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in sheets)
    rules = re.sub(r"/\*.*?\*/", "", markup.styles() + own, flags=re.DOTALL)
    return f"<style>{rules}</style>"


def _course_name() -> str:
    current = state.visit()
    return current.deployment.title or current.text("app")


def _header(text: Text) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        where = (
            text("lesson_of", number=NUMBERED.index(text.page) + 1, total=len(NUMBERED))
            if text.page in NUMBERED
            else ""
        )
        replay.fixed(show, markup.tag("span", where or _course_name(), css="tr-eyebrow"))
        if text.page in ("story", *ANY_CASE):
            cases.chooser(st.selectbox, label_visibility="collapsed", filter_mode=None, width=150)
        controls.one_of(
            st.selectbox,
            "lang",
            text("language"),
            tuple(LANGUAGES),
            text.language,
            state.LANGUAGE.set,
            format_func=LANGUAGES.__getitem__,
            label_visibility="collapsed",
            filter_mode=None,
            width=125,
        )


def _way_to_room(text: Text) -> None:
    if (code := state.visit().progress.room) and text.page != "workshop":
        workshop = menu.pages(text.language)["workshop"]
        replay.fixed(st.page_link, workshop, label=text("to_room", code=code), query_params=(("tab", "join"),))
    else:
        # A placeholder, so that later elements keep their positions when the link appears.
        replay.fixed(st.empty)


def show_faults() -> None:
    """In the deployer's settings."""
    current = state.visit()
    if current.deployment.faults:
        st.warning(current.text("bad_settings"))
        st.text("\n".join(current.deployment.faults))


def run() -> None:
    internals.keep_downloads(_DOWNLOAD_SECONDS)
    internals.finish_callbacks()
    savings.apply()
    sessions.watch()
    live.forget()
    state.visit().is_presenting = False
    state.visit().deployment = deployment.read()
    parameters = state.read_shared()
    place.recall()
    page = menu.navigate(state.language(), state.visit().deployment.hidden, state.visit().page)
    state.enter(page.url_path or "home", parameters)
    text = state.visit().text
    title = f"{page.title} · {_course_name()}"
    replay.fixed(st.set_page_config, page_title=title, layout="wide", initial_sidebar_state=250)
    replay.fixed(show, _styles(text.page == "workshop"))
    browser.sync()
    _header(text)
    _way_to_room(text)
    # The first visit may have to wait for UCI.
    with nullcontext() if cached.source.cache_info().currsize else st.spinner(text("working")):
        problem = cached.source()[1]
    if problem:
        st.warning(text("bundled_instead"))
        st.text(str(problem))
    if text.page == "home":
        show_faults()
    _run.inside = True
    try:
        page.run()
    finally:
        _run.inside = False
    state.write_url()
    with guard.carrying_on("forgetting controls that have left the page"):
        internals.forget_gone_controls()
    warmup.start()
