"""A forest's trees, grown by calling scikit-learn's own tree builder directly.

Its public classes spend most of a small tree's time checking their input. This is the one module that uses its private
parts, and a test holds the trees to `RandomForestClassifier`'s, bit for bit.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.late import load

_LARGEST = np.iinfo(np.int32).max


def _seeds(trees: int) -> list[int]:
    return np.random.RandomState(DEFAULT_SEED).randint(_LARGEST, size=trees).tolist()


def _draw(patients: int, trees: int, chances: np.ndarray | None = None) -> np.ndarray:
    generator = np.random.RandomState(DEFAULT_SEED)
    draws = np.empty((trees, patients), dtype=np.int8 if chances is None else np.int32)
    for index, seed in enumerate(_seeds(trees)):
        generator.seed(seed)
        draws[index] = np.bincount(generator.choice(patients, patients, p=chances), minlength=patients)
    draws.setflags(write=False)
    return draws


# Without weights the draws depend on the two sizes alone, so every fold of every seed shares them.
_draw_evenly = lru_cache(maxsize=8)(_draw)


def grow_forest(
    train: Cohort, trees: int, offered: int, smallest_leaf: int, depth: int = _LARGEST
) -> tuple[list[Any], np.ndarray]:
    """The trees, and how often each (rows) drew each patient (columns). A question may use `offered` findings."""
    criteria, splitters, parts = (load(f"sklearn.tree.{name}") for name in ("_criterion", "_splitter", "_tree"))
    generator, classes = np.random.RandomState(DEFAULT_SEED), np.array([2], dtype=np.intp)
    splitter = splitters.BestSplitter(criteria.Gini(1, classes), offered, smallest_leaf, 0, generator, None)
    builder = parts.DepthFirstTreeBuilder(splitter, max(2, 2 * smallest_leaf), smallest_leaf, 0, depth, 0)
    outcomes = train.y.astype(float)[:, None]
    if train.weights is None:
        draws = _draw_evenly(len(train), trees)
    else:
        # Weights decide who is drawn, as they do in scikit-learn's forest.
        draws = _draw(len(train), trees, train.weights / train.weights.sum())
    grown = []
    for seed, drawn in zip(_seeds(trees), draws, strict=True):
        # The splitter picks its findings with the seed that drew the tree's patients.
        generator.seed(seed)
        grown.append(parts.Tree(len(train.features), classes, 1))
        builder.build(grown[-1], train.X32, outcomes, drawn.astype(float), None)
    return grown, draws
