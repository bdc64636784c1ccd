"""Train in Cleveland, and test at three other hospitals."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split

from lib.takehome.scripts.cleveland import SEED, X, hospitals, y
from lib.takehome.scripts.honesty import calibration, intercept, log_odds
from lib.takehome.scripts.scorecard import scorecard
from lib.takehome.scripts.unmeasured import with_gaps

FEATURES = ["age", "sex", "cp", "trestbps", "restecg", "thalach", "exang", "oldpeak"]
folds = StratifiedKFold(5, shuffle=True, random_state=SEED)


def scored(site: str) -> pd.DataFrame:
    """A hospital's patients, each with a risk from a forest that never saw them."""
    forest = RandomForestClassifier(300, random_state=42)
    if site == "cleveland":
        return X.assign(ill=y, risk=cross_val_predict(forest, X[FEATURES], y, cv=folds, method="predict_proba")[:, 1])
    there = with_gaps(hospitals[hospitals["site"] == site])
    risk = forest.fit(X[FEATURES], y).predict_proba(there[FEATURES].fillna(X.median()))[:, 1]
    return there.assign(ill=there["num"] > 0, risk=risk)


# %% travel: Score Cleveland's forest at home, and at the hospitals that you have revealed.
SITES = ["hungarian", "switzerland", "va"]
for site in ["cleveland", *SITES]:
    rows = scored(site)
    scorecard(site, rows["ill"], rows["risk"] > 0.5)
    enough = rows["ill"].value_counts().min() >= 10
    print(f"  AUC {roc_auc_score(rows['ill'], rows['risk']):.2f}" if enough else "  Too few for an AUC")
    print(f"  Predicted {rows['risk'].mean():.0%}, observed {rows['ill'].mean():.0%}")

# %% why: Compare the hospitals' patients, and what was not measured.
for site, rows in hospitals.groupby("site", sort=False):
    print(f"{site}: {(rows['num'] > 0).sum()}/{len(rows)} had disease, {(rows['sex'] == 0).mean():.0%} were women")
missing = with_gaps(hospitals)[list(X)].isna().groupby(hospitals["site"], sort=False).mean()
print("Missing:", missing.T.to_string(float_format="{:.0%}".format), sep="\n")

# %% repair: Check one hospital's calibration, and correct the baseline on a random half.
SITE = "switzerland"
CORRECT = True
rows = scored(SITE)
local, rest = train_test_split(rows, test_size=0.5, random_state=SEED)
if not CORRECT:
    scorecard(SITE, rows["ill"], rows["risk"] > 0.5)
    calibration(rows["ill"].to_numpy(), rows["risk"].to_numpy())
elif local["ill"].nunique() == 1:
    print("Everyone in this half had the same diagnosis, so the baseline cannot be set")
else:
    shift = intercept(local["ill"].to_numpy(), local["risk"].to_numpy())
    for name, risk in {"Before": rest["risk"], "Corrected": expit(log_odds(rest["risk"].to_numpy()) + shift)}.items():
        scorecard(name, rest["ill"], risk > 0.5)
        print(f"  Predicted {risk.mean():.0%}, observed {rest['ill'].mean():.0%}")
        print(f"  Brier score {brier_score_loss(rest['ill'], risk, labels=[False, True]):.3f}")

# %% size: Cross-validate the forest with fewer and fewer training patients.
SIZES = [30, 120, 237]
chance, values, truth = np.random.default_rng(SEED), X[FEATURES].to_numpy(), y.to_numpy()
parts = [(train[chance.permutation(len(train))], test) for train, test in folds.split(values, truth)]
for size in SIZES:
    risk = np.zeros(len(truth))
    for train, test in parts:
        forest = RandomForestClassifier(100, random_state=42).fit(values[train[:size]], truth[train[:size]])
        risk[test] = forest.predict_proba(values[test])[:, 1]
    print(f"{size} patients: AUC {np.mean([roc_auc_score(truth[test], risk[test]) for _, test in parts]):.2f}")
    scorecard(f"{size} patients", truth, risk > 0.5)
