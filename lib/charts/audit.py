"""The audit's report as HTML. A file's own words reach the page through here alone, escaped, and never as Markdown."""

from markupsafe import Markup

from lib.audit import report
from lib.audit.checks import Audit
from lib.audit.fitting import Fit, Importance, Performance
from lib.audit.table import Table
from lib.charts import palette, scorecards
from lib.charts.markup import bar, document, folded, join, small, table, tag
from lib.text import Text


def _table(rows: list[list[str]]) -> Markup:
    return table(rows[0], rows[1:], "tr-wrap")


def _list(lines: list[str]) -> Markup:
    return tag("ul", *(tag("li", line) for line in lines))


def message(words: str) -> Markup:
    return tag("p", words, css="tr-message", role="alert")


def how_read(text: Text, source: Table, name: str) -> Markup:
    columns = _table(report.column_rows(text, source))
    lines = [report.short(name), *report.how_read(text, source)]
    return tag(
        "div", tag("h2", text("section.read")), _list(lines), folded(text("each_column"), columns), css="tr-report"
    )


def finding(found: report.Finding) -> Markup:
    return tag("section", tag("h3", found.title), _list(found.details), tag("p", found.advice), css="tr-report")


def _calibration(text: Text, run: Performance) -> Markup:
    rows = (
        [f"{group.predicted:.0%}", scorecards.measure(text, group.observed), bar(group.observed.value, palette.FOREST)]
        for group in run.calibration.bins
    )
    return table([text("calibration.predicted"), text("calibration.observed"), ""], rows)


def _importance(text: Text, ranked: tuple[Importance, ...]) -> Markup:
    tops = {method: max(0.01, *(getattr(each, method) for each in ranked)) for method in ("impurity", "permutation")}

    def row(each: Importance) -> list[object]:
        noise = each.column is None
        colour = palette.SUSPECT if noise else palette.GREY
        cells = (
            join([f"{getattr(each, method):z.1%}", bar(getattr(each, method) / top, colour)])
            for method, top in tops.items()
        )
        return [tag("b", "► ", text("noise")) if noise else report.short(each.column), *cells]

    return table([text("head.column"), *(text(f"importance.{method}") for method in tops)], map(row, ranked), "tr-wrap")


def _models(text: Text, fit: Fit) -> Markup:
    def row(label: str, run: Performance) -> list[object]:
        slope = run.calibration.slope
        return [
            label,
            scorecards.auc(text, run.auc, run.scores),
            f"{run.calibration.brier:.3f}",
            f"{slope.value:z.2f}" if slope else "–",
        ]

    runs = {text(f"model.{name}"): run for name, run in fit.performance.items()}
    return join(
        [
            scorecards.scoreboard(
                text, [(label, run.scores) for label, run in runs.items()], text("who.rows", rows=fit.rows)
            ),
            table(["", text("auc"), text("head.brier"), text("head.slope")], (row(*pair) for pair in runs.items())),
            tag("p", small(text("no_slope"))) if any(run.calibration.slope is None for run in runs.values()) else "",
            tag("h3", text("section.calibration")),
            _calibration(text, fit.performance["forest"]),
            tag("h3", text("section.importance")),
            tag("p", text("about_importance")),
            _importance(text, fit.importance),
        ]
    )


def results(text: Text, audit: Audit) -> Markup:
    """Everything after the findings."""
    return tag(
        "div",
        tag("h2", text("section.outcome")),
        tag("p", text("reversed")),
        _table(report.outcome_rows(text, audit)),
        _table(report.contrast_rows(text, audit)),
        tag("h2", text("section.models")),
        tag("p", report.about_fit(text, audit)),
        _models(text, audit.fit) if audit.fit else "",
        tag("h2", text("section.limits")),
        tag("p", text("limits")),
        css="tr-report",
    )


def download(text: Text, audit: Audit, name: str, address: str = "") -> str:
    """With the app's `address`, each finding links to its lesson."""

    def lesson(found: report.Finding) -> Markup:
        title = text("see", title=text(f"page.{found.lesson}"))
        return tag("p", tag("a", title, href=f"{address}/{found.lesson}?tab={found.tab}") if address else title)

    found = [finding(each) + lesson(each) for each in report.findings(text, audit)] or [tag("p", text("nothing_found"))]
    heading = tag("h2", text("section.findings"))
    return document(
        text, text("report_title"), how_read(text, audit.study.table, name), heading, *found, results(text, audit)
    )
