"""Women operated on for breast cancer: Rotterdam's tumour bank and the German trial. See `data/README.md`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.cohorts.columns import BREAST_FINDINGS, GERMAN_TRIAL, ROTTERDAM
from lib.cohorts.patients import Cohort
from lib.cohorts.tables import DataError, checked_numbers

NAMES = ("rotterdam", "gbsg")
THREE_YEARS = 1096
_ROWS = {"rotterdam": 2982, "gbsg": 686}
_SIZE_CLASSES = {"<=20": 1, "20-50": 2, ">50": 3}
_SIZE_LIMITS_MM = (20, 50)


@dataclass(frozen=True, eq=False)
class BreastTables:
    """Shared between visitors, so never changed in place."""

    rotterdam: pd.DataFrame
    gbsg: pd.DataFrame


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


def at_three_years(tables: BreastTables) -> Cohort:
    """Rotterdam's women, their follow-up time, and who had relapsed or died. Those lost before then are left out."""
    table, columns = tables.rotterdam, (*BREAST_FINDINGS, ROTTERDAM[-1])
    relapsed, died = table["recur"] == 1, table["death"] == 1
    days = table["rtime"].where(relapsed | ~died, table["dtime"])
    event = (relapsed | died) & (days <= THREE_YEARS)
    names = [column.name for column in columns]
    everyone = Cohort(
        tuple(names), table[names].to_numpy(float), event.to_numpy(int), np.arange(len(table)) + 1, columns
    )
    return everyone.take((event | (days >= THREE_YEARS)).to_numpy())
