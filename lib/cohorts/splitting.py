"""Who a model learns from, and who it is scored on."""

import numpy as np

from lib.cohorts.patients import DEFAULT_SEED, Cohort, Split
from lib.late import sklearn

FOLDS = 5
Folds = list[tuple[np.ndarray, np.ndarray]]


def split(cohort: Cohort, seed: int = DEFAULT_SEED, test_share: float = 0.3) -> Split:
    train, test = sklearn.model_selection.train_test_split(
        np.arange(len(cohort)), test_size=test_share, stratify=cohort.y, random_state=seed
    )
    return Split.of(cohort.take(train), cohort.take(test))


def halves(cohort: Cohort, seed: int = DEFAULT_SEED) -> Split:
    """Blind to the outcome: stratified halves would each be handed the other's rate of disease."""
    first, second = sklearn.model_selection.train_test_split(np.arange(len(cohort)), test_size=0.5, random_state=seed)
    return Split.of(cohort.take(first), cohort.take(second))


def folds(cohort: Cohort, seed: int = DEFAULT_SEED) -> Folds:
    """Shuffled, because the heart-failure rows are about sorted by follow-up time."""
    return list(
        sklearn.model_selection.StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(cohort.X, cohort.y)
    )


def repeated_folds(cohort: Cohort) -> Folds:
    return list(
        sklearn.model_selection.RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=5, random_state=DEFAULT_SEED).split(
            cohort.X, cohort.y
        )
    )


def folds_by_patient(cohort: Cohort, seed: int = DEFAULT_SEED) -> Folds:
    """Rows with one id stay on one side."""
    return list(
        sklearn.model_selection.StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed).split(
            cohort.X, cohort.y, cohort.ids
        )
    )
