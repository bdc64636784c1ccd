"""Three sentences: whether the table can support a model, the honest score, and what to do next."""

from typing import TYPE_CHECKING

from lib.audit.account import sentence
from lib.audit.study import Detail
from lib.measures.printing import compare
from lib.measures.scores import FEWEST
from lib.text import Text

if TYPE_CHECKING:
    from lib.audit.checks import Audit
    from lib.audit.comparisons import Arrival
    from lib.audit.fitting import Fit


def falls(fit: "Fit") -> "list[Arrival]":
    """Where the whole interval of the AUC, as printed, lies under the cross-validated one."""
    home = fit.honest.auc
    return [
        arrival
        for arrival in fit.arrivals
        if home and (run := arrival.performance) and run.auc and compare(run.auc.high, home.value, ".2f") < 0
        if min(run.scores.sensitivity.total, run.scores.specificity.total) >= FEWEST
    ]


def _support(audit: "Audit") -> str:
    if audit.fit is None or audit.fit.honest.auc is None:
        return "unfitted"
    if not audit.honest_predictors:
        return "only_leaks"
    if audit.fit.honest.auc.against(0.5, ".2f") <= 0:
        return "no_signal"
    if audit.size.patients < audit.size.needed:
        return "too_few"
    # Repeats are serious too, but the folds have already allowed for them.
    return "doubts" if {"leaks", "censored", "repeated_ids"} & audit.findings.keys() else "enough"


def _score(audit: "Audit") -> Detail:
    if audit.fit is None or audit.fit.honest.auc is None:
        return "none", {}
    honest, flattered = audit.fit.honest, audit.fit.performance["forest"]
    which = "only_leaks" if not audit.honest_predictors else "plain" if honest is flattered else "both"
    values = {"auc": honest.auc, "scores": honest.scores, "threshold": 100 * audit.study.choices.threshold}
    return which, values | {"flattered": flattered.auc}


def _next(audit: "Audit", support: str) -> Detail:
    def columns(kind: str) -> dict[str, list[str]]:
        return {"columns": [values["column"] for _, values in audit.findings[kind] if "column" in values]}

    fit, short = audit.fit, {"count": audit.size.needed - audit.size.patients}
    for kind in ("leaks", "repeated_ids", "strong"):
        if kind in audit.findings:
            return kind, columns(kind)
    if "censored" in audit.findings:
        return "censored", {}
    if fit is None:
        return "events", {}
    if fit.baseline and fit.baseline.verdict != "ahead" and fit.baseline.own.against(0.5, ".2f") > 0:
        return "keep_baseline", {"column": fit.baseline.column}
    if audit.size.patients < audit.size.needed:
        return "collect", short
    if support == "no_signal":
        return "predictors", {}
    if fallen := falls(fit):
        return f"fell_{fallen[0].by}", {"label": fallen[0].label}
    return "validate" if fit.baseline and fit.baseline.verdict == "ahead" else "compare", {}


def sentences(audit: "Audit") -> list[Detail]:
    support = _support(audit)
    (score, scores), (step, values) = _score(audit), _next(audit, support)
    return [(f"support.{support}", {"size": audit.size}), (f"honest.{score}", scores), (f"next.{step}", values)]


def lines(text: Text, audit: "Audit") -> list[str]:
    return [sentence(text, key, values) for key, values in sentences(audit)]


def words(text: Text, audit: "Audit") -> str:
    return text.sentences(lines(text, audit))
