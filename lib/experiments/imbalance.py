"""Lesson `imbalance`: what rebalancing does to a model of death by day 7, and who is lost to missing values."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from lib.cohorts import support
from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.cohorts.support import Support
from lib.experiments import prognosis
from lib.experiments.prognosis import Risks
from lib.late import imblearn, sklearn
from lib.measures.decisions import net_benefit, treat_all
from lib.measures.discrimination import auc_lead, corners, precision_recall
from lib.measures.printing import as_printed, compare
from lib.measures.scores import Estimate, Proportion, Scores, difference, score, share

CORRECTIONS = ("none", "weights", "under", "smote")
# In percent, as are the prevalences.
THRESHOLDS = range(1, 51)
PREVALENCES = (1, 2, 5, 10, 20, 35, 50)
GAPS = ("any", "pafi", "alb", "bili")
# Sensitivities, or specificities, within this many points count as the same trade.
_CLOSE = 3
_SLIGHT = 0.01


def sampler(correction: str) -> Any:

    return {"smote": imblearn.over_sampling.SMOTE, "under": imblearn.under_sampling.RandomUnderSampler}[correction](
        random_state=DEFAULT_SEED
    )


def _model(correction: str) -> Any:

    resampling = [sampler(correction)] if correction in ("under", "smote") else []
    regression = prognosis.regression(class_weight="balanced" if correction == "weights" else None)
    return imblearn.pipeline.make_pipeline(
        sklearn.impute.SimpleImputer(strategy="median"), sklearn.preprocessing.StandardScaler(), *resampling, regression
    )


@dataclass(frozen=True, eq=False)
class Rebalancing:
    """Logistic regression under each of `CORRECTIONS`, which is made inside the folds."""

    models: dict[str, Risks]

    @cached_property
    def scores(self) -> dict[str, dict[int, Scores]]:
        """By correction, and then by threshold."""
        return {
            name: {percent: score(each.outcomes, each.risks, percent / 100) for percent in THRESHOLDS}
            for name, each in self.models.items()
        }

    @cached_property
    def leads(self) -> dict[str, Estimate]:
        """In AUC, over no correction."""
        plain = self.models["none"]
        return {name: auc_lead(plain.outcomes, each.risks, plain.risks) for name, each in self.models.items()}

    def ranking(self, correction: str) -> str:
        side = self.leads[correction].against(0, ".3f")
        plain, corrected = (as_printed(self.models[name].auc.value, ".3f") for name in ("none", correction))
        if side and round(abs(corrected - plain), 3) <= _SLIGHT:
            return "slight"
        return {1: "better", 0: "same", -1: "worse"}[side]

    def benefit(self, correction: str, percent: int) -> float:
        """For each 100 patients."""
        return 100 * net_benefit(self.scores[correction][percent], percent / 100)

    def benefit_of_all(self, percent: int) -> float:
        return 100 * treat_all(self.scores["none"][percent], percent / 100)

    def usefulness(self, correction: str, percent: int) -> str:
        side = compare(self.benefit(correction, percent), self.benefit("none", percent), ".1f")
        return {1: "more", 0: "level", -1: "less"}[side]

    def matching(self, correction: str) -> int:
        """The uncorrected model's threshold that comes nearest to the corrected one's sensitivity at 50%."""
        goal = self.models[correction].scores.found
        return min(THRESHOLDS, key=lambda percent: abs(self.scores["none"][percent].found - goal))

    def trade(self, correction: str, percent: int) -> str:
        plain, corrected = self.scores["none"][percent], self.models[correction].scores
        found, cleared = (
            as_printed(getattr(plain, name).value, ".0%") - as_printed(getattr(corrected, name).value, ".0%")
            for name in ("sensitivity", "specificity")
        )
        if abs(found) > _CLOSE:
            return "more" if found > 0 else "fewer"
        return "same" if abs(cleared) <= _CLOSE else "apart"

    @cached_property
    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        """The uncorrected model's ROC curve."""
        return corners(self.models["none"].outcomes, self.models["none"].risks)

    def precision(self, prevalence: int) -> tuple[np.ndarray, float]:
        return precision_recall(*self.curve, prevalence / 100)


def comparison(cohort: Cohort, seed: int) -> Rebalancing:
    return Rebalancing({name: prognosis.cross_validated(partial(_model, name), cohort, seed) for name in CORRECTIONS})


@dataclass(frozen=True, eq=False)
class Gap:
    """`deaths` is by last day: first for those with the value, then for those without. `kept` is by diagnosis.

    `scores` takes having the value as a prediction of death within two months.
    """

    present: Proportion
    deaths: dict[int, tuple[Proportion, Proportion]]
    kept: dict[int, Proportion]
    scores: Scores

    @property
    def excess(self) -> Estimate:
        return difference(*self.deaths[support.TWO_MONTHS])

    @property
    def regime(self) -> str:
        return {1: "sicker", 0: "alike", -1: "less_sick"}[self.excess.against(0, ".0f")]


def gap(study: Support, test: str) -> Gap:
    """For one test, or with "any" for the patients who have them all."""
    cohort = support.cohort(study)
    present = ~np.isnan(cohort.X).any(axis=1) if test == "any" else ~np.isnan(cohort.column(test))
    outcomes = {day: support.cohort(study, day).y for day in (support.ONE_WEEK, support.TWO_MONTHS)}
    return Gap(
        present=share(present),
        deaths={day: (share(died[present]), share(died[~present])) for day, died in outcomes.items()},
        kept={code: share(present[cohort.column("dzgroup") == code]) for code in cohort.about("dzgroup").codes},
        scores=score(cohort.y, present),
    )


# Its name in earlier releases.
Comparison = Rebalancing
