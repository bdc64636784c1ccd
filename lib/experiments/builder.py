"""A forest's trees, grown by calling scikit-learn's own tree builder directly.

Its public classes spend most of a small tree's time checking their input. This is the one module that uses its private
parts, and a test holds the trees to `RandomForestClassifier`'s, bit for bit.
"""

from typing import Any

import numpy as np

from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.late import load

_LARGEST = np.iinfo(np.int32).max


def grow_forest(train: Cohort, trees: int, offered: int, smallest_leaf: int) -> tuple[list[Any], np.ndarray]:
    """The trees, and how often each (rows) drew each patient (columns). A question may use `offered` findings."""
    criteria, splitters, parts = (load(f"sklearn.tree.{name}") for name in ("_criterion", "_splitter", "_tree"))
    generator, classes = np.random.RandomState(DEFAULT_SEED), np.array([2], dtype=np.intp)
    splitter = splitters.BestSplitter(criteria.Gini(1, classes), offered, smallest_leaf, 0, generator, None)
    builder = parts.DepthFirstTreeBuilder(splitter, max(2, 2 * smallest_leaf), smallest_leaf, 0, _LARGEST, 0)
    outcomes = train.y.astype(float)[:, None]
    # Weights decide who is drawn, as they do in scikit-learn's forest.
    chances = None if train.weights is None else train.weights / train.weights.sum()
    grown, draws = [], np.empty((trees, len(train)), dtype=np.int8 if chances is None else np.int32)
    for index, seed in enumerate(generator.randint(_LARGEST, size=trees).tolist()):
        generator.seed(seed)
        if chances is None:
            rows = generator.randint(len(train), size=len(train))
        else:
            rows = generator.choice(len(train), len(train), p=chances)
        draws[index] = np.bincount(rows, minlength=len(train))
        # The splitter draws its findings from the same seed, started again.
        generator.seed(seed)
        grown.append(parts.Tree(len(train.features), classes, 1))
        builder.build(grown[-1], train.X32, outcomes, draws[index].astype(float), None)
    return grown, draws
