"""One small study, with or without shortcuts."""

from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.feature_selection import f_classif
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lib.takehome.scripts.scorecard import scorecard
from lib.takehome.scripts.support import SEED, X, booster, died_by, study

# %% write: Run the study with these shortcuts, and then try it on untouched patients.
SHORTCUTS = ["balance"]
chance = np.random.default_rng(SEED)
rows, others = np.split(chance.permutation(len(X)), [800])
stay = [study["slos"].iloc[rows]] if "late" in SHORTCUTS else []
table = np.column_stack([X.iloc[rows], chance.normal(size=(800, 1000)), *stay])  # With 1,000 markers of noise.
if "complete" in SHORTCUTS:
    whole = ~np.isnan(table).any(axis=1)
    table, rows = table[whole], rows[whole]
y = died_by(7)[rows]


def attempt(split_seed: int) -> dict[str, Any]:
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=split_seed)
    seen = np.arange(len(y)) if "select" in SHORTCUTS else train
    filled = SimpleImputer(strategy="median").fit_transform(table[seen])
    varying = np.flatnonzero(np.ptp(filled, axis=0))
    kept = varying[np.argsort(-f_classif(filled[:, varying], y[seen])[0])[:20]]
    prepare = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(table[train][:, kept])
    ready = prepare.transform(table[:, kept])
    if "balance" in SHORTCUTS:
        ready, died = SMOTE(random_state=42).fit_resample(ready, y)
        made_up = train_test_split(np.arange(len(y), len(died)), test_size=0.3, random_state=split_seed)
        first, second = np.append(train, made_up[0]), np.append(test, made_up[1])
        learned, scored = (ready[first], died[first]), (ready[second], died[second])
    else:
        learned, scored = SMOTE(random_state=42).fit_resample(ready[train], y[train]), (ready[test], y[test])
    model = booster(50, 0.2).fit(*learned)
    rival, rival_scored = LogisticRegression(max_iter=1000).fit(*learned), scored
    if "handicap" in SHORTCUTS:
        few = X[["age", "sex", "num_co"]].to_numpy()[rows]
        rival = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(few[train], y[train])
        rival_scored = few[test], y[test]
    return {
        "kept": kept,
        "prepare": prepare,
        "model": model,
        "scored": scored,
        "auc": roc_auc_score(scored[1], model.predict_proba(scored[0])[:, 1]),
        "rival": roc_auc_score(rival_scored[1], rival.predict_proba(rival_scored[0])[:, 1]),
    }


def on_day_3(column: int) -> np.ndarray:
    if column < X.shape[1]:
        return X.to_numpy()[others, column]
    return chance.normal(size=len(others)) if column < X.shape[1] + 1000 else np.full(len(others), np.nan)


best = max(map(attempt, range(20 if "seeds" in SHORTCUTS else 1)), key=lambda each: each["auc"])
scorecard(f"Reported, AUC {best['auc']:.2f}", best["scored"][1], best["model"].predict(best["scored"][0]))
print(f"Its regression: AUC {best['rival']:.2f}")
untouched = best["prepare"].transform(np.column_stack([on_day_3(column) for column in best["kept"]]))
truth, risk = died_by(7)[others], best["model"].predict_proba(untouched)[:, 1]
scorecard(f"Untouched, AUC {roc_auc_score(truth, risk):.2f}", truth, risk > 0.5)
