"""The two heart tables, checked against the column dictionary whichever way they arrive."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from lib.cohorts.columns import FAILURE_ROWS, HEART_DISEASE, HEART_FAILURE, SITE_ROWS, Column


class DataError(Exception):
    """The data could not be had, or are not what the dictionary describes."""


@dataclass(frozen=True)
class Tables:
    """Equal, and hashed, by content. Shared between visitors, so never changed in place."""

    digest: str
    heart_disease: pd.DataFrame = field(compare=False)
    heart_failure: pd.DataFrame = field(compare=False)

    @cached_property
    def failure_is_rounded(self) -> bool:
        return bool((self.heart_failure["serum_creatinine"] % 1 == 0).all())


def to_csv(table: pd.DataFrame) -> str:
    return table.to_csv(index=False, float_format="%.10g", lineterminator="\n")


def checked_numbers(table: pd.DataFrame, columns: tuple[Column, ...], name: str) -> pd.DataFrame:
    expected = [column.name for column in columns]
    if list(table.columns) != expected:
        raise DataError(f"{name}: expected the columns {', '.join(expected)}")
    numbers = table.apply(pd.to_numeric, errors="coerce").astype(float)
    for column in columns:
        values = numbers[column.name]
        allowed = values.isin(column.codes) if column.codes else values.between(column.low, column.high)
        wrong = np.flatnonzero(table[column.name].notna() & ~allowed)
        if wrong.size:
            raise DataError(f"{name}: row {wrong[0] + 1} has {column.name} = {table[column.name].iloc[wrong[0]]}")
    return numbers.reset_index(drop=True)


def validated(heart_disease: pd.DataFrame, heart_failure: pd.DataFrame) -> Tables:
    sites = [site for site, rows in SITE_ROWS.items() for _ in range(rows)]
    if list(heart_disease.get("site", [])) != sites:
        raise DataError(f"heart disease: expected these rows a site, in this order: {SITE_ROWS}")
    if len(heart_failure) != FAILURE_ROWS:
        raise DataError(f"heart failure: expected {FAILURE_ROWS} rows, found {len(heart_failure)}")
    disease = checked_numbers(heart_disease.drop(columns="site"), HEART_DISEASE, "heart disease")
    failure = checked_numbers(heart_failure, HEART_FAILURE, "heart failure")
    disease.insert(0, "site", sites)
    incomplete = disease[disease["site"] == "cleveland"].isna().any(axis=1).mean()
    if disease["num"].isna().any() or incomplete > 0.05 or failure.isna().any(axis=None):
        raise DataError("values are missing where UCI's files have them")
    digest = hashlib.sha256((to_csv(disease) + to_csv(failure)).encode()).hexdigest()
    return Tables(digest, disease, failure)
