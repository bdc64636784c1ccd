"""The small tree, grown on every fitted row so that it can be drawn."""

from dataclasses import dataclass

import numpy as np

from lib.audit.design import Design, Meaning
from lib.audit.study import Detail
from lib.experiments import models
from lib.experiments.rules import Node, TreeQuestion
from lib.measures.scores import share
from lib.reading.table import FileColumn


@dataclass(frozen=True, eq=False)
class Sketch:
    """`asks` words each node's question, by its path. The first child is the answer yes."""

    root: Node
    asks: dict[str, Detail]


def _asked(column: FileColumn, meaning: Meaning, highest: float) -> tuple[Detail, bool]:
    """The question, and whether yes is the lower side."""
    if meaning.holds == "value" and column.kind == "number":
        return ("at_most", {"column": column.name, "value": column.label(highest)}), True
    if meaning.holds in ("value", "level"):
        level = meaning.level if meaning.holds == "level" else 1.0
        return ("equals", {"column": column.name, "value": column.label(level)}), False
    return (meaning.holds, {"column": column.name}), False


def sketch(design: Design) -> Sketch:
    everyone = np.arange(len(design.cohort))
    part, meanings = design.encoded(everyone, everyone[:1])
    train, asks = part.train, {}
    grown = models.fit_tree(train, 3).tree_

    def node(index: int, path: str, rows: np.ndarray) -> Node:
        risk = share(train.y[rows], None if train.weights is None else train.weights[rows])
        if grown.children_left[index] < 0:
            return Node(path, risk)
        feature, meaning = grown.feature[index], meanings[grown.feature[index]]
        lower = train.X32[rows, feature] <= np.float64(grown.threshold[index])
        # The cut is shown as the highest value on its lower side, which is one that the file could hold.
        highest = float(train.X[rows[lower], feature].max())
        asks[path], yes_is_lower = _asked(design.columns[meaning.source], meaning, highest)
        sides = [(grown.children_left[index], rows[lower]), (grown.children_right[index], rows[~lower])]
        yes, no = sides if yes_is_lower else sides[::-1]
        children = node(yes[0], path + "y", yes[1]), node(no[0], path + "n", no[1])
        return Node(path, risk, TreeQuestion(meaning.source, highest), children)

    return Sketch(node(0, "", everyone), asks)
