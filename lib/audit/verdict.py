"""Whether the table can support a model, the honest score, what that score takes on trust, and what to do next."""

from lib.audit import column_checks, travel
from lib.audit.account import sentence
from lib.audit.comparisons import Arrival
from lib.audit.evidence import Evidence
from lib.audit.fitting import Fit
from lib.audit.flags import ANSWERS
from lib.audit.study import Detail
from lib.measures import decisions
from lib.measures.printing import compare
from lib.text import Text

# Repeats are serious too, but the folds have already allowed for them.
_DOUBTS = ("follow_up", "untimed", "leaks", "repeated_ids")


def falls(fit: Fit) -> list[Arrival]:
    """Where the forest clearly did worse, in its ranking or in its risks. The clearest comes first."""
    found = {
        (fault.arrival.by, fault.arrival.label): fault.arrival for fault in travel.faults(fit.arrivals, fit.honest)
    }
    return list(found.values())


def _has_benefit(fit: Fit, threshold: float) -> bool:
    """As the net benefits are printed, in cases for each hundred patients."""
    scores = fit.honest.scores
    default = max(0, decisions.treat_all(scores, threshold))
    return compare(100 * decisions.net_benefit(scores, threshold), 100 * default, ".1f") > 0


def _doubt(audit: Evidence) -> Detail | None:
    """What must be settled before the score means anything."""
    for kind in _DOUBTS:
        is_answered = kind == "repeated_ids" and audit.study.choices.no_patient
        if kind in audit.findings and not is_answered:
            return kind, {"columns": [values["column"] for _, values in audit.findings[kind] if "column" in values]}
    if column_checks.codes_in(audit.study, "time"):
        return "codes", {"column": audit.study.roles["time"].name}
    return None


def _support(audit: Evidence) -> Detail:
    fit, threshold = audit.fit, audit.study.choices.threshold
    if fit is None:
        return "unfitted", {}
    if not audit.honest_predictors:
        return "only_leaks", {}
    if fit.with_signal is None:
        return "no_signal", {}
    if fit.with_signal != "forest":
        run = fit.honest_run(fit.with_signal)
        return f"only_{fit.with_signal}", {"auc": run.auc, "scores": run.scores}
    if audit.size.patients < audit.size.needed:
        return "too_few", {"size": audit.size}
    if _doubt(audit):
        return "doubts", {}
    if falls(fit):
        return "uneven", {}
    if not _has_benefit(fit, threshold):
        return "no_benefit", {"threshold": 100 * threshold}
    return "if_known" if fit.unconfirmed else "enough", {"size": audit.size}


def _score(audit: Evidence) -> Detail:
    if audit.fit is None:
        return "none", {}
    honest, flattered = audit.fit.honest, audit.fit.performance["forest"]
    which = "only_leaks" if not audit.honest_predictors else "plain" if honest is flattered else "both"
    values = {"auc": honest.auc, "scores": honest.scores, "threshold": 100 * audit.study.choices.threshold}
    return which, values | {
        "flattered": flattered.auc,
        "leaks": audit.leaky_predictors,
    }


def _condition(audit: Evidence) -> list[Detail]:
    found = audit.fit.unconfirmed if audit.fit else None
    if found is None:
        return []
    if found.without is None:
        return [("condition.alone", {"columns": found.columns})]
    values = {"columns": found.columns, "count": len(found.columns)}
    key = "condition.without" if audit.fit and audit.fit.with_signal == "forest" else "condition.other"
    return [(key, values | {"auc": found.without.auc, "scores": found.without.scores})]


def _next(audit: Evidence, support: str) -> Detail:
    fit = audit.fit
    if doubt := _doubt(audit):
        return doubt
    for role in ("baseline", "date"):
        if column_checks.codes_in(audit.study, role):
            return "codes", {"column": audit.study.roles[role].name}
    if fit is None:
        return "events", {}
    if fallen := falls(fit):
        return f"fell_{fallen[0].by}", {"label": fallen[0].label}
    if fit.baseline and fit.baseline.verdict != "ahead" and fit.baseline.own.against(0.5, ".2f") > 0:
        return "check_baseline", {"column": fit.baseline.column}
    if audit.size.patients < audit.size.needed:
        # Some of the new patients will be censored too.
        recruited = 1 + audit.study.censored / len(audit.study.y)
        return "collect", {"count": round(recruited * (audit.size.needed - audit.size.patients))}
    if fit.with_signal != "forest":
        return "other_model" if fit.with_signal else "predictors", {}
    if support == "no_benefit":
        return "threshold", {}
    return "validate" if fit.baseline and fit.baseline.verdict == "ahead" else "compare", {}


def sentences(audit: Evidence) -> list[Detail]:
    (support, size), (score, scores) = _support(audit), _score(audit)
    step, values = _next(audit, support)
    return [(f"support.{support}", size), (f"honest.{score}", scores), *_condition(audit), (f"next.{step}", values)]


def lines(text: Text, audit: Evidence, with_flags: bool = False) -> list[str]:
    """`with_flags` is for the command: a sentence that asks for something ends with the flags that give it."""
    found = []
    for key, values in sentences(audit):
        hint = f" ({ANSWERS[key]})" if with_flags and key in ANSWERS else ""
        found.append(sentence(text, key, values) + hint)
    return found


def words(text: Text, audit: Evidence) -> str:
    return text.sentences(lines(text, audit, with_flags=True))
