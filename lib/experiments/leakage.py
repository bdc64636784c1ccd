"""Lesson `leakage`: predicting the outcome with a column that is only known afterwards."""

from dataclasses import dataclass

import numpy as np

from lib.cohorts.columns import FAILURE_PREDICTORS
from lib.cohorts.patients import Cohort
from lib.cohorts.splitting import folds
from lib.experiments.models import CrossValidation, fold_splits, usual_forest
from lib.measures.discrimination import auc
from lib.measures.printing import as_printed
from lib.measures.scores import Proportion, share

LEAK = "time"
ON_ADMISSION = tuple(name for name in FAILURE_PREDICTORS if name != LEAK)
HORIZON_DAYS = 180


@dataclass(frozen=True, eq=False)
class Prognosis:
    """`importance` is by impurity, largest first. `known_later` are the leaks among its columns."""

    validation: CrossValidation
    importance: dict[str, float]
    known_later: tuple[str, ...] = (LEAK,)

    @property
    def leaks(self) -> bool:
        return any(name in self.importance for name in self.known_later)

    @property
    def top(self) -> str:
        return next(iter(self.importance))

    @property
    def top_shares(self) -> tuple[float, float]:
        """Of the first column and the second, which is 0 if there is none."""
        first, second, *_ = (*self.importance.values(), 0.0)
        return first, second

    @property
    def top_stands_out(self) -> bool:
        first, second = (as_printed(value, ".0%") for value in self.top_shares)
        return first >= 2 * second


def prognosis(cohort: Cohort, seed: int, known: tuple[str, ...]) -> Prognosis:
    cohort = cohort.keep(known)
    parts = folds(cohort, seed)
    risks, importance = [], np.zeros(len(known))
    for part in fold_splits(cohort, parts):
        forest = usual_forest(part.train)
        risks.append(forest.risk(part.test.X32))
        importance += forest.impurity_importance() / len(parts)
    ranked = {known[index]: float(importance[index]) for index in np.argsort(-importance)}
    return Prognosis(CrossValidation.gather(cohort, parts, risks), ranked, cohort.known_later)


@dataclass(frozen=True)
class FollowUp:
    median_died: float
    median_survived: float
    auc_alone: float
    censored_early: Proportion


def follow_up(cohort: Cohort) -> FollowUp:
    """Of the first column that is known only later, which in the bundled cases is the follow-up time."""
    days = cohort.column(cohort.known_later[0])
    died, survived = days[cohort.y == 1], days[cohort.y == 0]
    alone = max(auc(cohort.y, -days), auc(cohort.y, days))
    return FollowUp(np.median(died), np.median(survived), alone, share(survived < HORIZON_DAYS))
