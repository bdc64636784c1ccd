"""Boosting, and what it is up against."""

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from lib.takehome.scripts.honesty import calibration
from lib.takehome.scripts.scorecard import scorecard
from lib.takehome.scripts.support import SEED, X, booster, died_by, study

y = died_by(59)
train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=SEED)
folds = list(StratifiedKFold(5, shuffle=True, random_state=SEED).split(X, y))

# %% mend: Add one-question trees, on bands of blood pressure.
TREES = 1
band = np.searchsorted([40, 55, 70, 85, 100, 115, 130], X[["meanbp"]])
risk = np.full(len(y), y[train].mean())
if TREES:
    risk = booster(TREES, 0.5, depth=1).fit(band[train], y[train]).predict_proba(band)[:, 1]
wrong = sum(abs((y - risk)[train][band[train, 0] == each].sum()) for each in range(8)) / len(train)
print(f"Still wrong: {100 * wrong:.1f} points")
scorecard("Test", y[test], risk[test] > 0.5)

# %% rounds: Stop boosting after your number of rounds.
ROUNDS = 200
RATE = 0.3
risk = booster(ROUNDS, RATE).fit(X.iloc[train], y[train]).predict_proba(X)[:, 1]
print(f"AUC: training {roc_auc_score(y[train], risk[train]):.3f}, test {roc_auc_score(y[test], risk[test]):.3f}")
scorecard("Test", y[test], risk[test] > 0.5)

# %% contest: Give five models the same patients.
SIZE = "all"
splines = SplineTransformer(n_knots=4, degree=2, knots="quantile", extrapolation="constant")
curves = ColumnTransformer([("curves", splines, np.flatnonzero(X.nunique() > 2))], remainder="passthrough")
fill = SimpleImputer(strategy="median")
models = {
    "Tree": make_pipeline(fill, DecisionTreeClassifier(max_depth=3, random_state=42)),
    "Regression": make_pipeline(fill, StandardScaler(), LogisticRegression(max_iter=1000)),
    "With curves": make_pipeline(fill, curves, LogisticRegression(max_iter=1000)),
    "Forest": make_pipeline(fill, RandomForestClassifier(100, min_samples_leaf=5, random_state=42)),
    "Boosting": booster(),
}
smaller = [
    (rows if SIZE == "all" else np.random.default_rng(SEED).permutation(rows)[: int(SIZE)], held_out)
    for rows, held_out in folds
]
for name, model in models.items():
    risk = cross_val_predict(model, X, y, cv=smaller, method="predict_proba")[:, 1]
    scorecard(f"{name}, AUC {roc_auc_score(y, risk):.3f}", y, risk > 0.5)

# %% doctors: Set the model against the patients' own doctors.
JUDGE = "doctors"
asked = study["prg2m"].notna().to_numpy()
doctors = (1 - study["prg2m"][asked]).round(3).to_numpy()
boosted = cross_val_predict(booster(), X, y, cv=folds, method="predict_proba")[asked, 1]
judges = {"doctors": doctors, "boosting": boosted, "together": (doctors + boosted) / 2}
for name, risk in judges.items():
    scorecard(f"{name}, AUC {roc_auc_score(y[asked], risk):.3f}", y[asked], risk > 0.5)
calibration(y[asked], judges[JUDGE])
