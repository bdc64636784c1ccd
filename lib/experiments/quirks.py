"""Lesson `splits`: four consequences of asking one threshold at a time."""

from dataclasses import dataclass, field, replace

import numpy as np

from lib.cohorts.columns import Column, describe
from lib.cohorts.patients import Cohort, Split
from lib.experiments import cuts, tree
from lib.experiments.grower import some_cuts
from lib.experiments.growth import growth
from lib.experiments.models import fit_tree, logistic, tree_risk
from lib.experiments.rules import Node, recordable
from lib.measures.impurity import Division, gini
from lib.measures.printing import compare
from lib.measures.scores import Proportion, Scores, score, share

_AGE, _CHOLESTEROL = describe("age"), describe("chol")
AGES = np.arange(18.0, 101)
# For a column with no SI unit.
_OTHER_UNIT = 10
# Up to this many cells, every first question is tried. Past it, each column offers a few.
_SMALL_TABLE, _FEW_CUTS = 4000, 10


@dataclass(frozen=True)
class Units:
    """Two trees on one `column`, as recorded and in another unit: their thresholds and their test scores."""

    thresholds: tuple[tuple[float, float], ...]
    scores: tuple[Scores, ...]
    changed: Proportion
    column: Column = _CHOLESTEROL

    @property
    def factor(self) -> float:
        return self.column.si_factor or _OTHER_UNIT


def units(split: Split, feature: str = "chol") -> Units:
    thresholds, risks, column = [], [], split.train.about(feature)
    recorded = [part.keep([feature]) for part in (split.train, split.test)]
    for factor in (1, column.si_factor or _OTHER_UNIT):
        train, test = (replace(part, X=part.X * factor) for part in recorded)
        model = fit_tree(train, 2)
        thresholds.append(sorted(model.tree_.threshold[model.tree_.feature >= 0].tolist()))
        risks.append(tree_risk(model, test))
    scores = tuple(score(split.test.y, values) for values in risks)
    return Units(tuple(zip(*thresholds, strict=True)), scores, share(risks[0] != risks[1]), column)


def same_call(split: Split) -> tuple[Node, Division] | None:
    """The most useful fork of the step-by-step tree whose two leaves give one diagnosis."""
    forks = [
        (node, Division(*(child.risk for child in node.children)))
        for node in growth(split.train).root.walk()
        if len(node.leaves()) == 2 and len({leaf.calls_disease for leaf in node.leaves()}) == 1
    ]
    visible = [(node, sides) for node, sides in forks if compare(sides.after, sides.before, ".3f") < 0]
    return max(visible, key=lambda fork: fork[1].gain, default=None)


def leaf_gini(root: Node) -> float:
    return sum(leaf.risk.total * gini(leaf.risk.value) for leaf in root.leaves()) / root.risk.total


@dataclass(frozen=True)
class Foresight:
    """Two trees of depth 2: the usual one, and the best over other first questions."""

    greedy: Node
    best: Node

    @property
    def regime(self) -> str:
        return "better" if compare(leaf_gini(self.best), leaf_gini(self.greedy), ".3f") < 0 else "same"


def first_cuts_tried(train: Cohort) -> int:
    return cuts.MOST_CUTS if train.X.size <= _SMALL_TABLE and not train.private else _FEW_CUTS


def foresight(train: Cohort) -> Foresight:
    def stump(side: Cohort, path: str) -> Node:
        return (
            tree.readable(fit_tree(side, 1), side, path) if 0 < side.events < len(side) else Node(path, share(side.y))
        )

    def starting_with(column: Column, cut: float) -> Node:
        yes = train.column(column.name) <= cut
        children = stump(train.take(yes), "y"), stump(train.take(~yes), "n")
        return Node("", share(train.y), recordable(column, cut), children)

    usual = cuts.search(train).best.question
    trees = (
        starting_with(column, cut)
        for column, values in zip(train.columns, train.X.T, strict=True)
        for cut in some_cuts(values, train.y, first_cuts_tried(train)).round(column.decimals + 1).tolist()
    )
    return Foresight(starting_with(usual.column, usual.cut), min(trees, key=leaf_gini))


@dataclass(frozen=True, eq=False)
class Reach:
    """Risk at each of `values` from one `column` alone, and the test scores, by model.

    `youngest` and `oldest` are the training patients' lowest and highest values, whether or not it is an age.
    """

    youngest: float
    oldest: float
    risks: dict[str, np.ndarray]
    scores: dict[str, Scores]
    column: Column = _AGE
    values: np.ndarray = field(default_factory=lambda: AGES)

    @property
    def tabled(self) -> np.ndarray:
        """The positions in `values` that the numbers under the chart show."""
        if np.array_equal(self.values, AGES):
            return np.flatnonzero(AGES % 10 == 0)
        return np.arange(0, len(self.values), 10)


def _well_beyond(seen: np.ndarray, column: Column) -> np.ndarray:
    if column == _AGE and seen.max() < AGES[-1]:
        return AGES
    margin = np.ptp(seen) / 3
    lowest = seen.min() - margin if seen.min() < 0 else max(0, seen.min() - margin)
    return np.linspace(lowest, seen.max() + margin, 81).round(column.decimals + 1)


def reach(split: Split, feature: str = "age") -> Reach:
    train, test = split.train.keep([feature]), split.test.keep([feature])
    values = _well_beyond(train.X, train.columns[0])
    imagined = Cohort(train.features, values[:, None], np.zeros(len(values), int), values, train.columns)
    model = fit_tree(train, 2, min_samples_leaf=20)
    risks = {"tree": tree_risk(model, imagined), "logistic": logistic(train, imagined)}
    scores = {"tree": score(test.y, tree_risk(model, test)), "logistic": score(test.y, logistic(train, test))}
    return Reach(train.X.min(), train.X.max(), risks, scores, train.columns[0], values)
