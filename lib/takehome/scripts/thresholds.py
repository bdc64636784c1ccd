"""Turn a model's risks into decisions."""

from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import brier_score_loss, confusion_matrix, roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from lib.takehome.scripts.cleveland import X_test, X_train, y_test, y_train
from lib.takehome.scripts.honesty import calibration
from lib.takehome.scripts.ratios import predictive_values
from lib.takehome.scripts.regression import logistic
from lib.takehome.scripts.scorecard import scorecard

MODEL = "forest"
FOREST_SIZE = 300
THRESHOLD = 0.5
models = {
    "tree": DecisionTreeClassifier(max_depth=3, random_state=42),
    "forest": RandomForestClassifier(FOREST_SIZE, random_state=42),
    "logistic": logistic,
}
risk = models[MODEL].fit(X_train, y_train).predict_proba(X_test)[:, 1]
called = risk > THRESHOLD
scorecard("Test", y_test, called)

# %% threshold: Act on the risks above your threshold.
print(f"Called positive: {called.sum()} of {len(called)}. AUC {roc_auc_score(y_test, risk):.2f}")

# %% prevalence: Move the test to your own prevalence.
PREVALENCE = 0.05
cleared, alarms, missed, found = confusion_matrix(y_test, called).ravel()
predictive_values(found, missed, alarms, cleared, PREVALENCE)

# %% calibration: Ask whether the risks come true.
calibration(y_test.to_numpy(), risk)
print(f"Brier score {brier_score_loss(y_test, risk):.3f}; one risk for all scores {y_test.var(ddof=0):.3f}")

# %% benefit: Work out the net benefit, at the test patients' prevalence.
price = THRESHOLD / (1 - THRESHOLD)
benefit = (called & y_test).mean() - (called & ~y_test).mean() * price
print(f"Net benefit per 100 patients: {100 * benefit:z.1f}")
print(f"Acting for everyone: {100 * (y_test.mean() - (~y_test).mean() * price):z.1f}")
