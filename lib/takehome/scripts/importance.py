"""Two ways to rank the findings, and how each is fooled."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import StratifiedKFold

from lib.takehome.scripts.cleveland import SEED, X, y
from lib.takehome.scripts.gaps import gap_filler
from lib.takehome.scripts.scorecard import scorecard

FOREST_SIZE = 300
SHUFFLES = 10
folds = list(StratifiedKFold(5, shuffle=True, random_state=SEED).split(X, y))
ill, called = y.to_numpy(), np.zeros(len(y), bool)

# %% plant: Plant a random ID, and rank the findings. Permutation takes about half a minute.
LEVELS = 1000
METHODS = ["impurity", "permutation"]
planted = X.assign(random_id=np.random.default_rng(42).integers(0, LEVELS, len(X)))
ranking = pd.DataFrame(0.0, index=planted.columns, columns=METHODS)
for train, test in folds:
    values = gap_filler().fit(planted.iloc[train]).transform(planted).to_numpy()
    forest = RandomForestClassifier(FOREST_SIZE, random_state=42).fit(values[train], ill[train])
    called[test] = forest.predict(values[test])
    if "impurity" in METHODS:
        ranking["impurity"] += forest.feature_importances_ / 5
    if "permutation" in METHODS:
        shuffled = permutation_importance(forest, values[test], ill[test], n_repeats=SHUFFLES, random_state=42)
        ranking["permutation"] += shuffled.importances_mean / 5

print(ranking.sort_values(METHODS, ascending=False).to_string(float_format="{:z.1%}".format))
scorecard("Cross-validated", ill, called)

# %% twins: Add near-copies of one finding, and shuffle it alone and then with them.
COPIES = 3
TWIN = "ca"
chance, twinned = np.random.default_rng(42), X.copy()
for number in range(COPIES):
    redrawn = chance.random(len(X)) < 0.05
    twinned[f"copy_{number + 1}"] = np.where(redrawn, chance.permutation(X[TWIN].to_numpy()), X[TWIN])
groups = [twinned.columns == TWIN, (twinned.columns == TWIN) | ~twinned.columns.isin(X.columns)]


def accuracy(forest: RandomForestClassifier, order: np.ndarray, truth: np.ndarray, group: np.ndarray) -> float:
    """scikit-learn shuffles one column at a time, so it is given row numbers, and the group follows them."""
    shuffled = np.where(group, values[order[:, 0]], values[np.sort(order[:, 0])])
    return forest.score(shuffled, truth)


lost = np.zeros(2)
for train, test in folds:
    values = gap_filler().fit(twinned.iloc[train]).transform(twinned).to_numpy()
    forest = RandomForestClassifier(FOREST_SIZE, random_state=42).fit(values[train], ill[train])
    called[test] = forest.predict(values[test])
    for index, group in enumerate(groups):
        scoring = partial(accuracy, group=group)
        result = permutation_importance(
            forest, test[:, None], ill[test], scoring=scoring, n_repeats=SHUFFLES, random_state=42
        )
        lost[index] += result.importances_mean[0] / 5
print(f"Shuffled alone, it costs {lost[0]:z.1%} of accuracy; with its copies, {lost[1]:z.1%}")
scorecard("Cross-validated", ill, called)
