"""Lesson `impact`: the alerts that a model would raise, what time does to it, and why it cannot advise."""

from dataclasses import dataclass

from lib.cohorts import breast, support
from lib.cohorts.breast import BreastTables
from lib.cohorts.splitting import folds
from lib.cohorts.support import Support
from lib.experiments import models, prognosis
from lib.experiments.prognosis import Risks
from lib.experiments.survival import follow_up
from lib.experiments.survival_models import cox_terms, fit_cox, hazard_ratios
from lib.measures.decisions import whole_people
from lib.measures.scores import Estimate, Proportion, Scores, gap, score, share
from lib.measures.survival import SurvivalCurve, kaplan_meier

THRESHOLDS = range(10, 81)
ADMISSIONS = 100
# The model is built on the first of these periods of surgery.
PERIODS = ((1978, 1986), (1987, 1988), (1989, 1990), (1991, 1993))
OUTCOME_YEARS = 3
WATCHED = ("risks", "auc", "treatment")
STUDIES = ("rotterdam", "gbsg")


@dataclass(frozen=True)
class Alerts:
    """At one threshold. `late` alerts come after the team has acted. `new` ones come before, and the patient dies."""

    scores: Scores
    late: int
    new: int

    @property
    def week(self) -> dict[str, int]:
        """Scaled to `ADMISSIONS` patients."""
        scores = self.scores
        counts = {
            "new": self.new,
            "late": self.late,
            "false_alarms": scores.positives - self.late - self.new,
            "missed": scores.missed,
            "cleared": scores.cleared,
        }
        return whole_people(counts, ADMISSIONS)

    @property
    def a_week(self) -> int:
        return sum(self.week[kind] for kind in ("new", "late", "false_alarms"))

    @property
    def per_case(self) -> float:
        """Patients assessed for each one who goes on to die."""
        return self.scores.positives / self.scores.found


@dataclass(frozen=True, eq=False)
class WardAlerts:
    """By threshold, in per cent."""

    at: dict[int, Alerts]


def ward_alerts(study: Support, seed: int) -> WardAlerts:
    """The team has acted if a do-not-resuscitate order was written by the day of the prediction."""
    cohort = support.cohort(study)
    risks = prognosis.cross_validated(prognosis.booster, cohort, seed).risks
    acted = study.column("dnrday") <= support.PREDICTION_DAY

    def alerts(threshold: float) -> Alerts:
        raised = risks > threshold
        new = raised & ~acted & (cohort.y == 1)
        return Alerts(score(cohort.y, risks, threshold), int((raised & acted).sum()), int(new.sum()))

    return WardAlerts({percent: alerts(percent / 100) for percent in THRESHOLDS})


@dataclass(frozen=True, eq=False)
class YearsOfSurgery:
    """`treated` is the share of those with positive nodes who were given hormones or chemotherapy."""

    first: int
    last: int
    result: Risks
    treated: Proportion

    @property
    def known_in(self) -> int:
        """The year by which all their outcomes are known."""
        return self.last + OUTCOME_YEARS


@dataclass(frozen=True, eq=False)
class Drift:
    periods: tuple[YearsOfSurgery, ...]

    @property
    def auc_change(self) -> Estimate:
        return gap(self.periods[-1].result.auc, self.periods[0].result.auc)

    @property
    def first_too_high(self) -> YearsOfSurgery | None:
        return next((each for each in self.periods[1:] if each.result.calibration.level == "high"), None)


def drift(tables: BreastTables, seed: int) -> Drift:
    """The first period is scored by cross-validation, and the others by the forest built on all of it."""
    cohort = breast.at_three_years(tables)
    cohort, women = cohort.keep(cohort.known_in_time), tables.rotterdam.iloc[cohort.ids - 1]
    rows = [women["year"].between(*period).to_numpy() for period in PERIODS]
    early, *later = map(cohort.take, rows)
    forest = models.fit_forest(early, models.FEWER_TREES)
    risks = [models.cross_validate(models.small_forest, early, folds(early, seed)).risks]
    risks += [forest.risk(each.X32) for each in later]
    treated, positive = (women["hormon"] + women["chemo"]).to_numpy() > 0, women["nodes"].to_numpy() > 0
    return Drift(
        tuple(
            YearsOfSurgery(*period, Risks(cohort.y[these], theirs), share(treated[these & positive]))
            for period, these, theirs in zip(PERIODS, rows, risks, strict=True)
        )
    )


@dataclass(frozen=True, eq=False)
class Therapy:
    """Hormone therapy in one study. `curves` and `positive_nodes` are of the untreated, and then the treated."""

    curves: tuple[SurvivalCurve, ...]
    positive_nodes: tuple[Proportion, ...]
    ratio: Estimate


@dataclass(frozen=True, eq=False)
class HormoneTherapy:
    """`adjusted` is Rotterdam's hazard ratio, given the seven findings."""

    studies: dict[str, Therapy]
    adjusted: Estimate


def hormone_therapy(tables: BreastTables) -> HormoneTherapy:
    studies = {}
    for name in STUDIES:
        table = getattr(tables, name)
        arms = [table[table["hormon"] == given] for given in (0, 1)]
        studies[name] = Therapy(
            tuple(kaplan_meier(follow_up(arm)) for arm in arms),
            tuple(share(arm["nodes"].to_numpy() > 0) for arm in arms),
            hazard_ratios(fit_cox(table[["hormon"]], follow_up(table)))[0],
        )
    both = tables.rotterdam[["hormon"]].join(cox_terms(tables.rotterdam))
    return HormoneTherapy(studies, hazard_ratios(fit_cox(both, follow_up(tables.rotterdam)))[0])
