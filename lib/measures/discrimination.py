"""How well risks rank patients."""

import numpy as np

from lib.late import scipy, sklearn
from lib.measures.scores import Estimate, Z


def auc(outcomes: np.ndarray, risks: np.ndarray) -> float:
    return float(sklearn.metrics.roc_auc_score(outcomes, risks))


def _placements(outcomes: np.ndarray, risks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share of the other group that each patient outranks: first those with the outcome, then those without."""
    ill, well = risks[outcomes == 1], risks[outcomes == 0]
    ranks = scipy.stats.rankdata(np.concatenate([ill, well]))
    return (ranks[: len(ill)] - scipy.stats.rankdata(ill)) / len(well), (
        ranks[len(ill) :] - scipy.stats.rankdata(well)
    ) / len(ill)


def _variance(beats: np.ndarray, beaten: np.ndarray, outcomes: np.ndarray, patients: np.ndarray | None) -> float:
    """DeLong's. Where a patient has several rows, their errors are summed before squaring, as Obuchowski does."""
    if patients is None or (count := len(np.unique(patients))) in (1, len(patients)):
        return beats.var(ddof=1) / len(beats) + beaten.var(ddof=1) / len(beaten)
    errors = np.empty(len(outcomes))
    errors[outcomes == 1], errors[outcomes == 0] = (
        (beats - beats.mean()) / len(beats),
        (beaten.mean() - beaten) / len(beaten),
    )
    return float((np.bincount(patients, errors) ** 2).sum() * count / (count - 1))


def auc_interval(outcomes: np.ndarray, risks: np.ndarray, patients: np.ndarray | None = None) -> Estimate | None:
    """DeLong's variance on the logit scale, which keeps the interval inside 0 to 1. Needs two patients a group."""
    if min((outcomes == 1).sum(), (outcomes == 0).sum()) < 2:
        return None
    beats, beaten = _placements(outcomes, risks)
    value = float(beats.mean())
    if value in (0, 1):
        return Estimate(value, value, value)
    error = np.sqrt(_variance(beats, beaten, outcomes, patients)) / (value * (1 - value))
    low, high = scipy.special.expit(scipy.special.logit(value) + scipy.stats.norm.ppf([0.025, 0.975]) * error)
    return Estimate(value, float(low), float(high))


def auc_lead(
    outcomes: np.ndarray, risks: np.ndarray, rival: np.ndarray, patients: np.ndarray | None = None
) -> Estimate:
    """The first AUC minus the second on the same patients, with DeLong's paired interval."""
    ours, theirs = _placements(outcomes, risks), _placements(outcomes, rival)
    beats, beaten = ours[0] - theirs[0], ours[1] - theirs[1]
    return Estimate.around(beats.mean(), Z * np.sqrt(_variance(beats, beaten, outcomes, patients)))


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
