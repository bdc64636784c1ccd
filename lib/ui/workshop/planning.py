"""Choosing a plan and adapting it. It is kept with the room, so both of the teacher's devices have it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lib.charts import asked, room_papers
from lib.course import plans, slides
from lib.rooms.showing import Showing
from lib.ui import cases, controls, lesson, state
from lib.ui.workshop import own_questions, plan_changes, presenter


def _loader_key() -> str:
    return f"plan_file{st.session_state.get('plans_loaded', 0)}"


def _load(key: str) -> None:
    # A lagging browser reports the previous loader again.
    if key != _loader_key():
        return
    given = st.session_state[key]
    st.session_state["plans_loaded"] = st.session_state.get("plans_loaded", 0) + 1
    with plan_changes.noting_fault("file"):
        if given:
            loaded = plans.read(given.encode(errors="replace") if isinstance(given, str) else given.getvalue())
            plan_changes.propose("file", lambda _: loaded)


def _file(showing: Showing) -> None:
    text, key = state.visit().text, _loader_key()
    lesson.download(text("file.save"), "tree-rounds-plan.json", showing.plan.dump)
    if state.visit().deployment.uploads:
        st.html(f'<style>:root {{ --upload: "{text("file.choose")}"; }}</style>')
        st.file_uploader(text("file.load"), key=key, max_upload_size=1, on_change=_load, args=(key,))
    else:
        st.text_area(text("file.paste"), key=key, on_change=_load, args=(key,))
    plan_changes.show_fault("file")
    plan_changes.ask("file", showing)


def view(showing: Showing) -> None:
    text, plan = state.visit().text, showing.plan
    controls.one_of(
        st.radio,
        "plan",
        text("control.plan"),
        plans.NAMES,
        plan.name,
        lambda name: plan_changes.propose("plan", lambda now: replace(now, name=name)),
        format_func=partial(room_papers.plan_name, text),
        horizontal=True,
    )
    cases.chooser(
        st.radio,
        lambda name: plan_changes.propose("plan", lambda now: replace(now, cohort=name)),
        chosen=plan.cohort,
        horizontal=True,
    )
    plan_changes.ask("plan", showing)
    if plan.cohort not in state.visit().deployment.case_names:
        st.warning(text("fault.unknown_case"))
    st.caption(text("start.about", slides=len(showing.slides), minutes=showing.parts[-1].end))
    with st.container(horizontal=True):
        st.button(text("start.projector"), type="primary", on_click=presenter.start, args=("projector",))
        st.button(text("start.remote"), on_click=presenter.start, args=("remote",))
        if showing.at:
            st.button(text("start.stop"), on_click=presenter.direct, args=(lambda now: replace(now, at=""),))
    steps = {step: asked.step_name(text, plan, step) for step in slides.minutes_of(plan.name)}
    with st.expander(text("start.skip")):
        skipped = [step for step in plan.skipped if step in list(steps)[1:]]
        arguments = controls.bound(
            "skipped",
            skipped,
            lambda steps: plan_changes.make(lambda now: replace(now, skipped=tuple(steps))),
            str(hash(plan)),
        )
        st.pills(
            text("start.skip_about"),
            list(steps)[1:],
            selection_mode="multi",
            default=skipped,
            format_func=steps.__getitem__,
            **arguments,
        )
    with st.expander(text("own.title")):
        own_questions.view(plan, steps)
    with st.expander(text("file.title")):
        _file(showing)
