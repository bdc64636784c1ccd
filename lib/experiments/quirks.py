"""Lesson `splits`: four consequences of asking one threshold at a time."""

from dataclasses import dataclass, replace

import numpy as np

from lib.cohorts.patients import Cohort, Split
from lib.experiments import cuts, tree
from lib.experiments.growth import growth
from lib.experiments.models import fit_tree, logistic, tree_risk
from lib.experiments.rules import Node, recordable
from lib.measures.impurity import Division, gini
from lib.measures.printing import compare
from lib.measures.scores import Proportion, Scores, score, share

AGES = np.arange(18.0, 101)


@dataclass(frozen=True)
class Units:
    """Two trees on cholesterol alone: their thresholds, in mg/dL and mmol/L, and their test scores."""

    thresholds: tuple[tuple[float, float], ...]
    scores: tuple[Scores, ...]
    changed: Proportion


def units(split: Split) -> Units:
    thresholds, risks = [], []
    recorded = [part.keep(["chol"]) for part in (split.train, split.test)]
    for factor in (1, split.train.about("chol").si_factor):
        train, test = (replace(part, X=part.X * factor) for part in recorded)
        model = fit_tree(train, 2)
        thresholds.append(sorted(model.tree_.threshold[model.tree_.feature >= 0].tolist()))
        risks.append(tree_risk(model, test))
    scores = tuple(score(split.test.y, values) for values in risks)
    return Units(tuple(zip(*thresholds, strict=True)), scores, share(risks[0] != risks[1]))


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
    """Two trees of depth 2: the usual one, and the best over every first question."""

    greedy: Node
    best: Node

    @property
    def regime(self) -> str:
        return "better" if compare(leaf_gini(self.best), leaf_gini(self.greedy), ".3f") < 0 else "same"


def foresight(train: Cohort) -> Foresight:
    def stump(side: Cohort, path: str) -> Node:
        return (
            tree.readable(fit_tree(side, 1), side, path) if 0 < side.events < len(side) else Node(path, share(side.y))
        )

    def starting_with(cut: cuts.Cut) -> Node:
        yes = train.column(cut.question.feature) <= cut.question.cut
        children = stump(train.take(yes), "y"), stump(train.take(~yes), "n")
        return Node("", cut.sides.whole, recordable(cut.question.column, cut.question.cut), children)

    search = cuts.search(train)
    trees = (starting_with(cut) for candidates in search.cuts.values() for cut in candidates.values())
    return Foresight(starting_with(search.best), min(trees, key=leaf_gini))


@dataclass(frozen=True, eq=False)
class Reach:
    """Risk at each of `AGES` from age alone, and the test scores, by model."""

    youngest: float
    oldest: float
    risks: dict[str, np.ndarray]
    scores: dict[str, Scores]


def reach(split: Split) -> Reach:
    train, test = split.train.keep(["age"]), split.test.keep(["age"])
    everyone = replace(train, X=AGES[:, None], y=np.zeros(len(AGES), int), ids=AGES)
    model = fit_tree(train, 2, min_samples_leaf=20)
    risks = {"tree": tree_risk(model, everyone), "logistic": logistic(train, everyone)}
    scores = {name: score(test.y, np.interp(test.column("age"), AGES, curve)) for name, curve in risks.items()}
    return Reach(train.X.min(), train.X.max(), risks, scores)
