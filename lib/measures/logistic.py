"""A small logistic regression with an offset and a sandwich covariance, neither of which scikit-learn has."""

from dataclasses import dataclass

import numpy as np

from lib.late import scipy
from lib.measures.scores import Estimate, Z

_MOST_STEPS, _SETTLED, _ENOUGH_TO_START = 40, 1e-6, 50_000


def by_patient(terms: np.ndarray, patients: np.ndarray | None) -> np.ndarray:
    """Each row's part in an estimate, summed over a patient's rows. Their squares add up to its variance."""
    if patients is None:
        return terms
    return (
        np.bincount(patients, terms)
        if terms.ndim == 1
        else np.column_stack([np.bincount(patients, each) for each in terms.T])
    )


@dataclass(frozen=True, eq=False)
class LogisticFit:
    coefficients: np.ndarray
    covariance: np.ndarray

    def estimate(self, index: int) -> Estimate:
        return Estimate.around(self.coefficients[index], Z * np.sqrt(self.covariance[index, index]))

    def risks(self, design: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """At each row of `design`, with the ends of its 95% interval."""
        middle, margin = design @ self.coefficients, Z * np.sqrt((design @ self.covariance * design).sum(axis=1))
        return scipy.special.expit(middle), scipy.special.expit(middle - margin), scipy.special.expit(middle + margin)


def fit_logistic(
    design: np.ndarray,
    outcomes: np.ndarray,
    weights: np.ndarray,
    patients: np.ndarray | None = None,
    offset: np.ndarray | float = 0.0,
) -> LogisticFit | None:
    """By Newton's method. None if it does not settle, as when the design separates the two outcomes."""
    # Most of the steps can be taken on a part of a large table.
    part = slice(None, None, len(outcomes) // _ENOUGH_TO_START or 1)
    offset = np.broadcast_to(offset, len(outcomes))
    start = fit_logistic(design[part], outcomes[part], weights[part], None, offset[part]) if part.step > 1 else None
    coefficients = start.coefficients if start else np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        fitted = scipy.special.expit(design @ coefficients + offset)
        errors = weights * (outcomes - fitted)
        bread = np.linalg.pinv(design.T * (weights * fitted * (1 - fitted)) @ design)
        step = bread @ (design.T @ errors)
        if np.abs(step).max() < _SETTLED:
            terms = by_patient(design * errors[:, None], patients)
            is_separated = np.abs(outcomes - fitted).max() < 0.01
            return None if is_separated else LogisticFit(coefficients, bread @ terms.T @ terms @ bread)
        # Far from the answer, a whole step can overshoot it.
        coefficients = coefficients + step / max(1, np.abs(design @ step).mean() / 2)
    return None
