"""A whole decision tree in plain NumPy. X has a row a patient; y is 1 for the outcome."""

from dataclasses import dataclass

import numpy as np


def gini(y: np.ndarray) -> float:
    risk = y.sum() / len(y)
    return 1 - risk**2 - (1 - risk) ** 2


def split_gain(y: np.ndarray, yes: np.ndarray) -> float:
    after = (yes.sum() * gini(y[yes]) + (~yes).sum() * gini(y[~yes])) / len(y)
    return gini(y) - after


def midpoints(values: np.ndarray) -> np.ndarray:
    distinct = np.unique(values)
    return (distinct[:-1] + distinct[1:]) / 2


def both_sides(values: np.ndarray, y: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The patients and the cases to the left of each of the `midpoints`, and then those to the right."""
    _, position = np.unique(values, return_inverse=True)
    patients, cases = np.bincount(position).cumsum()[:-1], np.bincount(position, y).cumsum()[:-1]
    return [(patients, cases), (len(y) - patients, y.sum() - cases)]


def gains(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """What `split_gain` gives at each of the `midpoints`, all at once."""
    left, right = (size * (1 - (cases / size) ** 2 - (1 - cases / size) ** 2) for size, cases in both_sides(values, y))
    return gini(y) - (left + right) / len(y)


def some_cuts(values: np.ndarray, y: np.ndarray, most: int) -> np.ndarray:
    """Every midpoint, if there are few. Otherwise the best one, and others spread evenly among the patients."""
    cuts = midpoints(values)
    if len(cuts) <= most:
        return cuts
    spread = np.searchsorted(cuts, np.quantile(values, np.arange(1, most) / most)).clip(max=len(cuts) - 1)
    return cuts[np.union1d(spread, gains(values, y).argmax())]


def best_split(X: np.ndarray, y: np.ndarray) -> tuple[float, int, float] | None:
    """Try every cut of every column. Returns the winner's gain, column and cut."""
    winners = []
    for column, values in enumerate(X.T):
        if len(found := gains(values, y)):
            winners.append((found.max(), column, midpoints(values)[found.argmax()]))
    return max(winners, key=lambda winner: winner[0], default=None)


@dataclass(frozen=True)
class Leaf:
    y: np.ndarray
    why: str


@dataclass(frozen=True)
class Fork:
    y: np.ndarray
    gain: float
    column: int
    cut: float
    yes: "Leaf | Fork"
    no: "Leaf | Fork"


def grow(X: np.ndarray, y: np.ndarray, depth: int, min_size: int = 2) -> Leaf | Fork:
    if gini(y) == 0:
        return Leaf(y, "pure")
    if depth == 0:
        return Leaf(y, "depth")
    if len(y) < min_size:
        return Leaf(y, "size")
    best = best_split(X, y)
    if best is None:
        return Leaf(y, "alike")
    gain, column, cut = best
    yes = X[:, column] <= cut
    sides = [grow(X[side], y[side], depth - 1, min_size) for side in (yes, ~yes)]
    return Fork(y, gain, column, cut, *sides)
