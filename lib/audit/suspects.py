"""Tests of a single column: is it a leak, too good, measured selectively, or hiding missing values?"""

import re

import numpy as np

from lib.audit.people import is_identifier as is_identifier
from lib.late import scipy
from lib.measures.discrimination import auc_interval
from lib.measures.printing import compare
from lib.measures.scores import FEWEST
from lib.reading import names
from lib.reading.table import MODELLED, FileColumn

# True measurements reach 0.97, so only a column that all but repeats the outcome is a leak by its values.
LEAKY_AUC, STRONG_AUC = 0.99, 0.8
# A second yes/no column can differ from the outcome by a few slips, and still be a copy.
_COPY_AUC = 0.95
# Sicker patients get more tests, so being filled in may say much. It is a leak only if it says nearly everything.
LEAKY_MISSING_AUC, SELECTIVE_AUC = 0.97, 0.7
SENTINELS = (99, 999, 9999, 99999, -1, -9, -99, -999, -9999)
# What databases write for "no date", as day numbers: 1899-12-30, 1900-01-01 in two reckonings, and 9999-12-31.
_NO_DATES = (0, 1, 2, 2_958_465)


def _is_named(pattern: re.Pattern[str], column: FileColumn) -> bool:
    name = column.part_of or column.name
    innocent = names.has(names.NAMES_THE_PAST, name) or names.has(names.NAMES_THE_PRESENT, name)
    return names.has(pattern, name) and not innocent


def names_the_future(column: FileColumn) -> bool:
    return _is_named(names.NAMES_THE_FUTURE, column)


def _held_out_rates(groups: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each row's group's event rate in the other half of the rows, so that rare groups cannot memorise."""
    half, rates = np.random.default_rng(0).permutation(len(y)) % 2 == 0, np.empty(len(y))
    for learn in (half, ~half):
        events, sizes = (np.bincount(groups[learn], weights, groups.max() + 1) for weights in (y[learn], None))
        rates[~learn] = ((events + y.mean()) / (sizes + 1))[groups[~learn]]
    return rates


def _strength(y: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> tuple[float, float]:
    """The AUC in its better direction, and the near end of its interval."""
    estimate = auc_interval(y, scores, weights=weights) if np.bincount(y, minlength=2).min() >= FEWEST / 2 else None
    if estimate is None:
        return 0.5, 0.5
    return max((estimate.value, estimate.low), (1 - estimate.value, 1 - estimate.high))


def strength_alone(
    column: FileColumn, scored: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None
) -> tuple[float, float]:
    values = column.values[scored]
    given = ~np.isnan(values)
    if column.kind not in MODELLED or given.sum() < FEWEST:
        return 0.5, 0.5
    values, y, weights = values[given], y[given], None if weights is None else weights[given]
    if column.kind == "category" or column.distinct <= FEWEST:
        groups = np.unique(values, return_inverse=True)[1]
    else:
        groups = np.searchsorted(np.quantile(values, np.linspace(0.1, 0.9, 9)), values)
    ordered = _strength(y, values, weights) if column.kind != "category" else (0.5, 0.5)
    return max(ordered, _strength(y, _held_out_rates(groups, y), weights))


def strength_of_gaps(column: FileColumn, scored: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """How well being filled in tells the outcome."""
    return _strength(y, np.isnan(column.values[scored]).astype(float)) if column.missing else (0.5, 0.5)


def _only_in_events(flag: np.ndarray, y: np.ndarray, least: float = 0.1) -> bool:
    """Like a cause of death: present in a good part of the events, in nobody else, and not by chance."""
    count = int(flag.sum())
    pure = count >= max(FEWEST, least * y.sum()) and bool(y[flag].all())
    return pure and scipy.stats.hypergeom.pmf(count, len(y), y.sum(), count) < 1e-6


def _has_values_only_in_events(column: FileColumn, values: np.ndarray, y: np.ndarray) -> bool:
    """The far end of a true measurement can hold only events too, and is not meant here."""
    given = ~np.isnan(values)
    usual = values[given & (y == 0)]
    # Everyone else has one value, such as 0 minutes of CPR.
    if len(usual) and np.ptp(usual) == 0 and _only_in_events(given & (values != usual[0]), y):
        return True
    levels, counts = np.unique(values[given & ~np.isin(values, usual)], return_counts=True)
    if not len(levels) or not len(usual):
        return False
    if column.kind == "number" and column.distinct > 2:
        return _only_in_events(values == levels[counts.argmax()], y, least=0.5)
    # A level that is seen a few times could hold only events by luck.
    return _only_in_events(np.isin(values, levels[y.mean() ** counts < 0.01 / column.distinct]), y)


def is_follow_up(column: FileColumn, scored: np.ndarray, y: np.ndarray) -> bool:
    """Named as one; or cut short by the outcome, down to nearly nothing.

    A measurement can fall with the outcome too. So it must be named as a length of time, or look like days.
    """
    if column.kind not in ("number", "date") or column.distinct < FEWEST:
        return False
    if _is_named(names.NAMES_FOLLOW_UP, column):
        return True
    is_span = _is_named(names.NAMES_A_SPAN, column) and not names.has(names.NAMES_A_SPAN_SO_FAR, column.name)
    may_be_days = column.distinct >= 50 and not (column.present % 1).any()
    if column.kind == "date" or not (is_span or may_be_days) or column.present.min() < 0:
        return False
    values = column.values[scored]
    values, y = values[~np.isnan(values)], y[~np.isnan(values)]
    shorter = auc_interval(y, -values)
    if shorter is None or shorter.low <= 0.55 or not (is_span or shorter.value >= 0.9):
        return False
    return bool(np.percentile(values[y == 1], 10) < 0.3 * np.median(values[y == 0]))


def leak(column: FileColumn, scored: np.ndarray, y: np.ndarray, alone: tuple[float, float]) -> tuple[str, float] | None:
    """The strongest evidence that the column is known only later, with the AUC behind it."""
    values = column.values[scored]
    missing = np.isnan(values)
    if is_follow_up(column, scored, y):
        return "follow_up", alone[0]
    if alone[0] >= (_COPY_AUC if column.distinct <= 3 else LEAKY_AUC) and alone[1] >= 0.75:
        return "values", alone[0]
    if missing.any():
        by_gap, least = strength_of_gaps(column, scored, y)
        if (
            (by_gap >= LEAKY_MISSING_AUC and least >= 0.65)
            or _only_in_events(missing, y)
            or _only_in_events(~missing, y)
        ):
            return "gaps", by_gap
    if _has_values_only_in_events(column, values, y):
        return "one_sided", alone[0]
    return ("name", alone[0]) if names_the_future(column) else None


def is_strong(alone: tuple[float, float]) -> bool:
    """Better than single findings usually are, and not by chance."""
    return compare(alone[0], STRONG_AUC, ".2f") >= 0 and alone[1] >= 0.65


def selective(column: FileColumn, scored: np.ndarray, y: np.ndarray) -> tuple[float, float] | None:
    """The share that is filled in with the outcome and without, if the two are far apart."""
    given = ~np.isnan(column.values[scored])
    by_gap, least = strength_of_gaps(column, scored, y)
    return (given[y == 1].mean(), given[y == 0].mean()) if by_gap >= SELECTIVE_AUC and least >= 0.6 else None


def placeholders(column: FileColumn) -> dict[float, int]:
    """Zeros and 999s that stand far from the column's real values, with how often each occurs."""
    if column.kind == "date":
        return {day: count for day in _NO_DATES if (count := int((np.floor(column.values) == day).sum()))}
    if column.kind != "number":
        return {}
    values, found = column.present, {}
    real = values[~np.isin(values, (0, *SENTINELS))]
    steps = np.diff(np.unique(real))
    # A measurement such as blood pressure keeps well clear of zero; a count or an ST depression does not.
    if len(steps) >= FEWEST and real.min() > 3 * np.median(steps) and np.percentile(real, 5) > 0.3 * np.median(real):
        found[0.0] = int((values == 0).sum())
    for sentinel in SENTINELS:
        others = values[~np.isin(values, SENTINELS)]
        if len(others) >= FEWEST and sentinel in values:
            far_above = sentinel > others.max() + max(np.ptp(others) / 2, 0.25 * abs(others.max()))
            negative_code = sentinel < 0 <= others.min() and (sentinel != -1 or column.distinct > 3)
            if far_above or negative_code:
                found[float(sentinel)] = int((values == sentinel).sum())
    return {value: count for value, count in found.items() if count}
