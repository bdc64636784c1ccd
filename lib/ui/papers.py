"""Which of the reader's papers is open, and the row that switches, starts and deletes them."""

from dataclasses import dataclass

import streamlit as st

from lib.course import papers
from lib.course.appraisal import EVERY_ITEM, KINDS
from lib.course.papers import Paper
from lib.ui import controls, state
from lib.ui.record import kept
from lib.ui.state import Setting, T


@dataclass(frozen=True)
class PaperSetting(Setting[T]):
    """Kept with its paper, and mirrored in the URL. A link's value fills it only if the paper has none."""

    paper: Paper

    def adopt(self) -> None:
        record, entry, settings = self.paper.record, self.paper.entry(self.name), state.visit().settings()
        if self.name in settings and not self.paper.is_blank:
            record.offer(entry, str(self.value))
        if stored := record.text(entry):
            settings[self.name] = stored

    def set(self, value: T) -> None:
        super().set(value)
        self.paper.record.put(self.paper.entry(self.name), str(value))


def opened() -> Paper:
    """The one in the link, or else the one open before, or else the last one changed. The URL mirrors its answers."""
    current = state.visit()
    record, settings = current.progress.record, current.settings()
    paper = papers.linked(record, settings)
    if paper is None and "paper" not in settings and settings.get("kind") in KINDS:
        # Such a link must not relabel the paper that was open.
        paper = Paper(record, papers.new_id())
        record.offer(paper.entry("kind"), settings["kind"])
    if paper:
        # After a reload it looks blank until the browser has sent its record.
        current.open_paper = paper.id
    elif current.open_paper:
        paper = papers.linked(record, {"paper": current.open_paper})
    if paper is None:
        if not current.blank_paper or record.is_erased(current.blank_paper):
            current.blank_paper = papers.new_id()
        paper = next(reversed(papers.kept(record)), Paper(record, current.blank_paper))
    if settings.get("paper", paper.id) != paper.id:
        # They belong to the paper that the link named.
        for name in papers.SETTINGS:
            settings.pop(name, None)
    mirror = {"paper": paper.id if record.under(paper.id) else "", **paper.answers}
    for name in mirror:
        settings.pop(name, None)
    settings |= {name: value for name, value in mirror.items() if value}
    if not paper.is_blank:
        current.open_paper = paper.id
    return paper


def _switch(to: str) -> None:
    current = state.visit()
    current.touched, current.open_paper = True, to
    for name in ("paper", *papers.SETTINGS, *EVERY_ITEM):
        current.settings().pop(name, None)


def _delete(paper: Paper) -> None:
    paper.record.erase(paper.id)
    _switch("")


def shelf(paper: Paper) -> None:
    """Titles are a list's options, which are not read as Markdown."""
    if opened().id != paper.id:
        # The switch was made in a tab that reruns alone.
        st.rerun()
    text, others = state.visit().text, papers.kept(paper.record)
    listed = sorted({paper.id, *(each.id for each in others)}, key=lambda each: _begun(Paper(paper.record, each)))
    titles = {
        each: text("numbered", number=number, title=Paper(paper.record, each).typed("title") or text("shelf.untitled"))
        for number, each in enumerate(listed, start=1)
    }
    full = len(others) >= papers.MAX_PAPERS
    with st.container(horizontal=True, vertical_alignment="bottom", key="shelf"):
        # A list remembers its choice by label, so a new title makes a new list.
        scope = str(hash(tuple(titles.items())))
        controls.one_of(
            st.selectbox,
            "shelf",
            text("shelf.label"),
            listed,
            paper.id,
            _switch,
            scope,
            format_func=titles.__getitem__,
            filter_mode=None,
        )
        st.button(text("shelf.new"), disabled=paper.is_blank or full, on_click=_switch, args=(papers.new_id(),))
        with st.popover(text("shelf.delete"), disabled=paper.is_blank, key=f"delete_{paper.id}"):
            st.button(text("shelf.confirm"), on_click=_delete, args=(paper,))
    if full:
        st.caption(text("shelf.full", count=papers.MAX_PAPERS))
    kept.warn_if_unsaved()


def _begun(paper: Paper) -> float:
    return min((entry.time for entry in paper.record.under(paper.id).values()), default=float("inf"))
