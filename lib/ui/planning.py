"""Choosing a plan and adapting it. It is kept with the room, so both of the teacher's devices have it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import streamlit as st

from lib.charts import asked, room_papers
from lib.charts.markup import join, small, tag
from lib.course import plans, slides
from lib.course.plans import Plan, PlanError
from lib.rooms.showing import Showing
from lib.ui import controls, kept, lesson, presenter, state

_LIMITS = {
    "questions": plans.MAX_QUESTIONS,
    "ask": plans.MAX_ASK,
    "option": plans.MAX_OPTION,
    "options": plans.MAX_OPTIONS,
    "kilobytes": plans.MAX_FILE_KILOBYTES,
}
_DRAFT = ("draft-ask", "draft-options", "draft-right")


def _change(change: Callable[[Plan], Plan]) -> None:
    presenter.direct(lambda showing: showing.planned(change(showing.plan)))


@contextmanager
def _noting_fault(place: str) -> Iterator[None]:
    state.touch()
    try:
        yield
    except PlanError as error:
        st.session_state[f"fault_{place}"] = error.cause


def _fault(place: str) -> None:
    with st.container():
        if cause := st.session_state.pop(f"fault_{place}", None):
            st.warning(state.visit().text(f"fault.{cause}", **_LIMITS))


def _add(after: str) -> None:
    record = state.visit().progress.record
    with _noting_fault("question"):
        # The first choice is "none", which makes it a poll.
        right = record.get("draft-right")
        right = right - 1 if isinstance(right, int) else 0
        question = plans.own_question(record.text("draft-ask"), record.text("draft-options").splitlines(), right, after)
        _change(lambda plan: plan.adding(question))
        if "room_trouble" not in st.session_state:
            for name in _DRAFT:
                record.put(name, "")


def _own_questions(plan: Plan, steps: dict[str, str]) -> None:
    current = state.visit()
    text, record = current.text, current.progress.record
    for name, question in plan.own.items():
        worded = asked.question(text, name, plan)
        options = (
            ("✓ " if at == question.right else "") + worded.lettered(at) for at in range(1, len(question.options) + 1)
        )
        with st.container(horizontal=True):
            heading = tag("b", text("one_of", name=asked.step_name(text, plan, name), values=question.ask))
            st.html(tag("div", heading, join(map(small, options)), css="tr-own"))
            st.button(
                text("own.remove"), key=f"remove_{name}", on_click=_change, args=(partial(Plan.without, name=name),)
            )
    kept.text(st.text_input, "own_ask", "draft-ask", text("own.question"), max_chars=plans.MAX_ASK, autocomplete="off")
    kept.text(st.text_area, "own_options", "draft-options", text("own.options", **_LIMITS), max_chars=400)
    right = record.get("draft-right")
    choices = [text("own.poll"), *asked.LETTERS]
    chosen = right if isinstance(right, int) and 0 < right <= len(choices) else 1
    kept.radio(
        "own_right",
        "entry_draft-right",
        text("own.right"),
        choices,
        chosen,
        partial(record.put, "draft-right"),
        horizontal=True,
    )
    after = controls.menu(state.Setting("after", list(steps), next(iter(steps))), steps.__getitem__, scope=plan.name)
    st.button(text("own.add"), on_click=lambda: _add(after))
    _fault("question")
    st.caption(text("own.limits", **_LIMITS))


def _loader_key() -> str:
    return f"plan_file{st.session_state.get('plans_loaded', 0)}"


def _load(key: str) -> None:
    # A lagging browser reports the previous loader again.
    if key != _loader_key():
        return
    given = st.session_state[key]
    st.session_state["plans_loaded"] = st.session_state.get("plans_loaded", 0) + 1
    with _noting_fault("file"):
        if given:
            loaded = plans.read(given.encode(errors="replace") if isinstance(given, str) else given.getvalue())
            _change(lambda _: loaded)


def _file(plan: Plan) -> None:
    text, key = state.visit().text, _loader_key()
    lesson.download(text("file.save"), "tree-rounds-plan.json", plan.dump)
    if state.visit().deployment.uploads:
        st.html(f'<style>:root {{ --upload: "{text("file.choose")}"; }}</style>')
        st.file_uploader(text("file.load"), key=key, max_upload_size=1, on_change=_load, args=(key,))
    else:
        st.text_area(text("file.paste"), key=key, on_change=_load, args=(key,))
    _fault("file")


def view(showing: Showing) -> None:
    text, plan = state.visit().text, showing.plan
    controls.one_of(
        st.radio,
        "plan",
        text("control.plan"),
        plans.NAMES,
        plan.name,
        lambda name: _change(lambda now: replace(now, name=name)),
        format_func=partial(room_papers.plan_name, text),
        horizontal=True,
    )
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
            "skipped", skipped, lambda steps: _change(lambda now: replace(now, skipped=tuple(steps))), str(hash(plan))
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
        _own_questions(plan, steps)
    with st.expander(text("file.title")):
        _file(plan)
