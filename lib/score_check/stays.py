"""Scores that come many times a stay. A stay counts once, with its highest score before the event."""

from dataclasses import dataclass

import numpy as np

from lib.reading.limits import Refusal
from lib.reading.table import FileColumn

_HOURS = 24


@dataclass(frozen=True, eq=False)
class Stays:
    """By row: its stay, its level, whether it came in time, and how long before the event it came.

    By stay: its first row, and its outcome, which is NaN if that or the event's time is not known.
    """

    of_rows: np.ndarray
    levels: np.ndarray
    in_time: np.ndarray
    warning: np.ndarray
    first_rows: np.ndarray
    status: np.ndarray
    late_scores: int
    untimed_events: int
    stray_times: int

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


def of(stays: np.ndarray, status: np.ndarray, levels: np.ndarray, scored_at: FileColumn, event_at: FileColumn) -> Stays:
    """Dates give warning times in hours. Plain numbers give them in their own unit."""
    if scored_at.kind not in ("date", "number") or event_at.kind != scored_at.kind:
        raise Refusal("unfit_times", score=scored_at.name, event=event_at.name)
    outcome, recorded = _combine(np.fmax, stays, status), _combine(np.fmin, stays, event_at.values)
    untimed = (outcome == 1) & np.isnan(recorded)
    before = np.where(outcome == 1, recorded, np.nan)[stays] - scored_at.values
    # If an event has no time, none of its stay's scores can be shown to come before it.
    in_time = (outcome[stays] != 1) | (before > 0)
    first_rows = np.full(len(outcome), len(stays))
    np.minimum.at(first_rows, stays, np.arange(len(stays)))
    return Stays(
        stays,
        levels,
        in_time,
        before * (_HOURS if scored_at.kind == "date" else 1),
        first_rows,
        np.where(untimed, np.nan, outcome),
        late_scores=int((~in_time & ~untimed[stays] & ~np.isnan(levels)).sum()),
        untimed_events=int(untimed.sum()),
        stray_times=int(((outcome == 0) & ~np.isnan(recorded)).sum()),
    )
