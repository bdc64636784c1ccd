"""From an audited table to the columns of a case: which are kept, and how each is written down."""

import math
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.audit.evidence import Evidence
from lib.cohorts import own, own_settings
from lib.cohorts.own_settings import CaseError
from lib.reading.table import MODELLED, FileColumn

# A category that fewer patients have could point to them.
_FEWEST_IN_LEVEL = 5
_OTHER, _NOT_RECORDED = "other", "not recorded"


@dataclass(frozen=True, eq=False)
class DraftColumn:
    """`values` are the file's, divided by ten to the `power`, or else codes that count `levels` from 0."""

    label: str
    values: np.ndarray
    power: int = 0
    levels: tuple[str, ...] = ()
    is_rounded: bool = False


@dataclass(frozen=True, eq=False)
class Draft:
    """`columns` go by their names in the case's table. `left_out` has the file's other columns, by the reason."""

    columns: dict[str, DraftColumn]
    known_later: tuple[str, ...]
    outcome: np.ndarray
    left_out: dict[str, list[str]]

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame({name: each.values for name, each in self.columns.items()} | {own.OUTCOME: self.outcome})


def _measurement(label: str, values: np.ndarray) -> DraftColumn:
    """Very large and very small values are scaled, and all are cut to the digits that a tree can use."""
    largest = float(np.nanmax(np.abs(values)))
    is_workable = largest == 0 or 0.1 <= largest < 10**own.MOST_DIGITS
    power = 0 if is_workable else 3 * math.floor(math.log10(largest) / 3)
    scaled = values / 10.0**power
    before_point = len(str(int(largest / 10.0**power)))
    rounded = scaled.round(min(own.MOST_DECIMALS, own.MOST_DIGITS - before_point))
    return DraftColumn(label, rounded, power, is_rounded=not np.allclose(rounded, scaled, 0, 1e-9, equal_nan=True))


def _category(column: FileColumn, values: np.ndarray) -> DraftColumn:
    """The rarest levels are merged. Among three or more, a gap is a level of its own, since they have no median."""
    found, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(found) > 2:
        commonest = np.argsort(-counts, kind="stable")[: own_settings.MAX_LEVELS - 2]
        found = np.sort(found[commonest[counts[commonest] >= _FEWEST_IN_LEVEL]])
    levels, is_kept = [column.label(value) for value in found], np.isin(values, found)
    codes = np.where(is_kept, np.searchsorted(found, values), np.nan)
    if len(counts) > 2:
        for level, rows in ((_OTHER, ~is_kept & ~np.isnan(values)), (_NOT_RECORDED, np.isnan(values))):
            if rows.any():
                codes[rows] = len(levels)
                levels.append(level)
    return DraftColumn(column.name, codes, levels=tuple(levels))


def _drafted(column: FileColumn, rows: np.ndarray) -> DraftColumn | None:
    """None if it tells no two patients apart."""
    values = column.values[rows]
    if np.isnan(values).all():
        return None
    drafted = _measurement(column.name, values) if column.kind == "number" else _category(column, values)
    return drafted if np.nanmin(drafted.values) < np.nanmax(drafted.values) else None


def _name_for(label: str, position: int, taken: Collection[str]) -> str:
    """Plain letters, which are safe in a URL, a script and a spreadsheet."""
    words = re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", label).lower())
    name = "_".join(words)[:30]
    if not name[:1].isalpha():
        name = f"column_{position}"
    while name in taken or name in own_settings.TAKEN_COLUMNS:
        name += f"_{position}"
    return name


def _reason_to_leave_out(audit: Evidence, column: FileColumn) -> str:
    study = audit.study
    if column.name in audit.identifiers or column is study.patient:
        return "identifiers"
    if column.kind not in MODELLED:
        return {"date": "dates", "text": "free text"}.get(column.kind, "empty")
    if column in study.roles.values() and column is not study.roles.get("time"):
        return "named by --baseline, --date or --site"
    return ""


def draft(audit: Evidence) -> Draft:
    study = audit.study
    rows = np.flatnonzero(study.scored)
    if study.people is not None and len(np.unique(study.people[rows])) < len(rows):
        raise CaseError("the lessons need one row for each patient. Use each patient's first visit (--rows first)")
    columns: dict[str, DraftColumn] = {}
    left_out: dict[str, list[str]] = {}
    later = {}
    for position, column in enumerate(study.table.columns.values(), start=1):
        if column is study.outcome:
            continue
        reason = _reason_to_leave_out(audit, column)
        if reason or (drafted := _drafted(column, rows)) is None:
            left_out.setdefault(reason or "the same for everyone", []).append(column.name)
            continue
        name = _name_for(column.name, position, columns)
        columns[name] = drafted
        if column not in study.offered or column.name in audit.leaks:
            later[name] = column is study.roles.get("time") or column.name in audit.leaks
    # The lesson draws the first of those known later, so the surest leaks lead.
    known_later = sorted(later, key=lambda name: not later[name])
    # Columns that the teacher dropped give way to the limit, since dropping is how a wide file is narrowed.
    while len(columns) > own.MOST_COLUMNS and known_later:
        left_out.setdefault("dropped, with no room left", []).append(columns.pop(known_later.pop()).label)
    own.check_size(len(rows), len(columns))
    return Draft(columns, tuple(known_later), study.y, left_out)
