"""Fit a tree, read it, and score it on patients that it never saw."""

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_text

from lib.takehome.scripts.cleveland import X, X_test, X_train, y, y_test, y_train
from lib.takehome.scripts.scorecard import scorecard

DEPTH = 3
tree = DecisionTreeClassifier(max_depth=DEPTH, random_state=42).fit(X_train, y_train)

# %% read: Print a tree's rules and its leaves, and score it on the test patients.
print(export_text(tree, feature_names=list(X_train), class_names=["negative", "positive"]))
for _, leaf in y_train.groupby(tree.apply(X_train)):
    print(f"Leaf: {leaf.sum()}/{len(leaf)} had the outcome, risk {leaf.mean():.0%}")
scorecard("Test", y_test, tree.predict(X_test))

# %% follow: Send one patient down the tree.
FINDINGS = {"cp": 4, "ca": 2, "trestbps": 150}
patient = X.median().to_frame().T.assign(**FINDINGS)
for node in tree.decision_path(patient).indices[:-1]:
    name, cut = X.columns[tree.tree_.feature[node]], tree.tree_.threshold[node]
    print(f"{name} <= {cut:g}?", "yes" if patient[name].item() <= cut else "no")
neighbours = y_train[tree.apply(X_train) == tree.apply(patient)]
print(f"In this leaf, {neighbours.sum()}/{len(neighbours)} had the outcome")
scorecard("Test", y_test, tree.predict(X_test))

# %% surprise: Count disease, and angina on exercise, by chest pain code.
for code, group in y.groupby(X["cp"]):
    print(f"Code {code:g}: {group.sum()}/{len(group)} had disease")
for code in (4, 1):
    angina = X["exang"][X["cp"] == code]
    print(f"Code {code}: {angina.sum():g}/{len(angina)} had angina on exercise")
scorecard("Test", y_test, tree.predict(X_test))

# %% beat: Score your own rule, and once it is locked, test it beside the depth-3 tree.
SIGNS = [("exang", ">", 0)]
NEEDED = 1
LOCKED = True


def your_rule(rows: pd.DataFrame) -> pd.Series:
    return sum((rows[name] > cut if side == ">" else rows[name] <= cut) for name, side, cut in SIGNS) >= NEEDED


scorecard("Your rule, training", y_train, your_rule(X_train))
if LOCKED:
    rival = DecisionTreeClassifier(max_depth=3, random_state=42).fit(X_train, y_train)
    scorecard("Your rule, test", y_test, your_rule(X_test))
    scorecard("The tree, test", y_test, rival.predict(X_test))
