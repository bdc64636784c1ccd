"""From an audited table to the columns of a case: which are kept, and how each is written down."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.audit.evidence import Evidence
from lib.cohorts import own, own_settings
from lib.cohorts.own_settings import CaseError
from lib.reading.table import MODELLED, FileColumn

# A category that fewer patients have could point to them.
_FEWEST_IN_LEVEL = 5
_SMALLEST_ID = 10_000
_OTHER, _NOT_RECORDED = "other", "not recorded"


@dataclass(frozen=True, eq=False)
class DraftColumn:
    """`values` are the file's, divided by ten to the `power`, or else codes that count `levels` from 0."""

    label: str
    values: np.ndarray
    power: int = 0
    levels: tuple[str, ...] = ()
    lost_detail: bool = False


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
    is_exact = np.allclose(values.round(own.MOST_DECIMALS), values, 1e-9, 0, equal_nan=True)
    is_workable = largest < 10**own.MOST_DIGITS and (largest >= 1 or is_exact)
    power = 0 if is_workable else 3 * math.floor(math.log10(largest) / 3)
    scaled = values / 10.0**power
    before_point = len(str(int(largest / 10.0**power)))
    rounded = scaled.round(min(own.MOST_DECIMALS, own.MOST_DIGITS - before_point))
    return DraftColumn(label, rounded, power, lost_detail=len(np.unique(rounded)) < 0.75 * len(np.unique(values)))


def _category(column: FileColumn, values: np.ndarray) -> DraftColumn:
    """The rarest levels are merged. A gap is a level of its own, unless there are just two to take a median of."""
    found, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[: own_settings.MAX_LEVELS - 2]
    kept = np.sort(found[commonest[counts[commonest] >= _FEWEST_IN_LEVEL]])
    labels = {value: column.label(value) if value in kept else _OTHER for value in found.tolist()}
    # The rare levels join the file's own "other", if it has one.
    labels = {value: _OTHER if label.lower() == _OTHER else label for value, label in labels.items()}
    levels = sorted(dict.fromkeys(labels.values()), key=lambda label: label == _OTHER)
    codes = np.array([levels.index(labels[value]) if value in labels else np.nan for value in values.tolist()])
    if len(levels) != 2 and np.isnan(codes).any():
        codes[np.isnan(codes)] = len(levels)
        levels.append(_NOT_RECORDED)
    return DraftColumn(column.name, codes, levels=tuple(levels))


def _is_long_number(column: FileColumn) -> bool:
    """Whole numbers of one length that are mostly different, as a chart's are, or dates such as 20230205."""
    values = column.present
    if column.kind != "number" or not len(values) or values.min() < _SMALLEST_ID or (values % 1).any():
        return False
    has_one_length = len(str(int(values.min()))) == len(str(int(values.max())))
    are_dates = pd.to_datetime(pd.Series(values).map("{:.0f}".format), format="%Y%m%d", errors="coerce").notna().all()
    return has_one_length and (column.distinct > 0.9 * len(values) or (values.min() > 1e7 and bool(are_dates)))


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
    if column in study.table.find_all(study.choices.drop):
        return "named by --drop"
    if column not in study.trusted and _is_long_number(column):
        return "long numbers that look like identifiers or dates; --keep overrules"
    if column.kind not in MODELLED:
        return {"date": "dates", "text": "free text"}.get(column.kind, "empty")
    if column in study.roles.values() and column is not study.roles.get("time"):
        return "named by --baseline, --date or --site"
    return ""


def draft(audit: Evidence, named_later: Sequence[FileColumn] = ()) -> Draft:
    """The follow-up time and any suspected leak are known only later too."""
    study = audit.study
    rows = np.flatnonzero(study.scored)
    if study.people is not None and len(np.unique(study.people[rows])) < len(rows):
        raise CaseError("the lessons need one row for each patient. Use each patient's first visit (--rows first)")
    columns: dict[str, DraftColumn] = {}
    left_out: dict[str, list[str]] = {}
    later = [*named_later, study.roles.get("time"), *map(study.table.find, audit.leaks)]
    names = {}
    for position, column in enumerate(study.table.columns.values(), start=1):
        if column is study.outcome:
            continue
        reason = _reason_to_leave_out(audit, column)
        if reason or (drafted := _drafted(column, rows)) is None:
            left_out.setdefault(reason or "the same for everyone", []).append(column.name)
            continue
        name = _name_for(column.name, position, columns)
        columns[name] = drafted
        names[column.name] = name
    known_later = dict.fromkeys(names[column.name] for column in later if column and column.name in names)
    own.check_size(len(rows), len(columns))
    return Draft(columns, tuple(known_later), study.y, left_out)
