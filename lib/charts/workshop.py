"""The facilitator's screen and papers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

import segno
from markupsafe import Markup, escape

from lib.charts import asked, palette
from lib.charts.markup import bar, document, join, small, table, tag
from lib.cohorts.case import HEART
from lib.course import questions
from lib.course.questions import Question
from lib.course.runsheets import Step
from lib.measures.scores import Proportion
from lib.rooms.results import Room
from lib.text import Text


@lru_cache(maxsize=32)
def qr_code(link: str, described: str) -> Markup:
    picture = segno.make(link, error="m").svg_data_uri(scale=8, border=3, light="white")
    return Markup(f'<img class="tr-qr" src="{escape(picture)}" alt="{escape(described)}">')


def invitation(text: Text, link: str, address: str, code: str) -> Markup:
    image = qr_code(link, text("lead.qr", link=link))
    return tag("div", image, tag("div", code, css="tr-room-code"), tag("p", text("lead.or_type", address=address)))


def _share(share: Proportion, colour: str) -> Markup:
    return join([share, bar(share.value if share.total else 0, colour)])


def tally(text: Text, room: Room, question: Question) -> Markup:
    """The options alone until the question is revealed."""
    words, revealed = text.of("questions"), question.name in room.revealed

    def row(option: int, share: Proportion) -> list[object]:
        label, right = words(f"{question.name}.option{option}"), option == question.right
        if not revealed:
            return [label, ""]
        return [tag("b", "✓ ", label) if right else label, _share(share, palette.TREE if right else palette.GREY)]

    rows = (row(*pair) for pair in room.tally(question.name).items())
    counts = table([text("lead.answered", count=room.answered(question.name)), ""], rows)
    why = tag("p", words(f"{question.name}.why{question.right}")) if revealed else ""
    return tag("div", tag("p", tag("b", asked.question(text, question.name).ask)), counts, why, css="tr-projector")


def change_in_marks(text: Text, room: Room, forms: tuple[str, str]) -> str:
    paired, gain = room.paired_marks(forms), room.gain(forms)
    if paired is None:
        return text("lead.unpaired")
    people, before, after = paired
    means = text("lead.paired", people=people, total=len(questions.select(forms[0])), before=before, after=after)
    return text.sentences([means, text("lead.gain", gain=gain) if gain else text("lead.no_interval")])


def before_and_after(text: Text, room: Room, forms: tuple[str, str] = questions.FORMS) -> Markup:
    """Of those who took both."""
    room = room.paired(forms)
    quiz, topics = text.of("quiz"), [each.topic for each in questions.select(forms[0])]
    right = {(each.kind, each.topic): room.right(each.name) for each in questions.select(*forms)}
    rows = (
        [
            quiz(f"topic.{topic}"),
            _share(right[forms[0], topic], palette.GREY),
            _share(right[forms[1], topic], palette.TREE),
        ]
        for topic in topics
    )
    counts = table([text("lead.right"), *(quiz(f"tab.{form}") for form in forms)], rows)
    summary = tag("p", tag("b", change_in_marks(text, room, forms)))
    return tag("div", summary, counts if room.participants else "", css="tr-projector tr-pair")


def step_title(text: Text, step: Step) -> str:
    return text("plan.step", start=step.start, end=step.end, title=text(f"{step.name}.title"))


def whose_patients(text: Text, step: str, facts: Mapping[str, Any]) -> Markup:
    return tag("p", text("heart_only")) if step in facts.get("borrowed", ()) else Markup()


def step_notes(text: Text, step: Step, facts: Mapping[str, Any]) -> Markup:
    notes = (
        tag("p", tag("b", text(f"note.{part}")), text("sentence_separator"), text(f"{step.name}.{part}", **facts))
        for part in ("do", "see", "myth", "ask")
    )
    return tag("div", whose_patients(text, step.name, facts), *notes, css="tr-notes")


def run_sheet(text: Text, steps: Sequence[Step], facts: Mapping[str, Any], links: Sequence[str]) -> str:
    sections = (
        tag(
            "section",
            tag("h3", step_title(text, step)),
            tag("p", small(tag("a", link, href=link))),
            step_notes(text, step, facts),
        )
        for step, link in zip(steps, links, strict=True)
    )
    return document(text, text("plan.title", minutes=steps[-1].end), *sections)


def _question_sections(
    text: Text, paper: Sequence[Question], with_answers: bool, numbers: Iterator[int]
) -> list[Markup]:
    words = text.of("questions")

    def option(question: Question, number: int) -> Markup:
        label = words(f"{question.name}.option{number}")
        if not with_answers:
            return tag("li", label)
        marked = tag("b", "✓ ", label) if number == question.right else label
        return tag("li", marked, tag("p", small(words(f"{question.name}.why{number}"))))

    return [
        tag(
            "section",
            tag("p", tag("b", text("numbered", number=next(numbers), title=asked.question(text, each.name).ask))),
            tag("ol", *(option(each, n) for n in each.options), type="A"),
        )
        for each in paper
    ]


def questions_paper(text: Text, steps: Sequence[Step], address: str, with_answers: bool, case: str = HEART) -> str:
    """The handout, or its answer key: the questions of the pages that this run sheet visits."""
    quiz, parts = text.of("quiz"), {}
    for step in steps:
        if step.page == "quiz":
            parts[quiz(f"tab.{step.name}")] = questions.select(step.name)
        elif paper := questions.select("prediction", "check", "judge", lesson=step.page, case=case):
            parts[text(f"page.{step.page}")] = paper
    numbers = count(1)
    body = (
        join([tag("h2", title), *_question_sections(text, paper, with_answers, numbers)])
        for title, paper in parts.items()
    )
    if with_answers:
        return document(text, text("kit.key"), *body)
    return document(text, text("kit.handout"), tag("p", text("kit.handout_intro", address=address)), *body)
