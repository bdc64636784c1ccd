"""For the story: a weak question, and a forest of trees that are small enough to draw."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.cohorts.splitting import split
from lib.experiments.builder import grow_forest
from lib.experiments.models import TREES
from lib.experiments.rules import Node, TreeQuestion
from lib.measures.impurity import Division
from lib.measures.scores import share

DEPTH, DRAWN = 3, 5
# A question that sets only a few patients apart would be weak for another reason.
_SMALLEST_SIDE = 0.25


def weak_question(patients: Cohort) -> Node:
    """Of the questions that halve the patients on one finding, the one that tells least about the outcome."""

    def halving(feature: str) -> Node:
        values = patients.column(feature)
        cut = min(np.unique(values)[:-1], key=lambda at: abs((values <= at).mean() - 0.5))
        sides = Node("y", share(patients.y[values <= cut])), Node("n", share(patients.y[values > cut]))
        return Node("", share(patients.y), TreeQuestion(feature, float(cut), patients.about(feature)), sides)

    def order(root: Node) -> tuple[bool, float]:
        sides = [side.risk for side in root.children]
        return min(side.total for side in sides) < _SMALLEST_SIDE * len(patients), Division(*sides).gain

    return min((halving(name) for name in patients.features if np.ptp(patients.column(name))), key=order)


@dataclass(frozen=True)
class DrawnTree:
    """One tree: each leaf's vote by its path, and the leaf that the followed patient reaches."""

    votes: dict[str, bool]
    reached: str


@dataclass(frozen=True, eq=False)
class SmallForest:
    """`votes` has a row a tree and a column a test patient. `sketches` are the first trees, for the one `followed`."""

    test: Cohort
    votes: np.ndarray
    followed: int
    sketches: tuple[DrawnTree, ...]

    @property
    def risks(self) -> np.ndarray:
        return self.votes.mean(axis=0)

    @property
    def lone_accuracy(self) -> float:
        """Of the average tree."""
        return float((self.votes == self.test.y).mean())


def _leaf_paths(tree: Any, node: int = 0, path: str = "") -> dict[int, str]:
    if tree.children_left[node] < 0:
        return {node: path}
    left, right = tree.children_left[node], tree.children_right[node]
    return _leaf_paths(tree, left, path + "y") | _leaf_paths(tree, right, path + "n")


def small_forest(cohort: Cohort) -> SmallForest:
    """It follows a test patient on whom the first tree is wrong and is then outvoted, if there is one."""
    parts = split(cohort, DEFAULT_SEED)
    train, test = parts.train, parts.test
    trees, _ = grow_forest(train, TREES, int(np.sqrt(len(train.features))), 1, DEPTH)
    votes = np.array([tree.predict(test.X32)[:, 1] > 0.5 for tree in trees])
    right = votes == test.y
    outvoted = ~right[0] & (right[:DRAWN].mean(axis=0) > 0.5) & (right.mean(axis=0) > 0.5)
    followed = int(np.argmax(2 * outvoted + test.y))

    def sketch(tree: Any) -> DrawnTree:
        paths = _leaf_paths(tree)
        leaves = {path: bool(tree.value[node, 0, 1] > 0.5) for node, path in paths.items()}
        return DrawnTree(leaves, paths[tree.apply(test.X32)[followed]])

    return SmallForest(test, votes, followed, tuple(map(sketch, trees[:DRAWN])))
