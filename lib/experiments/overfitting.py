"""Lesson `overfitting`: sweeps over a tree's brakes, each judged on training patients only."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lib.cohorts.patients import Split
from lib.cohorts.splitting import Folds, folds, repeated_folds
from lib.experiments.models import fit_tree, fold_splits, tree_risk
from lib.measures.printing import as_printed, compare
from lib.measures.scores import Scores, accuracy, score

DEPTHS = range(1, 13)
MIN_LEAF = (1, 2, 3, 5, 8, 12, 20, 30, 50)
MIN_SPLIT = (2, 5, 10, 20, 30, 50, 80, 120)
# Each brake's name in scikit-learn.
OPTIONS = {"leaf": "min_samples_leaf", "split": "min_samples_split", "prune": "ccp_alpha"}
BRAKES = tuple(OPTIONS)
MAP_FEATURES = ("thalach", "oldpeak")
# In printed percentage points: between training and cross-validated accuracy, and behind the best setting.
WIDE_GAP, NARROW_GAP = 15, 5
CLOSE_POINTS = 1
# A box of the map with no more training patients than this is drawn around individuals.
SLIVER = 2


def _points(accuracy: float) -> float:
    return as_printed(accuracy, ".0%")


@dataclass(frozen=True, eq=False)
class Point:
    """One setting of a brake."""

    setting: float
    leaves: int
    train: float
    fold_accuracy: np.ndarray
    scores: Scores

    @cached_property
    def validation(self) -> float:
        return float(self.fold_accuracy.mean())

    @cached_property
    def spread(self) -> float:
        return float(self.fold_accuracy.std())

    @property
    def gap(self) -> float:
        return _points(self.train) - _points(self.validation)


@dataclass(frozen=True, eq=False)
class Sweep:
    points: tuple[Point, ...]

    @cached_property
    def best(self) -> Point:
        return max(self.points, key=lambda point: point.validation)

    def at(self, setting: float) -> Point:
        return next(point for point in self.points if point.setting == setting)

    def regime(self, point: Point) -> str:
        """Overfitting is a wide gap, whatever the tree's size. Underfitting is a poor fit with hardly any gap."""
        best, overfits = self.best, point.gap >= WIDE_GAP
        if point is best:
            return "best_over" if overfits else "best"
        if _points(best.validation) - _points(point.validation) <= CLOSE_POINTS:
            return "close_over" if overfits else "close"
        if overfits:
            return "over"
        return "under" if point.leaves < best.leaves and point.gap <= NARROW_GAP else "behind"


def _sweep(split: Split, parts: Folds, option: str, settings: Sequence[float]) -> Sweep:
    splits = fold_splits(split.train, parts)

    def point(setting: float) -> Point:
        options: dict = {option: setting}
        whole = fit_tree(split.train, **options)
        held_out = [accuracy(part.test.y, tree_risk(fit_tree(part.train, **options), part.test)) for part in splits]
        return Point(
            setting=setting,
            leaves=int(whole.get_n_leaves()),
            train=accuracy(split.train.y, tree_risk(whole, split.train)),
            fold_accuracy=np.array(held_out),
            scores=score(split.test.y, tree_risk(whole, split.test)),
        )

    return Sweep(tuple(point(setting) for setting in settings))


def depth_sweep(split: Split) -> Sweep:
    return _sweep(split, repeated_folds(split.train), "depth", DEPTHS)


def brake_sweep(split: Split, brake: str) -> Sweep:
    if brake == "prune":
        # The last alpha prunes the tree to its root, which asks nothing.
        alphas = fit_tree(split.train).cost_complexity_pruning_path(split.train.X32, split.train.y).ccp_alphas[:-1]
        # Alphas that a page would print alike count as one.
        _, distinct = np.unique(alphas.clip(0).round(4), return_index=True)
        return _sweep(split, folds(split.train), OPTIONS[brake], alphas.clip(0)[distinct].tolist())
    return _sweep(split, repeated_folds(split.train), OPTIONS[brake], MIN_LEAF if brake == "leaf" else MIN_SPLIT)


@dataclass(frozen=True, eq=False)
class DecisionMap:
    """`boxes` has a row a leaf: left, right, bottom, top, and 1 where it calls disease."""

    split: Split
    boxes: np.ndarray
    train_scores: Scores
    test_scores: Scores
    slivers: int = 0

    @property
    def regime(self) -> str:
        beyond_chance = compare(self.train_scores.accuracy.value, self.test_scores.accuracy.high, ".0%") > 0
        return "apart" if beyond_chance else "together"

    @property
    def edges(self) -> list[float]:
        return _edges(self.split)


def _edges(split: Split) -> list[float]:
    """Left, right, bottom and top, with a margin around every patient."""
    everyone = np.vstack([split.train.X, split.test.X])
    margin = 0.04 * np.ptp(everyone, axis=0)
    return np.column_stack([everyone.min(axis=0) - margin, everyone.max(axis=0) + margin]).ravel().tolist()


def decision_map(split: Split, depth: int, features: tuple[str, ...] = MAP_FEATURES) -> DecisionMap:
    train, test = split.train.keep(features), split.test.keep(features)
    model = fit_tree(train, depth)
    fitted = model.tree_

    def boxes(node: int, edges: Sequence[float]) -> list[list[float]]:
        if fitted.children_left[node] < 0:
            return [[*edges, fitted.value[node, 0, 1] > 0.5]]
        below, above = list(edges), list(edges)
        below[2 * fitted.feature[node] + 1] = above[2 * fitted.feature[node]] = fitted.threshold[node]
        return boxes(fitted.children_left[node], below) + boxes(fitted.children_right[node], above)

    return DecisionMap(
        split=Split(train, test),
        boxes=np.array(boxes(0, _edges(Split(train, test)))),
        train_scores=score(train.y, tree_risk(model, train)),
        test_scores=score(test.y, tree_risk(model, test)),
        slivers=int((fitted.n_node_samples[fitted.children_left < 0] <= SLIVER).sum()),
    )


def decision_maps(split: Split, features: tuple[str, ...] = MAP_FEATURES) -> tuple[DecisionMap, ...]:
    return tuple(decision_map(split, depth, features) for depth in DEPTHS)
