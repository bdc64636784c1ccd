"""The check as JSON, and as the command that repeats it."""

from dataclasses import replace
from typing import Any

from lib.audit import methods
from lib.measures.scores import Estimate, Proportion
from lib.score_check import report
from lib.score_check.check import ScoreCheck
from lib.score_check.slices import Slice
from lib.text import Text


def _number(found: Estimate | Proportion | float | None) -> float | None:
    if found is None or (isinstance(found, Proportion) and not found.total):
        return None
    return round(float(found.value if isinstance(found, Estimate | Proportion) else found), 6)


def _slice(part: Slice) -> dict[str, Any]:
    figures = {
        "sensitivity": part.sensitivity,
        "specificity": part.specificity,
        "auc": part.auc,
        "observed_expected": part.ratio,
    }
    counts = {"name": part.name, "size": part.size, "events": part.events, "too_small": not part.is_enough}
    return (
        counts
        | {"alerted": _number(part.alerted)}
        | {name: _number(each) if part.is_enough else None for name, each in figures.items()}
    )


def as_json(text: Text, result: ScoreCheck) -> dict[str, Any]:
    """Later releases keep these keys. Small counts are not hidden here."""
    records, overall, ward = result.records, result.overall, result.ward
    risks, rival, known = overall.calibration, overall.rival, records.scored.known
    estimates: dict[str, Estimate | Proportion | None] = {
        "auc": overall.auc,
        "observed_expected": records.scored.observed_expected,
        "calibration_intercept": risks.intercept if risks else None,
        "calibration_slope": risks.slope if risks else None,
        "sensitivity": ward.sensitivity,
        "specificity": ward.specificity,
        "ppv": ward.ppv if ward.ppv.total else None,
        "net_benefit": ward.net_benefit,
        "auc_minus_baseline": rival.lead if rival else None,
    }
    return {
        "rows": len(records.study.as_read),
        "patients": records.scored.count_patients(records.scored.counted),
        "analysed": len(known),
        "events": records.scored.events,
        "unscored": records.unscored,
        "score_is": records.scale.kind,
        "threshold": records.scale.sign * result.threshold,
        **{name: _number(each) for name, each in estimates.items()},
        "brier": _number(risks.brier if risks else None),
        "baseline_auc": _number(rival.theirs if rival else None),
        "alerts_a_day": _number(ward.alerts_a_day),
        "median_warning": _number(result.warning[1] if result.warning else None),
        "patients_needed": max(overall.sizes.values()),
        "intervals": {name: [_number(each.low), _number(each.high)] for name, each in estimates.items() if each},
        "groups": {column: list(map(_slice, parts)) for column, parts in result.groups.items()},
        "periods": list(map(_slice, result.periods)),
        "findings": result.findings,
        "verdict": text.sentences(report.verdict(text, result)),
    }


def command(result: ScoreCheck, name: str) -> str:
    records = result.records
    choices = replace(records.study.choices, rows=None) if records.stays else records.study.choices
    return methods.shell_line(
        "score", name, methods.as_flags(records.choices, choices, result.alerting, records.study.as_read.options)
    )
