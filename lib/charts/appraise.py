"""The appraisal card."""

from collections.abc import Iterable, Mapping

from markupsafe import Markup

from lib.charts import scorecards, wording
from lib.charts.markup import document, join, small, table, tag
from lib.course.appraisal import YES_OR_NO, asked_of
from lib.measures.abstract import Abstract, Remark
from lib.measures.consistency import FIGURES, Range
from lib.measures.decisions import Clinic
from lib.text import Text

# A range this narrow is shown as one number, and one this wide says nothing.
_NARROW, _WIDE = 0.02, 0.5


def answer_table(
    text: Text, answers: Mapping[str, str], notes: Mapping[str, str] | None = None, kind: str = YES_OR_NO
) -> Markup:
    def row(item: str) -> list[object]:
        question = join([text(f"{item}.ask"), small(notes[item])] if notes else [text(f"{item}.ask")])
        answer = text(f"answer.{answers.get(item) or 'open'}")
        return [question, tag("b", answer) if answers.get(item) == "no" else answer]

    return table([text("card.question"), text("card.answer")], map(row, asked_of(kind)))


def numbers(text: Text, clinic: Clinic, who: str = "paper") -> Markup:
    scorecard = scorecards.scorecard(text, clinic.scores, text(f"who.{who}", patients=clinic.scores.patients))
    return scorecard + scorecards.predictive_values(text, clinic) + tag("p", small(text("clinic.assumption")))


def in_your_clinic(text: Text, clinic: Clinic) -> str:
    return text("your_clinic", prevalence=clinic.prevalence, people=clinic.people)


def problem(text: Text, box: str, cause: str) -> Markup:
    words = text("one_of", name=text(f"box.{box}"), values=text(f"problem.{cause}"))
    return tag("div", words, css="tr-message", role="alert")


def unread(text: Text, abstract: Abstract, boxes: Iterable[str]) -> Markup:
    """Whatever stood beside a figure in these boxes, and was not used."""
    return join(
        tag("p", small(text("abstract.unread", box=text(f"box.{box}"), words=abstract.unread[box])))
        for box in boxes
        if box in abstract.unread
    )


def _span(text: Text, span: Range) -> str:
    return f"{span.value:.1%}" if span.width <= _NARROW else wording.percent_range(text, span.low, span.high)


def figures(text: Text, abstract: Abstract) -> Markup:
    """Each figure as it was read, and as worked out if it was missing or is in doubt."""

    def row(name: str) -> list[object]:
        given, span = abstract.given.get(name), abstract.worked_out.get(name)
        implied: object = ""
        if given is None or name == abstract.doubted:
            implied = tag("b", _span(text, span)) if span and span.width <= _WIDE else text("figure.open")
        return [text(f"figure.{name}"), abstract.reported.get(name, ""), implied]

    return table(["", text("figure.reported"), text("figure.implied")], map(row, FIGURES))


def _says(text: Text, finding: Remark, part: str) -> str:
    values = dict(finding.values)
    if "figure" in values:
        values["figure"] = text(f"figure.{values['figure']}")
    if isinstance(span := values.get("implied"), Range):
        values["implied"] = _span(text, span)
    return text(f"finding.{finding.name}.{part}", **values)


def findings(text: Text, abstract: Abstract) -> Markup:
    def item(finding: Remark) -> Markup:
        flag = [tag("b", text("finding.flag")), text("sentence_separator")] if finding.asks else []
        return tag("li", *flag, _says(text, finding, "says"))

    return tag("ul", *map(item, abstract.findings), css="tr-findings")


def _requests(text: Text, answers: Mapping[str, str], abstract: Abstract | None, kind: str) -> list[str]:
    """What did not add up comes first, and then each "No"."""
    about_figures = [_says(text, each, "request") for each in abstract.findings if each.asks] if abstract else []
    unsettled = [item for item in asked_of(kind) if answers.get(item) != "yes"]
    unsettled.sort(key=lambda item: answers.get(item) != "no")
    return about_figures + [text(f"{item}.request") for item in unsettled]


def _card_figures(text: Text, clinic: Clinic | None, abstract: Abstract | None) -> list[Markup]:
    parts = []
    if abstract:
        reported = (text("one_of", name=text(f"box.{name}"), values=value) for name, value in abstract.headline.items())
        parts += [tag("p", text("and").join(reported)), figures(text, abstract) if abstract.reported else Markup()]
        parts.append(unread(text, abstract, [box for box in abstract.unread if box.startswith(("auc", "c_index"))]))
        parts += [tag("p", _says(text, each, "says")) for each in abstract.findings if not each.asks]
    elif clinic:
        parts.append(numbers(text, clinic))
    if clinic:
        parts.append(tag("p", in_your_clinic(text, clinic), small(text("clinic.assumption")) if abstract else ""))
    return parts


def card(
    text: Text,
    paper: str,
    answers: Mapping[str, str],
    clinic: Clinic | None,
    abstract: Abstract | None = None,
    kind: str = YES_OR_NO,
) -> str:
    requests = [tag("li", words) for words in _requests(text, answers, abstract, kind)]
    beside = _card_figures(text, clinic, abstract)
    reasons = [tag("li", text(f"{item}.why")) for item in asked_of(kind) if answers.get(item) == "no"]
    return document(
        text,
        text("card.title"),
        tag("p", tag("b", paper), small(text(f"kind.{kind}"))),
        tag(
            "div",
            answer_table(text, answers, kind=kind),
            tag("div", *beside) if beside else "",
            css="tr-columns tr-card",
        ),
        tag("p", small(text("caveat"))),
        tag("h2", text("card.weak")) + tag("ul", *reasons, css="tr-two-columns") if reasons else "",
        tag("h2", text("card.requests")),
        tag("ol", *requests, css="tr-two-columns") if requests else tag("p", text("card.no_requests")),
    )
