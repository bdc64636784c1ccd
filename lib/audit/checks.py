"""The audit itself: a study in, findings out, worst first."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lib.audit import fitting, people, repeats, suspects, verdict
from lib.audit.fitting import Fit, Progress
from lib.audit.limits import Refusal
from lib.audit.size import Size, size
from lib.audit.study import Detail, Study
from lib.audit.table import MODELLED, Column
from lib.text import Text

RARE = 0.15
MANY_CENSORED = 0.1
# Worst first: each kind's gravity, and the lesson and tab that teach it.
KINDS = {
    "leaks": ("serious", "leakage", "too_good"),
    "repeats": ("serious", "leakage", "lab"),
    "repeated_ids": ("serious", "leakage", "lab"),
    "censored": ("serious", "leakage", "too_good"),
    "strong": ("check", "leakage", "too_good"),
    "few_events": ("check", "overfitting", "lottery"),
    "unread": ("check", "validation", "why"),
    "selective": ("check", "validation", "why"),
    "identifiers": ("check", "importance", "plant"),
    "placeholders": ("check", "validation", "why"),
    "missing": ("check", "validation", "why"),
    "imbalance": ("note", "thresholds", "prevalence"),
    "lookalikes": ("note", "leakage", "lab"),
}
# The notes on a column's reading that the user should look into, and not only know of.
_WORRYING = ("unsaved", "strays", "other_unit", "day_numbers")


@dataclass(frozen=True, eq=False)
class Audit:
    """`findings` maps a kind to its details. `alone` is each predictor's AUC by itself.

    `groups` numbers the rows that must share a fold, and `patients` counts the different people in the file.
    """

    study: Study
    duplicates: int
    identifiers: list[str]
    leaks: list[str]
    predictors: list[Column]
    alone: dict[str, float]
    findings: dict[str, list[Detail]]
    fit: Fit | None
    patients: int = 0
    size: Size = field(default_factory=lambda: Size(0, 0, 0, 0, (0, 0, 0)))
    groups: np.ndarray = field(default_factory=lambda: np.zeros(0, int))

    @property
    def honest_predictors(self) -> list[Column]:
        return [column for column in self.predictors if column.name not in self.leaks]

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


def _identifiers(study: Study, keys: np.ndarray) -> list[Column]:
    """Copied rows and later visits repeat their ids too, so a column is judged without them as well."""
    views = [repeats.first_of_each(each) for each in (keys, study.people) if each is not None]
    return [
        column
        for column in study.table.columns.values()
        if column not in (study.outcome, *study.trusted, *study.roles.values())
        and (column is study.patient or any(people.is_identifier(people.at_rows(column, rows)) for rows in views))
    ]


def _can_predict(column: Column, scored: np.ndarray) -> bool:
    values = np.nan_to_num(column.values[scored], nan=np.inf)
    return column.kind in MODELLED and bool((values != values[0]).any())


def _suspicions(study: Study, alone: dict[Column, tuple[float, float]]) -> dict[str, list[Detail]]:
    found: dict[str, list[Detail]] = {"leaks": [], "strong": [], "selective": []}
    for column, strength in alone.items():
        if column in study.trusted:
            continue
        if leak := suspects.leak(column, study.scored, study.y, strength):
            found["leaks"].append((f"leak_{leak[0]}", {"column": column.name, "auc": leak[1]}))
            continue
        if suspects.is_strong(strength):
            found["strong"].append(("strong", {"column": column.name, "auc": strength[0]}))
        if shares := suspects.selective(column, study.scored, study.y):
            found["selective"].append(("selective", {"column": column.name, "ill": shares[0], "well": shares[1]}))
    return found


def _about_values(study: Study, predictors: list[Column]) -> dict[str, list[Detail]]:
    rows, used = len(study.table), (study.outcome, *study.offered, *study.roles.values())
    gaps = sorted((each for each in (study.outcome, *predictors) if each.missing), key=lambda each: -each.missing)
    followed = len(study.y) + study.censored
    return {
        "censored": [("censored", {"count": study.censored, "share": study.censored / followed})]
        * (study.censored > MANY_CENSORED * followed),
        "unread": [
            (note.what, {"column": column.name, "count": note.rows, "examples": list(note.examples)})
            for column in used
            for note in column.notes
            if note.what in _WORRYING
        ],
        "placeholders": [
            ("placeholder", {"column": column.name, "value": value, "count": count})
            for column in predictors
            for value, count in suspects.placeholders(column).items()
        ],
        "missing": [("gap", {"column": c.name, "count": c.missing, "share": c.missing / rows}) for c in gaps],
        "imbalance": [("rare", {"share": study.minority / len(study.y)})] * (study.minority < RARE * len(study.y)),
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
    alone = {column: suspects.strength_alone(column, study.scored, study.y) for column in offered}
    details = _suspicions(study, alone) | _about_values(study, predictors)
    leaks = [values["column"] for _, values in details["leaks"]]

    found = repeats.find([column for column in columns if column not in identifiers], study.patient, study.people)
    who = found.groups if study.people is None else study.people
    needs = size(study, [column for column in predictors if column.name not in leaks] or predictors, who)
    duplicates, originals = repeats.repeated(keys), repeats.first_of_each(keys)
    unchosen = [people.at_rows(column, originals) for column in identifiers if study.patient is None]
    details |= {
        "repeats": list(_repeat_details(found, duplicates)),
        "repeated_ids": [
            ("repeated_id", {"column": column.name, "count": column.distinct, "rows": len(study.table)})
            for column in unchosen
            if column.distinct < len(column.present)
        ],
        "few_events": [("few", {"size": needs})] * (needs.patients < needs.needed),
        "identifiers": [("identifier", {"column": c.name}) for c in identifiers if c is not study.patient],
        "lookalikes": [("lookalike", {"count": found.copies})] * found.by_chance,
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
    if fit and run in fit.performance:
        other, forest = fit.performance[run].auc, fit.performance["forest"].auc
        if other and forest:
            yield run, {"other": other.value, "forest": forest.value}


def complete(early: Audit, progress: Progress = lambda share: None, threads: int = 1) -> Audit:
    """Fits the models, and adds what they show to the findings."""
    fit = fitting.fit(early.study, early.predictors, early.leaks, early.groups, progress, threads)
    more: dict[str, list[Detail]] = {
        "leaks": list(_claim(fit, "without_leaks")),
        "repeats": list(_claim(fit, "ungrouped")),
        "few_events": [] if fit else [("unfitted", {})],
    }
    findings = {kind: early.findings.get(kind, []) + more.get(kind, []) for kind in KINDS}
    return replace(early, fit=fit, findings={kind: details for kind, details in findings.items() if details})


def audit(study: Study, progress: Progress = lambda share: None) -> Audit:
    return complete(inspect(study), progress)
