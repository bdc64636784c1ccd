"""Exact SHAP values of a boosted model, without the 66 MB that importing `shap` costs."""

from collections.abc import Iterator
from typing import Any

import numpy as np

_Path = dict[int, tuple[np.ndarray, float]]


def _leaves(nodes: np.ndarray, X: np.ndarray, at: int, path: _Path) -> Iterator[tuple[float, _Path]]:
    """Each leaf's value and, for each column on the way: which patients pass, and what share did in training."""
    node = nodes[at]
    if node["is_leaf"]:
        yield node["value"], path
        return
    column = int(node["feature_idx"])
    left = np.where(np.isnan(X[:, column]), bool(node["missing_go_to_left"]), X[:, column] <= node["num_threshold"])
    passed, share = path.get(column, (True, 1.0))
    for child, goes in ((node["left"], left), (node["right"], ~left)):
        step = (passed & goes, share * nodes[child]["count"] / node["count"])
        yield from _leaves(nodes, X, child, path | {column: step})


def shap_values(model: Any, X: np.ndarray) -> np.ndarray:
    """In log-odds, a row a patient. The same as `shap.TreeExplainer(model).shap_values(X)`.

    A leaf is a product of one factor a column, so a column's Shapley value in it is the integral of a polynomial,
    which a few Gauss-Legendre points give exactly.
    """
    points, weights = np.polynomial.legendre.leggauss((model.max_depth + 1) // 2)
    known, values = (points[:, None] + 1) / 2, np.zeros(X.shape)
    # scikit-learn has no public view of these trees.
    for [tree] in model._predictors:
        for value, path in _leaves(tree.nodes, X, 0, {}):
            factors = {column: share + known * (passed - share) for column, (passed, share) in path.items()}
            whole = value * np.prod(list(factors.values()), axis=0)
            for column, (passed, share) in path.items():
                values[:, column] += (passed - share) * (weights / 2 @ (whole / factors[column]))
    return values
