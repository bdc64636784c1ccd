"""Lesson `survival`: three ways to count the German trial's censored women, and the C-index."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lib.cohorts import breast
from lib.cohorts.breast import BreastTables
from lib.cohorts.splitting import folds
from lib.experiments import models
from lib.measures.scores import Estimate, Scores, score
from lib.measures.survival import EventTimes, SurvivalCurve, c_index, comparable, kaplan_meier

HORIZONS = range(1, 6)
LAST = HORIZONS[-1]
COUNTINGS = ("well", "dropped", "kaplan_meier")
FEW = 10
# The kinds of pair, in the order that a reader meets them. The C-index can use only the first three.
PAIR_KINDS = ("right", "wrong", "outlasted", "left_first", "no_event")
# An example is easy to read when its two women differ by this much, in years and in risk.
_YEARS_APART, _RISKS_APART = 0.5, 0.05


def follow_up(table: pd.DataFrame) -> EventTimes:
    days, event = breast.relapse_or_death(table)
    return EventTimes(days / breast.DAYS_A_YEAR, event)


@dataclass(frozen=True, eq=False)
class Counted:
    """The women at one horizon. `risks` has the risk of the event by each of `COUNTINGS`."""

    events: int
    censored: int
    followed: int
    risks: dict[str, float]

    @property
    def patients(self) -> int:
        return self.events + self.censored + self.followed

    def error(self, counting: str) -> str:
        """Against the Kaplan-Meier risk. Under one point is too little to call an error."""
        excess = self.risks[counting] - self.risks["kaplan_meier"]
        return "same" if abs(excess) < 0.01 else "high" if excess > 0 else "low"


@dataclass(frozen=True)
class CurveStep:
    """One woman's follow-up ends. `followed` women were still in the study, herself included."""

    years: float
    event: bool
    followed: int
    before: float
    after: float


@dataclass(frozen=True, eq=False)
class GermanTrial:
    """`steps` build the curve of a `FEW` of the women."""

    women: EventTimes
    curve: SurvivalCurve
    counted: dict[int, Counted]
    steps: tuple[CurveStep, ...]


def evenly_spread(women: EventTimes, count: int) -> EventTimes:
    """A sample with the same mix of events and times as the whole."""
    order = np.lexsort((women.years, women.event))
    return women.take(order[((np.arange(count) + 0.5) * len(women) / count).astype(int)])


def _counted(women: EventTimes, curve: SurvivalCurve, horizon: int) -> Counted:
    events, censored = int(women.had_event_by(horizon).sum()), int(women.censored_before(horizon).sum())
    risks = events / len(women), events / (len(women) - censored), curve.risk(horizon)
    return Counted(events, censored, len(women) - events - censored, dict(zip(COUNTINGS, risks, strict=True)))


def _steps(women: EventTimes) -> tuple[CurveStep, ...]:
    steps, free = [], 1.0
    for followed, woman in zip(range(len(women), 0, -1), np.lexsort((~women.event, women.years)), strict=True):
        event = bool(women.event[woman])
        steps.append(CurveStep(float(women.years[woman]), event, followed, free, free * (1 - event / followed)))
        free = steps[-1].after
    return tuple(steps)


def german_trial(tables: BreastTables) -> GermanTrial:
    women = follow_up(tables.gbsg)
    curve = kaplan_meier(women)
    counted = {horizon: _counted(women, curve, horizon) for horizon in HORIZONS}
    return GermanTrial(women, curve, counted, _steps(evenly_spread(women, FEW)))


@dataclass(frozen=True)
class Pair:
    """Two women. The first one's follow-up ended sooner."""

    kind: str
    years: tuple[float, float]
    events: tuple[bool, bool]
    risks: tuple[float, float]


@dataclass(frozen=True)
class CountedForest:
    mean_risk: float
    c_index: Estimate
    scores: Scores


@dataclass(frozen=True, eq=False)
class ThreeForests:
    """A forest for each way of counting. `risk` is the Kaplan-Meier one, and `examples` use that way's forest."""

    forests: dict[str, CountedForest]
    risk: float
    examples: tuple[Pair, ...]
    pairs: int
    comparable: int


def _training_weights(women: EventTimes, counting: str) -> np.ndarray:
    if counting == "kaplan_meier":
        return women.weights(LAST)
    return 1.0 - women.censored_before(LAST) if counting == "dropped" else np.ones(len(women))


def _examples(women: EventTimes, risks: np.ndarray, seed: int) -> tuple[Pair, ...]:
    """One of each kind, at random."""
    lead = risks[:, None] - risks
    clear = (women.years - women.years[:, None] >= _YEARS_APART) & (np.abs(lead) >= _RISKS_APART)
    first, second = women.event[:, None], women.event
    kinds = {
        "right": first & second & (lead > 0),
        "wrong": first & second & (lead < 0),
        "outlasted": first & ~second & (lead > 0),
        "left_first": ~first & second,
        "no_event": ~first & ~second,
    }
    generator = np.random.default_rng(seed)
    chosen = {kind: generator.choice(np.argwhere(clear & kinds[kind])) for kind in PAIR_KINDS}
    return tuple(
        Pair(kind, *(tuple(values[two].tolist()) for values in (women.years, women.event, risks)))
        for kind, two in chosen.items()
    )


def three_forests(tables: BreastTables, seed: int) -> ThreeForests:
    """Each predicts an event within five years, as a yes or a no, and is cross-validated."""
    women = follow_up(tables.gbsg).until(LAST)
    cohort = breast.findings(tables.gbsg, women.event)
    risks = {counting: np.empty(len(women)) for counting in COUNTINGS}
    for train, test in folds(cohort, seed):
        for counting in COUNTINGS:
            weights = _training_weights(women.take(train), counting)
            known = replace(cohort.take(train), weights=weights).take(weights > 0)
            risks[counting][test] = models.small_forest(known, cohort.take(test))
    weights = women.weights(LAST)
    forests = {
        counting: CountedForest(float(each.mean()), c_index(women, each), score(cohort.y, each, 0.5, weights))
        for counting, each in risks.items()
    }
    examples, pairs = _examples(women, risks["kaplan_meier"], seed), len(women) * (len(women) - 1) // 2
    return ThreeForests(forests, kaplan_meier(women).risk(LAST), examples, pairs, int(comparable(women).sum()))
