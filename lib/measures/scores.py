"""The two-by-two table and what follows from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from lib.measures.printing import compare

# With fewer patients than this in a group, a page says "too few to tell".
FEWEST = 10
# A 95% interval reaches this many standard errors each way.
Z = NormalDist().inv_cdf(0.975)


def wilson(count: float, total: float) -> tuple[float, float]:
    """The 95% Wilson interval; with nobody counted, anything is possible.

    Written out, because every page needs it and scipy.stats takes longer to import than a page takes to draw.
    """
    if total == 0:
        return 0.0, 1.0
    middle = (count + Z**2 / 2) / (total + Z**2)
    margin = Z * math.sqrt(count * (total - count) / total + Z**2 / 4) / (total + Z**2)
    return float(middle - margin) if count else 0.0, float(middle + margin) if count < total else 1.0


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, margin: float) -> "Estimate":
        return cls(float(value), float(value - margin), float(value + margin))

    def against(self, reference: float, style: str) -> int:
        """1 if the interval, as printed, lies wholly above `reference`; -1 if wholly below; otherwise 0."""
        if compare(self.low, reference, style) > 0:
            return 1
        return -1 if compare(self.high, reference, style) < 0 else 0

    def side(self, reference: float, style: str) -> str:
        return {1: "ahead", 0: "unclear", -1: "behind"}[self.against(reference, style)]


@dataclass(frozen=True)
class Proportion:
    count: int
    total: int

    @property
    def value(self) -> float:
        return self.count / self.total

    @property
    def rest(self) -> int:
        return self.total - self.count

    @property
    def too_few(self) -> bool:
        return self.total < FEWEST

    @property
    def low(self) -> float:
        return wilson(self.count, self.total)[0]

    @property
    def high(self) -> float:
        return wilson(self.count, self.total)[1]

    def __str__(self) -> str:
        return f"{self.count}/{self.total}"


@dataclass(frozen=True)
class WeightedProportion(Proportion):
    """The counts are estimates, in whole patients. They are only as precise as `effective` real patients would be."""

    effective: float

    @property
    def too_few(self) -> bool:
        return self.effective < FEWEST

    @property
    def low(self) -> float:
        return wilson(self.value * self.effective, self.effective)[0] if self.total else 0.0

    @property
    def high(self) -> float:
        return wilson(self.value * self.effective, self.effective)[1] if self.total else 1.0


def effective_size(weights: np.ndarray) -> float:
    """Kish's: the number of equally weighted patients who would tell as much."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0.0


def share(flags: np.ndarray, weights: np.ndarray | None = None) -> Proportion:
    if weights is None:
        return Proportion(int(flags.sum()), len(flags))
    return WeightedProportion(round(weights[flags == 1].sum()), round(weights.sum()), effective_size(weights))


def pooled(parts: Sequence[Proportion]) -> Proportion:
    return Proportion(sum(part.count for part in parts), sum(part.total for part in parts))


def gap(first: Estimate, second: Estimate) -> Estimate:
    """The first minus the second, in separate patients. The two intervals' margins add as squares."""
    value = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


def difference(first: Proportion, second: Proportion) -> Estimate:
    """In percentage points, between two separate groups. Newcombe's interval, built from the two Wilson intervals."""
    apart = gap(*(Estimate(each.value, each.low, each.high) for each in (first, second)))
    return Estimate(100 * apart.value, 100 * apart.low, 100 * apart.high)


@dataclass(frozen=True)
class Scores:
    found: int
    missed: int
    false_alarms: int
    cleared: int

    @property
    def patients(self) -> int:
        return self.found + self.missed + self.false_alarms + self.cleared

    @property
    def positives(self) -> int:
        return self.found + self.false_alarms

    @property
    def sensitivity(self) -> Proportion:
        return Proportion(self.found, self.found + self.missed)

    @property
    def specificity(self) -> Proportion:
        return Proportion(self.cleared, self.cleared + self.false_alarms)

    @property
    def accuracy(self) -> Proportion:
        return Proportion(self.found + self.cleared, self.patients)

    @property
    def f1(self) -> float:
        return 2 * self.found / (2 * self.found + self.missed + self.false_alarms)


@dataclass(frozen=True)
class WeightedScores(Scores):
    """`effective` has the effective number of patients with the outcome, without it, and in all."""

    effective: tuple[float, float, float]

    @property
    def sensitivity(self) -> Proportion:
        return WeightedProportion(self.found, self.found + self.missed, self.effective[0])

    @property
    def specificity(self) -> Proportion:
        return WeightedProportion(self.cleared, self.cleared + self.false_alarms, self.effective[1])

    @property
    def accuracy(self) -> Proportion:
        return WeightedProportion(self.found + self.cleared, self.patients, self.effective[2])


def _weighted_score(outcomes: np.ndarray, called: np.ndarray, weights: np.ndarray) -> Scores:
    ill, well = outcomes == 1, outcomes == 0
    found, cleared = share(called[ill], weights[ill]), share(~called[well], weights[well])
    effective = effective_size(weights[ill]), effective_size(weights[well]), effective_size(weights)
    return WeightedScores(found.count, found.rest, cleared.rest, cleared.count, effective)


def score(outcomes: np.ndarray, risks: np.ndarray, threshold: float = 0.5, weights: np.ndarray | None = None) -> Scores:
    """A risk above the threshold is a positive call, so a tie is negative, as in scikit-learn."""
    if weights is not None:
        return _weighted_score(outcomes, risks > threshold, weights)
    cleared, false_alarms, missed, found = np.bincount(2 * outcomes + (risks > threshold), minlength=4).tolist()
    return Scores(found, missed, false_alarms, cleared)


def accuracy(outcomes: np.ndarray, risks: np.ndarray) -> float:
    return score(outcomes, risks).accuracy.value


def by_majority(groups: Sequence[Proportion]) -> Scores:
    """If each group of patients is given its majority's diagnosis."""
    called = [group for group in groups if group.count > group.rest]
    found, false_alarms = sum(group.count for group in called), sum(group.rest for group in called)
    ill, well = sum(group.count for group in groups), sum(group.rest for group in groups)
    return Scores(found, ill - found, false_alarms, well - false_alarms)
