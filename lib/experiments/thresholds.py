"""Lesson `thresholds`: from one model's risks to a decision. Thresholds are whole percentages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lib.cohorts.patients import Split
from lib.experiments.models import RECIPES, five_fold
from lib.measures.calibration import Calibration, calibration
from lib.measures.decisions import net_benefit, net_benefit_margins, treat_all
from lib.measures.discrimination import auc_interval, roc
from lib.measures.printing import compare
from lib.measures.scores import Estimate, Scores, score

MODELS = ("tree", "forest", "logistic")
THRESHOLDS = range(1, 100)
PRESET_GOAL = 0.95
# Illustrative pre-test probabilities, in percent.
CLINICS = {"low": 5, "middle": 25, "high": 60}


@dataclass(frozen=True)
class Benefit:
    """Net benefit for each 100 patients. `margins` reach below and above the model's, to a 95% interval."""

    threshold: float
    model: float
    everyone: float
    margins: tuple[float, float] = (0, 0)

    @property
    def accepted_alarms(self) -> float:
        """Unneeded angiograms that this threshold accepts for one case found."""
        return round((1 - self.threshold) / self.threshold, 2)

    @property
    def lead(self) -> Estimate:
        """Over the better of sending everyone and sending no one."""
        lead = self.model - max(self.everyone, 0)
        return Estimate(lead, lead - self.margins[0], lead + self.margins[1])

    @property
    def regime(self) -> str:
        side = compare(self.model, max(self.everyone, 0), ".1f")
        if side > 0:
            return "model" if self.lead.against(0, ".1f") > 0 else "unsure"
        if side == 0:
            return "level"
        return "everyone" if compare(self.everyone, 0, ".1f") > 0 else "nobody"


@dataclass(frozen=True, eq=False)
class Predictions:
    """Risks for the test patients. `training` holds cross-validated scores on the others, by threshold."""

    outcomes: np.ndarray
    risks: np.ndarray
    training: dict[int, Scores]

    @cached_property
    def scores(self) -> dict[int, Scores]:
        return _by_threshold(self.outcomes, self.risks)

    @cached_property
    def presets(self) -> dict[str, int | None]:
        """None where no threshold reaches the goal on the training patients."""
        sensitive = [at for at, scores in self.training.items() if scores.sensitivity.value >= PRESET_GOAL]
        specific = [
            at for at, scores in self.training.items() if scores.specificity.value >= PRESET_GOAL and scores.found
        ]
        return {"rule_out": max(sensitive, default=None), "rule_in": min(specific, default=None)}

    @cached_property
    def auc(self) -> Estimate | None:
        return auc_interval(self.outcomes, self.risks)

    @cached_property
    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        return roc(self.outcomes, self.risks)

    @cached_property
    def calibration(self) -> Calibration:
        return calibration(self.outcomes, self.risks)

    def benefit(self, percent: int) -> Benefit:
        scores, threshold = self.scores[percent], percent / 100
        below, above = net_benefit_margins(scores, threshold)
        return Benefit(
            threshold=threshold,
            model=100 * net_benefit(scores, threshold),
            everyone=100 * treat_all(scores, threshold),
            margins=(100 * below, 100 * above),
        )


def _by_threshold(outcomes: np.ndarray, risks: np.ndarray) -> dict[int, Scores]:
    return {percent: score(outcomes, risks, percent / 100) for percent in THRESHOLDS}


def predictions(split: Split, model: str) -> Predictions:
    training = _by_threshold(split.train.y, five_fold(model, split.train).risks)
    return Predictions(split.test.y, RECIPES[model](split.train, split.test), training)
