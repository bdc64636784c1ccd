"""Filling gaps inside each fold."""

from statistics import median_low
from typing import Any

from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline


def gap_filler() -> SimpleImputer:
    """It gives a gap the median of the patients that it is fitted to. Of two middle values, that is the lower."""
    return SimpleImputer(strategy=median_low, keep_empty_features=True).set_output(transform="pandas")


def filling(model: Any) -> Pipeline:
    return make_pipeline(gap_filler(), model)
