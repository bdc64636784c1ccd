"""Which values of the outcome mean disease, which mean none, and which mean that nobody knows."""

import math
import re
from collections.abc import Sequence

import numpy as np

from lib.reading import cells
from lib.reading.limits import Refusal
from lib.reading.table import FileColumn

MAX_OUTCOME_VALUES = 10
_UNSURE = re.compile(
    r"unkn|unsure|uncertain|unclear|\bnot\b|other|miss|lost|indeterm|equivocal|\?|unkl|unbek|descon|ignora|incon|不|未|其他"
)


def outcome_values(column: FileColumn) -> dict[str, float]:
    """By the file's word for each."""
    if unsaved := [note.rows for note in column.notes if note.what == "unsaved"]:
        raise Refusal("unsaved", column=column.name, count=unsaved[0])
    if column.distinct < 2:
        unknown = [word for note in column.notes if note.what == "not_known" for word in note.examples]
        if wiped := [word for word in unknown if cells.is_number(word) or cells.clean(word) in cells.YES_NO]:
            raise Refusal("outcome_not_known", column=column.name, value=wiped[0])
        # One value and blanks may be a yes and a no.
        if column.distinct == 0 or column.blank is None:
            raise Refusal("one_class", column=column.name)
    if column.distinct > MAX_OUTCOME_VALUES:
        raise Refusal("many_outcomes", column=column.name, count=column.distinct)
    return {column.label(value): value for value in np.unique(column.present).tolist()}


def obvious_positive(column: FileColumn) -> tuple[str, ...]:
    """Only 0/1 and yes/no speak for themselves. With 1/2, either could be the disease."""
    values = outcome_values(column)
    return (column.label(1.0),) if column.kind in ("number", "yes_no") and set(values.values()) in ({0, 1}, {1}) else ()


def _value(column: FileColumn, word: str) -> float:
    values, word = outcome_values(column), word.strip()
    by_word = {cells.clean(label): value for label, value in values.items()}
    value = by_word.get(cells.clean(word), math.nan)
    if math.isnan(value) and column.kind in ("number", "yes_no"):
        value = cells.YES_NO.get(cells.clean(word), cells.number(word.replace(",", "."), "point"))
    if value not in values.values():
        raise Refusal("no_value", column=column.name, value=word, values=list(values))
    return value


def values_of(column: FileColumn, words: Sequence[str]) -> set[float]:
    return {_value(column, word) for word in words}


def _is_in_doubt(column: FileColumn, rest: dict[str, float]) -> bool:
    """Beside a plain "No", or as a 9 among small codes, a value may well mean "not known"."""
    if column.kind == "number":
        return min(rest.values()) < 0 or bool((np.diff(np.unique(column.present)) > 3).any())
    return any(word in cells.NO or _UNSURE.search(word) for word in map(cells.clean, rest))


def sides(
    column: FileColumn,
    positive: Sequence[str],
    negative: Sequence[str],
    competing: Sequence[str] = (),
    blank_means_no: bool = False,
) -> tuple[tuple[float, ...], ...]:
    """The values for disease, and those for none. Any other that is not `competing` leaves its row out."""
    values, words = outcome_values(column), positive or obvious_positive(column)
    if not words:
        raise Refusal("which_positive", column=column.name, values=list(values))
    ill, rival = values_of(column, words), values_of(column, competing)
    rest = {word: value for word, value in values.items() if value not in ill | rival}
    if not negative and len(rest) > 1 and _is_in_doubt(column, rest):
        raise Refusal("which_negative", column=column.name, values=list(rest))
    well = values_of(column, negative) if negative else set(rest.values())
    if both := ill & (well | rival):
        raise Refusal("both_sides", value=column.label(min(both)))
    if not (well or rival or (blank_means_no and column.blank is not None)):
        raise Refusal("one_class" if column.blank is None else "which_blank_outcome", column=column.name)
    return tuple(sorted(ill)), tuple(sorted(well - rival))


def at_horizon(event: np.ndarray, time: np.ndarray, horizon: float) -> tuple[np.ndarray, np.ndarray]:
    """The outcome by that time, and who was not followed to it: last seen event-free before it, or with no time."""
    censored = ~np.isnan(event) & (np.isnan(time) | (event == 0) & (time < horizon))
    unknown = np.isnan(event) | censored
    return np.where(unknown, np.nan, (event == 1) & (time <= horizon)), censored
