"""Dates as a spreadsheet's day numbers, however they were written."""

import datetime
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from lib.reading import cells

ORDERS = ("ymd", "dmy", "mdy")
# Every value between 1990 and 2039: no measurement keeps to that range.
USUAL_DAY_NUMBERS = (32_874, 51_136)
# The day that a spreadsheet's day numbers count from.
DAY_ZERO = np.datetime64("1899-12-30")
_DAY_ZERO = datetime.date.fromisoformat(str(DAY_ZERO)).toordinal()
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TAIWANS_YEAR_ZERO = 1911
_YEARS = (1850, 2100)
_YEAR_FIRST = re.compile(r"\d{4}-(\d\d)-(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{2,4}")
_ZONE = re.compile(r":\d\d(?:\.\d+)? ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)$")
# Of real dates, this many in a row fall on the first twelve days of a month about once in 2,000 files.
_TOO_MANY_FOR_CHANCE = 8


def _year(digits: str) -> int:
    if len(digits) == 3:
        return int(digits) + _TAIWANS_YEAR_ZERO
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 50 else 1900)


def _day(words: str, order: str) -> float:
    parts = re.findall(r"\d+", words)
    if month := re.search(cells.MONTH, words):
        order, parts = "dmy", [*(parts[:-1] or ["1"]), str(_MONTHS.index(month[0][:3]) + 1), parts[-1]]
    elif len(parts[0]) > 2 or "年" in words:
        order, parts = "ymd", [*parts, "1"][:3]
    given = dict(zip(order, parts, strict=True))
    try:
        return datetime.date(_year(given["y"]), int(given["m"]), int(given["d"])).toordinal() - _DAY_ZERO
    except ValueError:
        return math.nan


def time_of_day(hour: Any, minute: Any, second: Any) -> Any:
    """As a part of a day, for numbers or arrays. With one formula, equal times are equal however they were read."""
    return (hour + minute / 60 + second / 3600) / 24


def _clock(found: re.Match[str]) -> float:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if half := re.search("[ap]m", found["rest"] or ""):
        hour = hour % 12 + 12 * (half[0] == "pm")
    return time_of_day(hour, minute, second)


def from_words(cleaned: Sequence[str], order: str | None) -> tuple[np.ndarray, int | None]:
    """NaN for what is no date. The order that reads the most cells wins; if two tie, the cell where they differ."""
    matches = [cells.DATE.fullmatch(cell) if cells.is_date(cell) else None for cell in cleaned]
    days = [found["day"] if found else "" for found in matches]
    readings = []
    for each in [order] if order else ORDERS:
        known = {day: _day(day, each) if day else math.nan for day in set(days)}
        readings.append(np.array([known[day] for day in days]))
    most = max(np.isfinite(reading).sum() for reading in readings)
    best, *rivals = (reading for reading in readings if np.isfinite(reading).sum() == most)
    doubt = next((int(at) for rival in rivals for at in np.flatnonzero(abs(rival - best) > 0)), None)
    return best + [_clock(found) if found else 0 for found in matches], doubt


def zones(cleaned: Sequence[str]) -> frozenset[str]:
    """The offsets that these times are written with, as "+0800". A time is always read as its clock shows it."""
    found = {match[1] for cell in cleaned if (match := _ZONE.search(cell))}
    return frozenset("+0000" if zone.isalpha() else zone.replace(":", "").ljust(5, "0") for zone in found)


def from_numbers(values: np.ndarray) -> np.ndarray:
    """Day numbers stay as they are, and digits run together, as in 202401 or Taiwan's 1130131, become them."""
    days = np.where((values > 190_000) & (values < 210_000), values * 100 + 1, values)
    values = days.copy()
    for at in np.flatnonzero((values >= 10**6) & (values < 10**8)):
        digits = str(int(values[at]))
        days[at] = _day(f"{digits[:-4]}-{digits[-4:-2]}-{digits[-2:]}", "ymd")
    return days


def are_years(days: np.ndarray) -> bool:
    """A year that is typed into a spreadsheet's date cell shows as a day in 1905."""
    days = days[~np.isnan(days)]
    return len(days) > 0 and _YEARS[0] <= days.min() and days.max() <= _YEARS[1] and not (days % 1).any()


def from_years(years: np.ndarray) -> np.ndarray:
    return np.array([math.nan if math.isnan(year) else _day(f"{year:.0f}-1-1", "ymd") for year in years])


def swapped_by_spreadsheet(cleaned: Sequence[str], days: np.ndarray) -> np.ndarray:
    """The cells whose day and month a spreadsheet from another country has exchanged.

    It converts every date that it can read its own way round, and leaves those after the 12th as text.
    """
    converted = {at: found for at, cell in enumerate(cleaned) if (found := _YEAR_FIRST.match(cell))}
    left = [found for cell in cleaned if (found := _YEAR_LAST.match(cell))]
    swapped = np.zeros(len(cleaned), bool)
    if (
        left
        and len({found[0] for found in converted.values()}) >= _TOO_MANY_FOR_CHANCE
        and all(int(found[2]) <= 12 for found in converted.values())
        and all(max(map(int, found.groups())) > 12 for found in left)
    ):
        swapped[[at for at, found in converted.items() if found[1] != found[2]]] = True
    return swapped & ~np.isnan(days)


def with_day_and_month_swapped(day: float) -> float:
    date = datetime.date.fromordinal(int(day) + _DAY_ZERO)
    return date.replace(month=date.day, day=date.month).toordinal() - _DAY_ZERO + day % 1


def written(day: float) -> str:
    ordinal = int(day) + _DAY_ZERO
    return str(datetime.date.fromordinal(ordinal)) if 0 < ordinal <= datetime.date.max.toordinal() else f"{day:.10g}"
