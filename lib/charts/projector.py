"""What the room sees on the projector, and the teacher on a second device."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from lib.charts import asked, palette, scorecards, workshop
from lib.charts.markup import bar, join, small, table, tag
from lib.course.slides import Slide
from lib.measures.scores import Scores
from lib.rooms.results import Room
from lib.rooms.showing import COMPARISONS, Showing
from lib.text import Text


def _counted(text: Text, room: Room, key: str, count: int) -> Markup:
    return tag("p", text(key, count=count, total=len(room.participants)), css="tr-counted")


def _question(text: Text, room: Room, slide: Slide) -> Markup:
    """The options; then with their votes; then with the answer."""
    question, tally = asked.question(text, slide.item, room.showing.plan), room.tally(slide.item)

    def row(option: int) -> Markup:
        share, right = tally[option], slide.kind == "reveal" and option == question.right
        label = tag("b", "✓ ", question.lettered(option)) if right else tag("span", question.lettered(option))
        if slide.kind == "ask":
            return tag("li", label)
        votes = bar(share.value if share.total else 0, palette.TREE if right else palette.GREY)
        return tag("li", label, votes, tag("span", share.count))

    explained = slide.kind == "reveal" and question.right
    foot = (
        question.why(question.right) if explained else _counted(text, room, "slide.answered", room.answered(slide.item))
    )
    scene = asked.scene(text, slide.item) if slide.kind != "reveal" else ""
    return join([scene, tag("p", question.ask, css="tr-ask"), tag("ul", *map(row, tally), css="tr-votes"), foot])


def _body(text: Text, room: Room, link: str, address: str) -> Markup | None:
    """None where the page draws the rest."""
    slide = room.showing.slide
    match slide.kind:
        case "join":
            joined = tag("p", text("lead.joined", count=len(room.participants)), css="tr-counted")
            return tag("div", workshop.invitation(text, link, address, room.code), joined, css="tr-door")
        case "ask" | "tally" | "reveal":
            return _question(text, room, slide)
        case "quiz":
            return tag("p", text("slide.quiz"), css="tr-ask") + _counted(
                text, room, "slide.finished", room.finished(slide.item)
            )
        case "compare":
            return workshop.before_and_after(text, room, COMPARISONS[slide.item])
        case "task":
            return tag("p", text(f"task.{slide.step}"), css="tr-ask") + tag("p", text("slide.task"))
        case "dealt" | "end":
            return tag("p", text(f"slide.{slide.kind}"), css="tr-ask")
        case "spread" if not room.participants:
            return tag("p", text("slide.nobody"), css="tr-ask")
    return None


def slide(text: Text, room: Room, link: str, address: str) -> Markup:
    """Its heading keeps the room's code in sight, for latecomers."""
    showing, body = room.showing, _body(text, room, link, address)
    title = text("slide.join") if showing.slide.kind == "join" else asked.slide_name(text, showing.plan, showing.slide)
    code = text("slide.closed") if room.closed else text("slide.code", code=room.code)
    head = tag("header", tag("h2", title), tag("span", code))
    return tag("section", head, "" if body is None else tag("div", body, css="tr-slide-body"), css="tr-slide")


def scores(text: Text, rows: tuple[tuple[str, Scores], ...], who: str) -> Markup:
    """Nothing for a figure that shows no prediction model."""
    if not rows:
        return Markup()
    cells = (
        [label, scorecards.measure(text, each.sensitivity), scorecards.measure(text, each.specificity)]
        for label, each in rows
    )
    return table(["", text("sensitivity"), text("specificity")], cells) + small(
        text.sentences([who, text("score.intervals")])
    )


def _described(text: Text, showing: Showing, slide: Slide) -> str:
    return text("one_of", name=asked.slide_name(text, showing.plan, slide), values=text(f"kind.{slide.kind}"))


def progress(text: Text, room: Room) -> Markup:
    """The clock, what is on screen and what comes next, and the votes before the room sees them."""
    showing, now = room.showing, room.showing.slide
    clock = tag("b", role="timer", data_since=showing.started, data_due=showing.part.end, css="tr-clock")
    lines = [
        tag("p", clock, " ", text("remote.due", minute=showing.part.end) if showing.part.name != "end" else ""),
        tag("h2", _described(text, showing, now)),
        tag("p", text("remote.place", at=showing.index + 1, slides=len(showing.slides), people=len(room.participants))),
    ]
    if now != showing.slides[-1]:
        lines.append(tag("p", text("remote.next", slide=_described(text, showing, showing.slides[showing.index + 1]))))
    if now.kind in ("ask", "tally", "reveal"):
        lines += [_question(text, room, Slide(now.step, "reveal", now.item))]
        lines += [_counted(text, room, "slide.answered", room.answered(now.item))]
    elif now.kind == "quiz":
        lines.append(_counted(text, room, "slide.finished", room.finished(now.item)))
    return tag("div", *lines, css="tr-remote")


def notes(text: Text, step: str, facts: Mapping[str, Any]) -> Markup:
    """A run sheet's, but for what to do, which Next does here."""
    lines = (
        tag("p", tag("b", text(f"note.{part}")), text("sentence_separator"), text(f"{step}.{part}", **facts))
        for part in ("see", "myth", "ask")
    )
    return tag("div", workshop.whose_patients(text, step, facts), *lines, css="tr-remote")
