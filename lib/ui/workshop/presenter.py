"""Presenting a plan: the projector, and the teacher's second device. Both have the same Next."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from lib.charts import asked, projector
from lib.charts.markup import tag
from lib.charts.plot import Figure
from lib.course import runsheets, slides
from lib.course.slides import Slide
from lib.rooms.results import Room
from lib.rooms.showing import Showing
from lib.rooms.store import Store
from lib.server import address
from lib.story import facts
from lib.text import Text
from lib.ui import cached, controls, lesson, state, story
from lib.ui.state import Setting
from lib.ui.workshop import exhibits, leading, live, room

VIEW = Setting("view", ("plan", "single", "projector", "remote"), "plan")
# A figure's room on the slide, before it is zoomed. A chart that measured its own would measure the zoom too.
_WIDTH, _LOWEST, _HIGHEST = 500, 280, 370


def direct(change: Callable[[Showing], Showing]) -> None:
    """For callbacks."""
    state.touch()
    with room.noting_trouble():
        room.store().direct(leading.key(), change)


def start(view: str) -> None:
    direct(lambda showing: showing.moved(0))
    VIEW.set(view)


def _follow(now: Room, draw: Callable[[Room], str]) -> None:
    def drawn(latest: Room) -> live.Drawn:
        showing = latest.showing
        # The room's own splits are drawn by the page, so that must run again when someone joins.
        people = len(latest.participants) if showing.slide.kind == "spread" else 0
        return live.Drawn(draw(latest), f"{showing.at} {hash(showing.plan)} {people}")

    live.follow(live.Feed(room.store(), Store.read, leading.key()), now, drawn)


def _steering(showing: Showing) -> None:
    text = state.visit().text
    st.button(text("steer.back"), key="back", on_click=direct, args=(lambda now: now.moved(-1),))
    st.button(text("steer.next"), key="next", type="primary", on_click=direct, args=(lambda now: now.moved(1),))
    with st.popover(text("steer.more"), key="steps"):
        st.button(text("steer.skip"), on_click=direct, args=(Showing.skipped,))
        names = {
            part.name: text("numbered", number=number, title=asked.step_name(text, showing.plan, part.name))
            for number, part in enumerate(showing.parts, start=1)
        }
        # A closed popover's widget keeps reporting its old value, so each step gets a widget of its own.
        scope = f"{hash(showing.plan)}{showing.part.name}"
        controls.one_of(
            st.selectbox,
            "jump",
            text("steer.jump"),
            list(names),
            showing.part.name,
            lambda step: direct(lambda now: now.jumped(step)),
            scope,
            format_func=names.__getitem__,
            filter_mode=None,
        )
        st.button(text("steer.clock"), on_click=direct, args=(lambda now: replace(now, started=0),))
        st.button(text("steer.leave"), on_click=state.replace, args=({"tab": "lead"},))


def _exhibit(text: Text, make: Callable[[Text], exhibits.Exhibit], name: str) -> None:
    frame = st.container(key=f"exhibit_{name}")
    picture, side = frame.container(gap=None), frame.container(gap="xsmall")
    with side:
        exhibit = make(text)
        st.html(tag("p", exhibit.says) + projector.scores(text, tuple(exhibit.scores.items()), exhibit.who))
    drawn = cached.drawing(exhibit.builder, text, *exhibit.arguments)
    if isinstance(drawn, Figure):
        spec = lesson.spec_of(drawn, exhibit.follows)
        height = min(max(spec["height"], _LOWEST), _HIGHEST)
        picture.vega_lite_chart(spec | {"height": height, "width": _WIDTH}, width="content", alt=drawn.alt)
    picture.html(drawn.below if isinstance(drawn, Figure) else drawn)
    caveat = text("heart_only" if runsheets.borrows_patients(name, state.visit().case) else "standing")
    st.html(tag("p", text.sentences([caveat, text("not_advice")]), css="tr-slide-caveat"))


def _beneath_the_heading(slide: Slide, now: Room) -> None:
    text = state.visit().text
    if slide.kind == "scene":
        number = list(slides.SCENES).index(slide.scene) + 1
        story.present(facts.gather(cached.tables(), cached.slow, state.visit().case), number, slide.frame)
    elif slide.kind == "figure":
        _exhibit(exhibits.words_for(slide.step), exhibits.BY_STEP[slide.step], slide.step)
    elif slide.kind == "spread" and now.participants:
        _exhibit(text.of("overfitting"), partial(exhibits.spread, seeds=now.seeds), slide.step)


def on_projector(now: Room) -> None:
    text = state.visit().text
    link, door = address.for_phones("workshop", room=now.code), address.link("workshop")
    # The buttons come first, so that Next works while a figure is still being worked out.
    with st.container(horizontal=True, key="steering", gap="xsmall"):
        _steering(now.showing)
    with st.container(key="projector", gap=None):
        _follow(now, partial(projector.slide, text, link=link, address=door))
        _beneath_the_heading(now.showing.slide, now)
    room.notice()


def on_remote(now: Room) -> None:
    text, showing = state.visit().text, now.showing
    with st.container(horizontal=True, key="remote"):
        _steering(showing)
    room.notice()
    _follow(now, partial(projector.progress, text))
    step = showing.part.name
    if showing.slide.scene:
        st.markdown(text("remote.story"))
    elif step == "end":
        st.markdown(text("remote.end"))
    elif step == "gather":
        st.html(projector.notes(text, step, {}))
    elif step not in showing.plan.own:
        known = runsheets.facts_for(showing.plan.name, cached.tables(), cached.slow, state.visit().case)
        st.html(projector.notes(text, step, known))
