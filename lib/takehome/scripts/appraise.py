"""A paper's two-by-two table, and our own forest's claim."""

from scipy.stats import binomtest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from lib.takehome.scripts.cleveland import X_test, X_train, y_test, y_train
from lib.takehome.scripts.ratios import predictive_values
from lib.takehome.scripts.scorecard import scorecard

# %% numbers: Try a paper's two-by-two table at your prevalence.
FOUND = 32
MISSED = 10
FALSE_ALARMS = 5
CLEARED = 43
PREVALENCE = 0.1
sensitivity, specificity = binomtest(FOUND, FOUND + MISSED), binomtest(CLEARED, CLEARED + FALSE_ALARMS)
for name, result in {"Sensitivity": sensitivity, "Specificity": specificity}.items():
    low, high = result.proportion_ci(method="wilson")
    print(f"{name} {result.k}/{result.n}, 95% interval {low:.0%} to {high:.0%}")
predictive_values(FOUND, MISSED, FALSE_ALARMS, CLEARED, PREVALENCE)

# %% example: Reproduce the claim that the worked example appraises.
risk = RandomForestClassifier(300, random_state=42).fit(X_train, y_train).predict_proba(X_test)[:, 1]
print(f"AUC {roc_auc_score(y_test, risk):.2f}, learned from {y_train.sum()} cases")
print("Women with disease among the test patients:", y_test[X_test["sex"] == 0].sum())
scorecard("Test", y_test, risk > 0.5)
