"""Whether a predicted risk of 30% comes true three times in ten."""

from dataclasses import dataclass

import numpy as np

from lib.late import scipy, sklearn
from lib.measures.scores import FEWEST, Estimate, Proportion, Z, share

BINS = 5
# A risk of 0 or 1 has no log-odds. This is under one vote in 300, so it changes no ranking.
CLIP = 0.001
# A slope that moves by more than this when CLIP is made a thousand times smaller describes CLIP, and not the model.
_STEADY = 0.05
_NOBODY = Proportion(0, 0)
_LEVELS = {1: "low", 0: "fits", -1: "high"}


def _log_odds(risks: np.ndarray, clip: float = CLIP) -> np.ndarray:
    return scipy.special.logit(risks.clip(clip, 1 - clip))


def _estimate(value: float, variance: float) -> Estimate:
    return Estimate.around(value, Z * np.sqrt(variance))


def shift(risks: np.ndarray, log_odds: float) -> np.ndarray:
    return scipy.special.expit(_log_odds(risks) + log_odds)


def intercept(outcomes: np.ndarray, risks: np.ndarray, weights: np.ndarray | None = None) -> Estimate:
    """The shift in log-odds that makes the mean risk equal the observed rate. Needs both outcomes."""
    value = scipy.optimize.brentq(lambda by: np.average(shift(risks, by) - outcomes, weights=weights), -30, 30)
    return _estimate(value, _covariance(np.ones((len(risks), 1)), shift(risks, value), weights)[0, 0])


def _covariance(design: np.ndarray, fitted: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Of a logistic regression's coefficients. Weights add no patients, so they need the sandwich form."""
    spread = design.T * (fitted * (1 - fitted))
    if weights is None:
        return np.linalg.pinv(spread @ design)
    bread = np.linalg.pinv(spread * weights @ design)
    return bread @ (spread * weights**2 @ design) @ bread


def _slope(outcomes: np.ndarray, odds: np.ndarray, weights: np.ndarray | None) -> Estimate | None:
    ill, well = odds[outcomes == 1], odds[outcomes == 0]
    if ill.min() >= well.max() or well.min() >= ill.max():
        return None
    model = sklearn.linear_model.LogisticRegression(C=np.inf, tol=1e-8, max_iter=1000)
    fitted = model.fit(odds[:, None], outcomes, weights).predict_proba(odds[:, None])[:, 1]
    design = np.column_stack([np.ones(len(odds)), odds])
    return _estimate(model.coef_[0, 0], _covariance(design, fitted, weights)[1, 1])


def _is_certain(risks: np.ndarray) -> np.ndarray:
    return (risks < CLIP) | (risks > 1 - CLIP)


def slope(outcomes: np.ndarray, risks: np.ndarray, weights: np.ndarray | None = None) -> Estimate | None:
    """None if the two groups' risks do not overlap, which makes it infinite, or if it depends on the clipping."""
    estimate = _slope(outcomes, _log_odds(risks), weights)
    if estimate and _is_certain(risks).any():
        other = _slope(outcomes, _log_odds(risks, CLIP / 1000), weights)
        if other is None or abs(other.value - estimate.value) > _STEADY:
            return None
    return estimate


def brier_change(outcomes: np.ndarray, before: np.ndarray, after: np.ndarray) -> Estimate:
    """Paired, patient by patient. Below zero is an improvement."""
    changes = (after - outcomes) ** 2 - (before - outcomes) ** 2
    return _estimate(changes.mean(), changes.var(ddof=1) / len(changes))


@dataclass(frozen=True)
class Bin:
    predicted: float
    observed: Proportion

    @property
    def level(self) -> str:
        """Whether the mean risk lies within the interval of the observed rate."""
        observed = Estimate(self.observed.value, self.observed.low, self.observed.high)
        return _LEVELS[observed.against(self.predicted, ".0%")]


@dataclass(frozen=True)
class Calibration:
    """`intercept` and `slope` are None where there are too few patients to tell; `slope` has further reasons.

    `wrongly_certain` counts the mistakes among patients given a risk of 0% or 100%.
    """

    bins: tuple[Bin, ...]
    overall: Bin
    brier: float
    intercept: Estimate | None
    slope: Estimate | None
    wrongly_certain: Proportion = _NOBODY

    @property
    def brier_of_guessing(self) -> float:
        """The score for giving everyone the observed rate."""
        return self.overall.observed.value * (1 - self.overall.observed.value)

    @property
    def level(self) -> str:
        """By the intercept's interval; without one, by the observed rate's."""
        return _LEVELS[self.intercept.against(0, ".2f")] if self.intercept else self.overall.level

    @property
    def spread(self) -> str:
        if self.slope is None:
            return "certain" if self.intercept and self.wrongly_certain.total else "unknown"
        return {1: "timid", 0: "fits", -1: "extreme"}[self.slope.against(1, ".2f")]


def risk_groups(risks: np.ndarray) -> np.ndarray:
    """The bins of `calibration_curve(strategy="quantile")`, which does not return the counts that intervals need."""
    return np.searchsorted(np.percentile(risks, np.linspace(0, 1, BINS + 1) * 100)[1:-1], risks)


def calibration(outcomes: np.ndarray, risks: np.ndarray, weights: np.ndarray | None = None) -> Calibration:
    def bin_of(rows: np.ndarray | slice) -> Bin:
        counted = None if weights is None else weights[rows]
        return Bin(float(np.average(risks[rows], weights=counted)), share(outcomes[rows], counted))

    groups = risk_groups(risks)
    enough = np.bincount(outcomes, minlength=2).min() >= FEWEST
    return Calibration(
        bins=tuple(bin_of(groups == group) for group in np.unique(groups)),
        overall=bin_of(slice(None)),
        brier=float(sklearn.metrics.brier_score_loss(outcomes, risks, sample_weight=weights, labels=[0, 1])),
        intercept=intercept(outcomes, risks, weights) if enough else None,
        slope=slope(outcomes, risks, weights) if enough else None,
        wrongly_certain=share(((risks > 0.5) != outcomes)[_is_certain(risks)]),
    )
