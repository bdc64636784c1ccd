"""How well risks rank patients."""

import numpy as np

from lib.late import scipy, sklearn
from lib.measures.scores import Estimate, Z


def auc(outcomes: np.ndarray, risks: np.ndarray) -> float:
    return float(sklearn.metrics.roc_auc_score(outcomes, risks))


def _placements(outcomes: np.ndarray, risks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each patient, the share of the other group against whom they are ranked rightly. A tie counts as half."""
    levels = np.unique(risks, return_inverse=True)[1]
    well, ill = (np.bincount(levels, weights * (outcomes == side)) for side in (0, 1))
    well_below, ill_below = ((each.cumsum() - each / 2) / each.cumsum()[-1] for each in (well, ill))
    return np.where(outcomes == 1, well_below[levels], 1 - ill_below[levels])


def weighted_auc(outcomes: np.ndarray, risks: np.ndarray, weights: np.ndarray | None) -> float:
    """Without scikit-learn's checks, which take longer than the sum itself."""
    weights = np.ones(len(outcomes)) if weights is None else weights
    return float(np.average(_placements(outcomes, risks, weights), weights=weights * outcomes))


def _mean_and_variance(
    placements: np.ndarray, outcomes: np.ndarray, patients: np.ndarray | None, weights: np.ndarray
) -> tuple[float, float]:
    """DeLong's. Where a patient has several rows, their errors are summed before squaring, as Obuchowski does."""
    ill = outcomes == 1
    mean = float(np.average(placements[ill], weights=weights[ill]))
    errors = weights * (placements - mean) / np.where(ill, weights[ill].sum(), weights[~ill].sum())
    if patients is None or (count := len(np.unique(patients))) in (1, len(patients)):
        return mean, sum((errors[side] ** 2).sum() * side.sum() / (side.sum() - 1) for side in (ill, ~ill))
    return mean, float((np.bincount(patients, errors) ** 2).sum() * count / (count - 1))


def auc_interval(
    outcomes: np.ndarray, risks: np.ndarray, patients: np.ndarray | None = None, weights: np.ndarray | None = None
) -> Estimate | None:
    """DeLong's variance on the logit scale, which keeps the interval inside 0 to 1. Needs two patients a group."""
    if min((outcomes == 1).sum(), (outcomes == 0).sum()) < 2:
        return None
    weights = np.ones(len(outcomes)) if weights is None else weights
    value, variance = _mean_and_variance(_placements(outcomes, risks, weights), outcomes, patients, weights)
    if value in (0, 1):
        return Estimate(value, value, value)
    margin = Z * np.sqrt(variance) / (value * (1 - value))
    low, high = scipy.special.expit(scipy.special.logit(value) + np.array([-margin, margin]))
    return Estimate(value, float(low), float(high))


def auc_lead(
    outcomes: np.ndarray,
    risks: np.ndarray,
    rival: np.ndarray,
    patients: np.ndarray | None = None,
    weights: np.ndarray | None = None,
) -> Estimate:
    """The first AUC minus the second on the same patients, with DeLong's paired interval."""
    weights = np.ones(len(outcomes)) if weights is None else weights
    gains = _placements(outcomes, risks, weights) - _placements(outcomes, rival, weights)
    lead, variance = _mean_and_variance(gains, outcomes, patients, weights)
    return Estimate.around(lead, Z * np.sqrt(variance))


def roc(outcomes: np.ndarray, risks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False-alarm rates and sensitivities."""
    false_alarms, sensitivity, _ = sklearn.metrics.roc_curve(outcomes, risks)
    return false_alarms, sensitivity


def corners(outcomes: np.ndarray, risks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ROC curve wherever sensitivity rises, which is all that average precision counts, and at its end."""
    false_alarms, sensitivity, _ = sklearn.metrics.roc_curve(outcomes, risks, drop_intermediate=False)
    kept = np.append(np.diff(sensitivity[:-1], prepend=0) > 0, True)
    return false_alarms[kept], sensitivity[kept]


def precision_recall(false_alarms: np.ndarray, sensitivity: np.ndarray, prevalence: float) -> tuple[np.ndarray, float]:
    """The PPV at each of a ROC curve's `corners`, and the average precision."""
    found = prevalence * sensitivity
    precision = found / (found + (1 - prevalence) * false_alarms)
    return precision, float(np.diff(sensitivity, prepend=0) @ precision)
