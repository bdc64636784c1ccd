"""Groups of patients as plain arrays, ready for a model."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from lib.cohorts.columns import HEART_DISEASE, HEART_FAILURE, ZERO_MEANS_MISSING, Column, describe
from lib.cohorts.tables import Tables

DEFAULT_SEED = 42


@dataclass(frozen=True, eq=False)
class Cohort:
    """Findings `X`, outcomes `y` (1 is the event) and each patient's row number. Equal, and hashed, by content.

    `columns` describes each feature, in the same order. Left out, it is filled in from the features' names.
    `weights` says how many patients each one stands for, where that is not one.
    `gaps` marks the cells of `X` that were not measured and have been filled. Every split fills them afresh.
    `large` and `private` are facts about the whole study, so any group taken from it keeps them.
    """

    features: tuple[str, ...]
    X: np.ndarray
    y: np.ndarray
    ids: np.ndarray
    columns: tuple[Column, ...] = ()
    weights: np.ndarray | None = None
    gaps: np.ndarray | None = None
    large: bool = False
    private: bool = False

    def __post_init__(self) -> None:
        if tuple(column.name for column in self.columns) != self.features:
            given = {column.name: column for column in self.columns}
            object.__setattr__(self, "columns", tuple(describe(given.get(name, name)) for name in self.features))

    def __len__(self) -> int:
        return len(self.y)

    def __hash__(self) -> int:
        return hash(self._digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cohort) and self._digest == other._digest

    @property
    def digest(self) -> str:
        return self._digest.hex()

    @cached_property
    def _digest(self) -> bytes:
        about = repr((self.columns, self.ids.tolist(), self.large, self.private)).encode()
        arrays = (array.tobytes() for array in (self.X, self.y, self.weights, self.gaps) if array is not None)
        return hashlib.sha256(about + b"".join(arrays)).digest()

    @cached_property
    def X32(self) -> np.ndarray:
        """The form that scikit-learn's trees work in; passing it lets them skip their input checks."""
        return np.ascontiguousarray(self.X, dtype=np.float32)

    @property
    def events(self) -> int:
        return int(self.y.sum())

    @property
    def prevalence(self) -> float:
        return self.events / len(self)

    def column(self, name: str) -> np.ndarray:
        return self.X[:, self.features.index(name)]

    def about(self, name: str) -> Column:
        return self.columns[self.features.index(name)]

    def findings(self, patient: int) -> dict[str, float]:
        """One patient's findings, by position."""
        return dict(zip(self.features, self.X[patient].tolist(), strict=True))

    @property
    def known_later(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.known_later)

    @property
    def known_in_time(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if not column.known_later)

    def filled_in(self, patient: int) -> tuple[str, ...]:
        """The findings that this patient, by position, never had measured."""
        return () if self.gaps is None else tuple(self.features[index] for index in np.flatnonzero(self.gaps[patient]))

    def measured(self, name: str) -> np.ndarray:
        """A column as it was recorded, with NaN in its gaps."""
        values = self.column(name)
        return values if self.gaps is None else np.where(self.gaps[:, self.features.index(name)], np.nan, values)

    def take(self, rows: np.ndarray) -> "Cohort":
        weights, gaps = (None if array is None else array[rows] for array in (self.weights, self.gaps))
        return replace(self, X=self.X[rows], y=self.y[rows], ids=self.ids[rows], weights=weights, gaps=gaps)

    def keep(self, features: Sequence[str]) -> "Cohort":
        kept = [self.features.index(name) for name in features]
        gaps = None if self.gaps is None else self.gaps[:, kept]
        return replace(self, features=tuple(features), X=self.X[:, kept], gaps=gaps)

    def filled_from(self, source: "Cohort") -> "Cohort":
        """Each missing value becomes the median of `source`."""
        return replace(self, X=np.where(np.isnan(self.X), np.nanmedian(source.X, axis=0), self.X))

    def refilled_from(self, source: "Cohort") -> "Cohort":
        """Each of its `gaps` takes the median of what was measured in `source`.

        Of two middle values it is the lower. That is one that can be recorded, so a printed rule places it rightly.
        """
        if self.gaps is None:
            return self
        X = self.X.copy()
        for index in np.flatnonzero(self.gaps.any(axis=0)):
            values = source.measured(self.features[index])
            values = np.sort(values[~np.isnan(values)])
            X[self.gaps[:, index], index] = values[(len(values) - 1) // 2] if len(values) else 0
        return replace(self, X=X)

    def with_gaps_filled(self) -> "Cohort":
        """Its NaNs become `gaps`."""
        gaps = np.isnan(self.X)
        marked = replace(self, gaps=gaps if gaps.any() else None)
        return marked.refilled_from(marked)

    def add(self, name: str, values: np.ndarray) -> "Cohort":
        gaps = None if self.gaps is None else np.column_stack([self.gaps, np.isnan(values)])
        wider = replace(self, features=(*self.features, name), X=np.column_stack([self.X, values]), gaps=gaps)
        return wider.refilled_from(wider)


@dataclass(frozen=True)
class Split:
    train: Cohort
    test: Cohort

    @classmethod
    def of(cls, train: Cohort, test: Cohort) -> "Split":
        """With any gaps filled from the training patients alone."""
        return cls(train.refilled_from(train), test.refilled_from(train))


def _cohort(table: pd.DataFrame, dictionary: tuple[Column, ...]) -> Cohort:
    """The dictionary's last column is the outcome."""
    *predictors, outcome = dictionary
    names = [column.name for column in predictors]
    return Cohort(
        features=tuple(names),
        X=table[names].to_numpy(float),
        y=(table[outcome.name] > 0).to_numpy(int),
        ids=table.index.to_numpy() + 1,
        columns=tuple(predictors),
    )


@lru_cache(maxsize=8)
def hospital(tables: Tables, *sites: str) -> Cohort:
    """Everyone at these sites. What was not measured is NaN, including the zeros that stand for it."""
    table = tables.heart_disease[tables.heart_disease["site"].isin(sites)]
    return _cohort(table.replace(dict.fromkeys(ZERO_MEANS_MISSING, 0), np.nan), HEART_DISEASE)


@lru_cache(maxsize=2)
def cleveland(tables: Tables) -> Cohort:
    """Cleveland's complete rows: the cohort of most lessons."""
    everyone = hospital(tables, "cleveland")
    return everyone.take(~np.isnan(everyone.X).any(axis=1))


@lru_cache(maxsize=2)
def heart_failure(tables: Tables) -> Cohort:
    return _cohort(tables.heart_failure, HEART_FAILURE)
