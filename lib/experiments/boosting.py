"""Lesson `boosting`: how it learns, when it overfits, and what it is up against."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lib.cohorts import splitting, support
from lib.cohorts.patients import Cohort
from lib.cohorts.support import Support
from lib.experiments import prognosis
from lib.experiments.models import fold_margin
from lib.experiments.prognosis import Risks, design
from lib.measures.discrimination import auc, auc_lead
from lib.measures.printing import compare
from lib.measures.scores import Estimate, Proportion, Scores, score, share

PRESSURE = "meanbp"
# The upper limit of each band of blood pressure but the last. The model sees only the band, so each gap can close.
LIMITS = (40, 55, 70, 85, 100, 115, 130)
PRESSURES = np.arange(20, 161, 10)
STUMPS = range(21)
STUMP_RATE = 0.5
RATES = (0.03, 0.1, 0.3)
STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
FOREST_TREES = 500
SIZES = (200, 500, 1000, "all")


def side(lead: Estimate) -> str:
    return lead.side(0, ".3f")


@dataclass(frozen=True, eq=False)
class Mending:
    """By band: the training patients' median pressure, their deaths, and `risks[n]` after n trees.

    `straight` is logistic regression's risk at `PRESSURES`, and `scores[n]` is for the test patients.
    """

    pressures: tuple[float, ...]
    died: tuple[Proportion, ...]
    risks: np.ndarray
    straight: np.ndarray
    scores: tuple[Scores, ...]

    def still_wrong(self, trees: int) -> float:
        """The gap between a band's deaths and its risk, in points, averaged over the patients."""
        gaps = np.abs([band.value for band in self.died] - self.risks[trees])
        return 100 * float(np.average(gaps, weights=[band.total for band in self.died]))

    def question(self, tree: int) -> tuple[int, str]:
        """Where this tree cuts, and which side it raises against the other."""
        odds = self.risks / (1 - self.risks)
        change = np.diff(np.log(odds[tree] / odds[tree - 1]))
        at = int(np.abs(change).argmax())
        return LIMITS[at], "above" if change[at] > 0 else "below"


def mending(cohort: Cohort, seed: int) -> Mending:
    split = splitting.split(cohort.keep([PRESSURE]), seed)
    train, every_band = split.train, np.arange(len(LIMITS) + 1)
    bands, test_bands = (np.searchsorted(LIMITS, part.column(PRESSURE)) for part in (train, split.test))
    with prognosis.one_thread():
        model = prognosis.booster(STUMPS[-1], STUMP_RATE, depth=1).fit(bands[:, None], train.y)
        stages = [risks[:, 1] for risks in model.staged_predict_proba(every_band[:, None])]
        straight = prognosis.MODELS["logistic"]().fit(train.X, train.y).predict_proba(PRESSURES[:, None])[:, 1]
    risks = np.array([np.full(len(every_band), train.prevalence), *stages])
    return Mending(
        pressures=tuple(float(np.median(train.X[bands == band])) for band in every_band),
        died=tuple(share(train.y[bands == band]) for band in every_band),
        risks=risks,
        straight=straight,
        scores=tuple(score(split.test.y, stage[test_bands]) for stage in risks),
    )


@dataclass(frozen=True)
class Stop:
    """The model after this many rounds. `loss` is its test AUC minus that of the best stop."""

    rounds: int
    train: float
    test: float
    loss: Estimate
    scores: Scores


@dataclass(frozen=True, eq=False)
class Run:
    stops: dict[int, Stop]

    @property
    def best(self) -> Stop:
        return max(self.stops.values(), key=lambda stop: stop.test)

    def regime(self, rounds: int) -> str:
        if rounds == self.best.rounds:
            return "best"
        if side(self.stops[rounds].loss) != "behind":
            return "level"
        return "overfit" if rounds > self.best.rounds else "early"


def run(cohort: Cohort, seed: int, rate: float) -> Run:
    split = splitting.split(cohort, seed)
    with prognosis.one_thread():
        model = prognosis.booster(STEPS[-1], rate).fit(design(split.train), split.train.y)
        train, test = (
            {n: risks[:, 1] for n, risks in enumerate(model.staged_predict_proba(design(part)), start=1) if n in STEPS}
            for part in (split.train, split.test)
        )
    y = split.test.y
    areas = {n: auc(y, risks) for n, risks in test.items()}
    best = test[max(areas, key=areas.__getitem__)]
    return Run(
        {
            n: Stop(n, auc(split.train.y, train[n]), areas[n], auc_lead(y, test[n], best), score(y, test[n]))
            for n in test
        }
    )


def forest_curve(cohort: Cohort, seed: int) -> tuple[tuple[int, float], ...]:
    """The test AUC of a forest's first 1, 2, 5… trees."""
    split = splitting.split(cohort, seed)
    filler, woods = prognosis.forest(FOREST_TREES).fit(design(split.train), split.train.y)
    X = filler.transform(design(split.test))
    votes = np.cumsum([tree.predict_proba(X)[:, 1] for tree in woods.estimators_], axis=0)
    return tuple((n, auc(split.test.y, votes[n - 1])) for n in STEPS if n <= len(votes))


def entrant(cohort: Cohort, seed: int, model: str, size: int | str) -> Risks:
    """In each fold, every model learns from the same `size` patients."""

    def rows(train: np.ndarray) -> np.ndarray:
        return train if isinstance(size, str) else np.random.default_rng(seed).permutation(train)[:size]

    return prognosis.cross_validated(prognosis.MODELS[model], cohort, seed, rows)


@dataclass(frozen=True, eq=False)
class Contest:
    """`leads` holds boosting's AUC minus each rival's. `trained` is the patients that a fold's models learned from."""

    areas: dict[str, Estimate]
    scores: dict[str, Scores]
    leads: dict[str, Estimate]
    trained: int


def contest(cohort: Cohort, seed: int, size: int | str, *entrants: Risks) -> Contest:
    """`entrants` are in the order of `prognosis.MODELS`."""
    results, folds = dict(zip(prognosis.MODELS, entrants, strict=True)), splitting.folds(cohort, seed)
    by_fold = {
        name: np.array([auc(cohort.y[rows], each.risks[rows]) for _, rows in folds]) for name, each in results.items()
    }
    areas = {name: each.auc for name, each in results.items()}
    # The folds' spread takes in the luck of the training patients, which DeLong's interval would leave out.
    leads = {
        name: Estimate.around(
            areas["boosting"].value - areas[name].value, fold_margin(by_fold["boosting"] - by_fold[name])
        )
        for name in results
        if name != "boosting"
    }
    trained = len(folds[0][0]) if isinstance(size, str) else size
    return Contest(areas, {name: each.scores for name, each in results.items()}, leads, trained)


JUDGES = ("doctors", "boosting", "together")


@dataclass(frozen=True, eq=False)
class Bedside:
    """Each of `JUDGES`, on the patients whose doctor gave an estimate."""

    judges: dict[str, Risks]

    def _lead(self, first: str, second: str) -> Estimate:
        return auc_lead(self.judges[first].outcomes, self.judges[first].risks, self.judges[second].risks)

    @cached_property
    def doctors_lead(self) -> Estimate:
        return self._lead("doctors", "boosting")

    @cached_property
    def together_lead(self) -> Estimate:
        """Over the better of the two alone."""
        doctors_are_better = compare(self.doctors_lead.value, 0, ".3f") >= 0
        return self._lead("together", "doctors" if doctors_are_better else "boosting")


def bedside(study: Support, model: Risks) -> Bedside:
    survival = study.column("prg2m")
    asked = ~np.isnan(survival)
    # The source stores single precision, which would split equal estimates and tip 50% over the threshold.
    doctors, ours = (1 - survival[asked]).round(3), model.risks[asked]
    outcomes = support.cohort(study).y[asked]
    risks = (doctors, ours, (doctors + ours) / 2)
    return Bedside({name: Risks(outcomes, each) for name, each in zip(JUDGES, risks, strict=True)})
