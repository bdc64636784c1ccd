"""The report as lines for a terminal."""

import unicodedata
from collections.abc import Iterator

from lib.audit import account, methods, report, verdict
from lib.audit.checks import Audit
from lib.audit.flags import ANSWERS
from lib.audit.performance import Performance
from lib.reading.table import Table
from lib.text import Text


def section(title: str, *lines: str) -> str:
    return "\n".join(["", title, *(f"  {line}".rstrip() for line in lines)])


def aligned(rows: list[list[str]]) -> list[str]:
    def width(cell: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in cell)

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)) for row in rows
    ]


def reading(text: Text, source: Table) -> str:
    lines, columns = aligned(account.line_rows(text, source.layout.shown)), aligned(account.column_rows(text, source))
    return section(text("section.read"), *account.how_read(text, source), "", *lines, "", *columns)


def findings(text: Text, audit: Audit) -> Iterator[str]:
    """All that is known before any model."""
    outcomes, contrast = aligned(report.outcome_rows(text, audit)), aligned(report.contrast_rows(text, audit))
    yield section(
        text("section.outcome"), *report.head_count(text, audit), "", *outcomes, "", text("reversed"), *contrast
    )
    for finding in report.findings(text, audit):
        hint = ANSWERS.get(f"next.{finding.kind}")
        advice = f"{finding.advice} ({hint})" if hint else finding.advice
        yield section(finding.title, *finding.details, advice, text("see", title=text(f"page.{finding.lesson}")))
    if not audit.findings:
        yield section(text("section.findings"), text("nothing_found"))
    if unmarked := [name for name in audit.to_mark if not audit.study.is_known(audit.study.table.columns[name])]:
        listed = f"{account.listed(text, unmarked)} ({ANSWERS['condition.without']})"
        yield section(text("section.known"), text("known.about"), listed)


def _scores(text: Text, runs: list[tuple[str, Performance]]) -> list[str]:
    def row(label: str, run: Performance) -> list[str]:
        auc = text("interval", auc=run.auc) if run.auc and not run.too_few else text("too_few")
        overall = run.calibration.overall
        risks = f"{overall.predicted:.0%} / {overall.observed.value:.0%}"
        return [label, str(run.scores.sensitivity), str(run.scores.specificity), auc, risks]

    head = ["", text("sensitivity"), text("specificity"), text("auc"), text("head.risks")]
    return aligned([head, *(row(*pair) for pair in runs)]) if runs else []


def answer(text: Text, audit: Audit, name: str) -> Iterator[str]:
    yield section(text("section.verdict"), *verdict.lines(text, audit, with_flags=True))
    yield section(text("section.size"), *report.about_size(text, audit))
    if fit := audit.fit:
        runs = [(report.model_name(text, fit, model), run) for model, run in fit.performance.items()]
        arrivals = [(report.place(text, each), each.performance) for each in fit.arrivals if each.performance]
        yield section(text("section.models"), report.about_fit(text, audit), *_scores(text, runs))
        yield section(text("section.threshold"), report.about_threshold(text, fit, audit.study.choices.threshold))
        yield section(text("section.baseline"), *report.about_baseline(text, audit))
        yield section(text("section.travel"), *report.about_travel(text, audit), *_scores(text, arrivals))
        yield section(text("section.tree"), text("about_tree"), *report.tree_lines(text, fit))
    yield section(text("section.limits"), text("limits"), text("not_advice"))
    yield section(
        text("section.methods"), methods.paragraph(text, audit), "", text("repeat"), methods.command(audit, name)
    )
