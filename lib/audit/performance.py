"""How well one set of held-out risks did."""

from dataclasses import dataclass, field, replace

import numpy as np

from lib.measures.calibration import Calibration, calibration
from lib.measures.discrimination import auc_interval
from lib.measures.scores import Estimate, Scores, score


@dataclass(frozen=True)
class Performance:
    scores: Scores
    auc: Estimate | None
    calibration: Calibration
    outcomes: np.ndarray = field(default_factory=lambda: np.zeros(0, int), compare=False)
    risks: np.ndarray = field(default_factory=lambda: np.zeros(0), compare=False)

    @classmethod
    def of(cls, outcomes: np.ndarray, risks: np.ndarray, patients: np.ndarray) -> "Performance":
        estimate = auc_interval(outcomes, risks, patients)
        return cls(score(outcomes, risks), estimate, calibration(outcomes, risks), outcomes, risks)

    def at(self, threshold: float) -> "Performance":
        return replace(self, scores=score(self.outcomes, self.risks, threshold))
