"""A study's predictors as arrays for a model, with every step that learns kept inside the training rows."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from lib.audit.study import Study
from lib.cohorts.patients import DEFAULT_SEED, Cohort, Split
from lib.cohorts.splitting import Folds, folds, folds_by_patient
from lib.late import sklearn
from lib.measures.scores import FEWEST
from lib.reading.table import FileColumn

SAMPLE_ROWS = 5000
LARGEST_SAMPLE = 20_000
SAMPLE_CELLS = 400_000
MAX_LEVELS = 12


class Meaning(NamedTuple):
    """What a model's column holds: its source's "value", a "gap" in it, one "level", or the "rare" ones."""

    source: str
    holds: str
    level: float = 0


def width(column: FileColumn) -> int:
    return min(column.distinct, MAX_LEVELS) if column.kind == "category" else 1


def _sample(study: Study, groups: np.ndarray, columns: int) -> np.ndarray:
    """Whole groups, at random. A rare outcome gets a larger sample."""
    wanted = np.clip(100 * len(groups) / study.minority, SAMPLE_ROWS, LARGEST_SAMPLE)
    size = min(wanted, SAMPLE_CELLS / columns)
    order = np.random.default_rng(DEFAULT_SEED).permutation(groups.max() + 1)
    return np.flatnonzero(np.isin(groups, order[np.bincount(groups)[order].cumsum() <= size]))


def _levels(name: str, encoder: Any) -> list[Meaning]:
    rare = encoder.infrequent_categories_[0]
    common = [
        level
        for level in encoder.categories_[0]
        if rare is None or not np.isclose(level, rare, equal_nan=True, rtol=0).any()
    ]
    levels = [Meaning(name, "gap") if np.isnan(level) else Meaning(name, "level", level) for level in common]
    return levels if rare is None else [*levels, Meaning(name, "rare")]


def _cohort(
    study: Study, columns: dict[str, FileColumn], groups: np.ndarray, rows: np.ndarray, weights: np.ndarray | None
) -> Cohort:
    X = np.column_stack([column.values[rows] for column in columns.values()])
    y = study.y[study.scored.cumsum()[rows] - 1]
    return Cohort(tuple(columns), X, y, groups[rows], weights=weights)


@dataclass(frozen=True, eq=False)
class Design:
    """`columns` gives the file's column for each feature of `cohort`, whose ids are the groups that share a fold.

    `rows` are the cohort's positions in the study's table, and `groups` has the group of every row there.
    """

    cohort: Cohort
    columns: dict[str, FileColumn]
    rows: np.ndarray
    groups: np.ndarray = field(default_factory=lambda: np.zeros(0, int))

    @classmethod
    def of(cls, study: Study, predictors: Sequence[FileColumn], groups: np.ndarray) -> "Design":
        # Ordered by content, so that renaming or moving a column cannot change a seeded forest.
        ordered = sorted(
            predictors, key=lambda each: hashlib.sha256(np.nan_to_num(each.values + 0.0, nan=-1).tobytes()).digest()
        )
        sample = _sample(study, groups[study.scored], sum(map(width, ordered)))
        rows = np.flatnonzero(study.scored)[sample]
        columns = {f"x{index}": column for index, column in enumerate(ordered)}
        weights = None if study.weights is None else study.weights[sample]
        return cls(_cohort(study, columns, groups, rows, weights), columns, rows, groups)

    def at(self, study: Study, rows: np.ndarray, weights: np.ndarray | None) -> "Design":
        """The same columns for other scored rows of the table."""
        return replace(self, cohort=_cohort(study, self.columns, self.groups, rows, weights), rows=rows)

    def without(self, names: Sequence[str]) -> "Design":
        columns = {feature: column for feature, column in self.columns.items() if column.name not in names}
        return replace(self, cohort=self.cohort.keep(list(columns)), columns=columns)

    @property
    def has_repeats(self) -> bool:
        return len(np.unique(self.cohort.ids)) < len(self.cohort)

    def is_enough(self, rows: np.ndarray) -> bool:
        """Ten separate patients with the outcome, and ten without."""
        ids, y = self.cohort.ids[rows], self.cohort.y[rows]
        return min(len(np.unique(ids[y == outcome])) for outcome in (0, 1)) >= FEWEST

    def folds(self) -> Folds | None:
        if not self.is_enough(np.arange(len(self.cohort))):
            return None
        parts = (folds_by_patient if self.has_repeats else folds)(self.cohort)
        return parts if all(len(test) and np.ptp(self.cohort.y[train]) for train, test in parts) else None

    def encoded(self, train: np.ndarray, test: np.ndarray) -> tuple[Split, list[Meaning]]:
        """Medians, missing-value flags and category levels all come from the training rows.

        A new column keeps the name of the one that it came from.
        """
        sides = self.cohort.take(train), self.cohort.take(test)
        categories = [name for name, column in self.columns.items() if column.kind == "category"]
        meanings: list[Meaning] = []
        blocks = []
        if numbers := [name for name in self.cohort.features if name not in categories]:
            imputer = sklearn.impute.SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
            imputer.fit(sides[0].keep(numbers).X)
            blocks.append([imputer.transform(side.keep(numbers).X) for side in sides])
            meanings += [Meaning(name, "value") for name in numbers]
            meanings += [Meaning(numbers[index], "gap") for index in imputer.indicator_.features_]
        for name in categories:
            encoder = sklearn.preprocessing.OneHotEncoder(
                max_categories=MAX_LEVELS, handle_unknown="infrequent_if_exist", sparse_output=False
            )
            encoder.fit(sides[0].column(name)[:, None])
            blocks.append([encoder.transform(side.column(name)[:, None]) for side in sides])
            meanings += _levels(name, encoder)
        names = tuple(meaning.source for meaning in meanings)
        arrays = (np.hstack(side) for side in zip(*blocks, strict=True))
        encoded = (
            Cohort(names, X, side.y, side.ids, weights=side.weights) for X, side in zip(arrays, sides, strict=True)
        )
        return Split(*encoded), meanings
