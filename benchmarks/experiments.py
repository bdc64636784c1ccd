"""The core lessons' experiments, cold, against textbook scikit-learn calls that must give the same numbers."""

import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from lib.cohorts import files, patients, splitting
from lib.cohorts.columns import FAILURE_PREDICTORS
from lib.experiments import forest, importance, leakage, models, overfitting

COHORT, FAILURE = patients.cleveland(files.read()), patients.heart_failure(files.read())
SPLIT = splitting.split(COHORT)
FOLDS = StratifiedKFold(5, shuffle=True, random_state=42)
TREE_COUNTS = (20, 50, 100, 200, 300)
COLUMN_SETS = (FAILURE_PREDICTORS, leakage.ON_ADMISSION)


def _tree(depth: int | None) -> Any:
    return DecisionTreeClassifier(max_depth=depth, random_state=42)


def _forest(trees: int = 300, **options: Any) -> Any:
    return RandomForestClassifier(trees, random_state=42, **options)


def textbook_depths() -> list[float]:
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=42)
    return [
        cross_val_score(_tree(depth), SPLIT.train.X, SPLIT.train.y, cv=folds).mean() for depth in overfitting.DEPTHS
    ]


def our_depths() -> list[float]:
    return [point.validation for point in overfitting.depth_sweep(SPLIT).points]


def textbook_out_of_bag() -> list[float]:
    return [_forest(trees, oob_score=True).fit(SPLIT.train.X, SPLIT.train.y).oob_score_ for trees in TREE_COUNTS]


def our_out_of_bag() -> list[float]:
    curve = forest.panel(SPLIT).out_of_bag
    return [curve[trees - 1].accuracy.value for trees in TREE_COUNTS]


def textbook_contest() -> list[float]:
    return [cross_val_score(model, COHORT.X, COHORT.y, cv=FOLDS).mean() for model in (_tree(None), _tree(3), _forest())]


def our_contest() -> list[float]:
    return [models.five_fold(name, COHORT).fold_accuracy.mean() for name in ("full_tree", "tree", "forest")]


def textbook_importance() -> list[float]:
    X, y = np.column_stack([COHORT.X, np.random.default_rng(42).integers(0, 1000, len(COHORT))]), COHORT.y
    drops = [
        permutation_importance(
            _forest().fit(X[train], y[train]), X[test], y[test], n_repeats=10, random_state=42
        ).importances_mean
        for train, test in FOLDS.split(X, y)
    ]
    return np.mean(drops, axis=0).tolist()


def our_importance() -> list[float]:
    result = importance.with_noise(COHORT, 42, 1000)
    return [result.permutation[name] for name in result.features]


def textbook_leak() -> list[float]:
    return [
        cross_val_score(_forest(), FAILURE.keep(known).X, FAILURE.y, cv=FOLDS, scoring="roc_auc").mean()
        for known in COLUMN_SETS
    ]


def our_leak() -> list[float]:
    return [leakage.prognosis(FAILURE, 42, known).validation.auc for known in COLUMN_SETS]


def textbook_forests() -> list[float]:
    return [_forest().fit(SPLIT.train.X, SPLIT.train.y).predict_proba(SPLIT.test.X)[:, 1].mean() for _ in range(5)]


def our_forests() -> list[float]:
    return [models.forest(SPLIT.train, SPLIT.test).mean() for _ in range(5)]


PAIRS = {
    "five forests": (textbook_forests, our_forests),
    "depth sweep": (textbook_depths, our_depths),
    "out-of-bag curve": (textbook_out_of_bag, our_out_of_bag),
    "trees against forest": (textbook_contest, our_contest),
    "importance": (textbook_importance, our_importance),
    "leakage": (textbook_leak, our_leak),
}


def _timed(work: Callable[[], list[float]]) -> tuple[float, list[float]]:
    started = time.perf_counter()
    numbers = work()
    return time.perf_counter() - started, numbers


def main() -> None:
    warnings.simplefilter("error")
    # Neither side is to pay for imports.
    our_forests()
    seconds = {}
    for name, (textbook, ours) in PAIRS.items():
        (slow, expected), (fast, found) = _timed(textbook), _timed(ours)
        np.testing.assert_allclose(found, expected, atol=1e-12)
        seconds[name] = slow, fast
    seconds["all"] = tuple(np.sum(list(seconds.values()), axis=0))
    for name, (slow, fast) in seconds.items():
        print(f"{name:22} textbook {slow:5.2f} s, ours {fast:5.2f} s, {slow / fast:4.1f} times")


if __name__ == "__main__":
    main()
