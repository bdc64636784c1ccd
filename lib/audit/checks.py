"""The audit itself: a study in, findings out, worst first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lib.audit import column_checks, fitting, people, repeats, verdict
from lib.audit.evidence import Evidence
from lib.audit.fitting import Fit, Progress
from lib.audit.size import Size, size
from lib.audit.study import Detail, Study
from lib.reading.limits import Refusal
from lib.reading.table import MODELLED, FileColumn
from lib.text import Text

RARE = 0.15
MANY_CENSORED = 0.1
# Worst first: each kind's gravity, and the lesson and tab that teach it.
KINDS = {
    "leaks": ("serious", "leakage", "too_good"),
    "follow_up": ("serious", "leakage", "why"),
    "untimed": ("serious", "leakage", "why"),
    "repeats": ("serious", "leakage", "lab"),
    "repeated_ids": ("question", "leakage", "lab"),
    "strong": ("question", "leakage", "too_good"),
    "selective": ("question", "validation", "why"),
    "censored": ("check", "leakage", "why"),
    "few_events": ("check", "overfitting", "lottery"),
    "unread": ("check", "validation", "why"),
    "identifiers": ("check", "importance", "plant"),
    "placeholders": ("check", "validation", "why"),
    "missing": ("check", "validation", "why"),
    "imbalance": ("note", "thresholds", "prevalence"),
    "lookalikes": ("note", "leakage", "lab"),
}


@dataclass(frozen=True, eq=False)
class Audit(Evidence):
    """The evidence, which can also sum itself up with a verdict."""

    def at(self, threshold: float) -> "Audit":
        """The same fits, read at another threshold."""
        study = replace(self.study, choices=replace(self.study.choices, threshold=threshold))
        return replace(self, study=study, fit=self.fit and self.fit.at(threshold))

    def summary(self, text: Text | None = None) -> dict[str, Any]:
        """The JSON keys, which later releases keep."""
        source, fit = self.study.as_read, self.fit
        forest, baseline = (fit.performance["forest"], fit.baseline) if fit else (None, None)
        honest = fit.honest.auc if fit and self.honest_predictors else None
        return {
            "rows": len(source),
            "patients": self.patients,
            "events": self.study.events,
            "risk_at_horizon": round(self.study.risk, 4) if self.study.choices.horizon else None,
            "duplicates": self.duplicates,
            "identifiers": self.identifiers,
            "suspected_leaks": self.leaks,
            "numeric_columns": [column.name for column in source.columns.values() if column.kind == "number"],
            "auc": round(forest.auc.value, 4) if forest and forest.auc else None,
            "auc_without_leaks": round(honest.value, 4) if honest else None,
            "baseline_auc": round(baseline.own.value, 4) if baseline else None,
            "sensitivity": str(forest.scores.sensitivity) if forest else None,
            "specificity": str(forest.scores.specificity) if forest else None,
            "rows_fitted": fit.rows if fit else 0,
            "patients_needed": self.size.needed,
            "findings": list(self.findings),
            "verdict": verdict.words(text or Text("en", "own_data"), self),
        }


def _repeat_details(found: repeats.Repeats, duplicates: int) -> Iterator[Detail]:
    if not found.by_chance and duplicates:
        yield "duplicates", {"count": duplicates}
    if not found.by_chance and found.copies > duplicates:
        yield "copies", {"count": found.copies - duplicates}
    if found.visits > (0 if found.by_chance else duplicates):
        yield "visits", {"count": found.visits}


def _identifiers(study: Study, keys: np.ndarray) -> list[FileColumn]:
    """Copied rows and later visits repeat their ids too, so a column is judged without them as well."""
    views = [repeats.first_of_each(each) for each in (keys, study.people) if each is not None]
    return [
        column
        for column in study.table.columns.values()
        if column not in (study.outcome, *study.trusted, *study.roles.values())
        and (column is study.patient or any(people.is_identifier(column.take(rows)) for rows in views))
    ]


def _can_predict(column: FileColumn, scored: np.ndarray) -> bool:
    values = np.nan_to_num(column.values[scored], nan=np.inf)
    return column.kind in MODELLED and bool((values != values[0]).any())


def _too_few(needs: Size) -> list[Detail]:
    return [("few", {"size": needs})] if needs.patients < needs.needed else []


def _about_outcome(study: Study) -> dict[str, list[Detail]]:
    lost, rarer = study.censored / (len(study.y) + study.censored), min(study.risk, 1 - study.risk)
    return {
        "follow_up": list(column_checks.unequal_follow_up(study)),
        "untimed": list(column_checks.one_sided_times(study)),
        "censored": [("censored", {"count": study.censored, "share": lost})] if lost > MANY_CENSORED else [],
        "imbalance": [("rare", {"share": rarer})] if rarer < RARE else [],
    }


def inspect(study: Study) -> Audit:
    """Everything that needs no model."""
    columns = list(study.table.columns.values())
    keys = repeats.row_keys(column.identity for column in columns)
    identifiers = _identifiers(study, keys)
    offered = [column for column in study.offered if column not in identifiers]
    predictors = [column for column in offered if _can_predict(column, study.scored)]
    if not predictors:
        raise Refusal("no_predictors")
    alone = column_checks.strengths(study, offered)
    details = column_checks.suspicions(study, alone) | column_checks.about_values(study, predictors)
    leaks = [values["column"] for _, values in details["leaks"]]

    found = repeats.find([column for column in columns if column not in identifiers], study.patient, study.people)
    has_id = people.unique_id(identifiers) is not None
    # Matching rows share a fold. They count as one patient only if neither an id nor the user says otherwise.
    who = study.people
    if who is None:
        are_copies = found.are_certain and not (has_id or study.choices.no_patient)
        who = found.groups if are_copies else np.arange(len(keys))
    needs = size(study, [column for column in predictors if column.name not in leaks] or predictors, who)
    duplicates, originals = repeats.repeated(keys), repeats.first_of_each(keys)
    is_settled = has_id or study.patient is not None
    unchosen = [] if is_settled else [column.take(originals) for column in identifiers]
    details |= _about_outcome(study) | {
        "repeats": list(_repeat_details(found, duplicates)),
        "repeated_ids": [
            ("repeated_id", {"column": column.name, "count": column.distinct, "rows": len(study.table)})
            for column in unchosen
            if column.distinct < len(column.present)
        ],
        "few_events": _too_few(needs),
        "identifiers": [("identifier", {"column": c.name}) for c in identifiers if c is not study.patient],
        "lookalikes": [("lookalike", {"count": found.copies})] if found.by_chance and not is_settled else [],
    }
    return Audit(
        study,
        duplicates,
        [column.name for column in identifiers],
        leaks,
        predictors,
        {column.name: alone[column][0] for column in predictors},
        {kind: details[kind] for kind in KINDS if details[kind]},
        None,
        len(np.unique(who)) + study.without_start,
        needs,
        found.groups,
    )


def _claim(fit: Fit | None, run: str) -> Iterator[Detail]:
    """The run beside the forest that differs from it in one thing only."""
    if fit and run in fit.performance:
        other, forest = fit.performance[run].auc, (fit.honest if run == "ungrouped" else fit.performance["forest"]).auc
        if other and forest:
            yield run, {"other": other.value, "forest": forest.value}


def complete(early: Audit, progress: Progress = lambda share: None, threads: int = 1) -> Audit:
    """Fits the models, and adds what they show to the findings."""
    fit = fitting.fit(early.study, early.predictors, early.leaks, early.groups, progress, threads)
    needs = early.size
    if fit and fit.with_signal and (auc := fit.honest_run(fit.with_signal).auc):
        needs = needs.given(auc.value)
    findings = {kind: list(early.findings.get(kind, [])) for kind in KINDS}
    findings["leaks"] += _claim(fit, "without_leaks")
    findings["repeats"] += _claim(fit, "ungrouped")
    findings["few_events"] = _too_few(needs) + ([] if fit else [("unfitted", {})])
    return replace(early, fit=fit, size=needs, findings={kind: found for kind, found in findings.items() if found})


def audit(study: Study, progress: Progress = lambda share: None) -> Audit:
    return complete(inspect(study), progress)
