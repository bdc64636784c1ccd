"""Lesson `fairness`: one model's errors in different groups of SUPPORT's patients."""

from dataclasses import dataclass, replace

import numpy as np

from lib.cohorts.patients import Cohort
from lib.experiments import prognosis
from lib.measures.calibration import Bin
from lib.measures.printing import as_printed
from lib.measures.scores import Estimate, Proportion, Scores, difference, score, share

THRESHOLDS, THRESHOLD = range(20, 71), 40
# The diagnoses with the lowest and the highest risk, and the codes for sex.
HEART_FAILURE, COMA = 2, 6
WOMEN, MEN = 0, 1
EQUALITIES = ("threshold", "sensitivity", "specificity", "ppv")
# Two percentages this close, in points, are called about equal.
CLOSE = 5
UNRECORDED = (0, 25, 50, 75)


@dataclass(frozen=True, eq=False)
class PatientGroup:
    """With risks from a model that never saw them."""

    outcomes: np.ndarray
    risks: np.ndarray

    @property
    def died(self) -> Proportion:
        return share(self.outcomes)

    @property
    def mean_risk(self) -> float:
        return float(self.risks.mean())

    @property
    def level(self) -> str:
        return Bin(self.mean_risk, self.died).level

    def at(self, percent: int = THRESHOLD) -> Scores:
        return score(self.outcomes, self.risks, percent / 100)


@dataclass(frozen=True, eq=False)
class Groups:
    """By their code in `column`."""

    column: str
    groups: dict[int, PatientGroup]

    @property
    def extremes(self) -> tuple[int, int]:
        """The groups with the lowest and the highest sensitivity."""
        ranked = sorted(self.groups, key=lambda code: self.groups[code].at().sensitivity.value)
        return ranked[0], ranked[-1]

    @property
    def gap(self) -> Estimate:
        """The highest sensitivity minus the lowest, in points."""
        lowest, highest = (self.groups[code].at().sensitivity for code in self.extremes)
        return difference(highest, lowest)

    @property
    def verdict(self) -> str:
        return "gap" if self.gap.against(0, ".0f") else "no_gap"


def _divided(cohort: Cohort, risks: np.ndarray, column: str) -> Groups:
    codes = cohort.column(column)
    rows = {int(code): codes == code for code in np.unique(codes)}
    return Groups(column, {code: PatientGroup(cohort.y[each], risks[each]) for code, each in rows.items()})


def by_group(cohort: Cohort, seed: int, column: str, removed: bool) -> Groups:
    """If the column is `removed`, the model is not told which group a patient is in."""
    told = cohort.keep([name for name in cohort.features if not (removed and name == column)])
    return _divided(cohort, prognosis.cross_validated(prognosis.booster, told, seed).risks, column)


@dataclass(frozen=True)
class AtThreshold:
    percent: int
    scores: Scores

    def value(self, measure: str) -> float | None:
        """One of `EQUALITIES`, as a share. There is no PPV where too few are flagged."""
        if measure == "threshold":
            return self.percent / 100
        part = (
            Proportion(self.scores.found, self.scores.positives) if measure == "ppv" else getattr(self.scores, measure)
        )
        return None if part.too_few else part.value


@dataclass(frozen=True)
class Compromise:
    heart_failure: AtThreshold
    coma: AtThreshold

    def points_apart(self, measure: str) -> float:
        """As printed. A measure that one group lacks is as far apart as can be."""
        first, second = self.heart_failure.value(measure), self.coma.value(measure)
        return 100 if first is None or second is None else abs(as_printed(first, ".0%") - as_printed(second, ".0%"))

    @property
    def unequal(self) -> tuple[str, ...]:
        return tuple(measure for measure in EQUALITIES if self.points_apart(measure) > CLOSE)


def equalised(diagnoses: Groups, percent: int, measure: str) -> Compromise:
    """Coma keeps the threshold. Heart failure gets the nearest one that comes closest on `measure`."""
    coma, others = AtThreshold(percent, diagnoses.groups[COMA].at(percent)), diagnoses.groups[HEART_FAILURE]
    nearest_first = sorted(range(1, 100), key=lambda other: abs(other - percent))
    tries = (Compromise(AtThreshold(other, others.at(other)), coma) for other in nearest_first)
    return min(tries, key=lambda each: each.points_apart(measure))


@dataclass(frozen=True, eq=False)
class BiasedLabel:
    """The same risks, beside the `recorded` outcomes and the `real` ones."""

    recorded: Groups
    real: Groups

    @property
    def scores(self) -> dict[str, Scores]:
        return {
            "by_records": self.recorded.groups[WOMEN].at(),
            "in_truth": self.real.groups[WOMEN].at(),
            "men": self.real.groups[MEN].at(),
        }

    @property
    def verdict(self) -> str:
        """It is "hidden" when the women's risks fit the records, and are too low for their real deaths."""
        recorded, real = self.recorded.groups[WOMEN], self.real.groups[WOMEN]
        if recorded.died == real.died:
            return "none"
        return "hidden" if (recorded.level, real.level) == ("fits", "low") else "unclear"


def under_recorded(cohort: Cohort, seed: int, percent: int) -> BiasedLabel:
    """Simulated: that share of the women's deaths, chosen at random, is recorded as survival."""
    deaths = np.flatnonzero((cohort.y == 1) & (cohort.column("sex") == WOMEN))
    outcomes = cohort.y.copy()
    outcomes[np.random.default_rng(seed).permutation(deaths)[: len(deaths) * percent // 100]] = 0
    recorded = replace(cohort, y=outcomes)
    risks = prognosis.cross_validated(prognosis.booster, recorded, seed).risks
    return BiasedLabel(_divided(recorded, risks, "sex"), _divided(cohort, risks, "sex"))
