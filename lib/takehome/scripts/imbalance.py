"""Rebalancing a rare outcome, and missing values."""

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, average_precision_score, f1_score, precision_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import StandardScaler

from lib.takehome.scripts.scorecard import scorecard
from lib.takehome.scripts.support import SEED, X, died_by, findings

CORRECTION = "smote"
THRESHOLD = 0.2
y = died_by(7)


def risks(correction: str) -> np.ndarray:
    """The pipeline resamples each fold's training patients, and no others."""
    sampler = {"under": RandomUnderSampler(random_state=42), "smote": SMOTE(random_state=42)}.get(correction)
    regression = LogisticRegression(max_iter=1000, class_weight="balanced" if correction == "weights" else None)
    model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), sampler, regression)
    folds = StratifiedKFold(5, shuffle=True, random_state=SEED)
    return cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]


# %% balance: Compare ranking, mean risk and net benefit under each correction.
for name in ("none", "weights", "under", "smote"):
    risk = risks(name)
    called = risk > THRESHOLD
    benefit = 100 * ((called & y).mean() - (called & ~y).mean() * THRESHOLD / (1 - THRESHOLD))
    print(f"{name}: AUC {roc_auc_score(y, risk):.3f}, mean risk {risk.mean():.0%}, net benefit {benefit:z.1f}")
    scorecard(name, y, risk > 0.5)

# %% threshold: Move the threshold instead of correcting.
scorecard("No correction, at your threshold", y, risks("none") > THRESHOLD)
scorecard("Corrected, at one half", y, risks(CORRECTION) > 0.5)

# %% measures: Weight the patients to another prevalence.
PREVALENCE = 0.05
risk, weight = risks("none"), np.where(y, PREVALENCE / y.sum(), (1 - PREVALENCE) / (~y).sum())
called = risk > THRESHOLD
print(f"Accuracy {accuracy_score(y, called, sample_weight=weight):.0%}")
print(f"Precision {precision_score(y, called, sample_weight=weight):.0%}")
print(f"F1 {f1_score(y, called, sample_weight=weight):.2f}")
print(f"Precision-recall area {average_precision_score(y, risk, sample_weight=weight):.2f}")
print(f"AUC {roc_auc_score(y, risk, sample_weight=weight):.2f}")

# %% missing: Count the deaths with and without the results.
GAP = "any"
present = (findings.notna().all(axis=1) if GAP == "any" else findings[GAP].notna()).to_numpy()
for day in (7, 59):
    print(f"Died by day {day}: {died_by(day)[present].mean():.0%} with, {died_by(day)[~present].mean():.0%} without")
scorecard("Having the results", died_by(59), present)
