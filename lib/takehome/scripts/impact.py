"""Alerts, drift, and a treatment that predicts harm."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from lib.takehome.scripts.follow_up import FINDINGS, cox, cox_terms, germany, rotterdam
from lib.takehome.scripts.scorecard import scorecard
from lib.takehome.scripts.support import X, booster, died_by, study

SEED = 42
folds = StratifiedKFold(5, shuffle=True, random_state=SEED)

# %% week: Count the alerts, and those that come after a do-not-resuscitate order.
THRESHOLD = 0.4
died, acted = died_by(59), study["dnrday"] <= 3
alert = cross_val_predict(booster(), X, died, cv=folds, method="predict_proba")[:, 1] > THRESHOLD
print(f"{alert.sum()} alerts, of which {(alert & acted).sum()} came after the team had acted")
print(f"Patients assessed for each case found: {alert.sum() / (alert & died).sum():.1f}")
scorecard("Alerts", died, alert)

# %% drift: Build a forest on Rotterdam's early years, and follow it through the later ones.
days = (365.25 * rotterdam["years"]).round()
women = rotterdam.assign(outcome=rotterdam["event"] & (days <= 1096))
women = women[women["outcome"] | (days >= 1096)]
forest, early = RandomForestClassifier(100, random_state=42), women[women["year"] <= 1986]
for first, last in ((1978, 1986), (1987, 1988), (1989, 1990), (1991, 1993)):
    these = women[women["year"].between(first, last)]
    if last == 1986:
        risk = cross_val_predict(forest, early[FINDINGS], early["outcome"], cv=folds, method="predict_proba")[:, 1]
    else:
        risk = forest.fit(early[FINDINGS], early["outcome"]).predict_proba(these[FINDINGS])[:, 1]
    print(f"{first} to {last}: predicted {risk.mean():.0%}, observed {these['outcome'].mean():.0%}")
    scorecard(f"{first} to {last}", these["outcome"], risk > 0.5)

# %% advice: Compare three hazard ratios of hormone therapy.
for name, fitted in {
    "Rotterdam": cox(rotterdam, rotterdam[["hormon"]]),
    "Rotterdam, adjusted": cox(rotterdam, rotterdam[["hormon"]].join(cox_terms(rotterdam))),
    "German trial": cox(germany, germany[["hormon"]]),
}.items():
    low, high = np.exp(fitted.conf_int()[0])
    print(f"{name}: {np.exp(fitted.params[0]):.2f} ({low:.2f} to {high:.2f})")
