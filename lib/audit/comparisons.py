"""Two harder tests of a model: against the score in use now, and on patients from another time or place."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lib.audit.design import Design
from lib.audit.performance import Performance
from lib.audit.study import Study
from lib.cohorts.patients import DEFAULT_SEED
from lib.experiments.boosting import side
from lib.experiments.models import Recipe
from lib.measures.discrimination import auc_interval, auc_lead
from lib.measures.matching import Matched, at_same_specificity
from lib.measures.scores import Estimate, effective_size
from lib.reading.table import FileColumn

MOST_SITES = 12
_LATEST = 0.25
_FEW_LEVELS = 5


@dataclass(frozen=True)
class Baseline:
    """On the `rows` that have the score. `turned` says that a lower score means a higher risk.

    `lead` is in AUC. A score with few levels is judged by `matched` instead.
    """

    column: str
    rows: int
    turned: bool
    own: Estimate
    forest: Estimate
    lead: Estimate
    matched: Matched | None = None

    @property
    def verdict(self) -> str:
        return self.matched.lead.side(0, ".0%") if self.matched else side(self.lead)


def against_baseline(
    column: FileColumn, design: Design, risks: np.ndarray, study: Study | None = None
) -> Baseline | None:
    """None if too few patients have the score. With the `study`, those who have it get weights of their own."""
    given = np.flatnonzero(~np.isnan(column.values[design.rows]))
    scores, risks, cohort = column.values[design.rows][given], risks[given], design.cohort.take(given)
    if not design.is_enough(given) or np.ptp(scores) == 0:
        return None
    y, patients, weights = cohort.y, cohort.ids, cohort.weights
    if study and study.censored:
        weights = _weights(study, np.flatnonzero(~np.isnan(column.values)), design.rows[given])
        if weights is None:
            return None
    rising, falling, forest = (auc_interval(y, each, patients, weights) for each in (scores, -scores, risks))
    assert rising and falling and forest
    turned = falling.value > rising.value
    scores = -scores if turned else scores
    lead = auc_lead(y, risks, scores, patients, weights)
    matched = at_same_specificity(y, risks, scores, patients, weights) if column.distinct <= _FEW_LEVELS else None
    return Baseline(column.name, len(given), turned, falling if turned else rising, forest, lead, matched)


def _weights(study: Study, group: np.ndarray, rows: np.ndarray) -> np.ndarray | None:
    """Of some `rows` of a `group`. Follow-up differs by site and by year, so each group makes up for its own losses."""
    weights = study.weights_among(group)
    return None if weights is None else weights[np.searchsorted(group, rows)]


class HeldOutGroup(NamedTuple):
    """`by` is "date" or "site", and `label` the first date tested or the site's name.

    `train` and `test` are rows of the study's table, the censored among them.
    """

    by: str
    label: str
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Arrival:
    """`performance` is None if too few patients were left to learn from, or were followed to the horizon.

    A gap between predicted and observed risk varies as it would in `effective_size` patients.
    """

    by: str
    label: str
    rows: int
    performance: Performance | None
    effective_size: float = 0


def _latest(column: FileColumn, usable: np.ndarray, groups: np.ndarray) -> Iterator[HeldOutGroup]:
    """A patient belongs to the time of their first row, so that none is on both sides."""
    days = pd.Series(column.values).groupby(groups).transform("min").where(usable).to_numpy()
    known = np.sort(days[~np.isnan(days)])
    later = known[int((1 - _LATEST) * len(known)) :]
    later = later[later > known[0]] if len(known) else later
    if len(later):
        yield HeldOutGroup(
            "date", column.label(later[0]), np.flatnonzero(days < later[0]), np.flatnonzero(days >= later[0])
        )


def _each_site(column: FileColumn, usable: np.ndarray, groups: np.ndarray) -> Iterator[HeldOutGroup]:
    sites = np.where(usable, column.values, np.nan)
    for site in sorted(pd.Series(sites).value_counts().index[:MOST_SITES]):
        there = sites == site
        # A patient who was seen at two sites must not be learned from.
        elsewhere = usable & ~np.isin(groups, groups[there])
        yield HeldOutGroup("site", column.label(site), np.flatnonzero(elsewhere), np.flatnonzero(there))


def journeys(study: Study, design: Design) -> list[HeldOutGroup]:
    """From the whole table, since a sample may hold few of even the largest site's patients."""
    ways, usable = {"date": _latest, "site": _each_site}, ~np.isnan(study.status)
    asked = ((way, study.roles[role]) for role, way in ways.items() if role in study.roles)
    return [each for way, column in asked for each in way(column, usable, design.groups)]


def arrive(journey: HeldOutGroup, study: Study, design: Design, forest: Recipe) -> Arrival:
    """Learns from the sampled rows on one side, and is tested on the other."""
    train, test = np.intersect1d(design.rows, journey.train), journey.test[study.scored[journey.test]]
    if len(test) > len(design.rows):
        test = np.sort(np.random.default_rng(DEFAULT_SEED).choice(test, len(design.rows), replace=False))
    untested = Arrival(journey.by, journey.label, len(test), None)
    learnt, judged = _weights(study, journey.train, train), _weights(study, journey.test, test)
    if learnt is None or judged is None or not len(test):
        return untested
    both = design.at(study, np.concatenate([train, test]), np.concatenate([learnt, judged]) if study.censored else None)
    sides = np.split(np.arange(len(both.rows)), [len(train)])
    if not both.is_enough(sides[0]):
        return untested
    part, _ = both.encoded(*sides)
    result = Performance.of(part.test.y, forest(part.train, part.test), part.test.ids, part.test.weights)
    # The predicted risk is uncertain too, since it was learned from a limited number of patients.
    sizes = effective_size(np.bincount(part.train.ids, learnt)), effective_size(np.bincount(part.test.ids, judged))
    return replace(untested, performance=result, effective_size=1 / sum(1 / size for size in sizes))


# Its name in earlier releases.
Journey = HeldOutGroup
