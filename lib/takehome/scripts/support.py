"""SUPPORT's patients and the boosted model, as in the app."""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

SEED = 42
study = pd.read_csv("support.csv")
study.index += 1  # The app's patient numbers.
findings = study.loc[:, "age":"cancer"]
X = pd.get_dummies(findings, columns=["dzgroup", "cancer"], prefix_sep=":", drop_first=True).astype(float)


def died_by(day: int) -> np.ndarray:
    return ((study["death"] == 1) & (study["d_time"] <= day)).to_numpy()


def booster(rounds: int = 200, rate: float = 0.05, depth: int = 3) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        max_iter=rounds, learning_rate=rate, max_depth=depth, early_stopping=False, random_state=42
    )
