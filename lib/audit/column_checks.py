"""The findings that come from one column at a time, be it a predictor or a column with a role."""

from collections.abc import Iterator

import numpy as np

from lib.audit import suspects
from lib.audit.study import Detail, Study
from lib.measures.scores import difference, share
from lib.reading import names
from lib.reading.table import FileColumn

# The notes on a column's reading that the user should look into, and not only know of.
_WORRYING = ("unsaved", "strays", "other_unit", "day_numbers", "bracketed", "swapped")
# In percentage points.
_WIDE_GAP = 5

Strengths = dict[FileColumn, tuple[float, float]]


def strengths(study: Study, offered: list[FileColumn]) -> Strengths:
    """Each column's AUC by itself. The follow-up time is left out, since it is meant to tell of the outcome."""
    roles = [column for role, column in study.roles.items() if role != "time"]
    return {each: suspects.strength_alone(each, study.scored, study.y, study.weights) for each in (*offered, *roles)}


def _leak(study: Study, column: FileColumn, alone: tuple[float, float]) -> tuple[str, float] | None:
    found = suspects.leak(column, study.scored, study.y, alone)
    if study.choices.horizon and (found is None or found[0] == "name"):
        # A second copy of the final status is only a fair predictor of the status at the horizon.
        known = ~np.isnan(study.status)
        final = study.status[known].astype(int)
        found = suspects.leak(column, known, final, suspects.strength_alone(column, known, final))
    # A score may well be named after what it predicts.
    is_only_named = found and found[0] in ("name", "follow_up") and column is study.roles.get("baseline")
    return None if is_only_named else found


def suspicions(study: Study, alone: Strengths) -> dict[str, list[Detail]]:
    """Evidence of a leak stands until that very column is vouched for. A question falls with any answer."""
    found: dict[str, list[Detail]] = {"leaks": [], "strong": [], "selective": []}
    for column, strength in alone.items():
        if column in study.trusted:
            continue
        if leak := _leak(study, column, strength):
            found["leaks"].append((f"leak_{leak[0]}", {"column": column.name, "auc": leak[1]}))
        elif not study.is_known(column):
            if suspects.is_strong(strength):
                found["strong"].append(("strong", {"column": column.name, "auc": strength[0]}))
            if shares := suspects.selective(column, study.scored, study.y):
                found["selective"].append(("selective", {"column": column.name, "ill": shares[0], "well": shares[1]}))
    found["strong"].sort(key=lambda detail: -detail[1]["auc"])
    return found


def unequal_follow_up(study: Study) -> Iterator[Detail]:
    """Dropped columns count too: dropping a follow-up time does not lengthen anyone's follow-up."""
    if study.choices.horizon:
        return
    for column in study.table.columns.values():
        if column in (study.outcome, study.patient, *study.trusted, *study.roles.values()):
            continue
        if suspects.is_follow_up(column, study.scored, study.y) and not names.has(names.NAMES_A_STAY, column.name):
            # After a competing event, no more follow-up is needed.
            well = column.values[(study.status == 0) & ~np.isin(study.outcome.values, study.competing)]
            well = well[~np.isnan(well)]
            if len(well) and well.min() < column.present.max():
                low, high = column.label(well.min()), column.label(well.max())
                yield "follow_up", {"column": column.name, "low": low, "high": high}


def one_sided_times(study: Study) -> Iterator[Detail]:
    """Rows with no time are left out. If their outcomes differ from the others', that bends every risk."""
    if time := study.roles.get("time"):
        ill, well = (share(np.isnan(time.values[study.status == outcome])) for outcome in (1, 0))
        gap = difference(ill, well) if ill.total and well.total else None
        if gap and abs(gap.value) >= _WIDE_GAP and gap.against(0, ".0f"):
            yield "selective", {"column": time.name, "ill": 1 - ill.value, "well": 1 - well.value}


def codes_in(study: Study, role: str) -> dict[float, int]:
    """Values such as 999 in the column that has this role, unless the user has vouched for it."""
    column = study.roles.get(role)
    return suspects.placeholders(column) if column and column not in study.trusted else {}


def about_values(study: Study, predictors: list[FileColumn]) -> dict[str, list[Detail]]:
    roles = list(dict.fromkeys(study.roles.values()))
    # A blank that the user has given a meaning is no gap.
    gaps = {study.outcome: int((np.isnan(study.outcome.values) & np.isnan(study.status)).sum())}
    gaps |= {column: column.missing for column in (*predictors, *roles)}
    codes = {column: suspects.placeholders(column) for column in predictors}
    codes |= {column: codes_in(study, role) for role, column in study.roles.items()}
    return {
        "unread": [
            (note.what, {"column": column.name, "count": note.rows, "examples": list(note.examples)})
            for column in (study.outcome, *study.offered, *roles)
            for note in column.notes
            if note.what in _WORRYING
        ],
        "placeholders": [
            ("placeholder", {"column": column.name, "value": column.label(value), "count": count})
            for column, found in codes.items()
            for value, count in found.items()
        ],
        "missing": [
            ("gap", {"column": column.name, "count": count, "share": count / len(study.table)})
            for column, count in sorted(gaps.items(), key=lambda pair: -pair[1])
            if count
        ],
    }
