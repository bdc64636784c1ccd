"""The three models that the lessons share, and cross-validation of any of them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lib.cohorts.patients import DEFAULT_SEED, Cohort, Split
from lib.cohorts.splitting import Folds, folds
from lib.experiments.builder import grow_forest
from lib.late import scipy, sklearn
from lib.measures.discrimination import auc, roc
from lib.measures.scores import Scores, accuracy, score

TREES = 300
# For experiments that refit many times, and for large cohorts; the answer barely moves, and the wait is a third.
FEWER_TREES = 100
# A leaf of one patient has the same risk whatever their weight, so a forest with weights needs larger leaves.
WEIGHTED_LEAF = 10

Recipe = Callable[[Cohort, Cohort], np.ndarray]
"""Learns from the first cohort, and returns a risk for each patient of the second."""


def fit_tree(train: Cohort, depth: int | None = None, **options: Any) -> Any:
    with sklearn.config_context(skip_parameter_validation=True):
        tree = sklearn.tree.DecisionTreeClassifier(max_depth=depth, random_state=DEFAULT_SEED, **options)
        return tree.fit(train.X32, train.y, train.weights, check_input=False)


def tree_risk(tree: Any, patients: Cohort) -> np.ndarray:
    return tree.tree_.predict(patients.X32)[:, 1]


@dataclass(frozen=True, eq=False)
class Forest:
    """`draws[t, p]` is how often tree t drew training patient p."""

    trees: list[Any]
    draws: np.ndarray

    def votes(self, patients: Cohort) -> np.ndarray:
        """Each tree's risk (rows) for each patient (columns)."""
        return np.array([tree.predict(patients.X32)[:, 1] for tree in self.trees])

    def risk(self, X32: np.ndarray) -> np.ndarray:
        total = np.zeros(len(X32))
        for tree in self.trees:
            total += tree.value[:, 0, 1].take(tree.apply(X32))
        return total / len(self.trees)

    def impurity_importance(self) -> np.ndarray:
        total = np.sum([tree.compute_feature_importances() for tree in self.trees], axis=0)
        return total / (total.sum() or 1)


def fit_forest(train: Cohort, trees: int = TREES, features: int | str = "sqrt") -> Forest:
    """The same trees as `RandomForestClassifier(trees, max_features=features, random_state=42)`."""
    total = len(train.features)
    offered = (
        {"sqrt": math.isqrt(total), "log2": int(math.log2(total))}[features] if isinstance(features, str) else features
    )
    return Forest(*grow_forest(train, trees, max(1, offered), 1 if train.weights is None else WEIGHTED_LEAF))


def forest_size(cohort: Cohort) -> int:
    return FEWER_TREES if cohort.large else TREES


def usual_forest(train: Cohort) -> Forest:
    return fit_forest(train, FEWER_TREES) if train.large else fit_forest(train)


def small_tree(train: Cohort, test: Cohort) -> np.ndarray:
    return tree_risk(fit_tree(train, 3), test)


def full_tree(train: Cohort, test: Cohort) -> np.ndarray:
    return tree_risk(fit_tree(train), test)


def forest(train: Cohort, test: Cohort) -> np.ndarray:
    return usual_forest(train).risk(test.X32)


def small_forest(train: Cohort, test: Cohort) -> np.ndarray:
    return fit_forest(train, FEWER_TREES).risk(test.X32)


def logistic(train: Cohort, test: Cohort) -> np.ndarray:
    nominal = [index for index, column in enumerate(train.columns) if column.nominal]
    encode = sklearn.compose.ColumnTransformer(
        [("codes", sklearn.preprocessing.OneHotEncoder(handle_unknown="ignore"), nominal)],
        remainder=sklearn.preprocessing.StandardScaler(),
        sparse_threshold=0,
    )
    return (
        sklearn.pipeline.make_pipeline(encode, sklearn.linear_model.LogisticRegression(max_iter=1000))
        .fit(train.X, train.y, logisticregression__sample_weight=train.weights)
        .predict_proba(test.X)[:, 1]
    )


RECIPES: dict[str, Recipe] = {"full_tree": full_tree, "tree": small_tree, "forest": forest, "logistic": logistic}


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Each patient's risk from a model that never saw them."""

    outcomes: np.ndarray
    risks: np.ndarray
    folds: Folds

    @classmethod
    def gather(cls, cohort: Cohort, folds: Folds, fold_risks: Iterable[np.ndarray]) -> "CrossValidation":
        risks = np.empty(len(cohort))
        for (_, held_out), values in zip(folds, fold_risks, strict=True):
            risks[held_out] = values
        return cls(cohort.y, risks, folds)

    @cached_property
    def scores(self) -> Scores:
        return score(self.outcomes, self.risks)

    @cached_property
    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        return roc(self.outcomes, self.risks)

    @cached_property
    def fold_accuracy(self) -> np.ndarray:
        return np.array([accuracy(self.outcomes[rows], self.risks[rows]) for _, rows in self.folds])

    @cached_property
    def fold_auc(self) -> np.ndarray:
        return np.array([auc(self.outcomes[rows], self.risks[rows]) for _, rows in self.folds])

    @property
    def auc(self) -> float:
        """The mean over folds."""
        return float(self.fold_auc.mean())


def fold_margin(gaps: np.ndarray) -> float:
    """Half the 95% interval of a difference that was measured once in each fold.

    Folds share training patients, so the plain paired interval is too narrow; this is Nadeau and Bengio's.
    """
    count = len(gaps)
    return float(scipy.stats.t.ppf(0.975, count - 1) * np.sqrt(gaps.var(ddof=1) * (1 / count + 1 / (count - 1))))


def fold_splits(cohort: Cohort, folds: Folds) -> list[Split]:
    return [Split.of(cohort.take(train), cohort.take(test)) for train, test in folds]


def cross_validate(recipe: Recipe, cohort: Cohort, folds: Folds) -> CrossValidation:
    return CrossValidation.gather(cohort, folds, (recipe(part.train, part.test) for part in fold_splits(cohort, folds)))


@lru_cache(maxsize=64)
def five_fold(model: str, cohort: Cohort, seed: int = DEFAULT_SEED) -> CrossValidation:
    """Kept, because several lessons start from the same five forests."""
    return cross_validate(RECIPES[model], cohort, folds(cohort, seed))
