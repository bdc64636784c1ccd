"""Two harder tests of a model: against the score in use now, and on patients from another time or place."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from lib.audit.design import Design
from lib.audit.performance import Performance
from lib.audit.study import Study
from lib.audit.table import Column
from lib.experiments.boosting import side
from lib.measures.discrimination import auc_interval, auc_lead
from lib.measures.scores import Estimate

MOST_SITES = 12
_LATEST = 0.25


@dataclass(frozen=True)
class Baseline:
    """On the `rows` that have the score. `turned` says that a lower score means a higher risk."""

    column: str
    rows: int
    turned: bool
    own: Estimate
    forest: Estimate
    lead: Estimate

    @property
    def verdict(self) -> str:
        return side(self.lead)


def against_baseline(column: Column, design: Design, risks: np.ndarray) -> Baseline | None:
    """None if too few patients have the score."""
    given = np.flatnonzero(~np.isnan(column.values[design.rows]))
    if not design.is_enough(given):
        return None
    y, patients = design.cohort.y[given], design.cohort.ids[given]
    scores, risks = column.values[design.rows][given], risks[given]
    rising, falling, forest = (auc_interval(y, each, patients) for each in (scores, -scores, risks))
    assert rising and falling and forest
    turned = falling.value > rising.value
    lead = auc_lead(y, risks, -scores if turned else scores, patients)
    return Baseline(column.name, len(given), turned, falling if turned else rising, forest, lead)


class Journey(NamedTuple):
    """`by` is "date" or "site", and `label` the first date tested or the site's name."""

    by: str
    label: str
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Arrival:
    """`performance` is None if too few patients were left to learn from."""

    by: str
    label: str
    rows: int
    performance: Performance | None


def _latest(column: Column, design: Design) -> Iterator[Journey]:
    """A patient belongs to the time of their first row, so that none is on both sides."""
    days = pd.Series(column.values[design.rows]).groupby(design.cohort.ids).transform("min").to_numpy()
    known = np.sort(days[~np.isnan(days)])
    later = known[int((1 - _LATEST) * len(known)) :]
    later = later[later > known[0]] if len(known) else later
    if len(later):
        yield Journey("date", column.label(later[0]), np.flatnonzero(days < later[0]), np.flatnonzero(days >= later[0]))


def _each_site(column: Column, design: Design) -> Iterator[Journey]:
    sites, ids = column.values[design.rows], design.cohort.ids
    for site in sorted(pd.Series(sites).value_counts().index[:MOST_SITES]):
        there = sites == site
        # A patient who was seen at two sites must not be learned from.
        yield Journey("site", column.label(site), np.flatnonzero(~np.isin(ids, ids[there])), np.flatnonzero(there))


def journeys(study: Study, design: Design) -> list[Journey]:
    ways = {"date": _latest, "site": _each_site}
    return [each for role, way in ways.items() if role in study.roles for each in way(study.roles[role], design)]
