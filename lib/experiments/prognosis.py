"""The models that the lessons on SUPPORT share. Unlike those of `models`, they accept missing values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.cohorts.splitting import folds
from lib.experiments import models
from lib.late import load, sklearn
from lib.measures.calibration import Calibration, calibration
from lib.measures.discrimination import auc_interval
from lib.measures.scores import Estimate, Scores, score

ROUNDS, RATE = 200, 0.05


@cache
def _pools() -> ThreadpoolController:
    # It finds only the thread pools that are loaded by now.
    load("sklearn.ensemble")
    return ThreadpoolController()


def one_thread() -> Any:
    """On tables this small more threads gain little, and they would take the cores from everyone's reruns."""
    return _pools().limit(limits=1)


def sources(cohort: Cohort) -> np.ndarray:
    """For each column of `design`, the position of the finding that it came from."""
    widths = [len(column.codes) - 1 if column.nominal else 1 for column in cohort.columns]
    return np.repeat(np.arange(len(widths)), widths)


def design(cohort: Cohort) -> np.ndarray:
    """A category with no order becomes a yes/no column for each code but its first."""
    parts = (
        values[:, None] == np.array(column.codes[1:]) if column.nominal else values
        for column, values in zip(cohort.columns, cohort.X.T, strict=True)
    )
    return np.column_stack(list(parts)).astype(float)


def booster(rounds: int | None = None, rate: float = RATE, depth: int = 3) -> Any:
    return sklearn.ensemble.HistGradientBoostingClassifier(
        max_iter=rounds or ROUNDS, learning_rate=rate, max_depth=depth, early_stopping=False, random_state=DEFAULT_SEED
    )


def filling(*steps: Any) -> Any:
    return sklearn.pipeline.make_pipeline(sklearn.impute.SimpleImputer(strategy="median"), *steps)


def regression(**options: Any) -> Any:
    return sklearn.linear_model.LogisticRegression(max_iter=1000, **options)


def forest(trees: int) -> Any:
    return filling(sklearn.ensemble.RandomForestClassifier(trees, min_samples_leaf=5, random_state=DEFAULT_SEED))


def _measurements(X: np.ndarray) -> list[int]:
    return [index for index, values in enumerate(X.T) if len(np.unique(values)) > 2]


def _curves() -> Any:
    splines = sklearn.preprocessing.SplineTransformer(n_knots=4, degree=2, knots="quantile", extrapolation="constant")
    return sklearn.compose.ColumnTransformer([("curves", splines, _measurements)], remainder="passthrough")


MODELS: dict[str, Callable[[], Any]] = {
    "tree": lambda: filling(sklearn.tree.DecisionTreeClassifier(max_depth=3, random_state=DEFAULT_SEED)),
    "logistic": lambda: filling(sklearn.preprocessing.StandardScaler(), regression()),
    "curves": lambda: filling(_curves(), regression()),
    "forest": lambda: forest(models.FEWER_TREES),
    "boosting": booster,
}


@dataclass(frozen=True, eq=False)
class Risks:
    """Risks for patients whom the model never saw. It keeps no findings, so that a cached one is small."""

    outcomes: np.ndarray
    risks: np.ndarray

    @cached_property
    def scores(self) -> Scores:
        return score(self.outcomes, self.risks)

    @cached_property
    def auc(self) -> Estimate:
        estimate = auc_interval(self.outcomes, self.risks)
        if estimate is None:
            raise ValueError("an AUC needs two patients with the outcome and two without")
        return estimate

    @cached_property
    def calibration(self) -> Calibration:
        return calibration(self.outcomes, self.risks)


def risks_of(model: Any, patients: Cohort) -> Risks:
    return Risks(patients.y, model.predict_proba(design(patients))[:, 1])


def cross_validated(
    make: Callable[[], Any], cohort: Cohort, seed: int, rows: Callable[[np.ndarray], np.ndarray] = lambda train: train
) -> Risks:
    """Five folds. `rows` chooses which of a fold's training patients the model learns from."""
    X, risks = design(cohort), np.empty(len(cohort))
    with one_thread():
        for train, test in folds(cohort, seed):
            chosen = rows(train)
            risks[test] = make().fit(X[chosen], cohort.y[chosen]).predict_proba(X[test])[:, 1]
    return Risks(cohort.y, risks)
