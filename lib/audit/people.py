"""Which column numbers the patients, and so which rows are one person's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lib.audit import names
from lib.audit.limits import Refusal
from lib.audit.repeats import first_of_each, numbered, row_keys
from lib.audit.table import MODELLED, Column
from lib.measures.scores import FEWEST

_PLAIN_NAMES = ("id", "record id", "recordid", "study id", "studyid", "case id", "編號", "编号", "住院號", "住院号")
_MOST_ROWS_EACH = 60
_PAIRS = 1000
# With more ids blank than this, they may be written once for each patient.
_MANY_BLANK = 0.1


def is_identifier(column: Column) -> bool:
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
    return (len(values) >= 30 and (counted_off or long_codes)) or may


def at_rows(column: Column, rows: np.ndarray) -> Column:
    written = None if column.as_written is None else column.as_written[rows]
    return replace(column, values=column.values[rows], as_written=written)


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
        chance = 2 * min((between > 0).sum(), (between < 0).sum()) / max(1, len(between))
        return chance * len(inside) >= FEWEST and np.mean(inside != 0) <= 0.1 * chance

    return [is_fixed(values) for values in others]


def _has_one_outcome_each(ids: np.ndarray, outcome: np.ndarray) -> bool:
    given = ~np.isnan(ids)
    people = row_keys([ids[given]])
    several = np.bincount(people) > 1
    outcomes = np.bincount(people, ~np.isnan(outcome[given]))[several]
    return several.sum() >= 2 * FEWEST and np.mean(outcomes == 1) >= 0.85


def _is_written_once(column: Column) -> bool:
    ids = column.identity
    given = ids[~np.isnan(ids)]
    return 0 < len(given) < len(ids) and not np.isnan(ids[0]) and len(pd.unique(given)) >= 0.95 * len(given)


def _continues(column: Column, outcome: Column, columns: Sequence[Column]) -> bool:
    """Do the rows with a blank id look like more of the patient above?"""
    if not _is_written_once(column):
        return False
    ids, others = _filled_down(column.identity), [each.values for each in columns if each is not column]
    return _has_one_outcome_each(ids, outcome.values) or any(_fixed_within(ids, others))


def _repeats(column: Column) -> bool:
    ids = column.identity[~np.isnan(column.identity)]
    return len(pd.unique(ids)) < len(ids)


def _one_of(candidates: Sequence[Column]) -> Column:
    if len({row_keys([column.identity]).tobytes() for column in candidates}) > 1:
        raise Refusal("which_patient", columns=[column.name for column in candidates])
    return candidates[0]


def _by_name(offered: Sequence[Column]) -> list[Column]:
    named = [column for column in offered if names.has(names.NAMES_A_RECORD, column.name)]
    people = [column for column in named if names.has(names.NAMES_A_PERSON, column.name)]
    return people or [column for column in named if names.words(column.name) in _PLAIN_NAMES]


def _are_strangers(column: Column, columns: Sequence[Column]) -> bool:
    """Many full rows share a number and nothing else, as when each site counts its patients from 1."""
    others = [each for each in columns if each is not column and each.kind in MODELLED and each.distinct > 1]
    full = all(each.missing < 0.3 * len(each.values) for each in others)
    many = len(column.present) - column.distinct >= 3 * FEWEST
    rows = np.random.default_rng(0).permutation(column.distinct)
    # In a random order, so that a file sorted by outcome still shows that a patient keeps theirs.
    ids = np.where(
        np.isnan(column.values), np.nan, rows[np.searchsorted(np.unique(column.present), column.values) % len(rows)]
    )
    return full and many and not any(_fixed_within(ids, [each.values for each in others]))


def _by_behaviour(
    possible: Sequence[Column], outcome: Column, columns: Sequence[Column], may_ask: bool
) -> Column | None:
    """Whatever it is called, a patient's number comes with the same outcome, age and sex each time."""
    # Copied rows agree on everything, and would make any column look like one.
    rows = first_of_each(row_keys(column.values for column in columns if not is_identifier(column)))
    known = {column: column.values[rows] for column in columns if column.kind not in ("text", "empty")}
    sure, likely = [], []
    for column in possible:
        ids = column.identity[rows]
        if not 2 * FEWEST <= column.distinct <= np.isfinite(ids).sum() - FEWEST:
            continue
        others = [each for each in known if each is not column and each.distinct != column.distinct]
        fixed = [
            each for each, flag in zip(others, _fixed_within(ids, [known[o] for o in others]), strict=True) if flag
        ]
        if outcome in fixed or _has_one_outcome_each(column.identity, outcome.values):
            sure.append(column)
        elif may_ask and fixed and not names.has(names.NAMES_A_GROUP, column.name):
            once = at_rows(column, first_of_each(row_keys([column.identity])))
            likely += [column] * (is_identifier(once) or len(fixed) > 1)
    if likely and not sure:
        raise Refusal("which_patient", columns=[column.name for column in likely])
    # A baseline measurement also stays with its patient, but two patients can share one.
    return max(sure, key=lambda each: (each.distinct, names.has(names.MAY_NAME_A_RECORD, each.name)), default=None)


def find(offered: Sequence[Column], outcome: Column, columns: Sequence[Column]) -> Column | None:
    """The column that shows some patient to have several rows, if any does."""
    varied = [column for column in offered if column.distinct >= FEWEST]
    named = _by_name([column for column in varied if column.kind != "date"])
    repeating = [column for column in named if _repeats(column) or _continues(column, outcome, columns)]
    if repeating := [column for column in repeating if not _are_strangers(column, columns)]:
        return _one_of(
            [
                *repeating,
                *(column for column in named if not (_repeats(column) or column.missing or column in repeating)),
            ]
        )
    # Five-digit numbers can pass for a spreadsheet's dates.
    whole = [
        column
        for column in varied
        if not (column.present % 1).any() and (column.kind != "date" or not names.has(names.NAMES_A_DATE, column.name))
    ]
    for column in whole:
        if (
            column.missing > _MANY_BLANK * len(column.values)
            and is_identifier(column)
            and _continues(column, outcome, columns)
        ):
            return column
    few_rows_each = [column for column in whole if column.distinct * _MOST_ROWS_EACH >= len(column.values)]
    return _by_behaviour(few_rows_each, outcome, columns, may_ask=not named)


def blank_ids(patient: Column, outcome: Column, columns: Sequence[Column]) -> str:
    """Whether a row with no id belongs to the patient "above", or is a "separate" one."""
    if _continues(patient, outcome, columns):
        return "above"
    if _is_written_once(patient) and patient.missing > _MANY_BLANK * len(patient.values):
        raise Refusal("which_blank_ids", column=patient.name, count=patient.missing)
    return "separate"


def of_rows(patient: Column, blanks: str | None) -> np.ndarray:
    return numbered(_filled_down(patient.identity) if blanks == "above" else patient.identity)
