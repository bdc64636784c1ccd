"""Women operated on for breast cancer: Rotterdam's tumour bank and the German trial. See `data/README.md`."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lib.cohorts.columns import BREAST_FINDINGS, GERMAN_TRIAL, ROTTERDAM, Column
from lib.cohorts.patients import Cohort
from lib.cohorts.tables import DataError, checked_numbers

NAMES = ("rotterdam", "gbsg")
THREE_YEARS = 1096
DAYS_A_YEAR = 365.25
_ROWS = {"rotterdam": 2982, "gbsg": 686}
_SIZE_CLASSES = {"<=20": 1, "20-50": 2, ">50": 3}
_SIZE_LIMITS_MM = (20, 50)


@dataclass(frozen=True, eq=False)
class BreastTables:
    """Shared between visitors, so never changed in place."""

    rotterdam: pd.DataFrame
    gbsg: pd.DataFrame

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(getattr(self, name).to_numpy(float).tobytes() for name in NAMES)).hexdigest()


def validated(rotterdam: pd.DataFrame, gbsg: pd.DataFrame) -> BreastTables:
    checked = {}
    for name, table, columns in (("rotterdam", rotterdam, ROTTERDAM), ("gbsg", gbsg, GERMAN_TRIAL)):
        if len(table) != _ROWS[name] or table.isna().any(axis=None):
            raise DataError(f"{name}: expected {_ROWS[name]} rows with no missing value")
        checked[name] = checked_numbers(table, columns, name)
    return BreastTables(**checked)


def from_source(rotterdam: pd.DataFrame, gbsg: pd.DataFrame) -> BreastTables:
    """Out of the tables of R's `survival` package. Both get Rotterdam's three classes of tumour size."""
    rotterdam = rotterdam.assign(size=rotterdam["size"].map(_SIZE_CLASSES))
    gbsg = gbsg.assign(size=np.searchsorted(_SIZE_LIMITS_MM, gbsg["size"]) + 1)
    return validated(rotterdam[[each.name for each in ROTTERDAM]], gbsg[[each.name for each in GERMAN_TRIAL]])


def relapse_or_death(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For women of either study: the days until the first of the two or until last seen, and who had either."""
    if "rfstime" in table:
        return table["rfstime"].to_numpy(), table["status"].to_numpy() == 1
    relapsed, died = table["recur"] == 1, table["death"] == 1
    return table["rtime"].where(relapsed | ~died, table["dtime"]).to_numpy(), (relapsed | died).to_numpy()


def findings(table: pd.DataFrame, outcomes: np.ndarray, columns: tuple[Column, ...] = BREAST_FINDINGS) -> Cohort:
    names = [column.name for column in columns]
    return Cohort(tuple(names), table[names].to_numpy(float), outcomes.astype(int), np.arange(len(table)) + 1, columns)


def at_three_years(tables: BreastTables) -> Cohort:
    """Rotterdam's women, their follow-up time, and who had relapsed or died. Those lost before then are left out."""
    days, ended = relapse_or_death(tables.rotterdam)
    event = ended & (days <= THREE_YEARS)
    return findings(tables.rotterdam, event, (*BREAST_FINDINGS, ROTTERDAM[-1])).take(event | (days >= THREE_YEARS))
