"""The models on a user's table, each scored on patients that it never saw."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from lib.audit import column_checks, comparisons, reliance
from lib.audit.comparisons import Arrival, Baseline
from lib.audit.design import Design
from lib.audit.performance import Performance
from lib.audit.reliance import RANKED as RANKED
from lib.audit.reliance import Importance as Importance
from lib.audit.sketch import Sketch, sketch
from lib.audit.study import Study
from lib.cohorts.patients import Cohort
from lib.cohorts.splitting import Folds, folds
from lib.experiments import models, prognosis
from lib.experiments.models import CrossValidation, Recipe
from lib.reading.table import FileColumn

FULL_FOREST_ROWS = 1100
ROUNDS, RATE = 100, 0.05
# The forest that goes without the chief columns has this many times fewer trees, to keep the wait short.
_FEWER, _FEWER_WITH_MANY_ROWS = 3, 5
# The share of the wait that comes before that forest.
_FIRST_PART = 0.85

Progress = Callable[[float], object]
_Jobs = dict[Hashable, Callable[[], Any]]


@dataclass(frozen=True)
class Unconfirmed:
    """The columns that carry the score, of those that nobody has said are known in time, and the score without them.

    `without` is that of the model with the signal, or None if no other predictor is left. `trees` is for a forest.
    """

    columns: list[str]
    without: Performance | None = None
    trees: int = 0


@dataclass(frozen=True, eq=False)
class Fit:
    """`performance` has the four models, and the forest again as "ungrouped" and "without_leaks" where those apply.

    Only "forest" sees the suspected leaks, unless there is no other predictor.
    """

    rows: int
    trees: int
    performance: dict[str, Performance]
    importance: tuple[Importance, ...]
    sketch: Sketch | None = None
    baseline: Baseline | None = None
    arrivals: tuple[Arrival, ...] = ()
    unconfirmed: Unconfirmed | None = None

    @property
    def honest(self) -> Performance:
        return self.performance.get("without_leaks") or self.performance["forest"]

    def honest_run(self, model: str) -> Performance:
        return self.honest if model == "forest" else self.performance[model]

    @property
    def with_signal(self) -> str | None:
        """The forest if it beats chance; failing that, the first other model that does."""
        names = ("forest", "logistic", "tree", "boosting")
        return next((name for name in names if self.honest_run(name).beats_chance), None)

    def at(self, threshold: float) -> "Fit":
        arrivals = (
            replace(each, performance=each.performance and each.performance.at(threshold)) for each in self.arrivals
        )
        performance = {name: run.at(threshold) for name, run in self.performance.items()}
        doubt = self.unconfirmed
        if doubt and doubt.without:
            doubt = replace(doubt, without=doubt.without.at(threshold))
        return replace(self, performance=performance, arrivals=tuple(arrivals), unconfirmed=doubt)


def _boosting(train: Cohort, test: Cohort) -> np.ndarray:
    with prognosis.one_thread():
        return prognosis.booster(ROUNDS, RATE).fit(train.X, train.y, train.weights).predict_proba(test.X)[:, 1]


_OTHER_MODELS: dict[str, Recipe] = {"tree": models.small_tree, "boosting": _boosting, "logistic": models.logistic}


def _risks(recipes: dict[str, Recipe], design: Design, train: np.ndarray, test: np.ndarray) -> dict[str, np.ndarray]:
    part, _ = design.encoded(train, test)
    return {name: recipe(part.train, part.test) for name, recipe in recipes.items()}


def _forest(trees: int, train: Cohort, test: Cohort) -> np.ndarray:
    return models.fit_forest(train, trees).risk(test.X32)


@dataclass(frozen=True, eq=False)
class _Validation:
    """Some models, cross-validated on one design. Each fold is a job."""

    recipes: dict[str, Recipe]
    design: Design
    parts: Folds

    def jobs(self) -> _Jobs:
        return {(self, fold): partial(_risks, self.recipes, self.design, *rows) for fold, rows in enumerate(self.parts)}

    def scored(self, done: dict[Hashable, Any]) -> dict[str, Performance]:
        cohort, found = self.design.cohort, {}
        for name in self.recipes:
            by_fold = (done[self, fold][name] for fold in range(len(self.parts)))
            risks = CrossValidation.gather(cohort, self.parts, by_fold).risks
            found[name] = Performance.of(cohort.y, risks, cohort.ids, cohort.weights)
        return found


def _run(jobs: _Jobs, progress: Progress, threads: int) -> dict[Hashable, Any]:
    """Trees grow without Python's lock, so threads help. If `progress` raises, what has not started never does."""
    pool, results = ThreadPoolExecutor(threads), {}
    try:
        for key, future in [(key, pool.submit(job)) for key, job in jobs.items()]:
            results[key] = future.result()
            progress(len(results) / len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def _unconfirmed(
    study: Study, design: Design, parts: Folds, found: Fit, run: Callable[[_Jobs], Any]
) -> Unconfirmed | None:
    unmarked = [column.name for column in design.columns.values() if not study.is_known(column)]
    if not unmarked or not found.with_signal:
        return None
    chief = reliance.chief_columns(found.importance, unmarked) or unmarked[:1]
    # A score without them says more than no score.
    if len(chief) == len(design.columns):
        chief = chief[:-1]
    if not chief:
        return Unconfirmed(unmarked)
    fewer = _FEWER_WITH_MANY_ROWS if found.rows > FULL_FOREST_ROWS else _FEWER
    trees = found.trees // fewer if found.with_signal == "forest" else 0
    recipe = partial(_forest, trees) if trees else _OTHER_MODELS[found.with_signal]
    again = _Validation({"again": recipe}, design.without(chief), parts)
    return Unconfirmed(chief, again.scored(run(again.jobs()))["again"], trees)


def fit(
    study: Study,
    predictors: Sequence[FileColumn],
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
    many_rows = len(cohort) > FULL_FOREST_ROWS
    trees = models.FEWER_TREES if many_rows else models.TREES
    forest = partial(_forest, trees)

    suspects = sum(column.name in leaks for column in predictors)
    honest = design.without(leaks) if 0 < suspects < len(predictors) else design
    own = "forest" if honest is design else "without_leaks"
    validations = [_Validation({own: forest, **_OTHER_MODELS}, honest, parts)]
    if honest is not design:
        validations.append(_Validation({"forest": forest}, design, parts))
    if design.has_repeats:
        validations.append(_Validation({"ungrouped": forest}, honest, folds(cohort)))
    # A code such as 999 could turn a comparison round, or pass for the latest year.
    coded = [role for role in ("baseline", "date") if column_checks.codes_in(study, role)]
    journeys = [each for each in comparisons.journeys(study, honest) if each.by not in coded]

    jobs: _Jobs = {"importance": partial(reliance.importance, honest, parts, many_rows)}
    for validation in validations:
        jobs |= validation.jobs()
    jobs |= {index: partial(comparisons.arrive, each, study, honest, forest) for index, each in enumerate(journeys)}
    done = _run(jobs, lambda share: progress(_FIRST_PART * share), threads)

    performance = {name: run for validation in validations for name, run in validation.scored(done).items()}
    baseline = None
    if "baseline" in study.roles and "baseline" not in coded:
        baseline = comparisons.against_baseline(study.roles["baseline"], honest, performance[own].risks, study)
    arrivals = tuple(done[index] for index in range(len(journeys)))
    found = Fit(len(cohort), trees, performance, done["importance"], sketch(honest), baseline, arrivals)
    if suspects < len(predictors):
        run = partial(_run, progress=lambda share: progress(_FIRST_PART + (1 - _FIRST_PART) * share), threads=threads)
        found = replace(found, unconfirmed=_unconfirmed(study, honest, parts, found, run))
    return found.at(study.choices.threshold)
