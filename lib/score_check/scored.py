"""The rows or stays that have a score, and the estimates that every question is built from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lib.measures.discrimination import auc_interval
from lib.measures.logistic import by_patient
from lib.measures.scores import FEWEST, Estimate, WeightedProportion, Z, effective_size


@dataclass(frozen=True, eq=False)
class Scored:
    """`rows` are their places in the table, and `levels` their scores, with a higher level for a higher risk.

    One whose outcome is not known has a weight of 0: it still raises alerts. `patients` is None if nobody repeats.
    `counted` also marks the censored, whom the weights stand in for. With censoring, `weigh` gives
    the weights of some `rows` taken as a group of their own.
    """

    rows: np.ndarray
    y: np.ndarray
    levels: np.ndarray
    weights: np.ndarray
    counted: np.ndarray
    risks: np.ndarray | None = None
    patients: np.ndarray | None = None
    weigh: Callable[[np.ndarray], np.ndarray | None] | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: np.ndarray) -> "Scored":
        risks, patients = (None if each is None else each[chosen] for each in (self.risks, self.patients))
        rows, y, levels, weights = (each[chosen] for each in (self.rows, self.y, self.levels, self.weights))
        return Scored(rows, y, levels, weights, self.counted[chosen], risks, patients, self.weigh)

    def group(self, chosen: np.ndarray) -> "Scored":
        """Its own follow-up decides its weights. If nobody in it was followed long enough, no outcome is known."""
        taken = self.take(chosen)
        if self.weigh is None:
            return taken
        weights = self.weigh(taken.rows)
        return replace(taken, weights=np.zeros(len(taken)) if weights is None else weights)

    @cached_property
    def known(self) -> "Scored":
        return self if self.weights.all() else self.take(self.weights > 0)

    def count_patients(self, among: np.ndarray | slice = slice(None)) -> int:
        if self.patients is None:
            return len(self.y[among])
        return int(np.count_nonzero(np.bincount(self.patients[among])))

    @property
    def events(self) -> int:
        return int(self.known.y.sum())

    @cached_property
    def is_enough(self) -> bool:
        return min(self.known.count_patients(self.known.y == outcome) for outcome in (0, 1)) >= FEWEST

    def share(self, flags: np.ndarray, among: np.ndarray | slice = slice(None)) -> WeightedProportion:
        """Its interval is that of as many separate, equally weighted patients as would tell as much."""
        flags, weights = flags[among], self.weights[among]
        count, total, effective = weights[flags].sum(), weights.sum(), effective_size(weights)
        if self.patients is not None and total:
            value = count / total
            variance = (by_patient(weights * (flags - value) / total, self.patients[among]) ** 2).sum()
            is_mixed = 0 < count < total and variance > 0
            effective = min(effective, value * (1 - value) / variance if is_mixed else self.count_patients(among))
        return WeightedProportion(round(count), round(total), effective)

    @property
    def outcome(self) -> WeightedProportion:
        """The share who had it."""
        return self.known.share(self.known.y == 1)

    @cached_property
    def auc(self) -> Estimate | None:
        known = self.known
        return auc_interval(known.y, known.levels, known.patients, known.weights)

    @cached_property
    def observed_expected(self) -> Estimate | None:
        if self.risks is None or not self.events:
            return None
        observed, expected = self.weights * self.y, self.counted * self.risks
        terms = by_patient(observed / observed.sum() - expected / expected.sum(), self.patients)
        ratio, factor = observed.sum() / expected.sum(), np.exp(Z * np.sqrt((terms**2).sum()))
        return Estimate(float(ratio), float(ratio / factor), float(ratio * factor))
