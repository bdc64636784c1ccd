"""Which column numbers the patients, and so which rows are one person's."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from lib.audit.repeats import first_of_each, numbered, row_keys
from lib.measures.scores import FEWEST
from lib.reading import names
from lib.reading.limits import Refusal
from lib.reading.table import FileColumn

_PLAIN_NAMES = ("id", "record id", "recordid", "study id", "studyid", "case id", "編號", "编号", "住院號", "住院号")
_MOST_ROWS_EACH = 60
_PAIRS = 1000
# With more ids blank than this, they may be written once for each patient.
_MANY_BLANK = 0.1
# With fewer repeats, one patient's rows cannot be shown to agree on anything.
_ENOUGH_REPEATS = 3 * FEWEST


def is_identifier(column: FileColumn) -> bool:
    values = column.identity[~np.isnan(column.identity)]
    distinct = len(pd.unique(values))
    if column.kind in ("date", "empty", "yes_no") or distinct < FEWEST or (column.present % 1).any():
        return False
    if names.has(names.NAMES_A_RECORD, column.name) and distinct >= min(100, len(values) / 10):
        return True
    if distinct < 0.95 * len(values):
        return False
    may = names.has(names.MAY_NAME_A_RECORD, column.name)
    if column.kind != "number":
        return column.single_words or may
    values = column.present
    counted_off = np.ptp(values) < 1.2 * len(values) or bool((np.diff(values) >= 0).all())
    long_codes = values.min() >= 10**6 and values.max() < 10 * values.min()
    return bool(len(values) >= 30 and (counted_off or long_codes)) or may


def unique_id(columns: Sequence[FileColumn]) -> FileColumn | None:
    """An identifier that never repeats. No guess may then make two rows one patient."""
    for column in columns:
        is_filled = column.distinct >= (1 - _MANY_BLANK) * len(column.values)
        if (
            is_filled
            and not names.has(names.NAMES_A_ROW, column.name)
            and not _repeats(column)
            and is_identifier(column)
        ):
            return column
    return None


def at_rows(column: FileColumn, rows: np.ndarray) -> FileColumn:
    return column.take(rows)


def _filled_down(ids: np.ndarray) -> np.ndarray:
    return pd.Series(ids).ffill().to_numpy()


def _fixed_within(ids: np.ndarray, others: Sequence[np.ndarray]) -> list[bool]:
    """For each of `others`: do rows with one id agree on it, far more than rows with neighbouring ids do?

    Neighbours are the comparison because a band, such as an age group, is the same for neighbours too.
    """
    order = np.argsort(ids, kind="stable")[: np.isfinite(ids).sum()]
    same = np.diff(ids[order]) == 0
    within, across = (np.flatnonzero(flags)[:: 1 + flags.sum() // _PAIRS] for flags in (same, ~same))

    def steps(values: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        found = values[order[pairs + 1]] - values[order[pairs]]
        return found[~np.isnan(found)]

    def is_fixed(values: np.ndarray) -> bool:
        inside, between = steps(values, within), steps(values, across)
        # A column that only rises or only falls with the id was worked out from it, as a year of birth is.
        turns = min((between > 0).sum(), (between < 0).sum())
        chance = 2 * turns / max(1, len(between))
        return turns > 1 and chance * len(inside) >= FEWEST and np.mean(inside != 0) <= 0.1 * chance

    return [is_fixed(values) for values in others]


def _has_one_outcome_each(ids: np.ndarray, outcome: np.ndarray) -> bool:
    given = ~np.isnan(ids)
    people = row_keys([ids[given]])
    several = np.bincount(people) > 1
    outcomes = np.bincount(people, ~np.isnan(outcome[given]))[several]
    return several.sum() >= 2 * FEWEST and np.mean(outcomes == 1) >= 0.85


def _is_written_once(column: FileColumn) -> bool:
    ids = column.identity
    given = ids[~np.isnan(ids)]
    return 0 < len(given) < len(ids) and not np.isnan(ids[0]) and len(pd.unique(given)) >= 0.95 * len(given)


def _continues(column: FileColumn, outcome: FileColumn, columns: Sequence[FileColumn]) -> bool:
    """Do the rows with a blank id look like more of the patient above?"""
    if not _is_written_once(column):
        return False
    ids, others = _filled_down(column.identity), [each.values for each in columns if each is not column]
    return _has_one_outcome_each(ids, outcome.values) or any(_fixed_within(ids, others))


def _repeats(column: FileColumn) -> bool:
    ids = column.identity[~np.isnan(column.identity)]
    return len(pd.unique(ids)) < len(ids)


def _one_of(candidates: Sequence[FileColumn]) -> FileColumn:
    if len({row_keys([column.identity]).tobytes() for column in candidates}) > 1:
        raise Refusal("which_patient", columns=[column.name for column in candidates])
    return candidates[0]


def _by_name(offered: Sequence[FileColumn]) -> list[FileColumn]:
    named = [column for column in offered if names.has(names.NAMES_A_RECORD, column.name)]
    people = [column for column in named if names.has(names.NAMES_A_PERSON, column.name)]
    return people or [column for column in named if names.words(column.name) in _PLAIN_NAMES]


def is_named(patient: FileColumn) -> bool:
    """The header says that this column numbers the patients."""
    return bool(_by_name([patient]))


def _findings_shared(patient: FileColumn, columns: Sequence[FileColumn], rows: np.ndarray) -> int:
    """On how many columns these rows agree when they share a number, as one patient's do on age and sex."""
    chance = np.random.default_rng(0)
    rows = chance.permutation(rows[~np.isnan(patient.identity[rows])])
    # In a random order, so that a file sorted by outcome still shows that a patient keeps theirs.
    ids = chance.permutation(len(rows))[row_keys([patient.identity[rows]])]
    return sum(_fixed_within(ids, [each.values[rows] for each in columns if each is not patient]))


def are_strangers(
    patient: FileColumn, outcome: FileColumn, visit: FileColumn | None, columns: Sequence[FileColumn]
) -> bool:
    """Many rows with an outcome share a number, and neither a column of visits nor any finding bears it out."""
    rows = np.flatnonzero(~np.isnan(outcome.values) & ~np.isnan(patient.identity))
    keys = row_keys([patient.identity[rows], *([visit.values[rows]] if visit else [])])
    return len(rows) - len(np.unique(keys)) >= _ENOUGH_REPEATS and not _findings_shared(patient, columns, rows)


def restarts_at(patient: FileColumn, site: FileColumn, columns: Sequence[FileColumn]) -> bool:
    """Nearly all of some site's numbers are in use elsewhere too, for rows that look like other people."""
    rows = first_of_each(row_keys([patient.identity, site.values]))
    rows = rows[~np.isnan(patient.identity[rows] + site.values[rows])]
    elsewhere = pd.Series(patient.identity[rows]).duplicated(keep=False).groupby(site.values[rows])
    overlaps = ((elsewhere.mean() >= 0.8) & (elsewhere.sum() >= FEWEST / 2)).any()
    # One column can follow from the number itself, as a trial's arm may.
    return bool(overlaps) and _findings_shared(patient, columns, rows) < 2


def _has_few_rows_each(column: FileColumn) -> bool:
    """A test that is 0 in half the rows is not half the rows from one patient."""
    commonest = np.unique(column.identity[~np.isnan(column.identity)], return_counts=True)[1].max()
    return 1 < commonest <= len(column.values) / FEWEST and column.distinct * _MOST_ROWS_EACH >= len(column.values)


def _fixes_findings_within_a_site(ids: np.ndarray, sites: Sequence[np.ndarray], others: Sequence[np.ndarray]) -> bool:
    """Numbers that start again at each site fix nothing until they are read with the site."""
    for site in sites:
        # What follows from the number alone is no evidence.
        varying = [each for each in others if each is not site and row_keys([ids, each]).max() > row_keys([ids]).max()]
        if sum(_fixed_within(row_keys([site, ids]), varying)) > 1:
            return True
    return False


def _by_behaviour(
    possible: Sequence[FileColumn], outcome: FileColumn, columns: Sequence[FileColumn]
) -> FileColumn | None:
    """Whatever it is called, a patient's number comes with the same outcome, age and sex each time."""
    if not possible:
        return None
    # Copied rows agree on everything, and would make any column look like one.
    rows = first_of_each(row_keys(column.values for column in columns if not is_identifier(column)))
    known = {column: column.values[rows] for column in columns if column.kind not in ("text", "empty")}
    sites = [known[column] for column in known if names.has(names.NAMES_A_GROUP, column.name)]
    sure, likely = [], []
    for column in possible:
        ids = column.identity[rows]
        if not 2 * FEWEST <= column.distinct <= np.isfinite(ids).sum() - FEWEST:
            continue
        others = [each for each in known if each is not column and each.distinct != column.distinct]
        fixed = list(compress(others, _fixed_within(ids, [known[each] for each in others])))
        looks_like_one = is_identifier(column.take(first_of_each(row_keys([column.identity]))))
        is_a_run = np.ptp(column.present) < column.distinct
        if _has_one_outcome_each(column.identity, outcome.values):
            sure.append(column)
        elif len(fixed) > 1 or (fixed and looks_like_one):
            # A ward or a school also fixes several columns, but has many more rows.
            if outcome in fixed and len(ids) <= FEWEST * column.distinct:
                sure.append(column)
            elif not names.has(names.NAMES_A_GROUP, column.name):
                likely.append(column)
        elif (looks_like_one or is_a_run) and _fixes_findings_within_a_site(
            ids, sites, [known[each] for each in others]
        ):
            likely.append(column)
    if sure and unique_id(columns):
        raise Refusal("which_patient", columns=[column.name for column in sure])
    # Where the header already names the patients, a weak sign is not worth a question.
    if likely and not sure and not _by_name(columns):
        raise Refusal("which_patient", columns=[column.name for column in likely])
    # A baseline measurement also stays with its patient, but two patients can share one.
    return max(sure, key=lambda each: (each.distinct, names.has(names.MAY_NAME_A_RECORD, each.name)), default=None)


def find(offered: Sequence[FileColumn], outcome: FileColumn, columns: Sequence[FileColumn]) -> FileColumn | None:
    """The column that shows some patient to have several rows, if any does."""
    varied = [column for column in offered if column.distinct >= FEWEST]
    named = _by_name([column for column in varied if column.kind != "date"])
    if repeating := [column for column in named if _repeats(column) or _continues(column, outcome, columns)]:
        return _one_of([*repeating, *(column for column in named if not (column.missing or column in repeating))])
    # Five-digit numbers can pass for a spreadsheet's dates.
    whole = [
        column
        for column in varied
        if not (column.present % 1).any() and (column.kind != "date" or not names.has(names.NAMES_A_DATE, column.name))
    ]
    possible = []
    for column in whole:
        if column.missing > _MANY_BLANK * len(column.values):
            if is_identifier(column) and _continues(column, outcome, columns) and not unique_id(columns):
                return column
        elif _has_few_rows_each(column):
            possible.append(column)
    return _by_behaviour(possible, outcome, columns)


def blank_ids(patient: FileColumn, outcome: FileColumn, columns: Sequence[FileColumn]) -> str:
    """Whether a row with no id belongs to the patient "above", or is a "separate" one."""
    if _continues(patient, outcome, columns):
        return "above"
    if _is_written_once(patient) and patient.missing > _MANY_BLANK * len(patient.values):
        raise Refusal("which_blank_ids", column=patient.name, count=patient.missing)
    return "separate"


def of_rows(patient: FileColumn, blanks: str | None, site: FileColumn | None = None) -> np.ndarray:
    """Give the `site` if each one numbers its own patients."""
    parts = [patient.identity, *([site.values] if site else [])]
    people = [_filled_down(part) if blanks == "above" else part for part in parts]
    return row_keys([numbered(people[0]), *people[1:]])
