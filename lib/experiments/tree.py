"""Lesson `tree`: one fitted tree, and its test patients."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lib.cohorts import splitting
from lib.cohorts.patients import Cohort, Split
from lib.experiments.models import fit_tree, tree_risk
from lib.experiments.rules import Node, recordable
from lib.measures.scores import Proportion, Scores, score, share

# A slider's options and a list's patients are all sent to the browser.
_MOST_OPTIONS = 500
MOST_LISTED = 250


def readable(model: Any, train: Cohort, start: str = "") -> Node:
    fitted = model.tree_

    def node(index: int, path: str) -> Node:
        patients = int(fitted.n_node_samples[index])
        risk = Proportion(round(fitted.value[index, 0, 1] * patients), patients)
        if fitted.children_left[index] < 0:
            return Node(path, risk)
        column = train.columns[fitted.feature[index]]
        children = node(fitted.children_left[index], path + "y"), node(fitted.children_right[index], path + "n")
        return Node(path, risk, recordable(column, float(fitted.threshold[index])), children)

    return node(0, start)


@dataclass(frozen=True, eq=False)
class FittedTree:
    root: Node
    root_feature: str
    test: Cohort
    risks: np.ndarray
    test_scores: Scores

    @property
    def smallest_leaf(self) -> Proportion:
        return min((leaf.risk for leaf in self.root.leaves()), key=lambda risk: risk.total)

    @property
    def features(self) -> list[str]:
        """Those that some node asks about, from the root down."""
        return list(dict.fromkeys(node.question.feature for node in self.root.walk() if node.question))

    def verdict(self, patient: int) -> str:
        """What became of a test patient: a field name of `Scores`."""
        return ("cleared", "false_alarms", "missed", "found")[2 * self.test.y[patient] + (self.risks[patient] > 0.5)]

    def patients(self, group: str) -> dict[int, int]:
        """Row number to position, for the first test patients with that verdict, or "all"."""
        chosen = (index for index in range(len(self.test)) if group in ("all", self.verdict(index)))
        return dict(sorted((int(self.test.ids[index]), index) for index in chosen)[:MOST_LISTED])


def fit(split: Split, depth: int) -> FittedTree:
    model = fit_tree(split.train, depth)
    risks = tree_risk(model, split.test)
    return FittedTree(
        root=readable(model, split.train),
        root_feature=split.train.features[model.tree_.feature[0]],
        test=split.test,
        risks=risks,
        test_scores=score(split.test.y, risks),
    )


@dataclass(frozen=True, eq=False)
class Grove:
    """A split for each seed, and a tree for each seed and depth."""

    splits: dict[int, Split]
    trees: dict[tuple[int, int], FittedTree]


def grove(cohort: Cohort, seeds: tuple[int, ...], depths: tuple[int, ...]) -> Grove:
    splits = {seed: splitting.split(cohort, seed) for seed in seeds}
    return Grove(splits, {(seed, depth): fit(splits[seed], depth) for seed in seeds for depth in depths})


@dataclass(frozen=True, eq=False)
class ChestPain:
    """By chest pain code: who had disease, and who had angina on the treadmill."""

    disease: dict[int, Proportion]
    exercise_angina: dict[int, Proportion]


def chest_pain(cohort: Cohort) -> ChestPain:
    groups = {code: cohort.take(cohort.column("cp") == code) for code in cohort.about("cp").codes}
    return ChestPain(
        {code: share(group.y) for code, group in groups.items()},
        {code: share(group.column("exang")) for code, group in groups.items()},
    )


def possible_findings(cohort: Cohort, feature: str) -> tuple[Sequence[float], float]:
    """The values that a learner may set, and the one to start from."""
    column, values = cohort.about(feature), np.sort(cohort.column(feature))
    middle, scale = float(values[len(values) // 2]), 10**column.decimals
    lowest, highest = round(values[0] * scale), round(values[-1] * scale)
    if column.codes or (not column.decimals and highest - lowest < _MOST_OPTIONS):
        return column.codes or range(lowest, highest + 1), int(middle)
    # In units of the last decimal: 1, 10, 100 and so on.
    step = 10 ** len(str((highest - lowest) // _MOST_OPTIONS).lstrip("0"))
    steps = range(lowest // step * step, highest + step, step)
    return sorted({middle, *(each / scale for each in steps)}), middle
