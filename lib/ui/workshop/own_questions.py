"""A teacher's own questions: their list, and the form that adds or edits one. The draft is in the browser's record."""

from functools import partial

import streamlit as st

from lib.charts import asked
from lib.charts.markup import join, small, tag
from lib.course import plans
from lib.course.plans import OwnQuestion, Plan
from lib.ui import controls, state
from lib.ui.record import kept
from lib.ui.workshop import plan_changes, presenter

_DRAFT = ("draft-ask", "draft-options", "draft-right", "draft-replaces")


def _clear_draft() -> None:
    state.touch()
    for name in _DRAFT:
        state.visit().progress.record.put(name, "")


def _save(after: str) -> None:
    record = state.visit().progress.record
    with plan_changes.noting_fault("question"):
        # The first choice is "none", which makes it a poll.
        right = record.get("draft-right")
        right = right - 1 if isinstance(right, int) else 0
        question = plans.own_question(record.text("draft-ask"), record.text("draft-options").splitlines(), right, after)
        presenter.direct(lambda showing: showing.with_question(record.text("draft-replaces"), question))
        if "room_trouble" not in st.session_state:
            _clear_draft()


def _edit(question: OwnQuestion, after: state.Setting[str]) -> None:
    draft: tuple[str | int, ...] = (question.ask, "\n".join(question.options), question.right + 1, question.name)
    for name, value in zip(_DRAFT, draft, strict=True):
        state.visit().progress.record.put(name, value)
    # A question whose step is not in this plan is asked last.
    after.set(question.after if question.after in after.options else after.options[-1])


def _list(plan: Plan, after: state.Setting[str]) -> None:
    text = state.visit().text
    for name, question in plan.own.items():
        worded = asked.question(text, name, plan)
        options = (
            ("✓ " if at == question.right else "") + worded.lettered(at) for at in range(1, len(question.options) + 1)
        )
        with st.container(horizontal=True):
            heading = tag("b", text("one_of", name=asked.step_name(text, plan, name), values=question.ask))
            st.html(tag("div", heading, join(map(small, options)), css="tr-own"))
            st.button(text("own.edit"), key=f"edit_{name}", on_click=_edit, args=(question, after))
            without = partial(Plan.without, name=name)
            st.button(text("own.remove"), key=f"remove_{name}", on_click=plan_changes.make, args=(without,))


def view(plan: Plan, steps: dict[str, str]) -> None:
    """`steps` has the title of each step that a question can follow."""
    current, limits = state.visit(), plan_changes.LIMITS
    text, record = current.text, current.progress.record
    after = state.Setting("after", list(steps), next(iter(steps)))
    with st.container():
        _list(plan, after)
    kept.text(st.text_input, "own_ask", "draft-ask", text("own.question"), max_chars=plans.MAX_ASK, autocomplete="off")
    kept.text(st.text_area, "own_options", "draft-options", text("own.options", **limits), max_chars=400)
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
    controls.menu(after, steps.__getitem__, scope=plan.name)
    is_editing = record.text("draft-replaces") in plan.own
    with st.container(horizontal=True):
        st.button(text("own.save" if is_editing else "own.add"), on_click=lambda: _save(after.value))
        if is_editing:
            st.button(text("own.cancel"), on_click=_clear_draft)
    plan_changes.show_fault("question")
    st.caption(text("own.limits", **limits))
