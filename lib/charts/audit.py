"""The audit's report as HTML. A file's own words reach the page through here alone, escaped, and never as Markdown."""

from collections.abc import Sequence

from markupsafe import Markup

from lib.audit import account, methods, report, verdict
from lib.audit.checks import Audit
from lib.audit.fitting import Fit, Importance
from lib.audit.performance import Performance
from lib.charts import palette, scorecards
from lib.charts.flowchart import flowchart
from lib.charts.markup import bar, document, folded, join, small, table, tag
from lib.reading.layout import Shown
from lib.reading.table import Table
from lib.text import Text

_STYLES = {"impurity": "z.1%", "permutation": "z.3f"}


def _table(rows: list[list[str]]) -> Markup:
    return table(rows[0], rows[1:], "tr-wrap")


def _list(lines: list[str]) -> Markup:
    return tag("ul", *(tag("li", line) for line in lines))


def _paragraphs(lines: list[str]) -> Markup:
    return join(tag("p", line) for line in lines)


def message(words: str) -> Markup:
    return tag("p", words, css="tr-message", role="alert")


def lines(text: Text, shown: Sequence[Shown]) -> Markup:
    """The file's own first lines. A wide file scrolls inside its frame, and a phone shows four columns."""
    head, *rows = account.line_rows(text, shown)

    def row(line: Shown, cells: list[str]) -> Markup:
        look = {"header": "tr-header", "data": "", "unread": ""}.get(line.role, "tr-aside")
        return tag("tr", tag("th", cells[0], scope="row"), *(tag("td", cell) for cell in cells[1:]), css=look)

    top = tag("tr", *(tag("th", cell, scope="col") if cell else tag("td") for cell in head))
    grid = tag("table", tag("thead", top), tag("tbody", *map(row, shown, rows)), css="tr-table")
    return tag("div", grid, css="tr-lines", tabindex="0", role="region", aria_label=text("first_lines"))


def how_read(text: Text, source: Table, name: str) -> Markup:
    columns = folded(text("each_column"), _table(report.column_rows(text, source)))
    notes = _list([report.short(name), *report.how_read(text, source)])
    return tag(
        "div", tag("h2", text("section.read")), lines(text, source.layout.shown), notes, columns, css="tr-report"
    )


def who_counts(text: Text, audit: Audit) -> Markup:
    return tag(
        "div",
        tag("h2", text("section.outcome")),
        _paragraphs(report.head_count(text, audit)),
        _table(report.outcome_rows(text, audit)),
        tag("p", text("reversed")),
        _table(report.contrast_rows(text, audit)),
        css="tr-report",
    )


def answer(text: Text, audit: Audit) -> Markup:
    first, *rest = verdict.lines(text, audit)
    heading = tag("h2", text("section.verdict"))
    return tag("section", heading, tag("p", tag("b", first)), _paragraphs(rest), css="tr-report tr-verdict")


def finding(found: report.Finding) -> Markup:
    return tag("section", tag("h3", found.title), _list(found.details), tag("p", found.advice), css="tr-report")


def _calibration(text: Text, run: Performance) -> Markup:
    rows = (
        [f"{group.predicted:.0%}", scorecards.measure(text, group.observed), bar(group.observed.value, palette.FOREST)]
        for group in run.calibration.bins
    )
    return table([text("calibration.predicted"), text("calibration.observed"), ""], rows)


def _importance(text: Text, ranked: tuple[Importance, ...]) -> Markup:
    tops = {method: max(0.01, *(getattr(each, method) for each in ranked)) for method in _STYLES}

    def row(each: Importance) -> list[object]:
        noise = each.column is None
        colour = palette.SUSPECT if noise else palette.GREY
        cells = (
            join([format(getattr(each, method), _STYLES[method]), bar(getattr(each, method) / top, colour)])
            for method, top in tops.items()
        )
        return [tag("b", "► ", text("noise")) if noise else report.short(each.column), *cells]

    return table([text("head.column"), *(text(f"importance.{method}") for method in tops)], map(row, ranked), "tr-wrap")


def _models(text: Text, fit: Fit, threshold: float = 0.5) -> Markup:
    def row(label: str, run: Performance) -> list[object]:
        slope = run.calibration.slope
        return [
            label,
            scorecards.auc(text, run.auc, run.scores),
            f"{run.calibration.brier:.3f}",
            f"{slope.value:z.2f}" if slope else "–",
        ]

    runs = {report.model_name(text, fit, name): run for name, run in fit.performance.items()}
    return join(
        [
            scorecards.scoreboard(
                text,
                [(label, run.scores) for label, run in runs.items()],
                text("who.rows", rows=fit.rows, threshold=100 * threshold),
            ),
            table(["", text("auc"), text("head.brier"), text("head.slope")], (row(*pair) for pair in runs.items())),
            tag("p", small(text("no_slope"))) if any(run.calibration.slope is None for run in runs.values()) else "",
            tag("h3", text("section.calibration")),
            _calibration(text, fit.honest),
            tag("h3", text("section.importance")),
            tag("p", text("about_importance")),
            _importance(text, fit.importance),
        ]
    )


def _travel(text: Text, fit: Fit) -> Markup:
    runs = [(report.place(text, each), each.performance) for each in fit.arrivals if each.performance]
    if not runs:
        return Markup()
    overall = (
        [
            label,
            scorecards.auc(text, None if run.too_few else run.auc, run.scores),
            f"{run.calibration.overall.predicted:.0%}",
            scorecards.measure(text, run.calibration.overall.observed),
        ]
        for label, run in runs
    )
    head = ["", text("auc"), text("calibration.predicted"), text("calibration.observed")]
    board = scorecards.scoreboard(text, [(label, run.scores) for label, run in runs], text("who.travel"))
    return join([table(head, overall, "tr-wrap"), board])


def _fitted(text: Text, audit: Audit, fit: Fit) -> list[Markup]:
    threshold = audit.study.choices.threshold
    tree = fit.sketch and flowchart(text, fit.sketch.root, asks=report.questions(text, fit), threshold=threshold)
    return [
        tag("h2", text("section.baseline")),
        _paragraphs(report.about_baseline(text, audit)),
        tag("h2", text("section.travel")),
        _paragraphs(report.about_travel(text, audit)) + _travel(text, fit),
        tag("h2", text("section.threshold")),
        tag("p", report.about_threshold(text, fit, threshold)),
        tag("h2", text("section.tree")),
        tag("p", text("about_tree")) + (tree or ""),
        tag("h2", text("section.models")),
        tag("p", report.about_fit(text, audit)) + _models(text, fit, threshold),
    ]


def results(text: Text, audit: Audit) -> Markup:
    """Everything between the findings and the methods."""
    return tag(
        "div",
        tag("h2", text("section.size")),
        _paragraphs(report.about_size(text, audit)),
        *(_fitted(text, audit, audit.fit) if audit.fit else ()),
        tag("h2", text("section.limits")),
        tag("p", text("limits")),
        css="tr-report",
    )


def how_done(text: Text, audit: Audit, name: str) -> Markup:
    return tag(
        "div",
        tag("h2", text("section.methods")),
        _paragraphs([methods.paragraph(text, audit), text("repeat")]),
        tag("pre", methods.command(audit, name)),
        folded(text("as_script"), tag("pre", methods.script(audit, name))),
        css="tr-report",
    )


def download(text: Text, audit: Audit, name: str, address: str = "") -> str:
    """With the app's `address`, each finding links to its lesson."""

    def lesson(found: report.Finding) -> Markup:
        title = text("see", title=text(f"page.{found.lesson}"))
        return tag("p", tag("a", title, href=f"{address}/{found.lesson}?tab={found.tab}") if address else title)

    found = [finding(each) + lesson(each) for each in report.findings(text, audit)] or [tag("p", text("nothing_found"))]
    return document(
        text,
        text("report_title"),
        answer(text, audit),
        how_read(text, audit.study.as_read, name),
        who_counts(text, audit),
        tag("h2", text("section.findings")),
        *found,
        results(text, audit),
        how_done(text, audit, name),
    )
