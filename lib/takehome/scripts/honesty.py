"""Calibration's intercept and slope."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression


def log_odds(risk: np.ndarray, clip: float = 0.001) -> np.ndarray:
    return logit(risk.clip(clip, 1 - clip))


def intercept(truth: np.ndarray, risk: np.ndarray) -> float:
    return brentq(lambda shift: expit(log_odds(risk) + shift).mean() - truth.mean(), -30, 30)


def calibration(truth: np.ndarray, risk: np.ndarray) -> None:
    print(f"Predicted {risk.mean():.0%}, observed {truth.mean():.0%}")
    if min(truth.sum(), (~truth).sum()) < 10:
        print("Too few patients for an intercept or a slope")
        return
    print(f"Intercept {intercept(truth, risk):z.2f}")
    regression = LogisticRegression(C=np.inf, tol=1e-8, max_iter=1000)
    slope, other = (regression.fit(log_odds(risk, clip)[:, None], truth).coef_[0, 0] for clip in (1e-3, 1e-6))
    print(f"Slope {slope:z.2f}" if abs(slope - other) <= 0.05 else "No slope: it depends on how risks are clipped")
