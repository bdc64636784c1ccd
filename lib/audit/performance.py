"""How well one set of held-out risks did."""

from dataclasses import dataclass, field, replace

import numpy as np

from lib.measures.calibration import Calibration, calibration
from lib.measures.discrimination import auc_interval
from lib.measures.scores import Estimate, Scores, score, wilson


@dataclass(frozen=True)
class Performance:
    scores: Scores
    auc: Estimate | None
    calibration: Calibration
    outcomes: np.ndarray = field(default_factory=lambda: np.zeros(0, int), compare=False)
    risks: np.ndarray = field(default_factory=lambda: np.zeros(0), compare=False)
    weights: np.ndarray | None = field(default=None, compare=False)

    @classmethod
    def of(
        cls, outcomes: np.ndarray, risks: np.ndarray, patients: np.ndarray, weights: np.ndarray | None = None
    ) -> "Performance":
        estimate = auc_interval(outcomes, risks, patients, weights)
        if estimate and estimate.value in (0, 1):
            # DeLong's interval has no width here. Wilson's, on the smaller group, is a cautious stand-in.
            smaller = int(np.bincount(outcomes).min())
            estimate = Estimate(estimate.value, *wilson(estimate.value * smaller, smaller))
        scores = score(outcomes, risks, weights=weights)
        return cls(scores, estimate, calibration(outcomes, risks, weights), outcomes, risks, weights)

    @property
    def too_few(self) -> bool:
        return self.scores.sensitivity.too_few or self.scores.specificity.too_few

    @property
    def beats_chance(self) -> bool:
        return self.auc is not None and self.auc.against(0.5, ".2f") > 0

    def at(self, threshold: float) -> "Performance":
        return replace(self, scores=score(self.outcomes, self.risks, threshold, self.weights))
