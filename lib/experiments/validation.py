"""Lesson `validation`: Cleveland's forest at three other hospitals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lib.cohorts.columns import PREDICTOR_SETS, SITE_ROWS
from lib.cohorts.patients import Cohort, cleveland, hospital
from lib.cohorts.splitting import folds, halves
from lib.cohorts.tables import Tables
from lib.experiments.models import fit_forest, five_fold, fold_splits, small_forest
from lib.measures.calibration import Calibration, brier_change, calibration, intercept, shift
from lib.measures.discrimination import auc, auc_interval
from lib.measures.printing import as_printed, compare
from lib.measures.scores import Estimate, Proportion, Scores, difference, pooled, score, share

HOME, *AWAY = SITE_ROWS
# The learning curve's steps, up to all that a fold has to learn from.
_SMALLER_SIZES = (30, 50, 80, 120, 180)


@dataclass(frozen=True, eq=False)
class Result:
    """Patients, and the risks that a model which never saw them gave them."""

    patients: Cohort
    risks: np.ndarray

    @cached_property
    def scores(self) -> Scores:
        return score(self.patients.y, self.risks)

    @cached_property
    def auc(self) -> Estimate | None:
        return auc_interval(self.patients.y, self.risks)

    @cached_property
    def calibration(self) -> Calibration:
        return calibration(self.patients.y, self.risks)

    @cached_property
    def by_sex(self) -> dict[str, "Result"]:
        men = self.patients.column("sex") == 1
        return {
            name: Result(self.patients.take(rows), self.risks[rows]) for name, rows in (("women", ~men), ("men", men))
        }

    @cached_property
    def sex_differences(self) -> dict[str, Estimate]:
        """Women minus men, in points of sensitivity and specificity. Empty if any of the four groups is too small."""
        women, men = self.by_sex["women"].scores, self.by_sex["men"].scores
        pairs = {name: (getattr(women, name), getattr(men, name)) for name in ("sensitivity", "specificity")}
        if any(side.too_few for pair in pairs.values() for side in pair):
            return {}
        return {name: difference(*pair) for name, pair in pairs.items()}

    @property
    def sex_gap(self) -> str:
        """It is "overlap" when the intervals of both differences include zero."""
        if not self.sex_differences:
            return "too_few"
        return "differ" if any(gap.against(0, ".0f") for gap in self.sex_differences.values()) else "overlap"


@dataclass(frozen=True, eq=False)
class Journey:
    sites: dict[str, Result]

    @property
    def found_at_home(self) -> Proportion:
        return self.sites[HOME].scores.sensitivity

    @property
    def found_away(self) -> Proportion:
        return pooled([self.sites[site].scores.sensitivity for site in AWAY])


def journey(tables: Tables, seed: int, predictors: str) -> Journey:
    home = cleveland(tables).keep(PREDICTOR_SETS[predictors])
    forest = fit_forest(home)
    away = {site: hospital(tables, site).keep(home.features).filled_from(home) for site in AWAY}
    results = {site: Result(patients, forest.risk(patients.X32)) for site, patients in away.items()}
    return Journey({HOME: Result(home, five_fold("forest", home, seed).risks), **results})


@dataclass(frozen=True, eq=False)
class CaseMix:
    disease: Proportion
    women: Proportion
    median_age: float
    zero_cholesterol: int
    missing: dict[str, Proportion]


@dataclass(frozen=True, eq=False)
class Hospitals:
    sites: dict[str, CaseMix]

    @property
    def prevalences(self) -> list[float]:
        return sorted(mix.disease.value for mix in self.sites.values())

    def missing_away(self, feature: str) -> list[float]:
        """The shares at the other hospitals, smallest first."""
        return sorted(self.sites[site].missing[feature].value for site in AWAY)


def hospitals(tables: Tables) -> Hospitals:
    def case_mix(site: str) -> CaseMix:
        everyone, recorded = hospital(tables, site), tables.heart_disease
        zeros = int((recorded["chol"][recorded["site"] == site] == 0).sum())
        return CaseMix(
            disease=share(everyone.y),
            women=share(everyone.column("sex") == 0),
            median_age=float(np.median(everyone.column("age"))),
            zero_cholesterol=zeros,
            missing={name: share(np.isnan(everyone.column(name))) for name in everyone.features},
        )

    return Hospitals({site: case_mix(site) for site in SITE_ROWS})


@dataclass(frozen=True, eq=False)
class Correction:
    """The baseline is corrected on `learned_from` patients; `before` and `after` score the others.

    `local_rate` is the share of the first with disease. If they all had one diagnosis, nothing can be corrected.
    """

    learned_from: int
    before: Result
    after: Result
    local_rate: float = 0.5

    @property
    def possible(self) -> bool:
        return 0 < self.local_rate < 1

    @cached_property
    def brier_change(self) -> Estimate:
        return brier_change(self.before.patients.y, self.before.risks, self.after.risks)

    @property
    def regime(self) -> str:
        """By the Brier score: its two values must print apart, and the interval of the change must leave out zero.

        A gain that leaves the mean risk wrong is "partly".
        """
        side = self.brier_change.against(0, ".3f")
        if side != compare(self.after.calibration.brier, self.before.calibration.brier, ".3f"):
            return "no_better"
        mended = self.after.calibration.level == "fits" and self.movement in ("closer", "closer_past")
        return {-1: "better" if mended else "partly", 0: "no_better", 1: "worse"}[side]

    @property
    def movement(self) -> str:
        """What became of the mean risk, against the observed rate."""
        observed = as_printed(self.after.calibration.overall.observed.value, ".0%")
        was, now = (
            as_printed(each.calibration.overall.predicted, ".0%") - observed for each in (self.before, self.after)
        )
        crossed = was * now < 0
        if abs(now) < abs(was):
            return "closer_past" if crossed else "closer"
        return "overshot" if crossed else "no_closer"


def correction(site: Result, seed: int) -> Correction:
    # The risk rides along as a column, so that it is split with its patient.
    parts = halves(site.patients.add("risk", site.risks), seed)
    local, before = parts.train, Result(parts.test, parts.test.column("risk"))
    if local.events in (0, len(local)):
        return Correction(len(local), before, before, local.prevalence)
    by = intercept(local.y, local.column("risk")).value
    return Correction(len(local), before, Result(parts.test, shift(before.risks, by)), local.prevalence)


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """By number of training patients: each fold's AUC, and the pooled scores."""

    fold_auc: dict[int, np.ndarray]
    scores: dict[int, Scores]

    def mean(self, size: int) -> float:
        return float(self.fold_auc[size].mean())

    @property
    def landmarks(self) -> tuple[int, int, int]:
        """The smallest size, a middle one and the largest."""
        sizes = list(self.fold_auc)
        return sizes[0], sizes[len(sizes) // 2], sizes[-1]

    def span(self, size: int) -> tuple[float, float]:
        return float(self.fold_auc[size].min()), float(self.fold_auc[size].max())


def learning_curve(cohort: Cohort, seed: int, predictors: str) -> LearningCurve:
    cohort = cohort.keep(PREDICTOR_SETS[predictors])
    parts, generator = fold_splits(cohort, folds(cohort, seed)), np.random.default_rng(seed)
    orders = [generator.permutation(len(part.train)) for part in parts]
    outcomes = [part.test.y for part in parts]
    most = min(len(part.train) for part in parts)
    fold_auc, scores = {}, {}
    for size in (*(size for size in _SMALLER_SIZES if size < most), most):
        samples = [part.train.take(order[:size]) for part, order in zip(parts, orders, strict=True)]
        risks = [small_forest(sample, part.test) for sample, part in zip(samples, parts, strict=True)]
        fold_auc[size] = np.array(list(map(auc, outcomes, risks)))
        scores[size] = score(np.concatenate(outcomes), np.concatenate(risks))
    return LearningCurve(fold_auc, scores)
