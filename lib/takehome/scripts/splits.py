"""How a tree picks its questions, in plain NumPy."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from lib.experiments.grower import Fork, Leaf, best_split, gini, grow, midpoints, some_cuts, split_gain
from lib.takehome.scripts.cleveland import X_test, X_train, y_test, y_train
from lib.takehome.scripts.scorecard import scorecard

# %% be_the_tree: Work out the gain of your cut, and then look for the best one.
FEATURE = "thalach"
CUT = 115.5
REVEAL = True
ill, left = y_train.to_numpy(), X_train[FEATURE].to_numpy() <= CUT
for name, side in {"Before": ill, "Left": ill[left], "Right": ill[~left]}.items():
    print(f"{name}: {side.sum()}/{len(side)} with the outcome, Gini {gini(side):.3f}")
print(f"{FEATURE} <= {CUT:g}, gain {split_gain(ill, left):z.3f}")
scorecard("Your question", ill, np.where(left, ill[left].mean() > 0.5, ill[~left].mean() > 0.5))
if REVEAL:
    for columns in ([FEATURE], list(X_train)):
        if best := best_split(X_train[columns].to_numpy(), ill):
            print(f"Best of {len(columns)} column(s): {columns[best[1]]} <= {best[2]:g}, gain {best[0]:.3f}")

# %% impurity: Measure one group's mix both ways, and ask each measure for a first question.
ILL = 25
WELL = 25
if ILL + WELL:
    shares = np.array([count for count in (ILL, WELL) if count]) / (ILL + WELL)
    print(f"Gini {1 - (shares**2).sum():.3f}, entropy {(shares * np.log2(1 / shares)).sum():.3f} bits")
for criterion in ("gini", "entropy"):
    root = DecisionTreeClassifier(criterion=criterion, max_depth=1, random_state=42).fit(X_train, y_train).tree_
    print(f"By {criterion}: {X_train.columns[root.feature[0]]} <= {root.threshold[0]:g}")

# %% six: Try every cut on six invented patients.
age, ill = np.array([42, 48, 55, 61, 67, 73]), np.array([0, 0, 0, 1, 0, 1])
print(f"Gini before the cut: {gini(ill):.3f}")
for cut in midpoints(age):
    print(f"Cut at {cut:g}: gain {split_gain(ill, age <= cut):.3f}")

# %% findings: Compare two yes/no findings by weighted Gini, on StatQuest's teaching counts.
# For each answer: those with disease, and those without.
for name, answers in {"Chest pain": [(105, 39), (34, 125)], "Good circulation": [(37, 127), (100, 33)]}.items():
    groups = [np.repeat([1, 0], counts) for counts in answers]
    print(f"{name}: {np.average([gini(group) for group in groups], weights=[len(group) for group in groups]):.3f}")

# %% steps: Grow a tree, and open its nodes one at a time.
STEPS = 1
waiting, leaves = [grow(X_train.to_numpy(), y_train.to_numpy(), depth=4, min_size=30)], list[Leaf]()
for step in range(1, STEPS + 1):
    node = waiting.pop()
    if isinstance(node, Fork):
        print(f"Step {step}: {node.y.sum()}/{len(node.y)}, ask {X_train.columns[node.column]} <= {node.cut:g}")
        waiting += [node.no, node.yes]
    else:
        print(f"Step {step}: {node.y.sum()}/{len(node.y)}, stop ({node.why})")
        leaves.append(node)
print(f"The last question gained {node.gain:.3f}" if isinstance(node, Fork) else "The last node is a leaf")
ends = [end.y for end in [*leaves, *waiting]]
scorecard("Training", np.concatenate(ends), np.concatenate([np.full(len(end), end.mean() > 0.5) for end in ends]))

# %% units: Grow a tree on one finding in each of two units.
FEATURE = "chol"
FACTOR = 1 / 38.67
DECIMALS = 1
for unit, factor, style in (("As recorded", 1, f".{DECIMALS}f"), ("Converted", FACTOR, f".{DECIMALS + 1}f")):
    tree = DecisionTreeClassifier(max_depth=2, random_state=42).fit(X_train[[FEATURE]] * factor, y_train)
    print("Cuts:", *(format(cut, style) for cut in np.sort(tree.tree_.threshold[tree.tree_.feature >= 0])))
    scorecard(unit, y_test, tree.predict(X_test[[FEATURE]] * factor))

# %% one_call: Work out the gain of a fork whose two leaves give one prediction.
# For each leaf: its patients with the outcome, and all its patients.
SIDES = [(7, 33), (6, 82)]
first, second = (np.arange(total) < count for count, total in SIDES)
both = np.concatenate([first, second])
gain = split_gain(both, np.arange(len(both)) < len(first))
print(f"{first.sum()}/{len(first)} against {second.sum()}/{len(second)}")
print(f"Gini falls from {gini(both):.3f} to {gini(both) - gain:.3f}")

# %% greedy: Try other first questions, to see whether the usual depth-2 tree is the purest.
MOST_CUTS = 200
values, ill = X_train.to_numpy(), y_train.to_numpy()


def purity(column: int, cut: float) -> float:
    """The leaves' weighted Gini, after this question and the best second one on each side."""
    total = 0.0
    for side in (values[:, column] <= cut, values[:, column] > cut):
        stump = DecisionTreeClassifier(max_depth=1, random_state=42).fit(values[side], ill[side]).tree_
        total += (stump.impurity * stump.n_node_samples)[stump.children_left < 0].sum()
    return total / len(ill)


questions = [(column, cut) for column, found in enumerate(values.T) for cut in some_cuts(found, ill, MOST_CUTS)]
usual = max(questions, key=lambda pair: split_gain(ill, values[:, pair[0]] <= pair[1]))
for name, (column, cut) in {"Best first": usual, "Best whole": min(questions, key=lambda pair: purity(*pair))}.items():
    print(f"{name}: starts with {X_train.columns[column]} <= {cut:g}, leaves' Gini {purity(column, cut):.3f}")

# %% beyond: Predict from one finding alone, inside and outside the range that was seen.
FEATURE = "age"
VALUES = [20, 30, 40, 50, 60, 70, 80, 90, 100]
imagined = np.array(VALUES)[:, None]
for name, model in {
    "Tree": DecisionTreeClassifier(max_depth=2, min_samples_leaf=20, random_state=42),
    "Logistic regression": make_pipeline(StandardScaler(), LogisticRegression()),
}.items():
    model.fit(X_train[[FEATURE]].to_numpy(), y_train)
    print(f"{name}, from the lowest value up:", *(f"{risk:.0%}" for risk in model.predict_proba(imagined)[:, 1]))
    scorecard(name, y_test, model.predict(X_test[[FEATURE]].to_numpy()))
