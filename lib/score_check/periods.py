"""Dates as months, quarters or years."""

import numpy as np

from lib.reading.dates import DAY_ZERO
from lib.reading.table import FileColumn

MOST_PERIODS = 16
# With fewer events than this, a month's figures are mostly noise.
_EVENTS_A_PERIOD = 20
_MONTHS_A_YEAR = 12


def _months(days: np.ndarray) -> np.ndarray:
    return (DAY_ZERO + days.astype("timedelta64[D]")).astype("datetime64[M]")


def days_covered(days: np.ndarray) -> float:
    """From the first date to the last, without the months that have no row. So a mistyped year adds little."""
    days = np.unique(np.floor(days[~np.isnan(days)]))
    months = np.unique(_months(days))
    starts, ends = ((each.astype("datetime64[D]") - DAY_ZERO).astype(float) for each in (months, months + 1))
    # Dates that give only the month are read as its first day.
    if np.array_equal(days, starts):
        return float((ends - starts).sum())
    return float((np.minimum(ends, days[-1] + 1) - np.maximum(starts, days[0])).sum())


def _name(first_month: int, length: int) -> str:
    year, month = divmod(first_month, _MONTHS_A_YEAR)
    years = length // _MONTHS_A_YEAR
    if years:
        return str(1970 + year) if years == 1 else f"{1970 + year}–{1969 + year + years}"
    return f"{1970 + year}-{month + 1:02}" if length == 1 else f"{1970 + year} Q{month // 3 + 1}"


def of(column: FileColumn, rows: np.ndarray, events: int) -> dict[str, np.ndarray]:
    """Which of `rows` fall in each period, in order of time. A column of plain numbers is cut into equal parts."""
    values = column.values[rows]
    dated = ~np.isnan(values)
    if column.kind != "date":
        parts = np.array_split(np.unique(values[dated]), min(MOST_PERIODS, len(np.unique(values[dated]))) or 1)
        names = ["–".join(dict.fromkeys(map(column.label, (part[0], part[-1])))) for part in parts if len(part)]
        return {name: (values >= part[0]) & (values <= part[-1]) for name, part in zip(names, parts, strict=False)}
    months = _months(np.where(dated, np.floor(values), 0)).astype(int)
    present = np.unique(months[dated])
    for length in (12, 60, 240) if column.only_years else (1, 3, 12, 60, 240):
        starts = np.unique(present // length)
        if len(starts) <= MOST_PERIODS and (length > 1 or len(starts) < 6 or events >= _EVENTS_A_PERIOD * len(starts)):
            break
    return {_name(int(start) * length, length): dated & (months // length == start) for start in starts}
