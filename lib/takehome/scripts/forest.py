"""Take a forest apart, and compare it with simpler models."""

from itertools import combinations

import numpy as np
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from lib.takehome.scripts.cleveland import SEED, X, X_test, X_train, y, y_test, y_train
from lib.takehome.scripts.gaps import filling
from lib.takehome.scripts.regression import logistic
from lib.takehome.scripts.scorecard import scorecard

# %% panel: Fit a forest, and score it on training, out-of-bag and test patients.
TREES = 300
forest = RandomForestClassifier(TREES, random_state=42).fit(X_train, y_train)
votes, test_votes = (np.array([tree.predict(rows.to_numpy()) for tree in forest]) for rows in (X_train, X_test))
scorecard("Training", y_train, votes.mean(axis=0) > 0.5)

# With few trees some patients have no out-of-bag vote, and oob_score_ would count them as negative.
unseen = np.array([np.bincount(drawn, minlength=len(X_train)) == 0 for drawn in forest.estimators_samples_])
covered = unseen.any(axis=0)
scorecard("Out-of-bag", y_train[covered], (2 * (votes * unseen).sum(axis=0) > unseen.sum(axis=0))[covered])
scorecard("Test", y_test, test_votes.mean(axis=0) > 0.5)

# %% votes: Count the trees' votes on one training patient.
PATIENT = X_train.index.min()
FOREST_SIZE = 300
forest, row = RandomForestClassifier(FOREST_SIZE, random_state=42).fit(X_train, y_train), X_train.index.get_loc(PATIENT)
votes = np.array([tree.predict(X_train.to_numpy()[[row]])[0] == 1 for tree in forest.estimators_])
strangers = votes[[row not in drawn for drawn in forest.estimators_samples_]]
print(f"Votes for the outcome: {votes.sum()}/{len(votes)} of all the trees")
print(f"and {strangers.sum()}/{len(strangers)} of those that never saw this patient, a risk of {strangers.mean():.0%}")

# %% refits: Refit on 20 resamples, and watch one test patient's risk.
PATIENT = X_test.index.min()
samples = X_train.index.to_numpy()[np.random.default_rng(42).integers(len(X_train), size=(20, len(X_train)))]
for name, model in {
    "Tree": DecisionTreeClassifier(max_depth=3, random_state=42),
    "Forest": RandomForestClassifier(100, random_state=42),
}.items():
    risks = np.array(
        [filling(model).fit(X.loc[rows], y[rows]).predict_proba(X.loc[X_test.index])[:, 1] for rows in samples]
    )
    own = risks[:, X_test.index.get_loc(PATIENT)]
    print(
        f"{name}: {own.min():.0%} to {own.max():.0%}; typical range {100 * np.median(np.ptp(risks, axis=0)):.0f} points"
    )
    scorecard(f"{name}, first refit", y_test, risks[0] > 0.5)

# %% sample: See which patients one tree drew.
TREE = 1
drawn = RandomForestClassifier(TREE, random_state=42).fit(X_train, y_train).estimators_samples_[-1]
times = np.bincount(drawn, minlength=len(X_train))
print(
    f"Drew {(times > 1).sum()} patients more than once, and left out {(times == 0).sum()} ({(times == 0).mean():.1%})"
)
print(f"Expected to be left out: {(1 - 1 / len(times)) ** len(times):.1%}")

# %% features: Limit the findings offered at each question, and see how often two trees agree.
OFFERED = 3
FOREST_SIZE = 300
forest = RandomForestClassifier(FOREST_SIZE, max_features=OFFERED, random_state=42).fit(X_train, y_train)
votes = np.array([tree.predict(X_test.to_numpy()) for tree in forest.estimators_])
print(f"Two trees agree on {np.mean([first == second for first, second in combinations(votes, 2)]):.0%}")
print(f"One tree is right for {(votes == y_test.to_numpy()).mean():.0%} on average")
scorecard("Test", y_test, votes.mean(axis=0) > 0.5)

# %% errors: Count the mistakes of 25 trees, and of their vote.
CLONES = False
trees = RandomForestClassifier(25, random_state=42).fit(X_train, y_train).estimators_
votes = np.array([(trees[0] if CLONES else tree).predict(X_test.to_numpy()) == 1 for tree in trees])
wrong = votes != y_test.to_numpy()
print(f"About {wrong.sum(axis=1).mean():.0f} mistakes each; their vote makes {(wrong.mean(axis=0) > 0.5).sum()}")
scorecard("The first tree", y_test, votes[0])
scorecard("Their vote", y_test, votes.mean(axis=0) > 0.5)

# %% contest: Compare four models on the same five folds.
MEASURE = "accuracy"
FOREST_SIZE = 300
folds, by_fold = list(StratifiedKFold(5, shuffle=True, random_state=SEED).split(X, y)), {}
for name, model in {
    "Forest": RandomForestClassifier(FOREST_SIZE, random_state=42),
    "Fully grown tree": DecisionTreeClassifier(random_state=42),
    "Depth-3 tree": DecisionTreeClassifier(max_depth=3, random_state=42),
    "Logistic regression": logistic,
}.items():
    risk = cross_val_predict(filling(model), X, y, cv=folds, method="predict_proba")[:, 1]
    scorecard(name, y, risk > 0.5)
    if MEASURE == "auc":
        by_fold[name] = np.array([roc_auc_score(y.iloc[rows], risk[rows]) for _, rows in folds])
    else:
        by_fold[name] = np.array([100 * accuracy_score(y.iloc[rows], risk[rows] > 0.5) for _, rows in folds])

for rival in list(by_fold)[1:]:
    gaps = by_fold["Forest"] - by_fold[rival]
    # The folds share training patients; the 1/4 is Nadeau and Bengio's allowance for that.
    margin = stats.t.ppf(0.975, 4) * np.sqrt(gaps.var(ddof=1) * (1 / 5 + 1 / 4))
    lead = (format(gaps.mean() + end, "+z.3f" if MEASURE == "auc" else "+z.1f") for end in (0, -margin, margin))
    print("Forest minus {}: {} ({} to {})".format(rival, *lead))
