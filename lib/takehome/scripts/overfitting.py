"""Choose a tree's brakes on training patients, then test once."""

from collections import Counter

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

from lib.takehome.scripts.cleveland import SEED, X, X_test, X_train, y, y_test, y_train
from lib.takehome.scripts.gaps import filling
from lib.takehome.scripts.scorecard import scorecard

# %% depth: Cross-validate each depth on the training patients, and test yours.
DEPTH = 3
folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=42)
for depth in range(1, 13):
    tree = DecisionTreeClassifier(max_depth=depth, random_state=42).fit(X_train, y_train)
    hidden = cross_val_score(filling(tree), X.loc[X_train.index], y_train, cv=folds).mean()
    print(f"Depth {depth}: training {tree.score(X_train, y_train):.1%}, cross-validated {hidden:.1%}")

tree = DecisionTreeClassifier(max_depth=DEPTH, random_state=42).fit(X_train, y_train)
scorecard("Test", y_test, tree.predict(X_test))

# %% boundary: Grow a tree on two findings only.
DEPTH = 3
TWO = ["thalach", "oldpeak"]
tree = DecisionTreeClassifier(max_depth=DEPTH, random_state=42).fit(X_train[TWO], y_train)
print(
    f"Right for {tree.score(X_train[TWO], y_train):.0%} in training, {tree.score(X_test[TWO], y_test):.0%} in the test"
)
print("Boxes around one or two patients:", (tree.tree_.n_node_samples[tree.tree_.children_left < 0] <= 2).sum())
scorecard("Test", y_test, tree.predict(X_test[TWO]))

# %% brakes: Cross-validate one setting of a brake, and test it.
BRAKE = "min_samples_leaf"
SETTING = 5
if BRAKE == "ccp_alpha":
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
else:
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=42)
tree = DecisionTreeClassifier(random_state=42, **{BRAKE: SETTING}).fit(X_train, y_train)
hidden = cross_val_score(filling(tree), X.loc[X_train.index], y_train, cv=folds).mean()
print(f"{tree.get_n_leaves()} leaves: training {tree.score(X_train, y_train):.1%}, cross-validated {hidden:.1%}")
scorecard("Test", y_test, tree.predict(X_test))

# %% splits: Run one recipe on 200 random splits of the same patients.
accuracies, roots = [], Counter[str]()
for seed in range(200):
    X_learn, X_score, y_learn, y_score = train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed)
    model = filling(DecisionTreeClassifier(max_depth=3, random_state=42)).fit(X_learn, y_learn)
    accuracies.append(model.score(X_score, y_score))
    roots[X.columns[model[-1].tree_.feature[0]]] += 1
print(f"Test accuracy from {min(accuracies):.0%} to {max(accuracies):.0%}, median {sorted(accuracies)[100]:.0%}")
print("First question:", ", ".join(f"{name} {count}/200" for name, count in roots.most_common()))
tree = DecisionTreeClassifier(max_depth=3, random_state=42).fit(X_train, y_train)
scorecard(f"Seed {SEED}", y_test, tree.predict(X_test))

# %% swap: Swap a few training patients for test patients, and grow the tree again.
SWAPPED = 10
DRAW = 1
chance = np.random.default_rng(DRAW)
leaving, newcomers = chance.permutation(len(X_train))[:SWAPPED], X_test.index[chance.permutation(len(X_test))]
swapped, rest = X_train.index.to_numpy(copy=True), newcomers[SWAPPED:]
swapped[leaving] = newcomers[:SWAPPED]
calls = []
for name, rows in {"Before": X_train.index, "After": swapped}.items():
    model = filling(DecisionTreeClassifier(max_depth=3, random_state=42)).fit(X.loc[rows], y[rows])
    calls.append(model.predict(X.loc[rest]))
    scorecard(name, y[rest], calls[-1])
print(f"The prediction changed for {(calls[0] != calls[1]).sum()}/{len(rest)}")
