"""SUPPORT's seriously ill adults: which rows are used, and their outcomes. `data/README.md` gives the reasons."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pandas as pd

from lib.cohorts.columns import SUPPORT, SUPPORT_FINDINGS
from lib.cohorts.patients import Cohort
from lib.cohorts.tables import DataError, checked_numbers

NAME = "support"
PREDICTION_DAY = 3
# The last day on which a death counts.
TWO_MONTHS, ONE_WEEK = 59, 7
_ROWS = 4232
_PHASE_ONE = ((1, 832), (1590, 2413), (3233, 4279), (5816, 6731), (7747, 8428))
# `ca` already means calcified vessels, and UCI calls the row number `id`.
_RENAMED = {"num.co": "num_co", "ca": "cancer", "d.time": "d_time", "id": "sno"}
_DIAGNOSES = ("ARF/MOSF w/Sepsis", "CHF", "COPD", "Cirrhosis", "Colon Cancer", "Coma", "Lung Cancer", "MOSF w/Malig")
_CODES = {
    "sex": {"female": 0, "male": 1},
    "dzgroup": {label: code for code, label in enumerate(_DIAGNOSES, start=1)},
    "cancer": {"metastatic": 1, "yes": 2, "no": 3},
}
_MAY_BE_MISSING = ["wblc", "pafi", "alb", "bili", "crea", "ph", "prg2m", "dnrday"]


@dataclass(frozen=True)
class Support:
    """Equal, and hashed, by content. Shared between visitors, so never changed in place."""

    digest: str
    table: pd.DataFrame = field(compare=False)

    def column(self, name: str) -> np.ndarray:
        return self.table[name].to_numpy()


def validated(table: pd.DataFrame) -> Support:
    if len(table) != _ROWS:
        raise DataError(f"SUPPORT: expected {_ROWS} rows, found {len(table)}")
    numbers = checked_numbers(table, SUPPORT, "SUPPORT")
    if numbers.drop(columns=_MAY_BE_MISSING).isna().any(axis=None):
        raise DataError("SUPPORT: values are missing where the source has them")
    return Support(hashlib.sha256(np.nan_to_num(numbers.to_numpy(), nan=-1e9).tobytes()).hexdigest(), numbers)


def from_source(everyone: pd.DataFrame) -> Support:
    """Out of the published table of 9,105."""
    table = everyone.rename(columns=_RENAMED)
    names = [column.name for column in SUPPORT]
    if absent := [name for name in ("sno", "dnr", *names) if name not in table]:
        raise DataError(f"SUPPORT: expected the columns {', '.join(absent)}")
    in_phase_one = np.any([table["sno"].between(*rows) for rows in _PHASE_ONE], axis=0)
    table = table[in_phase_one & (table["d_time"] > PREDICTION_DAY)]
    # The source fills `dnrday` for patients with no order too.
    order_day = table["dnrday"].where(table["dnr"].isin(["dnr before sadm", "dnr after sadm"]))
    coded = {name: table[name].map(codes) for name, codes in _CODES.items()}
    return validated(table.assign(dnrday=order_day, **coded)[names])


@lru_cache(maxsize=4)
def cohort(study: Support, last_day: int = TWO_MONTHS) -> Cohort:
    """What was known on day 3, and who had died by `last_day`. What was not measured is NaN."""
    names = [column.name for column in SUPPORT_FINDINGS]
    died = (study.column("death") == 1) & (study.column("d_time") <= last_day)
    X = study.table[names].to_numpy(float)
    return Cohort(tuple(names), X, died.astype(int), np.arange(len(X)) + 1, SUPPORT_FINDINGS)
