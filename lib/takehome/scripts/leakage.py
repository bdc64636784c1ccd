"""Analyses done the wrong way and the right way."""

from itertools import product
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import f_classif
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from lib.takehome.scripts.cleveland import X, X_test, X_train, hospitals, y, y_test, y_train
from lib.takehome.scripts.failure import hindsight, outcome
from lib.takehome.scripts.gaps import gap_filler
from lib.takehome.scripts.scorecard import scorecard
from lib.takehome.scripts.unmeasured import with_gaps

SEED = 42


def cross_validate(name: str, values: np.ndarray, truth: np.ndarray, trees: int = 100, inside: Any = None) -> None:
    """`inside` is a step taken within each fold. It gets and returns training values, their truth and test values."""
    risk, aucs = np.zeros(len(truth)), []
    # Rows are often sorted, so the folds must be shuffled.
    for train, test in StratifiedKFold(5, shuffle=True, random_state=SEED).split(values, truth):
        fold = (values[train], truth[train], values[test])
        learn_from, known, held_out = inside(*fold) if inside else fold
        forest = RandomForestClassifier(trees, random_state=42).fit(learn_from, known)
        risk[test] = forest.predict_proba(held_out)[:, 1]
        aucs.append(roc_auc_score(truth[test], risk[test]))
    print(f"{name}: AUC {np.mean(aucs):.2f}")
    scorecard(name, truth, risk > 0.5)


def fill_gaps(train: np.ndarray, known: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    filler = gap_filler().fit(train)
    return filler.transform(train).to_numpy(), known, filler.transform(test).to_numpy()


# %% too_good: Predict the outcome from the columns that you left on.
KNOWN = list(hindsight)
FOREST_SIZE = 300
cross_validate("All columns", hindsight.to_numpy(), outcome.to_numpy(), FOREST_SIZE, fill_gaps)
if len(KNOWN) < hindsight.shape[1]:
    cross_validate("Your columns", hindsight[KNOWN].to_numpy(), outcome.to_numpy(), FOREST_SIZE, fill_gaps)

# %% why: See how a later column gives the outcome away, and what the model is worth without it.
LEAKS = ["time"]
FOREST_SIZE = 300
leak = gap_filler().fit_transform(hindsight)[LEAKS[0]]
print(f"Median: {leak[outcome].median():g} with the outcome, {leak[~outcome].median():g} without")
print(f"That column alone: AUC {max(roc_auc_score(outcome, leak), roc_auc_score(outcome, -leak)):.2f}")
cross_validate("With it", hindsight.to_numpy(), outcome.to_numpy(), FOREST_SIZE, fill_gaps)
cross_validate("Without it", hindsight.drop(columns=LEAKS).to_numpy(), outcome.to_numpy(), FOREST_SIZE, fill_gaps)

# %% duplicates: Copy patients, and split first by row and then by patient.
rows = np.random.default_rng(SEED).integers(len(X), size=1025)
values, truth = X.to_numpy()[rows], y.to_numpy()[rows]
for name, folds in {
    "Wrong": StratifiedKFold(5, shuffle=True, random_state=SEED).split(values, truth),
    "Right": StratifiedGroupKFold(5, shuffle=True, random_state=SEED).split(values, truth, groups=rows),
}.items():
    called = cross_val_predict(RandomForestClassifier(100, random_state=42), values, truth, cv=folds)
    print(f"{name}: accuracy {(called == truth).mean():.0%}")
    scorecard(name, truth, called)

# %% oversampling: Copy the deaths before the split, and then inside each fold.
values, truth = hindsight.drop(columns="time").to_numpy(), outcome.to_numpy()


def balanced(values: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    extra = np.random.default_rng(SEED).choice(np.flatnonzero(truth), len(truth) - 2 * truth.sum())
    return np.vstack([values, values[extra]]), np.concatenate([truth, truth[extra]])


cross_validate("Wrong", *balanced(values, truth))
cross_validate("Right", values, truth, inside=lambda train, known, test: (*balanced(train, known), test))

# %% selection: Pick the best of 5,000 noise columns before the split, and then inside each fold.
noise, truth = np.random.default_rng(SEED).standard_normal((len(y), 5000), dtype=np.float32), y.to_numpy()


def pick(train: np.ndarray, known: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    best = np.argsort(-f_classif(train, known)[0])[:20]
    return train[:, best], known, test[:, best]


cross_validate("Wrong", pick(noise, truth, noise)[0], truth)
cross_validate("Right", noise, truth, inside=pick)

# %% tuning: Choose a tree's settings on the test patients, and then by cross-validation.
trees = [
    DecisionTreeClassifier(max_depth=depth, min_samples_leaf=leaf, max_features=offered, random_state=42)
    for depth, leaf, offered in product((2, 3, 4, 5, 6, 8), (1, 5, 10, 20), (3, 6, None))
]
values, truth, inner = X_train.to_numpy(), y_train.to_numpy(), StratifiedKFold(5, shuffle=True, random_state=SEED)
peeked = max(trees, key=lambda tree: tree.fit(X_train, y_train).score(X_test, y_test))
honest = max(trees, key=lambda tree: (cross_val_predict(tree, values, truth, cv=inner) == truth).mean())
for name, tree in {"Wrong": peeked, "Right": honest}.items():
    print(f"{name}: accuracy {tree.score(X_test, y_test):.0%}")
    scorecard(name, y_test, tree.predict(X_test))

# %% filling: Fill the four hospitals' gaps before the split, and then inside each fold.
values, truth = with_gaps(hospitals)[list(X)].to_numpy(), (hospitals["num"] > 0).to_numpy()


def filled(rows: np.ndarray, source: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(rows), np.nanmedian(source, axis=0), rows)


cross_validate("Wrong", filled(values, values), truth)
cross_validate(
    "Right", values, truth, inside=lambda train, known, test: (filled(train, train), known, filled(test, train))
)
