"""What a participant's phone shows at each slide: only what to do now."""

from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlencode

from markupsafe import Markup

from lib.charts import asked, room_papers, scorecards, wording
from lib.charts.asked import Asked
from lib.charts.markup import folded, join, small, tag
from lib.course import questions, runsheets
from lib.course.progress import Progress
from lib.experiments.instability import Ticket
from lib.rooms.showing import COMPARISONS, Showing
from lib.text import Text


@dataclass(frozen=True)
class Seat:
    """`joined` is in milliseconds since 1970. `kept` are the answers that the room has."""

    progress: Progress
    ticket: Ticket
    joined: int
    kept: dict[str, int] = field(default_factory=dict)

    @property
    def answers(self) -> dict[str, int]:
        """Those that count in the room. "Start again" erases the phone's, and not the room's."""
        return self.progress.answers | self.kept


def _options(question: Asked, keeps: str, legend: str) -> Markup:
    """`capture.js` stores a tap. Where the first counts, each stands alone, so no arrow key picks one."""

    def option(number: int) -> Markup:
        group = f"{question.name}{number}" if keeps == "counted" else question.name
        return tag("label", Markup(f'<input type="radio" name="{group}">'), question.lettered(number))

    choices = map(option, range(1, len(question.options) + 1))
    return tag(
        "fieldset", tag("legend", legend), *choices, css=f"keeps_{keeps}_{question.name}", data_question=question.name
    )


def _marked(text: Text, question: Asked, option: int | None) -> Markup:
    lines = [tag("p", question.ask, css="tr-ask")]
    if option and option <= len(question.options):
        verdict = "poll" if not question.right else "right" if option == question.right else "wrong"
        lines += [tag("p", tag("b", text(f"yours.{verdict}", option=question.lettered(option)))), question.why(option)]
    else:
        lines.append(tag("p", text("yours.none")))
    if question.right and option != question.right:
        lines += [
            tag("p", tag("b", text("phone.best", option=question.lettered(question.right)))),
            question.why(question.right),
        ]
    return join(lines)


def _question(text: Text, showing: Showing, seat: Seat) -> Markup:
    question = asked.question(text, showing.slide.item, showing.plan)
    if showing.slide.kind == "reveal":
        return _marked(text, question, seat.answers.get(question.name))
    before, after = (
        tag("p", text("phone.tap"), css="tr-until-tapped"),
        tag("p", text("phone.tapped"), css="tr-once-tapped"),
    )
    return asked.scene(text, question.name) + _options(question, "counted", question.ask) + before + after


def _quiz(text: Text, showing: Showing, seat: Seat) -> Markup:
    form = showing.slide.item
    if marks := questions.marks(form, seat.answers):
        is_fresh = seat.progress.handed_in_since(form, seat.joined) and seat.answers == seat.progress.answers
        return tag("p", text("phone.handed_in") if is_fresh else text("phone.taken", marks=marks), css="tr-ask")
    paper = enumerate((asked.question(text, each.name) for each in questions.select(form)), start=1)
    items = (_options(each, "ticked", text("numbered", number=number, title=each.ask)) for number, each in paper)
    return join(
        [tag("p", text("phone.quiz")), *items, tag("button", text("phone.hand_in"), css=f"keeps_handed_{form}")]
    )


def _compared(text: Text, showing: Showing, seat: Seat) -> Markup:
    answers, forms, quiz = seat.answers, COMPARISONS[showing.slide.item], text.of("quiz")
    lines = []
    for form in forms:
        marks = questions.marks(form, answers)
        lines.append(
            tag("p", text("one_of", name=quiz(f"tab.{form}"), values=marks or text("phone.not_taken")), css="tr-ask")
        )
    taken = next((form for form in reversed(forms) if questions.marks(form, answers)), None)
    for each in questions.select(taken) if taken else ():
        answered = questions.as_answered(each, answers) or each
        topic = ("✓ " if questions.is_right(each, answers) else "✗ ") + quiz(f"topic.{each.topic}")
        lines.append(folded(topic, _marked(text, asked.question(text, answered.name), answers[answered.name])))
    return join(lines)


def _own_split(text: Text, showing: Showing, seat: Seat) -> Markup:
    ticket = seat.ticket
    said = text("phone.dealt", ticket=ticket, root=wording.name(text, ticket.root_feature))
    card = scorecards.scorecard(text, ticket.scores, text("who.test", patients=ticket.scores.patients))
    return join([tag("p", said, css="tr-ask"), card, small(text.sentences([text("standing"), text("not_advice")]))])


def _link(text: Text, showing: Showing, words: str) -> Markup:
    slide, case = showing.slide, runsheets.naming(showing.plan.cohort)
    page, settings = ("story", {"scene": slide.scene}) if slide.scene else runsheets.STEPS[slide.step]
    # Relative, so that it holds under a base path and inside a host's frame.
    return tag("p", tag("a", words, href=f"./{page}?{urlencode({**settings, **case, 'lang': text.language})}"))


def _watch(text: Text, showing: Showing, seat: Seat) -> Markup:
    return tag("p", text("phone.watch"), css="tr-ask") + _link(text, showing, text("phone.explore"))


def _task(text: Text, showing: Showing, seat: Seat) -> Markup:
    return tag("p", text(f"task.{showing.slide.step}"), css="tr-ask") + _link(text, showing, text("phone.open"))


def _wait(text: Text, showing: Showing, seat: Seat) -> Markup:
    return tag("p", text("phone.wait"), css="tr-ask")


def _end(text: Text, showing: Showing, seat: Seat) -> Markup:
    return room_papers.attendance_form(text, seat.progress.room, "", seat.joined, showing.taught)


_CARDS: dict[str, Callable[[Text, Showing, Seat], Markup]] = {
    "join": _wait,
    **dict.fromkeys(("scene", "figure"), _watch),
    "task": _task,
    **dict.fromkeys(("ask", "tally", "reveal"), _question),
    **dict.fromkeys(("dealt", "spread"), _own_split),
    "quiz": _quiz,
    "compare": _compared,
    "end": _end,
}


def _unfinished(text: Text, showing: Showing, seat: Seat) -> Markup:
    """The way back to a quiz that the room has moved on from."""
    progress = seat.progress
    for form in (slide.item for slide in showing.slides[: showing.index] if slide.kind == "quiz"):
        begun = any(question.name in progress.chosen for question in questions.select(form))
        if begun and not questions.marks(form, seat.answers):
            return tag("p", tag("a", text("phone.unfinished"), href=f"./quiz?tab={form}&lang={text.language}"))
    return Markup()


def card(text: Text, showing: Showing, seat: Seat) -> Markup:
    slide = showing.slide
    title = (
        text("phone.joined", code=seat.progress.room)
        if slide.kind == "join"
        else asked.slide_name(text, showing.plan, slide)
    )
    return tag(
        "section",
        tag("h2", title),
        _CARDS[slide.kind](text, showing, seat),
        _unfinished(text, showing, seat),
        css="tr-phone",
        data_room=seat.progress.room,
        data_taught=showing.taught.for_browser(),
    )
