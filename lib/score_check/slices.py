"""Groups and periods, and which of them differ by more than chance would give among so many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from lib.measures.scores import Estimate, Proportion, WeightedProportion, Z, gap
from lib.score_check import ward
from lib.score_check.scored import Scored

# The smallest difference worth a finding, however many patients there are. The ratio's is on the log scale.
_WORTH_TELLING = {"sensitivity": 0.05, "specificity": 0.05, "auc": 0.03, "ratio": math.log(1.2)}
MEASURES = tuple(_WORTH_TELLING)


class Measured(NamedTuple):
    """`weight` is its share when several are pooled: the number of patients whom it is about."""

    value: float
    variance: float
    weight: float

    @property
    def estimate(self) -> Estimate:
        return Estimate.around(self.value, Z * math.sqrt(self.variance))


@dataclass(frozen=True)
class Slice:
    """One group or period. `ratio` is observed over expected."""

    name: str
    size: int
    events: int
    is_enough: bool
    alerted: Proportion
    sensitivity: WeightedProportion
    specificity: WeightedProportion
    auc: Estimate | None
    ratio: Estimate | None

    def measured(self, measure: str) -> Measured | None:
        found = getattr(self, measure)
        if isinstance(found, WeightedProportion):
            # Half a patient on each side, so that 0% and 100% still have a variance.
            shrunk = (found.value * found.effective + 0.5) / (found.effective + 1) if found.total else 0
            return Measured(found.value, shrunk * (1 - shrunk) / found.effective, found.total) if found.total else None
        if found is None:
            return None
        variance = ((found.high - found.low) / 2 / Z) ** 2
        return Measured(found.value, variance, self.sensitivity.total / (found.value if measure == "ratio" else 1))


def slice_of(name: str, scored: Scored, threshold: float) -> Slice:
    return Slice(
        name,
        len(scored),
        scored.events,
        scored.is_enough,
        Proportion(int((scored.levels >= threshold).sum()), len(scored)),
        *ward.error_rates(scored, threshold),
        scored.auc,
        scored.observed_expected,
    )


def pool(parts: Sequence[Slice], measure: str) -> Measured | None:
    found = [each for part in parts if (each := part.measured(measure))]
    if not found:
        return None
    values, variances, weights = np.transpose(found)
    shares = weights / weights.sum()
    return Measured(float(shares @ values), float(shares**2 @ variances), float(weights.sum()))


@dataclass(frozen=True)
class Contrast:
    """One measure in the slice `name`, or in all from it `onwards`, against the others."""

    measure: str
    name: str
    here: Measured
    others: Measured
    onwards: bool = False

    @property
    def difference(self) -> Estimate:
        return gap(self.here.estimate, self.others.estimate)

    def _transformed(self, each: Measured) -> tuple[float, float]:
        """The log or the log-odds, which are nearer to normal, and its variance."""
        if self.measure == "ratio":
            return math.log(each.value), each.variance / each.value**2
        edge = 0.5 / (each.weight + 1)
        value = min(max(each.value, edge), 1 - edge)
        # A perfect AUC has no variance of its own.
        variance = each.variance or value * (1 - value) / each.weight
        return math.log(value / (1 - value)), variance / (value * (1 - value)) ** 2

    @property
    def z(self) -> float:
        """Standard errors on the worse side. Risks can be wrong in either direction."""
        (here, first), (others, second) = self._transformed(self.here), self._transformed(self.others)
        z = (others - here) / math.sqrt(first + second or math.inf)
        return abs(z) if self.measure == "ratio" else z

    @property
    def is_large(self) -> bool:
        here, others = self.here.value, self.others.value
        apart = abs(math.log(here / others)) if self.measure == "ratio" else others - here
        return apart >= _WORTH_TELLING[self.measure]


def _contrasts(name: str, here: Sequence[Slice], others: Sequence[Slice], onwards: bool = False) -> list[Contrast]:
    pairs = {measure: (pool(here, measure), pool(others, measure)) for measure in MEASURES}
    return [Contrast(measure, name, a, b, onwards) for measure, (a, b) in pairs.items() if a and b]


def _can_be_judged(parts: Sequence[Slice]) -> bool:
    return any(part.is_enough for part in parts)


def each_against_the_rest(parts: Sequence[Slice]) -> list[Contrast]:
    found = []
    for part in parts:
        others = [each for each in parts if each is not part]
        if part.is_enough and _can_be_judged(others):
            found += _contrasts(part.name, [part], others)
    return found


def later_against_earlier(periods: Sequence[Slice]) -> list[Contrast]:
    found = []
    for start in range(1, len(periods) - 1):
        if _can_be_judged(periods[:start]) and _can_be_judged(periods[start:]):
            found += _contrasts(periods[start].name, periods[start:], periods[:start], onwards=True)
    return found


def clearest(contrasts: Sequence[Contrast], tests: int, error_rate: float) -> list[Contrast]:
    """For each measure, the clearest one that passes Bonferroni's bar for that many `tests`, and is large."""

    def passes(each: Contrast) -> bool:
        sides = 2 if each.measure == "ratio" else 1
        return each.is_large and each.z > NormalDist().inv_cdf(1 - error_rate / tests / sides)

    by_measure = ([each for each in contrasts if each.measure == measure and passes(each)] for measure in MEASURES)
    return [max(passed, key=lambda each: each.z) for passed in by_measure if passed]
