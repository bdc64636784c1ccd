"""The three models that the lessons share, and cross-validation of any of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lib.cohorts.patients import DEFAULT_SEED, Cohort, Split
from lib.cohorts.splitting import Folds, folds
from lib.late import scipy, sklearn
from lib.measures.discrimination import auc, roc
from lib.measures.scores import Scores, accuracy, score

TREES = 300
# For experiments that refit many times; the answer barely moves, and the wait is a third.
FEWER_TREES = 100
# Up to here, sorting a patient drawn twice as two rows is quicker than having scikit-learn check their weight.
_FEW_PATIENTS = 400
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
            total += tree.predict(X32)[:, 1]
        return total / len(self.trees)

    def impurity_importance(self) -> np.ndarray:
        total = np.sum([tree.compute_feature_importances() for tree in self.trees], axis=0)
        return total / (total.sum() or 1)


def fit_forest(train: Cohort, trees: int = TREES, features: int | str = "sqrt") -> Forest:
    """The same trees as `RandomForestClassifier(trees, random_state=42)`, bit for bit; a test holds it to that.

    On a few hundred patients that class spends most of its time cloning, checking and seeding each tree.
    """
    grown, draws = [], np.empty((trees, len(train)), dtype=np.int8 if train.weights is None else np.int32)
    generator = np.random.RandomState(DEFAULT_SEED)
    # Weights decide who is drawn, as they do in scikit-learn's forest.
    chances = None if train.weights is None else train.weights / train.weights.sum()
    tree = sklearn.tree.DecisionTreeClassifier(
        max_features=features, min_samples_leaf=1 if chances is None else WEIGHTED_LEAF, random_state=generator
    )
    with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
        for index, seed in enumerate(generator.randint(np.iinfo(np.int32).max, size=trees)):
            generator.seed(seed)
            rows = generator.choice(len(train), len(train), p=chances)
            draws[index], outcomes = np.bincount(rows, minlength=len(train)), train.y[rows]
            generator.seed(seed)
            # A draw that lacks one of the outcomes needs weights, or its tree would have no risk for that one.
            if chances is None and len(train) <= _FEW_PATIENTS and 0 < outcomes.sum() < len(train):
                tree.fit(train.X32[rows], outcomes, check_input=False)
            else:
                tree.fit(train.X32, train.y, draws[index].astype(float), check_input=False)
            grown.append(tree.tree_)
    return Forest(grown, draws)


def small_tree(train: Cohort, test: Cohort) -> np.ndarray:
    return tree_risk(fit_tree(train, 3), test)


def full_tree(train: Cohort, test: Cohort) -> np.ndarray:
    return tree_risk(fit_tree(train), test)


def forest(train: Cohort, test: Cohort) -> np.ndarray:
    return fit_forest(train).risk(test.X32)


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
    return [Split(cohort.take(train), cohort.take(test)) for train, test in folds]


def cross_validate(recipe: Recipe, cohort: Cohort, folds: Folds) -> CrossValidation:
    return CrossValidation.gather(cohort, folds, (recipe(part.train, part.test) for part in fold_splits(cohort, folds)))


@lru_cache(maxsize=64)
def five_fold(model: str, cohort: Cohort, seed: int = DEFAULT_SEED) -> CrossValidation:
    """Kept, because several lessons start from the same five forests."""
    return cross_validate(RECIPES[model], cohort, folds(cohort, seed))
