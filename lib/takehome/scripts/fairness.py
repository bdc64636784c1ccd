"""One model's errors in different groups."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from lib.takehome.scripts.scorecard import scorecard
from lib.takehome.scripts.support import SEED, X, booster, died_by, study
from lib.takehome.scripts.unmeasured import with_gaps

died, folds = died_by(59), StratifiedKFold(5, shuffle=True, random_state=SEED)


def risks(findings: pd.DataFrame, outcomes: np.ndarray) -> np.ndarray:
    return cross_val_predict(booster(), findings, outcomes, cv=folds, method="predict_proba")[:, 1]


# %% threshold: Score heart failure (diagnosis 2) and coma (diagnosis 6), each at its own threshold.
THRESHOLDS = {2: 0.4, 6: 0.4}
risk = risks(X, died)
for code, threshold in THRESHOLDS.items():
    group = study["dzgroup"] == code
    print(f"Diagnosis {code}: mean risk {risk[group].mean():.0%}, died {died[group].mean():.0%}")
    scorecard(f"Diagnosis {code}", died[group], risk[group] > threshold)

# %% groups: Compare the groups in one column, at one threshold.
COLUMN = "dzgroup"
REMOVED = False
risk = risks(X[[name for name in X if not (REMOVED and name.split(":")[0] == COLUMN)]], died)
for code, patients in study.assign(died=died, risk=risk).groupby(COLUMN):
    found = patients["risk"][patients["died"]] > 0.4
    print(f"{COLUMN} {code}: sensitivity {found.sum()}/{len(found)}")
    print(f"  Mean risk {patients['risk'].mean():.0%}, died {patients['died'].mean():.0%}")

# %% heart: Score Cleveland's forest in women and in men, with Newcombe's interval for each difference.
SITE = "va"
FEATURES = ["age", "sex", "cp", "trestbps", "restecg", "thalach", "exang", "oldpeak"]
hospitals = pd.read_csv("heart_disease.csv").assign(ill=lambda table: table["num"] > 0)
home, forest = hospitals[hospitals["site"] == "cleveland"].dropna(), RandomForestClassifier(300, random_state=42)
if SITE == "cleveland":
    rows = home.assign(called=cross_val_predict(forest, home[FEATURES], home["ill"], cv=folds))
else:
    rows = with_gaps(hospitals[hospitals["site"] == SITE])
    rows["called"] = forest.fit(home[FEATURES], home["ill"]).predict(rows[FEATURES].fillna(home[FEATURES].median()))
for name, sex in {"Women": 0, "Men": 1}.items():
    scorecard(name, rows["ill"][rows["sex"] == sex], rows["called"][rows["sex"] == sex])
right = rows["called"] == rows["ill"]
cells = {(ill, sex): right[(rows["ill"] == ill) & (rows["sex"] == sex)] for ill in (True, False) for sex in (0, 1)}
if min(map(len, cells.values())) >= 10:
    for measure, ill in {"sensitivity": True, "specificity": False}.items():
        women, men = (binomtest(cells[ill, sex].sum(), len(cells[ill, sex])) for sex in (0, 1))
        hers, his = (np.abs(np.array(each.proportion_ci(method="wilson")) - each.statistic) for each in (women, men))
        gap = 100 * (women.statistic - men.statistic)
        below, above = 100 * np.hypot(hers, his[::-1])
        print(f"Women minus men, {measure}: {gap:+z.0f} points ({gap - below:+z.0f} to {gap + above:+z.0f})")

# %% label: Simulate records that miss some of the women's deaths.
UNRECORDED = 50
women, recorded = study["sex"] == 0, died.copy()
deaths = np.flatnonzero(died & women)
recorded[np.random.default_rng(SEED).permutation(deaths)[: len(deaths) * UNRECORDED // 100]] = False
risk = risks(X, recorded)
print(
    f"Women: predicted {risk[women].mean():.0%}, recorded {recorded[women].mean():.0%}, real {died[women].mean():.0%}"
)
scorecard("Women, by the records", recorded[women], risk[women] > 0.4)
scorecard("Women, in truth", died[women], risk[women] > 0.4)
scorecard("Men", died[~women], risk[~women] > 0.4)
