"""The audit in words and tables of plain text, for the page, the download and the terminal alike."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lib.audit import account, column_checks, comparisons, travel
from lib.audit.account import LISTED, column_rows, how_read, refusal, sentence, short
from lib.audit.checks import KINDS, Audit
from lib.audit.comparisons import Arrival
from lib.audit.fitting import Fit
from lib.experiments.rules import Node
from lib.measures import decisions
from lib.measures.scores import Estimate
from lib.reading.table import FileColumn
from lib.text import Text

__all__ = ["column_rows", "how_read", "refusal", "short"]

COMPARED = 5


def outcome_rows(text: Text, audit: Audit) -> list[list[str]]:
    return account.outcome_rows(text, audit.study)


def head_count(text: Text, audit: Audit) -> list[str]:
    """Patients and events, and what was settled on the way to them."""
    counted = text("counted", patients=audit.patients, size=audit.size)
    lines = [counted, *account.who_counts(text, audit.study)]
    if audit.study.patient is None and (copies := len(audit.study.table) - audit.patients):
        lines.append(text("counted_once", count=copies))
    return lines


def contrast_rows(text: Text, audit: Audit) -> list[list[str]]:
    """The two groups side by side on age and the strongest columns: a reversed outcome looks absurd here."""
    study = audit.study

    def row(column: FileColumn) -> list[str]:
        values = column.values[study.scored]
        weights = np.ones(len(values)) if study.weights is None else study.weights

        def means(amounts: np.ndarray, style: str) -> list[str]:
            groups = [(study.y == outcome) & ~np.isnan(values) for outcome in (1, 0)]
            return [
                format(np.average(amounts[rows], weights=weights[rows]), style) if rows.any() else "–"
                for rows in groups
            ]

        if column.kind == "number" and column.distinct > 2:
            return [text("mean_of", column=short(column.name)), *means(values, ",.1f")]
        levels, counts = np.unique(column.present, return_counts=True)
        level = levels[counts.argmax() if column.kind == "category" else -1]
        return [f"{short(column.name)} = {short(column.label(level))}", *means(values == level, ".0%")]

    telling = sorted(
        audit.predictors, key=lambda c: (c.name.casefold() not in ("age", "年齡", "年龄"), -audit.alone[c.name])
    )
    return [["", text("ill"), text("well")], *map(row, telling[:COMPARED])]


@dataclass(frozen=True)
class Finding:
    title: str
    details: list[str]
    advice: str
    lesson: str
    tab: str
    kind: str = ""


def findings(text: Text, audit: Audit) -> list[Finding]:
    def finding(kind: str) -> Finding:
        gravity, lesson, tab = KINDS[kind]
        details = [sentence(text, f"detail.{name}", values) for name, values in audit.findings[kind]]
        # Every suspected leak needs an answer; the other lists can run to hundreds.
        if kind != "leaks" and len(details) > LISTED:
            details[LISTED:] = [text("more", count=len(details) - LISTED)]
        title = text(f"gravity.{gravity}", title=text(f"found.{kind}"))
        return Finding(title, details, text(f"advice.{kind}"), lesson, tab, kind)

    return [finding(kind) for kind in audit.findings]


def about_fit(text: Text, audit: Audit) -> str:
    if audit.fit is None:
        return text("detail.unfitted")
    kind = "all" if audit.fit.rows == len(audit.study.y) else "sample"
    fitted = text(
        f"fitted.{kind}",
        rows=audit.fit.rows,
        total=len(audit.study.y),
        predictors=len(audit.honest_predictors or audit.predictors),
        trees=audit.fit.trees,
    )
    return text.sentences([fitted, text("weighted_counts")]) if audit.study.censored else fitted


def model_name(text: Text, fit: Fit, name: str) -> str:
    flattered = name == "forest" and "without_leaks" in fit.performance
    return text("model.with_leaks" if flattered else f"model.{name}")


def about_size(text: Text, audit: Audit) -> list[str]:
    size, assumed = audit.size, "given" if audit.study.choices.r_squared else "usual"
    assumed = "refuted" if size.refuted else assumed
    shrinkage, optimism, overall = size.criteria
    return [
        text("size.needed", size=size, shrinkage=shrinkage, optimism=optimism, overall=overall),
        text.sentences([text("size.assumed", size=size), text(f"size.{assumed}", size=size), text("size.caveat")]),
    ]


def about_threshold(text: Text, fit: Fit, threshold: float) -> str:
    """Net benefit is in cases for each hundred rows, and is set against the better of treating all and nobody."""
    scores = fit.honest.scores
    benefit, everyone = 100 * decisions.net_benefit(scores, threshold), 100 * decisions.treat_all(scores, threshold)
    below, above = (100 * margin for margin in decisions.net_benefit_margins(scores, threshold))
    side = Estimate(benefit, benefit - below, benefit + above).side(max(0, everyone), ".1f")
    values = {"benefit": benefit, "low": benefit - below, "high": benefit + above, "everyone": everyone}
    return text.sentences(
        [text("benefit.at", threshold=100 * threshold, scores=scores, **values), text(f"benefit.{side}")]
    )


def about_baseline(text: Text, audit: Audit) -> list[str]:
    found = audit.fit and audit.fit.baseline
    if column_checks.codes_in(audit.study, "baseline"):
        return [text("codes_untested", column=short(audit.study.roles["baseline"].name))]
    if not found:
        return [text("baseline.too_few" if "baseline" in audit.study.roles else "baseline.absent")]
    values = {"column": short(found.column), "found": found}
    if matched := found.matched:
        lead = Estimate(100 * matched.lead.value, 100 * matched.lead.low, 100 * matched.lead.high)
        kind = "yes_no" if matched.cuts == 1 else "levels"
        lines = [text(f"matched.{kind}", matched=matched, **values), text("matched.lead", lead=lead)]
        lines.append(text(f"matched.{found.verdict}", **values))
    else:
        lines = [text("baseline.scores", **values), text(f"baseline.{found.verdict}", **values)]
    if found.turned:
        lines.append(text("matched.turned" if matched and matched.cuts == 1 else "baseline.turned", **values))
    return [text.sentences(lines), text("baseline.unchecked", **values)]


def place(text: Text, arrival: Arrival) -> str:
    return text(f"travel.{arrival.by}", label=short(arrival.label))


def about_travel(text: Text, audit: Audit) -> list[str]:
    asked = {role: column for role, column in audit.study.roles.items() if role in ("date", "site")}
    if audit.fit is None or not asked:
        return [text("travel.absent")]
    tried = [each for each in audit.fit.arrivals if each.performance]
    lines = [text("travel.about")] if tried else []
    faults = travel.faults(audit.fit.arrivals, audit.fit.honest)
    for fault in faults:
        if run := fault.arrival.performance:
            values = {"risks": run.calibration.overall, "auc": run.auc, "usual": audit.fit.honest.auc}
            lines.append(text(f"fault.{fault.kind}", place=place(text, fault.arrival), **values))
    if sum(fault.kind == "risks" for fault in faults) > 1:
        lines.append(text("travel.pulled"))
    small = [place(text, each) for each in tried if each.performance and each.performance.too_few]
    if len(small) < len(tried) and not faults:
        lines.append(text("travel.held"))
    if small:
        lines.append(text("travel.small", places=text.join(small)))
    untried = [place(text, each) for each in audit.fit.arrivals if not each.performance]
    if column_checks.codes_in(audit.study, "date"):
        lines.append(text("codes_untested", column=short(asked.pop("date").name)))
    untried += [short(column.name) for role, column in asked.items() if role not in {a.by for a in audit.fit.arrivals}]
    if untried:
        lines.append(text("travel.too_few", places=text.join(untried)))
    if "site" in asked and asked["site"].distinct > comparisons.MOST_SITES:
        lines.append(text("travel.largest", count=comparisons.MOST_SITES, total=asked["site"].distinct))
    for role, column in asked.items():
        if count := int((np.isnan(column.values) & audit.study.scored).sum()):
            lines.append(text(f"without.{role}", column=short(column.name), count=count))
    return lines


def questions(text: Text, fit: Fit) -> dict[str, str]:
    """The small tree's, by path."""
    asks = fit.sketch.asks if fit.sketch else {}
    return {path: sentence(text, f"asks.{kind}", values) for path, (kind, values) in asks.items()}


def tree_lines(text: Text, fit: Fit) -> list[str]:
    asked = questions(text, fit)

    def lines(node: Node, answer: str) -> Iterator[str]:
        yield (
            "  " * len(node.path)
            + answer
            + (asked[node.path] if node.question else text("node.counts", risk=node.risk))
        )
        for child, word in zip(node.children, ("yes", "no"), strict=False):
            yield from lines(child, f"{text(word)}: ")

    return list(lines(fit.sketch.root, "")) if fit.sketch else []
