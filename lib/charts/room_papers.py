"""What is kept after a workshop: the teacher's report, and each participant's record of attendance."""

from datetime import UTC, datetime

from markupsafe import Markup

from lib.charts import asked, workshop
from lib.charts.markup import document, join, small, table, tag
from lib.course import plans, slides
from lib.course.taught import Taught
from lib.rooms.results import Room
from lib.rooms.showing import COMPARISONS
from lib.text import Text

WRONG_IDEAS = 5
# Characters of a teacher's own question. More would not always fit on the page.
_QUOTED = 80


def _with_minutes(text: Text, name: str, minutes: int) -> str:
    return text(f"plan.{'minutes' if name.isdigit() else name}", minutes=minutes)


def plan_name(text: Text, name: str) -> str:
    return _with_minutes(text, name, sum(slides.minutes_of(name).values()))


def _plans(text: Text, taught: Taught) -> str:
    return " + ".join(_with_minutes(text, *plan) for plan in taught.plans)


def _steps(text: Text, taught: Taught) -> str:
    """The story's scenes go under its one name."""
    titles = (text("page.story" if step.startswith("story_") else f"{step}.title") for step in taught.topics)
    return text("report.steps", minutes=taught.minutes, steps=" · ".join(dict.fromkeys(titles)))


def _quizzes(text: Text, room: Room) -> Markup:
    lines = []
    for item, forms in COMPARISONS.items():
        before, after = map(room.finished, forms)
        if before or after:
            finished = text("lead.finished", before=before, after=after)
            said = text.sentences([finished, workshop.change_in_marks(text, room, forms)])
            lines.append(tag("p", tag("b", text("one_of", name=text(f"show.{item}"), values="")), said))
    return join([*lines, small(text("report.caution"))]) if lines else tag("p", text("report.no_quiz"))


def _wrong_ideas(text: Text, room: Room) -> Markup:
    def row(name: str, option: int) -> Markup:
        question = asked.question(text, name)
        return join([tag("b", question.options[option - 1]), small(question.ask)])

    rows = [
        [row(question.name, option), share, text(f"page.{question.lesson}")]
        for question, option, share in room.wrong_ideas()[:WRONG_IDEAS]
    ]
    head = [text("report.idea"), text("report.chosen"), text("report.lesson")]
    return tag("h2", text("report.ideas")) + (table(head, rows) if rows else tag("p", text("report.no_ideas")))


def _own_questions(text: Text, room: Room) -> Markup:
    def row(name: str, question: plans.OwnQuestion) -> list[str]:
        votes = (
            f"{'✓' if option == question.right else ''}{asked.LETTERS[option - 1]}\u00a0{share.count}"
            for option, share in room.tally(name).items()
        )
        quoted = question.ask if len(question.ask) <= _QUOTED else f"{question.ask[:_QUOTED]}…"
        return [quoted, "\u00a0·\u00a0".join(votes)]

    rows = [row(name, question) for name, question in room.showing.plan.own.items() if room.answered(name)]
    return (
        tag("h2", text("own.title")) + table([text("own.question"), text("report.votes")], rows) if rows else Markup()
    )


def report(text: Text, room: Room) -> str:
    """One page. The date is the server's, in UTC."""
    answering = sum(bool(person.answers) for person in room.participants)
    lines = [text("report.attendance", joined=len(room.participants), answering=answering)]
    if text.case:
        lines.append(text("report.patients", title=text("say.title")))
    taught = room.showing.taught
    if taught.plans and room.showing.started:
        day = datetime.fromtimestamp(room.showing.started, UTC).date()
        lines.insert(0, text("report.plan", plan=_plans(text, taught), day=day))
    steps = small(text("one_of", name=text("report.taught"), values=_steps(text, taught))) if taught.topics else ""
    about = tag("p", text.sentences(lines), steps)
    body = about, _quizzes(text, room), _wrong_ideas(text, room), _own_questions(text, room)
    return document(text, text("report.title", code=room.code), tag("div", *body, css="tr-brief"))


def attendance_form(text: Text, code: str, plan: str, joined: int, taught: Taught | None = None) -> Markup:
    """`ui/workshop/scripts/attendance.js` fills in the name and the day, saves the record, and shows it.

    `plan` is the plan's name in a record from an earlier release, which has no `taught`.
    """
    rows = [
        [text("attendance.name"), tag("b", css="tr-name")],
        [text("attendance.day"), tag("span", css="tr-day")],
        [text("seat.code"), code],
    ]
    if taught and taught.plans:
        rows.append([text("control.plan"), _plans(text, taught)])
    elif plan in plans.NAMES:
        rows.append([text("control.plan"), plan_name(text, plan)])
    if taught and taught.topics:
        rows.append([text("report.taught"), _steps(text, taught)])
    content = (tag("p", text("attendance.says")), table(["", ""], rows), tag("p", text("attendance.limits")))
    box = Markup('<input type="text" required maxlength="80" autocomplete="name">')
    shown = tag("h3", text("attendance.title")), *content, small(text("attendance.screenshot"))
    return tag(
        "form",
        tag("p", text("attendance.offer", code=code)),
        tag("label", text("attendance.name"), box),
        tag("button", text("attendance.save")),
        tag("section", *shown, css="tr-attended", hidden="hidden", lang=text.language),
        css="tr-attendance",
        data_document=document(text, text("attendance.title"), *content),
        data_when=joined,
    )
