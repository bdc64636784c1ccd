"""The models on a user's table, each scored on patients that it never saw."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from lib.audit import comparisons
from lib.audit.comparisons import Arrival, Baseline, Journey
from lib.audit.design import Design
from lib.audit.performance import Performance
from lib.audit.sketch import Sketch, sketch
from lib.audit.study import Study
from lib.audit.table import Column
from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.cohorts.splitting import FOLDS, Folds, folds
from lib.experiments import models, prognosis
from lib.experiments.importance import shuffled_risks
from lib.experiments.models import CrossValidation, Recipe
from lib.late import scipy

FULL_FOREST_ROWS = 1100
ROUNDS, RATE = 100, 0.05
RANKED = 15
# Trees and shuffles for importance. With many rows, fewer of each rank the columns as steadily.
_RANKING, _RANKING_MANY_ROWS = (100, 5), (25, 2)

Progress = Callable[[float], object]


@dataclass(frozen=True)
class Importance:
    """`column` is None for the planted noise. `permutation` is the AUC lost."""

    column: str | None
    impurity: float
    permutation: float


@dataclass(frozen=True, eq=False)
class Fit:
    """`performance` has the four models, and the forest again as "ungrouped" and "without_leaks" where those apply.

    Only "forest", "ungrouped" and the importances see the suspected leaks, unless there is no other predictor.
    """

    rows: int
    trees: int
    performance: dict[str, Performance]
    importance: tuple[Importance, ...]
    sketch: Sketch | None = None
    baseline: Baseline | None = None
    arrivals: tuple[Arrival, ...] = ()

    @property
    def honest(self) -> Performance:
        return self.performance.get("without_leaks") or self.performance["forest"]

    def at(self, threshold: float) -> "Fit":
        arrivals = (
            replace(each, performance=each.performance and each.performance.at(threshold)) for each in self.arrivals
        )
        performance = {name: run.at(threshold) for name, run in self.performance.items()}
        return replace(self, performance=performance, arrivals=tuple(arrivals))


def _boosting(train: Cohort, test: Cohort) -> np.ndarray:
    with prognosis.one_thread():
        return prognosis.booster(ROUNDS, RATE).fit(train.X, train.y).predict_proba(test.X)[:, 1]


def _risks(recipes: dict[str, Recipe], design: Design, train: np.ndarray, test: np.ndarray) -> dict[str, np.ndarray]:
    part, _ = design.encoded(train, test)
    return {name: recipe(part.train, part.test) for name, recipe in recipes.items()}


def _aucs(y: np.ndarray, risks: np.ndarray) -> np.ndarray:
    """Of every row of `risks` at once."""
    events = y.sum()
    return (scipy.stats.rankdata(risks, axis=-1)[..., y == 1].mean(axis=-1) - (events + 1) / 2) / (len(y) - events)


def _importance(design: Design, parts: Folds) -> tuple[Importance, ...]:
    """Impurity and permutation importance of the noise, and of the columns that the first fold uses most."""
    # One value a group: copies of a row must stay copies.
    noise = np.random.default_rng(DEFAULT_SEED).random(design.cohort.ids.max() + 1)[design.cohort.ids]
    design = replace(design, cohort=design.cohort.add("noise", noise))
    trees, shuffles = _RANKING if len(noise) <= FULL_FOREST_ROWS else _RANKING_MANY_ROWS
    impurities: dict[str, list[float]] = {}
    drops: dict[str, list[float]] = {}
    for train, test in parts:
        part, _ = design.encoded(train, test)
        forest, sources = models.fit_forest(part.train, min(trees, models.FEWER_TREES)), np.array(part.train.features)
        by_part = forest.impurity_importance()
        impurity = {name: by_part[sources == name].sum() for name in design.cohort.features}
        ranked = list(impurities) or [*sorted(design.columns, key=lambda name: -impurity[name])[:RANKED], "noise"]
        intact = _aucs(part.test.y, forest.risk(part.test.X32)) if np.ptp(part.test.y) else None
        for name in ranked:
            impurities.setdefault(name, []).append(impurity[name])
            if intact is not None:
                shuffled = shuffled_risks(forest, part.test, [np.flatnonzero(sources == name).tolist()], shuffles)
                drops.setdefault(name, []).append(intact - _aucs(part.test.y, shuffled).mean())
    found = (
        Importance(
            design.columns[name].name if name in design.columns else None,
            float(np.mean(values)),
            float(np.mean(drops.get(name, 0.0))),
        )
        for name, values in impurities.items()
    )
    return tuple(sorted(found, key=lambda each: -each.impurity))


def _arrival(journey: Journey, design: Design, forest: Recipe) -> Arrival:
    result = None
    if design.is_enough(journey.train):
        risks = _risks({"forest": forest}, design, journey.train, journey.test)["forest"]
        result = Performance.of(design.cohort.y[journey.test], risks, design.cohort.ids[journey.test])
    return Arrival(journey.by, journey.label, len(journey.test), result)


def _run(jobs: dict[Hashable, Callable[[], Any]], progress: Progress, threads: int) -> dict[Hashable, Any]:
    """Trees grow without Python's lock, so threads help. If `progress` raises, what has not started never does."""
    pool, results = ThreadPoolExecutor(threads), {}
    try:
        for key, future in [(key, pool.submit(job)) for key, job in jobs.items()]:
            results[key] = future.result()
            progress(len(results) / len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def fit(
    study: Study,
    predictors: Sequence[Column],
    leaks: Sequence[str],
    groups: np.ndarray,
    progress: Progress,
    threads: int = 1,
) -> Fit | None:
    """None if either outcome has too few separate patients to cross-validate."""
    design = Design.of(study, predictors, groups)
    cohort, parts = design.cohort, design.folds()
    if parts is None:
        return None
    trees = models.TREES if len(cohort) <= FULL_FOREST_ROWS else models.FEWER_TREES

    def forest(train: Cohort, test: Cohort) -> np.ndarray:
        return models.fit_forest(train, trees).risk(test.X32)

    suspects = sum(column.name in leaks for column in predictors)
    honest = design.without(leaks) if 0 < suspects < len(predictors) else design
    own: dict[str, Recipe] = {"forest" if honest is design else "without_leaks": forest}
    runs = [(own | {"tree": models.small_tree, "boosting": _boosting, "logistic": models.logistic}, honest, parts)]
    if honest is not design:
        runs.append(({"forest": forest}, design, parts))
    if design.has_repeats:
        runs.append(({"ungrouped": forest}, design, folds(cohort)))
    journeys = comparisons.journeys(study, honest)

    jobs: dict[Hashable, Callable[[], Any]] = {"importance": partial(_importance, design, parts)}
    for run, (recipes, used, divided) in enumerate(runs):
        jobs |= {(run, fold): partial(_risks, recipes, used, *divided[fold]) for fold in range(FOLDS)}
    jobs |= {("arrival", index): partial(_arrival, each, honest, forest) for index, each in enumerate(journeys)}
    done = _run(jobs, progress, threads)

    performance = {}
    for run, (recipes, _, divided) in enumerate(runs):
        for name in recipes:
            risks = CrossValidation.gather(cohort, divided, (done[run, fold][name] for fold in range(FOLDS))).risks
            performance[name] = Performance.of(cohort.y, risks, cohort.ids)
    rival, risks = study.roles.get("baseline"), performance[next(iter(own))].risks
    return Fit(
        len(cohort),
        trees,
        performance,
        done["importance"],
        sketch(honest),
        comparisons.against_baseline(rival, honest, risks) if rival else None,
        tuple(done["arrival", index] for index in range(len(journeys))),
    ).at(study.choices.threshold)
