"""Lesson `leakage`: five analyses, each done the wrong way and the right way."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from lib.cohorts.columns import SITE_ROWS
from lib.cohorts.patients import Cohort, cleveland, heart_failure, hospital
from lib.cohorts.splitting import Folds, folds, folds_by_patient, split
from lib.cohorts.tables import Tables
from lib.experiments.leakage import ON_ADMISSION
from lib.experiments.models import Recipe, cross_validate, fit_tree, small_forest, tree_risk
from lib.late import sklearn
from lib.measures.printing import as_printed
from lib.measures.scores import Scores, accuracy, score

COPIED_ROWS = 1025
NOISE_COLUMNS = 5000
KEPT_COLUMNS = 20
# Depths, smallest leaves, and findings offered at a split, where None is all of them.
TUNING_GRID = tuple(product((2, 3, 4, 5, 6, 8), (1, 5, 10, 20), (3, 6, None)))
# In printed hundredths. A gap no larger is within what another shuffle of the folds would give.
_NOTICEABLE = 2


@dataclass(frozen=True)
class Claim:
    value: float
    scores: Scores


@dataclass(frozen=True)
class Trial:
    """`measure` is "accuracy" or "auc": the headline that this mistake is usually sold with."""

    measure: str
    wrong: Claim
    right: Claim

    @property
    def style(self) -> str:
        return ".0%" if self.measure == "accuracy" else ".2f"

    @property
    def regime(self) -> str:
        gap = as_printed(self.wrong.value, self.style) - as_printed(self.right.value, self.style)
        hundredths = gap if self.measure == "accuracy" else round(100 * gap)
        return "inflated" if hundredths > _NOTICEABLE else "small"


def _claim(measure: str, recipe: Recipe, cohort: Cohort, parts: Folds) -> Claim:
    result = cross_validate(recipe, cohort, parts)
    return Claim(result.auc if measure == "auc" else result.scores.accuracy.value, result.scores)


def duplicates(tables: Tables, seed: int) -> Trial:
    cohort = cleveland(tables)
    copied = cohort.take(np.random.default_rng(seed).integers(len(cohort), size=COPIED_ROWS))
    by_row = _claim("accuracy", small_forest, copied, folds(copied, seed))
    by_patient = _claim("accuracy", small_forest, copied, folds_by_patient(copied, seed))
    return Trial("accuracy", wrong=by_row, right=by_patient)


def _before_or_inside(prepare: Callable[[Cohort], Cohort], inside: Recipe, cohort: Cohort, seed: int) -> Trial:
    prepared = prepare(cohort)
    wrong = _claim("auc", small_forest, prepared, folds(prepared, seed))
    return Trial("auc", wrong, _claim("auc", inside, cohort, folds(cohort, seed)))


def oversampling(tables: Tables, seed: int) -> Trial:
    def balanced(patients: Cohort) -> Cohort:
        extra = np.random.default_rng(seed).choice(np.flatnonzero(patients.y), len(patients) - 2 * patients.events)
        return patients.take(np.concatenate([np.arange(len(patients)), extra]))

    cohort = heart_failure(tables).keep(ON_ADMISSION)
    return _before_or_inside(balanced, lambda train, test: small_forest(balanced(train), test), cohort, seed)


def selection(tables: Tables, seed: int) -> Trial:
    def best_columns(patients: Cohort) -> list[str]:
        return [
            patients.features[index]
            for index in np.argsort(-sklearn.feature_selection.f_classif(patients.X, patients.y)[0])[:KEPT_COLUMNS]
        ]

    def inside(train: Cohort, test: Cohort) -> np.ndarray:
        chosen = best_columns(train)
        return small_forest(train.keep(chosen), test.keep(chosen))

    real = cleveland(tables)
    values = np.random.default_rng(seed).standard_normal((len(real), NOISE_COLUMNS), dtype=np.float32)
    noise = Cohort(tuple(map(str, range(NOISE_COLUMNS))), values, real.y, real.ids)
    return _before_or_inside(lambda everyone: everyone.keep(best_columns(everyone)), inside, noise, seed)


def tuning(tables: Tables, seed: int) -> Trial:
    def recipe(depth: int, leaf: int, features: int | None) -> Recipe:
        return lambda train, test: tree_risk(fit_tree(train, depth, min_samples_leaf=leaf, max_features=features), test)

    def claim(chosen: Recipe) -> Claim:
        risks = chosen(parts.train, parts.test)
        return Claim(accuracy(parts.test.y, risks), score(parts.test.y, risks))

    parts = split(cleveland(tables), seed)
    recipes, inner = [recipe(*settings) for settings in TUNING_GRID], folds(parts.train, seed)
    peeked = max(map(claim, recipes), key=lambda result: result.value)
    honest = max(recipes, key=lambda candidate: _claim("accuracy", candidate, parts.train, inner).value)
    return Trial("accuracy", peeked, claim(honest))


def filling(tables: Tables, seed: int) -> Trial:
    def inside(train: Cohort, test: Cohort) -> np.ndarray:
        return small_forest(train.filled_from(train), test.filled_from(train))

    return _before_or_inside(
        lambda everyone: everyone.filled_from(everyone), inside, hospital(tables, *SITE_ROWS), seed
    )


TRIALS = {trial.__name__: trial for trial in (duplicates, oversampling, selection, tuning, filling)}
