"""Scores that come many times a stay. A stay counts once, with its highest score before the event."""

from dataclasses import dataclass

import numpy as np

from lib.reading.limits import Refusal
from lib.reading.table import FileColumn

_HOURS = 24


@dataclass(frozen=True, eq=False)
class Stays:
    """By row: its stay, its level, whether it came in time, and how long before the event it came.

    By stay: its earliest row, and its outcome, which is NaN if that or the event's time is not known.
    `left_out` counts what could not be used, by the name of the sentence that says so.
    """

    of_rows: np.ndarray
    levels: np.ndarray
    in_time: np.ndarray
    warning: np.ndarray
    first_rows: np.ndarray
    status: np.ndarray
    left_out: dict[str, int]

    def highest_of(self, levels: np.ndarray) -> np.ndarray:
        return _combine(np.fmax, self.of_rows, np.where(self.in_time, levels, np.nan))

    def warning_times(self, threshold: float) -> np.ndarray:
        """For each case that was found, from its first alert to the event."""
        times = self.highest_of(np.where(self.levels >= threshold, self.warning, np.nan))
        return times[~np.isnan(times)]


def _combine(how: np.ufunc, stays: np.ndarray, values: np.ndarray) -> np.ndarray:
    """NaN for a stay that has no value."""
    combined = np.full(stays.max() + 1, np.nan)
    how.at(combined, stays, values)
    return combined


def _check_times(scored_at: FileColumn, event_at: FileColumn) -> None:
    columns = {"score": scored_at.name, "event": event_at.name}
    if scored_at.kind not in ("date", "number") or event_at.kind != scored_at.kind:
        raise Refusal("unfit_times", **columns)
    # Read as midnight, a bare date would put that day's scores on the wrong side of the event.
    if scored_at.kind == "date" and (scored_at.present % 1).any() != (event_at.present % 1).any():
        raise Refusal("one_clock", **columns)
    if scored_at.zones != event_at.zones and not scored_at.zones & event_at.zones:
        raise Refusal("two_zones", **columns)


def of(stays: np.ndarray, status: np.ndarray, levels: np.ndarray, scored_at: FileColumn, event_at: FileColumn) -> Stays:
    """Dates give warning times in hours. Plain numbers give them in their own unit."""
    _check_times(scored_at, event_at)
    outcome, recorded = _combine(np.fmax, stays, status), _combine(np.fmin, stays, event_at.values)
    untimed, has_score = (outcome == 1) & np.isnan(recorded), ~np.isnan(levels)
    before = np.where(outcome == 1, recorded, np.nan)[stays] - scored_at.values
    # A score with no time counts in no stay, or those without the event would have more scores than the others.
    in_time = ~np.isnan(scored_at.values) & ((outcome[stays] != 1) | (before > 0))
    order = np.lexsort((scored_at.values, stays))
    left_out = {
        "late_scores": has_score & (before <= 0),
        "untimed_scores": has_score & np.isnan(scored_at.values),
        "untimed_events": untimed,
        "stray_times": (outcome == 0) & ~np.isnan(recorded),
    }
    return Stays(
        stays,
        levels,
        in_time,
        before * (_HOURS if scored_at.kind == "date" else 1),
        order[np.flatnonzero(np.diff(stays[order], prepend=-1))],
        np.where(untimed, np.nan, outcome),
        {name: int(flags.sum()) for name, flags in left_out.items()},
    )
