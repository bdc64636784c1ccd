"""A score's check as HTML. A file's own words reach the page through here alone, escaped, and never as Markdown."""

from collections.abc import Sequence

from markupsafe import Markup

from lib.audit.account import short
from lib.charts import score_plots
from lib.charts.markup import document, folded, join, small, table, tag
from lib.score_check import report, summary
from lib.score_check.check import ScoreCheck
from lib.score_check.ward import Ward
from lib.text import Text

_PICTURES = {
    "ranking": score_plots.spread,
    "risks": score_plots.risks,
    "groups": score_plots.groups,
    "drift": score_plots.drift,
}


def _cell(cell: report.Cell) -> Markup:
    return join([cell.value, small(cell.interval) if cell.interval else ""])


def _table(text: Text, head: list[str], rows: report.Rows) -> Markup:
    """A wide one scrolls inside its frame."""
    grid = table(head, ([name, *map(_cell, cells)] for name, cells in rows))
    return (
        tag("div", grid, css="tr-wide", tabindex="0", role="group", aria_label=head[0] or text("numbers"))
        if rows
        else Markup()
    )


def _tables(text: Text, result: ScoreCheck) -> dict[str, Markup]:
    has_risks = result.overall.calibration is not None
    return {
        "risks": _table(text, report.level_head(text), report.level_rows(text, result)),
        "groups": join(_table(text, head, rows) for head, rows in report.group_tables(text, result)),
        "drift": _table(text, report.slice_head(text, has_risks), report.slice_rows(text, result.periods, has_risks)),
    }


def _section(text: Text, name: str, lines: Sequence[str], *more: object) -> Markup:
    return join([tag("h2", text(f"section.{name}")), tag("p", text.sentences(lines)) if lines else "", *more])


def answer(text: Text, result: ScoreCheck) -> Markup:
    *figures, conclusion = report.verdict(text, result)
    body = (*(tag("p", line) for line in figures), tag("p", tag("b", conclusion)))
    return tag("section", tag("h2", text("section.answer")), *body, css="tr-report tr-verdict")


def ward_figures(text: Text, ward: Ward) -> Markup:
    cells = report.ward_cells(text, ward)
    return tag("dl", *(tag("div", tag("dt", label), tag("dd", _cell(cell))) for label, cell in cells.items()))


def ward_rule(text: Text, result: ScoreCheck, threshold: float) -> str:
    return text("ward.rule", rule=report.threshold_rule(text, result.records, threshold))


def workload(text: Text, result: ScoreCheck) -> Markup:
    return tag("div", *(tag("p", line) for line in report.workload(text, result)), css="tr-report")


def questions(text: Text, result: ScoreCheck, names: Sequence[str]) -> Markup:
    """For the page: each answer, its picture, and its numbers folded away."""
    tables = _tables(text, result)

    def question(name: str) -> Markup:
        picture = _PICTURES[name](text, result) if name in _PICTURES else ""
        numbers = folded(text("numbers"), tables[name]) if tables.get(name) else ""
        lines = (tag("p", line) for line in report.QUESTIONS[name](text, result))
        return _section(text, name, [], *lines, picture, numbers)

    return tag("div", *map(question, names), css="tr-report")


def _limits_and_vendor(text: Text, result: ScoreCheck) -> Markup:
    asked = tag("ul", *(tag("li", line) for line in report.for_the_vendor(text, result)))
    return _section(text, "limits", [text("limits")]) + _section(text, "vendor", [], asked)


def _methods(text: Text, result: ScoreCheck, name: str) -> Markup:
    return _section(text, "methods", [text("method"), text("repeat")], tag("pre", summary.command(result, name)))


def closing(text: Text, result: ScoreCheck, name: str) -> Markup:
    checked = _section(text, "checked", report.checked(text, result, name))
    return tag("div", checked, _limits_and_vendor(text, result), _methods(text, result, name), css="tr-report")


def download(text: Text, result: ScoreCheck, name: str, is_invented: bool = False) -> str:
    """It prints on one page, with its tables folded away."""
    sections = {name: _section(text, name, lines(text, result)) for name, lines in report.QUESTIONS.items()}
    rule = tag("p", tag("b", ward_rule(text, result, result.threshold)))
    sections["ward"] += tag("div", rule, ward_figures(text, result.ward), css="tr-ward")
    body = tag(
        "div",
        tag("p", tag("b", text("invented"))) if is_invented else "",
        answer(text, result),
        _section(text, "checked", report.checked(text, result, name)),
        tag("div", *(draw(text, result) for draw in _PICTURES.values()), css="tr-plots"),
        *sections.values(),
        folded(text("numbers"), *_tables(text, result).values()),
        _limits_and_vendor(text, result),
        _methods(text, result, name),
        css="tr-report tr-committee",
    )
    return document(text, text("report_title", score=short(result.records.scale.column.name, 40)), body)
